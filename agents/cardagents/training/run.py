"""A training run in progress: its networks, how far it has come, and its reports."""

import copy
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from fractions import Fraction
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor

from cardagents.evaluation.arena import arena
from cardagents.evaluation.exact.exploitability import exploitability
from cardagents.evaluation.exact.size import checked_size, is_small
from cardagents.evaluation.exact.tree import Tree
from cardagents.policies.agent import Agent, AgentLike, users_code
from cardagents.policies.catalog import baseline, make
from cardagents.policies.file_format import Tensors
from cardagents.progress import Bar, progress_bar
from cardagents.rollouts.opponents import as_list
from cardagents.training.distributed import Processes, join_processes
from cardagents.training.folder import Folder
from cardagents.training.log import Row, as_line, is_finished
from cardagents.training.losses import Diverged as Diverged
from cardagents.training.muon import Muon
from cardagents.training.networks import exported, file_name, first_networks, name_of
from cardagents.training.own_model import ModelLike, TorchAgent, seen_in
from cardagents.training.recipe import Recipe
from cardagents.training.selfplay import reward_scale
from cardagents.training.tracking import Callback, summary_writer, to_tensorboard
from cardenvs import Game
from cardenvs.support.checks import flag
from cardenvs.support.files import PathLike

_WEIGHTS, _ARENA, _PLAY, _POOL = range(4)
_FINEST_SHARE = 20  # of the seats that go to the pool: a twentieth


@dataclass(frozen=True, kw_only=True)
class Additions:
    """The arguments of `train` that a plain run does without."""

    model: ModelLike | None = None
    pool: Sequence[AgentLike] = ()
    callback: Callback | None = None
    tensorboard: bool = False
    exploitability: bool | None = None
    batch_device: str = "cpu"


_NO_ADDITIONS = Additions()


