"""The tables that imitation plays at, and the unit of reward."""

import numpy as np

from cardagents.agent.catalog import baseline
from cardagents.evaluation.arena import arena
from cardagents.rollouts.opponents import Opponents
from cardenvs import Batch, Game, Turn
from cardenvs.support.arrays import Ints


class SelfPlay:
    """Tables that always stand at a decision with a choice."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._others = batch, Opponents(batch.game, None, 0, skip_forced=True)
        self._seated = np.zeros((len(batch), batch.game.num_players), np.int64)
        self._others.begin(batch, self._seated, batch.raw.every_row)

    def turn(self) -> Turn:
        return self._batch.turn()

    def play(self, actions: Ints) -> None:
        batch = self._batch
        batch.raw.advance(actions, batch.raw.every_row)
        self._others.play(batch, self._seated)
        over = batch.done
        batch.raw.deal_anew(over)
        self._others.begin(batch, self._seated, over)


def reward_scale(game: Game) -> float:
    """The standard deviation of a round's reward among sensible players."""
    deals = max(1000 // game.num_rounds, 10)
    rewards = arena(game, baseline(game), baseline(game), deals, outcomes=False).rewards
    return float(rewards.std() * game.num_rounds**0.5) or 1.0
