"""Opponents that PyTorch runs: a run's past selves, and on a GPU also networks from files."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from torch import Tensor

from cardagents.agent.base import Agent
from cardagents.agent.needs import Needs
from cardagents.agent.sampling import NEVER, Sampling
from cardagents.networks.base import NetworkBase
from cardagents.networks.network import NetworkAgent
from cardagents.training.acting import sample
from cardagents.training.model import Actor, seen_in
from cardagents.training.perceptron import Form, Network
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


class OnTensors:
    """An actor as an opponent at tables that lie on a GPU."""

    def __init__(self, name: str, actor: Actor, temperature: float, run: Run) -> None:
        self.name, self._actor, self._temperature = name, actor, temperature
        self.needs = Needs(events=actor.events, history=False, memory=False)
        self._processes = run.processes

    def act_batch(self, turn: Any) -> Tensor:
        seen = seen_in(turn, self._actor.events, self._processes)
        return sample(self._actor.logits(seen), seen.action_mask, None, self._temperature)


def opponent_for(agent: Agent, run: Run) -> Any:
    """On a GPU, the twin of a weights file. One that counts its moves needs the CPU."""
    if not run.processes.is_queued or type(agent) is not NetworkAgent:
        return agent
    if agent.sampling.sample_after != NEVER:
        return agent
    layers, processes = agent.perceptron.layers, run.processes
    form = Form(run.game, agent.perceptron.encoder(run.game), 1, False, processes.batch_device)
    twin = Network(form, [len(bias) for _, bias in layers[:-1]], ())
    twin.adopt(layers, {})
    return OnTensors(agent.name, twin.to(processes.device), agent.sampling.temperature, run)
