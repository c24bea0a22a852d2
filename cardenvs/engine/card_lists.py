"""Several cards that are written as one move, in a game that names a play card by card."""

import re
from collections.abc import Collection, Mapping, Sequence

from cardenvs.engine.notation import Notation, plain
from cardenvs.engine.sentences import Piece

_JOINT = "|"  # which no token of a sentence holds
_BETWEEN_CARDS = {",", "+", "&", "and", "und"}
_BEFORE_AN_ENDING = {",", "("}
_AFTER_A_KIND = {":", "(", "of"}
_MOST_WORDS_OF_A_KIND = 4
_LEAST_LEAD_IN = 2  # words, as "My bomb: ..." may begin a list of what the seat holds
_IN_A_RANGE = {"to", "through", "thru", "bis"}
_SHORT_NAME = re.compile(r"(?:10|[^+]).?")


class WithCardLists(dict[str, str | None]):
    """Moves by their spellings, and beside them each whole play by those of its parts.

    A whole play's name is its actions in their order, as in `3H 3S play`.
    """

    def __init__(
        self, moves: Mapping[str, str | None], cards: Sequence[str], notation: Notation
    ) -> None:
        super().__init__(moves)
        endings, self._kinds = notation.endings, {*map(plain, notation.kinds)}
        self._order, self._endings = {card: n for n, card in enumerate(cards)}, endings
        self._usual = plain(endings[0])
        # After cards, `low` is enough for `play low`.
        self._suffixes = {plain(name).removeprefix(self._usual): name for name in endings[1:]}

    def __missing__(self, spelling: str) -> str:
        names = [self[part] for part in spelling.split(_JOINT)]
        ending = names.pop() if names[-1] in self._endings else self._endings[0]
        return " ".join([*sorted(map(str, names), key=self._order.__getitem__), str(ending)])

    def is_play(self, spelling: str) -> bool:
        return _JOINT in spelling

    def grouped(self, pieces: list[Piece], is_whole_answer: bool = False) -> list[Piece]:
        """Neighbouring cards become one piece. Beside another move, `play` is only a word."""
        found: list[Piece] = []
        pieces = [part for piece in pieces for part in self._apart(piece)]
        for number, (typed, spelling) in enumerate(pieces, 1):
            is_card, is_last = self._is_card(spelling), number == len(pieces)
            between = _BETWEEN_CARDS if is_card else _BEFORE_AN_ENDING if is_last else set()
            at = self._open_list(found, between)
            if at is not None and (suffix := self._suffixes.get(plain(typed))):
                spelling = plain(suffix)
            if at is not None and (is_card or self.get(spelling) in self._endings):
                found[at:] = [Piece(found[at].typed, found[at].spelling + _JOINT + spelling)]
                continue
            if is_card and self._open_list(found, _IN_A_RANGE) is not None:
                found[-1] = Piece("or", "")  # as "2C to 6S" names no suits between, and is no 2C
            found.append(Piece(typed, spelling))
        found = self._without_kinds(found, 0 if is_whole_answer else _LEAST_LEAD_IN)
        moves = [at for at, piece in enumerate(found) if piece.spelling]
        others = {at for at in moves if found[at].spelling != self._usual} or {*moves[-1:]}
        return [piece if at in others else Piece(piece.typed, "") for at, piece in enumerate(found)]

    def _without_kinds(self, pieces: list[Piece], lead_in: int) -> list[Piece]:
        """In "I play the pair 3H 3S", the cards say it all."""
        kept: list[Piece] = []
        for piece in pieces:
            if self.is_play(piece.spelling) and kept:
                end = len(kept) - (kept[-1].typed in _AFTER_A_KIND)
                for at in range(max(end - _MOST_WORDS_OF_A_KIND, lead_in), end):
                    words = [plain(each.typed) or each.typed for each in kept[at:end]]
                    if "".join(words) in self._kinds:
                        del kept[at:]
                        break
            kept.append(piece)
        return kept

    def _is_card(self, spelling: str) -> bool:
        return self.get(spelling) in self._order

    def _apart(self, piece: Piece) -> list[Piece]:
        """Cards without spaces between them, as in `3♥3♠`. "Asks" is a word, and not two cards."""
        is_word = piece.typed.isalpha() and not piece.typed.isupper()
        parts = [] if piece.spelling or is_word else _SHORT_NAME.findall(piece.typed)
        cards = [Piece(part, plain(part)) for part in parts]
        return cards if cards and all(self._is_card(card.spelling) for card in cards) else [piece]

    def _open_list(self, found: list[Piece], between: Collection[str]) -> int | None:
        """The index of the cards that the next piece may join, across such words."""
        at = len(found) - 1
        while at > 0 and found[at].typed.lower() in between:
            at -= 1
        parts = found[at].spelling.split(_JOINT) if found else [""]
        return at if self._is_card(parts[-1]) and len(parts) < len(self._order) else None
