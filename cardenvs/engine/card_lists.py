"""Several cards that are written as one move, in a game that names a play card by card."""

from collections.abc import Mapping, Sequence

from cardenvs.engine.notation import plain
from cardenvs.engine.sentences import Piece

_JOINT = "|"  # which no token of a sentence holds
_BETWEEN_CARDS = {",", "+", "&", "and", "und"}


class WithCardLists(dict[str, str | None]):
    """Moves by their spellings, and beside them each whole play by those of its parts.

    A whole play's name is its actions in their order, as in `3H 3S play`.
    """

    def __init__(
        self, moves: Mapping[str, str | None], cards: Sequence[str], endings: Sequence[str]
    ) -> None:
        super().__init__(moves)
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

    def grouped(self, pieces: list[Piece]) -> list[Piece]:
        """Neighbouring cards become one piece. Beside another move, `play` is only a word."""
        found: list[Piece] = []
        for typed, spelling in pieces:
            at = self._open_list(found, self.get(spelling) in self._order)
            suffix = self._suffixes.get(plain(typed)) if at == len(found) - 1 else None
            spelling = plain(suffix) if suffix else spelling
            if at is not None and self.get(spelling) in (*self._order, *self._endings):
                found[at:] = [Piece(found[at].typed, found[at].spelling + _JOINT + spelling)]
            else:
                found.append(Piece(typed, spelling))
        moves = [at for at, piece in enumerate(found) if piece.spelling]
        others = {at for at in moves if found[at].spelling != self._usual} or {*moves[-1:]}
        return [piece if at in others else Piece(piece.typed, "") for at, piece in enumerate(found)]

    def _open_list(self, found: list[Piece], is_card: bool) -> int | None:
        """The index of the cards that the next piece may join."""
        at = len(found) - 1
        while is_card and at > 0 and found[at].typed.lower() in _BETWEEN_CARDS:
            at -= 1
        parts = found[at].spelling.split(_JOINT) if found else [""]
        return at if self.get(parts[-1]) in self._order and len(parts) < len(self._order) else None
