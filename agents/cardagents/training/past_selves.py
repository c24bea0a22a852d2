"""The actors of a run's latest reports, as one opponent."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from cardagents.agent.sampling import Sampling
from cardagents.networks.modelled import ModelAgent
from cardagents.training.model import Actor, Seen
from cardagents.training.run import Run
from cardenvs import Turn
from cardenvs.support.arrays import Singles

_PLAYER = "player"


class PastSelves(ModelAgent):
    """A seat draws one of the `latest` actors for each episode, and keeps it to the end.

    PPO replaces that list's entries, and never changes an actor that has been in it.
    """

    def __init__(self, latest: Sequence[Actor], run: Run, tables: int) -> None:
        game, seed = run.game, run.fresh_seed()
        super().__init__("a past self", game, seed, Sampling(1), latest[0].events)
        self._latest, self._processes = latest, run.processes
        self._chance = np.random.default_rng(seed)
        self._actors = dict[int, Actor]()  # by their `id`
        self._seated = np.zeros((tables, game.num_players), np.int64)

    def _seen(self, turn: Turn) -> dict[str, Any]:
        if id(self._latest[0]) not in self._actors:
            at_tables = (each for key, each in self._actors.items() if key in self._seated)
            self._actors = {id(each): each for each in (*at_tables, *self._latest)}
        new = turn.row[turn.first], turn.seat[turn.first]
        self._seated[new] = self._chance.choice([*map(id, self._latest)], len(new[0]))
        return super()._seen(turn) | {_PLAYER: self._seated[turn.row, turn.seat]}

    @torch.no_grad()
    def _output(self, name: str, seen: dict[str, Any]) -> Singles:
        logits = np.empty((len(seen[_PLAYER]), self._game.num_actions), np.float32)
        for key in np.unique(seen[_PLAYER]).tolist():
            rows = seen[_PLAYER] == key
            tensors = Seen(*(self._processes.tensor(seen[part][rows]) for part in Seen._fields))
            outputs = self._actors[key].outputs(tensors, with_heads=False)
            logits[rows] = outputs[name].float().cpu().numpy()
        return logits
