"""The actions that are still to come of the whole plays that a model has answered with."""

from itertools import pairwise
from typing import TypeAlias

from cardenvs import Game, Turn
from cardenvs.compiler.records import copied
from cardenvs.play.turn import true_records

_Table: TypeAlias = tuple[int, int, int]  # its row, key and episode
# By the moves so far and the observation, so that no action is made at another position.
_Steps: TypeAlias = dict[tuple[int, bytes], int]


class BegunPlays:
    """A step may never be asked for, as when forced moves are skipped."""

    def __init__(self, game: Game) -> None:
        self._game, self._steps = game, dict[_Table, _Steps]()

    def begin(self, turn: Turn, index: int, actions: list[int]) -> int:
        """Returns the first action."""
        kernel, record = self._game.kernel, copied(true_records(turn)[index : index + 1])
        steps = _Steps()
        for made, action in pairwise(actions):
            kernel.play(record, made)
            seen = kernel.observations(record, record["player"]).tobytes()
            steps[int(record["moves"][0]), seen] = action
        if steps:
            self._steps[_table_of(turn, index)] = steps
        return actions[0]

    def next_actions(self, turn: Turn) -> dict[int, int]:
        """By the index of each table at which a play goes on."""
        found = {}
        for index in range(len(turn) if self._steps else 0):
            if steps := self._steps.pop(table := _table_of(turn, index), None):
                now = int(true_records(turn)["moves"][index]), turn.observation[index].tobytes()
                if now in steps:
                    found[index] = steps.pop(now)
                    self._steps |= {table: steps} if steps else {}
        return found


def _table_of(turn: Turn, index: int) -> _Table:
    key, episode = true_records(turn)[["key", "episode"]][index].item()
    return int(turn.row[index]), key, episode
