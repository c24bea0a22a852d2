"""The legal moves as a person is offered them, and the ways to type one."""

from contextlib import suppress

from rich.columns import Columns
from rich.text import Text

from cardenvs import IllegalAction, Table
from cardenvs.engine.notation import plain
from cardenvs.engine.reading import reader_of
from cardenvs.engine.whole_plays import as_move, label_of, legal_moves

_MOST_PLAYS = 30


class Menu:
    """The moves are numbered, unless cards go by numbers: 8 must never play the eighth move."""

    def __init__(self, table: Table) -> None:
        game, display = table.game, table.game.spec.display
        hand = display.tableau(table.scene(table.player)).places[table.player].hand
        order = {card: number for number, card in enumerate(hand)}
        moves = sorted(
            legal_moves(game, table.records),
            key=lambda move: (len(move), order.get(game.action_names[move[0]], -1)),
        )
        self._labels = {as_move(game, move): label_of(game, move) for move in moves}
        # There may be a thousand whole plays, which are quicker to type than to find.
        self._listed = legal = [*self._labels][
            : _MOST_PLAYS if game.spec.notation.endings else None
        ]
        self._table, self._card = table, reader_of(game).card
        self._is_numbered = not any(map(str.isdecimal, game.deck))
        numbered = enumerate(legal if self._is_numbered else (), 1)
        self._answers = {str(number): action for number, action in numbered}
        if len(legal) == 1:
            self._answers[""] = legal[0]

    @property
    def prompt(self) -> str:
        how = "its number" if self._is_numbered else "as shown"
        return f"Your move ({'Enter' if '' in self._answers else how}, ? or quit)"

    def offers(self) -> Columns:
        numbered = enumerate(map(self._labels.__getitem__, self._listed), 1)
        offers = [
            Text.assemble((f"{n})", "bold cyan"), f" {label}")
            if self._is_numbered
            else Text(f"<{label}>", "bold cyan")
            for n, label in numbered
        ]
        if more := len(self._labels) - len(self._listed):
            offers.append(Text(f"and {more:,} more: type the cards"))
        return Columns(offers, padding=(0, 2))

    def is_card(self, typed: str) -> bool:
        return self._card(_bare(typed)) is not None

    def action(self, typed: str) -> int | str | None:
        """By its number, as `Table.read_moves` reads it, or by a start that only one label has."""
        if (text := plain(_bare(typed))) in self._answers:
            return self._answers[text]
        with suppress(IllegalAction):
            if (action := as_move(self._table.game, self._table.read_moves(typed))) in self._labels:
                return action  # and so it is no foul
        labels, card = self._labels.items(), self._card(_bare(typed))
        fits = [action for action, label in labels if label == card]  # a single, as a whole play
        fits = fits or [action for action, label in labels if label.split()[0] == card]  # `7 7`
        fits = fits or [action for action, label in labels if label == f"pick {card}"]
        if not fits and text[:1].isalpha() and not (card and len(text) == 1):
            fits = [action for action, label in labels if plain(label).startswith(text)]
        if len(fits) == 1:
            return fits[0]
        # A card with which several plays begin is only named, and the person is asked for more.
        names = self._table.game.action_names
        return next((each for each in self._table.legal_actions() if names[each] == card), None)


def _bare(text: str) -> str:
    return text.strip("<>[]) ")
