"""The legal moves as a person is offered them, and the ways to type one."""

from rich.columns import Columns
from rich.text import Text

from cardenvs import Table
from cardenvs.engine.notation import plain
from cardenvs.play import access
from cardenvs.saved.json_file import action_spellings


class Menu:
    """The moves are numbered, unless cards go by numbers: 8 must never play the eighth move."""

    def __init__(self, table: Table) -> None:
        game, display = table.game, access.spec_of(table.game).display
        hand = display.tableau(access.scene(table, table.player)).places[table.player].hand
        order = {card: number for number, card in enumerate(hand)}
        legal = sorted(table.legal_actions(), key=lambda n: order.get(game.action_names[n], -1))
        self._labels = {action: display.label(game.action_names[action]) for action in legal}
        self._cards = {_plain(display.face(card).name) for card in game.deck}
        self._is_numbered = not any(map(str.isdecimal, self._cards))
        ids = {game.action_names[action]: action for action in legal}
        spellings = action_spellings(game).items()
        self._answers = {spelling: ids[name] for spelling, name in spellings if name in ids}
        self._answers |= {_plain(label): action for action, label in self._labels.items()}
        if self._is_numbered:
            self._answers |= {str(number): action for number, action in enumerate(legal, 1)}
        if len(legal) == 1:
            self._answers[""] = legal[0]

    @property
    def prompt(self) -> str:
        how = "its number" if self._is_numbered else "as shown"
        return f"Your move ({'Enter' if '' in self._answers else how}, ? or quit)"

    def offers(self) -> Columns:
        numbered = enumerate(self._labels.values(), 1)
        offers = [
            Text.assemble((f"{n})", "bold cyan"), f" {label}")
            if self._is_numbered
            else Text(f"<{label}>", "bold cyan")
            for n, label in numbered
        ]
        return Columns(offers, padding=(0, 2))

    def is_card(self, typed: str) -> bool:
        return _plain(typed) in self._cards

    def action(self, typed: str) -> int | None:
        """By number, by label, by the action's name, or by a start that only one label has."""
        if (text := _plain(typed)) in self._answers:
            return self._answers[text]
        fits = [
            action
            for action, label in self._labels.items()
            if (
                _plain(label.split()[0]) == text
                if self.is_card(text)
                else _plain(label).startswith(text)
            )
        ]
        if self.is_card(text):  # as for `pick 12`
            fits = fits or [a for a, label in self._labels.items() if plain(label) == f"pick{text}"]
        return fits[0] if len(fits) == 1 and (self.is_card(text) or text[:1].isalpha()) else None


def _plain(text: str) -> str:
    return plain(text.strip("<>[]) "))
