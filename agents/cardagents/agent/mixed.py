"""Agents that give their probabilities, and have their actions drawn from those."""

import numpy as np

from cardagents.agent.base import MixedActor, UsersAgent
from cardagents.agent.compiled import CompiledAgent, random_number
from cardenvs import Game, Turn
from cardenvs.support.arrays import Floats, Ints


class Lots:
    """They depend on the seed, the table and the move, as those of `random` do."""

    def __init__(self, game: Game, seed: int) -> None:
        self._numbers = CompiledAgent("lots", random_number, game, seed)

    def draw(self, turn: Turn, chances: Floats) -> Ints:
        ends = chances.cumsum(axis=1)
        lots = (self._numbers.act_batch(turn) & 2**52 - 1) / 2**52 * ends[:, -1]
        return np.asarray((ends <= lots[:, None]).sum(axis=1))


class MixedAgent(UsersAgent):
    """An object that has `probabilities(turn)` and nothing else."""

    def __init__(self, actor: MixedActor, game: Game, seed: int, name: str | None = None) -> None:
        super().__init__(actor, name)
        self._lots = Lots(game, seed)

    def _answer(self, turn: Turn) -> Ints:
        return self._lots.draw(turn, self.probabilities(turn))
