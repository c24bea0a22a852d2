"""How people type a game in: their spellings, the moves they leave out, the cards they lack."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Rehearsal


@dataclass(frozen=True)
class Notation:
    """The spellings and shortcuts that people and agents may use for a game's cards and moves.

    Every part is optional. Case, spaces, commas, hyphens and accents never count.

    Attributes:
        spellings: `(name of a card or an action)` gives its other spellings. One that two cards
            or two actions share is refused.
        implied: `(state record, next written action)` gives the id of a move before that one
            which goes without saying, or `None`. An action `pass` needs none where it is forced.
        deductions: `(a round's moves, what is written of its deck)` yields each way in which the
            deck might allow the moves. One that proves wrong is passed over. Without this,
            unknown cards are found by trial.
        needs: `(action name)` gives the cards that a seat must hold for it, if its label does not
            name them. That speeds the trials up.
        unless: For a spelling, the name of an action. It is refused while that action is legal.
        ignored: A regular expression for what does not count, such as suits that play no part.
        amounts: Where cards are played in sets: a regular expression for each word that might
            count or add some. An answer is refused if it has one beside its move.
        unclear: A regular expression for what reads like a move, but may well mean another.
        after: For an action, what the other spellings of a card stand for as the answer to it.
        hands: `(options)` gives for each hand of a deck order the sizes of its parts. By default
            the hands are the first of `Setup.piles`, one for each seat.
        endings: Where a play's cards are named one at a time, in the deck's order: the actions that
            end it, the usual one first. With `GameSpec.is_mid_play`, a list of cards is one move.
        other_ending: `(a play's cards, or none if they are named already)` gives a regular
            expression for each word that might ask for another ending than the usual one, or empty
            text if they have no other. An answer is refused if it has one beside that play.
        kinds: What whole plays are called, such as `pair`. An answer may say that before the cards.
    """

    spellings: Callable[[str], Iterable[str]] = lambda name: ()
    implied: Callable[[Any, int], int | None] = lambda state, action: None
    deductions: Callable[[Rehearsal, Clues], Iterator[Clues]] | None = None
    needs: Callable[[str], Iterable[str]] = lambda action: ()
    unless: Mapping[str, str] = field(default_factory=dict, hash=False)
    ignored: str = ""
    amounts: str = ""
    unclear: str = ""
    after: Mapping[str, Mapping[str, str]] = field(default_factory=dict, hash=False)
    hands: Callable[[Any], Sequence[Sequence[int]]] | None = None
    endings: Sequence[str] = ()
    other_ending: Callable[[Sequence[str]], str] = lambda cards: ""
    kinds: Sequence[str] = ()


_SIGNS = str.maketrans("♡❤♢♤♧×\N{RIGHT SINGLE QUOTATION MARK}", "♥♥♦♠♣x'") | {ord("🔟"): "10"}
_PLAYING_CARD = re.compile("[\U0001f0a1-\U0001f0df]")
# Accents, and what cannot be seen, such as the selector that turns a suit into an emoji.
_NO_LETTERS = ("Mn", "Me", "Cf")
_GAP = re.compile(r"[\s,\-\N{HYPHEN}-\N{HORIZONTAL BAR}]+")
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")


def cleaned(text: str) -> str:
    """Without accents and invisible marks, and with one sign for each suit."""
    if text.isascii():
        return text
    text = _PLAYING_CARD.sub(_name_of_card, text)
    letters = unicodedata.normalize("NFKD", text).translate(_SIGNS)
    return "".join(each for each in letters if unicodedata.category(each) not in _NO_LETTERS)


def _name_of_card(match: re.Match[str]) -> str:
    return f" {unicodedata.name(match[0], '').removeprefix('PLAYING CARD ').lower()} "


def plain(text: str) -> str:
    """What is left to compare. A gap counts only between digits, as `1 2` is not `12`."""
    return _IDLE_SPACE.sub("", _GAP.sub(" ", cleaned(text).casefold()))


def by_spelling(*spellings: Mapping[str, Iterable[str]]) -> dict[str, str | None]:
    """Each name by its `plain` spellings, or None for one that two names share.

    A name itself always wins, and so does an earlier mapping over a later one.
    """
    found: dict[str, str | None] = {}
    for mapping in reversed(spellings):
        own: dict[str, str | None] = {}
        for name, others in mapping.items():
            for key in map(plain, others):
                own[key] = name if own.get(key, name) == name else None
        found |= own
    found |= {plain(name): name for name in spellings[0]}
    return {key.replace(" ", ""): name for key, name in found.items()} | found
