"""Deck orders as people write them: the cards in any spelling, and the hands set apart or not."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from statistics import median
from typing import Any, NamedTuple

from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.reading import Reader, reader_of
from cardenvs.saved.moves import UNKNOWN

# What may stand between cards, from the strongest. The first few are only ever meant to part hands.
_DASH = r"[-\N{HYPHEN}-\N{HORIZONTAL BAR}\N{MINUS SIGN}]"
_LOOSE_DASH = rf"(?<!\S){_DASH}{{1,9}}|{_DASH}{{1,9}}(?!\S)"  # unlike that of Eichel-Ober
_MARKS = (r"[|\[\]()]", "/", ";", r"[\r\n]", r"\t| {2}", _LOOSE_DASH, ",")
_BAR, _WEAKEST_DIVIDER, _WEAKEST_BLANK, _SPACE = 0, 2, 4, len(_MARKS)
_WORD = rf"(?:(?!{_LOOSE_DASH})[^\s|\[\]()/;,])+"
_PIECE = re.compile("|".join([*(f"({mark})" for mark in _MARKS), _WORD]))
_MOST_WORDS = 4  # of a card's name
_MOST_OTHER_PILES = 3


class Written(NamedTuple):
    cards: list[str]  # by their names, unless they are open or unknown
    gaps: list[int]  # before each card: the index of the strongest mark there


def written_cards(game: LoadedGame, order: Any) -> Written:
    """From a text, or from a list of cards, of hands as texts, or of hands as lists."""
    cards: list[str] = []
    gaps: list[int] = []
    gap = _SPACE
    for piece in _pieces(reader_of(game), order, 3 * len(game.deck)):
        if isinstance(piece, int):
            gap = min(gap, piece)
        else:
            cards.append(piece)
            gaps.append(gap)
            gap = _SPACE
            if len(cards) > 2 * len(game.deck):
                break
    return Written(cards, gaps)


def _pieces(reader: Reader, order: Any, most: int) -> Iterator[str | int]:
    """The cards, and the marks between them."""
    if isinstance(order, str):
        yield from _in_text(reader, order)
    for entry in order[:most] if isinstance(order, list) else ():
        if isinstance(entry, list):
            yield from (_BAR, *_pieces(reader, entry, most), _BAR)
        elif card := reader.card(text := str(entry)):
            yield card
        else:
            parts = list(_in_text(reader, text))
            known = [part for part in parts if part == UNKNOWN or reader.card(str(part)) == part]
            if len(known) > 1:
                yield from (_BAR, *parts, _BAR)
            else:
                yield from parts if known or text.strip() in ("|", "/") else [text[:40]]


def _in_text(reader: Reader, text: str) -> Iterator[str | int]:
    words: list[str] = []
    for piece in _PIECE.finditer(reader.tidied(text)):
        if piece.lastindex:
            yield from _cards_in(reader, words)
            yield piece.lastindex - 1
            words = []
        else:
            words.append(piece[0])
    yield from _cards_in(reader, words)


def _cards_in(reader: Reader, words: list[str]) -> Iterator[str]:
    """The longest name wins, unless the first word is a card's very own."""
    at = 0
    while at < len(words):
        most = 1 if reader.card(words[at]) == words[at] else min(_MOST_WORDS, len(words) - at)
        names = ((reader.card(" ".join(words[at : at + n])), n) for n in range(most, 0, -1))
        card, length = next((found for found in names if found[0]), (None, 1))
        yield card or words[at][:40]
        at += length


def check_hands(game: LoadedGame, written: Written) -> None:
    """Hands that are set apart must have their sizes, or cards would slide to the next seat."""
    hands_of = game.spec.notation.hands
    piles = game.setup.piles[: game.num_players]
    hands = hands_of(game.rules) if hands_of else [[size] for size in piles]
    total, parts = len(written.cards), list(chain(*hands))
    for strength in range(len(_MARKS)):
        cuts = [0, *(at for at in range(1, total) if written.gaps[at] <= strength), total]
        sizes = [end - begin for begin, end in pairwise(cuts)]
        most = max(len(parts), 2 * len(hands)) + _MOST_OTHER_PILES
        if strength > _WEAKEST_BLANK and strength in written.gaps and median(sizes) > 1:
            most = total  # as packets of cards, which no editor has made
        if strength > _WEAKEST_DIVIDER and not _look_like_hands(sizes, len(hands), most):
            continue
        if hands and len(sizes) > 1:
            _check_sizes(game, written.cards, cuts, list(map(sum, hands)), 1)
            _check_sizes(game, written.cards, cuts, parts, len(hands[0]))


def _look_like_hands(sizes: list[int], hands: int, most: int) -> bool:
    """Rather than like single cards, or like lines that were wrapped at one length."""
    longest_rest = sizes[0] if len(sizes) > hands else sizes[0] // 2
    is_wrapped = len(set(sizes[:-1])) == 1 and sizes[-1] <= longest_rest
    return hands <= len(sizes) <= most and not is_wrapped


def _check_sizes(
    game: LoadedGame, cards: list[str], cuts: list[int], sizes: Sequence[int], each: int
) -> None:
    """A group of cards may be part of a hand, or several whole ones. `each` sizes make a hand."""
    ends = list(accumulate(sizes, initial=0))
    # The last card of a pile may be set apart, as it shows the trumps.
    clean = {*ends, len(cards), *[len(game.deck) - 1] * (ends[-1] < len(game.deck) - 1)}
    for number, (start, end) in enumerate(pairwise(ends)):
        before = max(cut for cut in cuts if cut <= end)
        after = min((cut for cut in cuts if cut >= end), default=before)
        is_last_off = end == len(game.deck) != len(cards) and cuts[-2] == start
        if is_last_off or (before != after and not {before, after} <= clean):
            stop = len(cards) if is_last_off else _nearest(end, start, before, after)
            hand, part = divmod(number, each)
            raise ValueError(
                f"{f'part {part + 1} of ' * (each > 1)}hand {hand + 1} has {stop - start} cards, "
                f"not {end - start}: {' '.join(cards[start:stop])} "
                f"(it is for seat {hand} if the last seat deals)"
            )


def _nearest(end: int, start: int, before: int, after: int) -> int:
    return before if before > start and end - before <= after - end else after