@contextmanager
def open_run(
    game: Game,
    out: PathLike,
    recipe: Recipe,
    against: AgentLike | None,
    start: PathLike | None,
    device: str,
    progress: bool,
    additions: Additions = _NO_ADDITIONS,
) -> Iterator["Run"]:
    """With the folder locked, and resumed from its checkpoint if it has one."""
    if not isinstance(recipe, Recipe):
        raise TypeError(f"recipe must be a Recipe, not {recipe!r}")
    if flag("tensorboard", additions.tensorboard):
        summary_writer()  # before a folder is made
    with ExitStack() as stack:
        processes = stack.enter_context(join_processes(device))
        bar = stack.enter_context(
            progress_bar("Decisions", recipe.decisions, progress and processes.leads)
        )
        run = Run(game, out, recipe, against, start, processes, bar, additions)
        saved = None
        if processes.leads:
            stack.enter_context(run.folder.locked())
            saved = run.folder.read_checkpoint()
            if additions.tensorboard:
                writer = to_tensorboard(run.folder.tensorboard, saved[1] if saved else [])
                run.listeners.insert(0, stack.enter_context(writer))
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
        additions: Additions = _NO_ADDITIONS,
    ) -> None:
        self.game, self.recipe, self.processes, self._bar = game, recipe, processes, bar
        self._log: list[Row] = []
        self.batch_device, model = additions.batch_device, additions.model
        if not (additions.callback is None or callable(additions.callback)):
            raise TypeError(f"callback must be a function, not {additions.callback!r}")
        self.listeners = [additions.callback] if additions.callback else []
        self._field = make(baseline(game) if against is None else against, game, 0)
        pool_seed = self._seed(_POOL, processes.rank)
        self._fixed = [make(agent, game, pool_seed) for agent in as_list(additions.pool)]
        self._is_exact = _has_exact_answers(game, additions.exploitability)
        settings = asdict(recipe) | {
            "against": None if against is None else self._field.name,
            "start": start and str(start),
            "model": name_of(model),
            "pool": ", ".join(agent.name for agent in self._fixed) or None,
        }
        self.folder = Folder(out, game, settings, file_name(model))
        self.weights, self.scale = self.folder.weights, reward_scale(game)

        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(self._seed(_WEIGHTS))
            actor, self.critic = first_networks(game, recipe, model, start, self.scale)
        self.actor: Any = actor.to(processes.device).eval()
        self.actor_optimiser = Muon(self.actor, processes)
        self.critic_optimiser = Muon(self.critic.to(processes.device), processes)
        self.predictor: Any = copy.deepcopy(self.actor) if recipe.predictions else None
        self.predictor_optimiser: Any = self.predictor and Muon(self.predictor, processes)
        self.magnet = self._frozen_actor() if recipe.magnet else None
        self._past_selves = [self._frozen_actor() for _ in range(recipe.past_selves)]
        if model is not None:
            self._exported().agent(0)  # so that a model that cannot leave the run fails now

        self.decisions = 0
        self.chance = self._fresh_chance()
        self._figures: dict[str, list[Tensor]] = defaultdict(list)
        self._began = time.monotonic()

    @property
    def phase(self) -> str | None:
        """Of the last report."""
        return self._log[-1]["phase"] if self._log else None

    def pool(self) -> list[Agent | None]:
        """To draw each seat from, with None for the learner; or nothing."""
        seed, share = self.fresh_seed, Fraction(self.recipe.pool_share)
        members = self._fixed + [
            TorchAgent("a past self", actor, self.processes, self.game, seed())
            for actor in self._past_selves
        ]
        theirs, total = share.limit_denominator(_FINEST_SHARE).as_integer_ratio()
        return [*members * theirs, *[None] * len(members) * (total - theirs)]

    def fresh_seed(self) -> int:
        """One of 2**63, so that the seeds that people give an arena are not trained on."""
        return int(self.chance.integers(2**63))

    def share_done(self, begin: int, end: int, decisions: int) -> float:
        """Of a phase, halfway through an update in which each process makes these decisions."""
        upcoming = min(decisions * self.processes.size, end - self.decisions)
        return (self.decisions + upcoming / 2 - begin) / (end - begin)

    @contextmanager
    def training(self) -> Iterator[None]:
        """Dropout and the like are on for a gradient step, and off in play."""
        self.actor.train()
        try:
            yield
        finally:
            self.actor.eval()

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
        if self.magnet:
            _follow(self.magnet, self.actor, 1 if phase == "imitation" else self.recipe.magnet_rate)
        if before // every < self.decisions // every or self.decisions >= end:
            newer = [self.actor, *self._past_selves]
            for past, newer_one in reversed(list(zip(self._past_selves, newer, strict=False))):
                _follow(past, newer_one, 1)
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
                self.folder.publish(self._exported(), log)
            else:
                self._finish_report()
        self.processes.wait_for_all()

    def _progress(self) -> Row:
        return {"decisions": self.decisions, "seconds": time.monotonic() - self._began}

    def _frozen_actor(self) -> Any:
        return copy.deepcopy(self.actor).requires_grad_(False)

    def _exported(self) -> Any:
        predictor = self.predictor if self.phase == "predictions" else None
        return exported(self.game, self.actor, self.critic, self.scale, predictor)

    @torch.no_grad()
    def _check_actor(self) -> None:
        """Weights can be finite, and still so large that the logits overflow or drown the mask."""
        turn = self.game.batch(16, seed=0, events=self.actor.events).turn()
        seen = seen_in(turn, self.actor.events, self.processes)
        best, choices = self.actor.policy(seen).max(1, keepdim=True)
        if not (best.isfinite() & seen.action_mask.gather(1, choices).bool()).all():
            raise Diverged

    def _write_checkpoint(self) -> None:
        tensors = {name: _stored(each) for name, each in self._kept().items()}
        if not all(np.isfinite(each).all() for each in tensors.values()):
            raise Diverged
        self._check_actor()
        self.folder.write_checkpoint(tensors, self._log)

    def _finish_report(self) -> None:
        network, seed = self._exported(), self._seed(_ARENA, self.decisions)
        result = arena(self.game, network.agent(0), self._field, self.recipe.arena_deals, seed)
        low, high = result.interval
        measured = {"against": self._field.name, "mean": result.mean, "low": low, "high": high}
        if self._is_exact:
            measured["exploitability"] = exploitability(self.game, network.agent(1)).exploitability
        self._log[-1] |= self._progress() | measured
        self._write_checkpoint()
        self.folder.publish(network, self._log)
        self._bar.say(as_line(self._log[-1]))
        for listener in self.listeners:
            with users_code("callback"):
                listener(dict(self._log[-1]))

    def _kept(self) -> dict[str, Tensor]:
        networks = {"actor": self.actor, "critic": self.critic, "magnet": self.magnet}
        networks["predictor"] = self.predictor
        networks |= {f"past.{number}": each for number, each in enumerate(self._past_selves)}
        kept: dict[str, Tensor] = {}
        for owner, network in networks.items():
            if network is not None:
                kept |= _learnt(network, f"{owner}.")
        optimisers = {"actor": self.actor_optimiser, "critic": self.critic_optimiser}
        if self.predictor:
            optimisers["predictor"] = self.predictor_optimiser
        for owner, optimiser in optimisers.items():
            kept |= {f"{owner}.optimiser.{n}": each for n, each in enumerate(optimiser.state())}
        return kept

    def _fresh_chance(self) -> np.random.Generator:
        """Another stream for each process, and after each resume, so no deal is played twice."""
        return np.random.default_rng(self._seed(_PLAY, self.processes.rank, self.decisions))

    def _seed(self, *purpose: int) -> int:
        sequence = np.random.SeedSequence(self.recipe.seed, spawn_key=purpose)
        return int(sequence.generate_state(1, np.uint64)[0])


def _has_exact_answers(game: Game, is_wanted: bool | None) -> bool:
    if is_wanted is None:
        return is_small(game)
    if flag("exploitability", is_wanted):
        checked_size(Tree(game))
    return is_wanted


def _learnt(network: Any, prefix: str = "") -> dict[str, Tensor]:
    """Its parameters and buffers, but for constants such as a mask that holds -inf."""
    buffers = {name for name, each in network.named_buffers() if each.isinf().any()}
    return {prefix + n: each for n, each in network.state_dict().items() if n not in buffers}


def _stored(tensor: Tensor) -> Any:
    """A checkpoint holds only floats, and 64 bits of them keep a counter exact."""
    tensor = tensor.detach().cpu().contiguous()
    return (tensor if tensor.dtype == torch.float32 else tensor.double()).numpy()


@torch.no_grad()
def _follow(follower: Any, leader: Any, rate: float) -> None:
    for own, given in zip(_learnt(follower).values(), _learnt(leader).values(), strict=True):
        if own.is_floating_point():
            own.lerp_(given, rate)
        else:
            own.copy_(given)
