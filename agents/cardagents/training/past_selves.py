"""The actors of a run's latest reports, as one opponent."""

from collections.abc import Sequence

import numpy as np

from cardagents.agent.needs import Needs
from cardagents.agent.sampling import Sampling
from cardagents.networks.base import NetworkBase
from cardagents.training.model import Actor, seen_in
from cardagents.training.run import Run
from cardenvs import Turn
from cardenvs.support.arrays import Singles


class PastSelves(NetworkBase):
    """A seat draws one of the `latest` actors for each episode, and keeps it to the end.

    Its owner replaces that list's entries, and never changes an actor that has been in it.
    """

    sampling = Sampling(1)

    def __init__(self, latest: Sequence[Actor], run: Run, tables: int) -> None:
        super().__init__("a past self", run.game, seed := run.fresh_seed())
        self.needs = Needs(events=latest[0].events, history=False, memory=False, lots="stated")
        self._latest, self._processes = latest, run.processes
        self._chance = np.random.default_rng(seed)
        self._seated = np.empty((tables, run.game.num_players), object)

    def _logits(self, turn: Turn) -> Singles:
        new = turn.row[turn.first], turn.seat[turn.first]
        self._seated[new] = self._chance.choice(np.array(self._latest), len(new[0]))
        seated, is_free = self._seated[turn.row, turn.seat], turn.action_mask.sum(axis=1) > 1
        seen = seen_in(turn, self.needs.events, self._processes)
        logits = np.zeros(turn.action_mask.shape, np.float32)
        for actor in set(seated[is_free]):
            rows = np.flatnonzero(is_free & (seated == actor))
            logits[rows] = actor.policy(seen.take(self._processes.tensor(rows))).float().cpu()
        return logits
