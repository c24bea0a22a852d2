"""A training run in progress: its networks, how far it has come, and its reports."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from statistics import fmean

import numpy as np
import torch
from torch import Tensor

from cardagents.evaluation.arena import arena
from cardagents.policies.agent import AgentLike
from cardagents.policies.catalog import baseline, make
from cardagents.policies.file_format import Tensors
from cardagents.policies.network import NetworkAgent
from cardagents.policies.weights import read_weights
from cardagents.progress import Bar, progress_bar
from cardagents.training.distributed import Processes, join_processes
from cardagents.training.folder import Folder
from cardagents.training.log import Row, as_line, is_finished
from cardagents.training.model import Network
from cardagents.training.muon import Muon
from cardagents.training.recipe import Recipe
from cardenvs import Game
from cardenvs.support.files import PathLike

_WEIGHTS, _ARENA, _PLAY = range(3)


class Diverged(ValueError):
    def __str__(self) -> str:
        return (
            "training diverged, and the last report's files stay as they are: "
            "start anew with lower rates"
        )


@contextmanager
def open_run(
    game: Game,
    out: PathLike,
    recipe: Recipe,
    against: AgentLike | None,
    start: PathLike | None,
    device: str,
    progress: bool,
) -> Iterator["Run"]:
    """With the folder locked, and resumed from its checkpoint if it has one."""
    if not isinstance(recipe, Recipe):
        raise TypeError(f"recipe must be a Recipe, not {recipe!r}")
    with ExitStack() as stack:
        processes = stack.enter_context(join_processes(device))
        bar = stack.enter_context(
            progress_bar("Decisions", recipe.decisions, progress and processes.leads)
        )
        run = Run(game, out, recipe, against, start, processes, bar)
        saved = None
        if processes.leads:
            stack.enter_context(run.folder.locked())
            saved = run.folder.read_checkpoint()
        if saved := processes.from_leader(saved):
            run.resume(*saved)
        yield run


class Run:
    def __init__(
        self,
        game: Game,
        out: PathLike,
        recipe: Recipe,
        against: AgentLike | None,
        start: PathLike | None,
        processes: Processes,
        bar: Bar,
    ) -> None:
        self.game, self.recipe, self.processes, self._bar = game, recipe, processes, bar
        self._field = make(baseline(game) if against is None else against, game, 0)
        opponent = None if against is None else self._field.name
        settings = asdict(recipe) | {"against": opponent, "start": start and str(start)}
        self.folder = Folder(out, game, settings)
        self.weights = self.folder.weights

        layers = read_weights(start, game) if start else []
        hidden = [recipe.width] * recipe.depth
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self._seed(_WEIGHTS))
            given = [len(bias) for _, bias in layers[:-1]]
            self.actor = Network(game.layout, given if start else hidden, game.num_actions)
            self.critic = Network(game.state_layout, hidden, 1)
        if start:
            self.actor.adopt(layers)
        self.actor_optimiser = Muon(self.actor.to(processes.device), processes)
        self.critic_optimiser = Muon(self.critic.to(processes.device), processes)

        self.decisions = 0
        self.chance = self._fresh_chance()
        self._log: list[Row] = []
        self._figures: dict[str, list[Tensor]] = defaultdict(list)
        self._began = time.monotonic()

    @property
    def phase(self) -> str | None:
        """Of the last report."""
        return self._log[-1]["phase"] if self._log else None

    def fresh_seed(self) -> int:
        """One of 2**63, so that the seeds that people give an arena are not trained on."""
        return int(self.chance.integers(2**63))

    def share_done(self, begin: int, end: int, decisions: int) -> float:
        """Of a phase, halfway through an update in which each process makes these decisions."""
        upcoming = min(decisions * self.processes.size, end - self.decisions)
        return (self.decisions + upcoming / 2 - begin) / (end - begin)

    def note(self, **figures: Tensor) -> None:
        """For the next report, which gives each figure's mean."""
        if self.processes.leads:
            for name, value in figures.items():
                self._figures[name].append(value.detach())

    def advance(self, decisions: int, phase: str) -> None:
        """Count an update of each process. When a report is due, save everything."""
        before, self.decisions = self.decisions, self.decisions + decisions * self.processes.size
        every, end = self.recipe.report_every, self.recipe.decisions
        self._bar.show(min(self.decisions, end))
        if before // every < self.decisions // every or self.decisions >= end:
            if self.processes.leads:
                figures = {name: fmean(map(float, each)) for name, each in self._figures.items()}
                self._figures.clear()
                self._log.append(self._progress() | {"phase": phase} | figures)
                self._write_checkpoint()  # first, as the arena may take long
                self._finish_report()
            self.processes.wait_for_all()

    def resume(self, tensors: Tensors, log: list[Row]) -> None:
        kept = self._kept()
        if {n: t.shape for n, t in kept.items()} != {n: t.shape for n, t in tensors.items()}:
            raise ValueError(f"the tensors of {self.folder.checkpoint} do not fit its settings")
        for name, tensor in kept.items():
            tensor.detach().copy_(torch.tensor(tensors[name]))
        self._check_actor()
        self._log, self.decisions = log, log[-1]["decisions"]
        self._began -= log[-1]["seconds"]
        self.chance = self._fresh_chance()
        if self.processes.leads:
            self._bar.say(f"Resuming after {self.decisions:,} decisions.")
            # A kill may have come before either.
            if is_finished(log[-1]):
                self.folder.publish(self.actor.export(), log)
            else:
                self._finish_report()
        self.processes.wait_for_all()

    def _progress(self) -> Row:
        return {"decisions": self.decisions, "seconds": time.monotonic() - self._began}

    @torch.no_grad()
    def _check_actor(self) -> None:
        """Weights can be finite, and still so large that the logits overflow or drown the mask."""
        turn, tensor = self.game.batch(16, seed=0).turn(), self.processes.tensor
        legal = tensor(turn.action_mask)
        best, choices = self.actor.log_probs(tensor(turn.observation), legal).max(1, keepdim=True)
        if not (best.isfinite() & legal.gather(1, choices).bool()).all():
            raise Diverged

    def _write_checkpoint(self) -> None:
        tensors = {name: each.detach().cpu().numpy() for name, each in self._kept().items()}
        if not all(np.isfinite(each).all() for each in tensors.values()):
            raise Diverged
        self._check_actor()
        self.folder.write_checkpoint(tensors, self._log)

    def _finish_report(self) -> None:
        agent = NetworkAgent("network", self.actor.export(), self.game, 0)
        seed = self._seed(_ARENA, self.decisions)
        result = arena(self.game, agent, self._field, self.recipe.arena_deals, seed)
        low, high = result.interval
        measured = {"against": self._field.name, "mean": result.mean, "low": low, "high": high}
        self._log[-1] |= self._progress() | measured
        self._write_checkpoint()
        self.folder.publish(self.actor.export(), self._log)
        self._bar.say(as_line(self._log[-1]))

    def _kept(self) -> dict[str, Tensor]:
        kept: dict[str, Tensor] = {}
        for owner, network, optimiser in (
            ("actor", self.actor, self.actor_optimiser),
            ("critic", self.critic, self.critic_optimiser),
        ):
            kept |= dict(network.named_parameters(owner))
            kept |= {f"{owner}.optimiser.{n}": each for n, each in enumerate(optimiser.state())}
        return kept

    def _fresh_chance(self) -> np.random.Generator:
        """Another stream for each process, and after each resume, so no deal is played twice."""
        return np.random.default_rng(self._seed(_PLAY, self.processes.rank, self.decisions))

    def _seed(self, *purpose: int) -> int:
        sequence = np.random.SeedSequence(self.recipe.seed, spawn_key=purpose)
        return int(sequence.generate_state(1, np.uint64)[0])
