"""A language model's answers at a table, with another attempt after an illegal one."""

from contextlib import suppress

from cardenvs.engine.answering import correction, judged
from cardenvs.engine.whole_plays import as_move
from cardenvs.errors import IllegalAction
from cardenvs.play.table import Table
from cardenvs.support.checks import shown, whole_number


class Referee:
    def __init__(self, attempts: int) -> None:
        self._attempts = whole_number("attempts", attempts, 1)
        self.reset()

    def reset(self) -> None:
        self._failed, self.objection = 0, ""

    @property
    def is_forfeit(self) -> bool:
        return self._failed == self._attempts

    def action(self, table: Table, answer: str) -> int | str | None:
        """None if the answer is illegal. The seat then has another attempt, or forfeits."""
        if not isinstance(answer, str):
            raise TypeError(f"an answer must be text, not {shown(answer)}")
        choice, self.objection = judged(table.game, answer, table.records)
        self._failed += 1
        if isinstance(choice, list) and (self.is_forfeit or not self.objection):
            with suppress(IllegalAction):  # unless the rules make a foul part of the game
                table.read_moves(move := as_move(table.game, choice))
                self.reset()
                return move
        return None

    def prompt(self, table: Table, seat: int) -> str:
        if self.is_forfeit:
            return f"Your answer was illegal: {self.objection}. You have forfeited the game."
        return f"{correction(self.objection)}\n\n" * bool(self.objection) + table.prompt(seat)
