"""A training run in progress: its networks, how far it has come, and its reports."""

import copy
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import asdict, dataclass
from fractions import Fraction
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor

from cardagents.agent.base import Agent, users_code
from cardagents.agent.protocols import AgentLike
from cardagents.evaluation.arena import arena
from cardagents.evaluation.exact.exploitability import exploitability
from cardagents.evaluation.exact.size import checked_size, is_small
from cardagents.evaluation.exact.tree import Tree
from cardagents.progress import Bar, progress_bar
from cardagents.training.distributed import Processes, join_processes
from cardagents.training.folder import Checkpoint, Folder
from cardagents.training.log import Row, as_line, is_finished
from cardagents.training.losses import Diverged as Diverged
from cardagents.training.muon import Muon
from cardagents.training.networks import exported, file_name, first_networks
from cardagents.training.own_model import ModelLike, seen_in
from cardagents.training.past_selves import PastSelves
from cardagents.training.recipe import Recipe
from cardagents.training.selfplay import reward_scale
from cardagents.training.sources import Sources
from cardagents.training.tracking import Callback, summary_writer, to_tensorboard
from cardenvs import Game
from cardenvs.support.checks import flag
from cardenvs.support.files import PathLike

_WEIGHTS, _ARENA, _PLAY, _POOL, _DROPOUT = range(5)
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
    if not (additions.callback is None or callable(additions.callback)):
        raise TypeError(f"callback must be a function, not {additions.callback!r}")
    with ExitStack() as stack:
        processes = stack.enter_context(join_processes(device))
        stack.enter_context(_own_torch_chance(processes.device))
        bar = stack.enter_context(
            progress_bar("Decisions", recipe.decisions, progress and processes.leads)
        )
        seed, model = _seed(recipe, _POOL, processes.rank), additions.model
        sources = Sources(game, against, start, model, additions.pool, seed)
        settings = asdict(recipe) | sources.names()
        folder, saved = Folder(out, game, settings, file_name(model), sources.digests()), None
        if processes.leads and folder.checkpoint.exists():
            stack.enter_context(folder.locked())
            saved = folder.read_checkpoint()
        saved = processes.from_leader(saved)
        run = Run(game, folder, recipe, sources, saved, processes, bar, additions)
        if processes.leads and not saved:  # only now, so that a mistake leaves no folder
            stack.enter_context(folder.begun())
        if processes.leads and additions.tensorboard:
            writer = to_tensorboard(folder.tensorboard, saved.log if saved else [])
            run.listeners.insert(0, stack.enter_context(writer))
        if saved:
            run.resume(saved)
        yield run


class Run:
    def __init__(
        self,
        game: Game,
        folder: Folder,
        recipe: Recipe,
        sources: Sources,
        saved: Checkpoint | None,
        processes: Processes,
        bar: Bar,
        additions: Additions = _NO_ADDITIONS,
    ) -> None:
        self.game, self.recipe, self.processes, self._bar = game, recipe, processes, bar
        self.folder, self.sources, self.batch_device = folder, sources, additions.batch_device
        if self.batch_device == processes.device.type:
            self.batch_device = str(processes.device)  # with its number
        self.listeners = [additions.callback] if additions.callback else []
        self.weights, self.scale = folder.weights, reward_scale(game)
        self._log: list[Row] = []
        self._is_exact = _has_exact_answers(game, additions.exploitability)
        # An equilibrium mixes its actions. A best response need not.
        self._seeks_equilibrium = sources.against is None and (
            self._is_exact or recipe.magnet > 0 or is_small(game)
        )
        self._temperature = 0.0  # at which the last report played
        self.delay = 0  # of the predictions, by those that came before the run was made longer

        torch.manual_seed(_seed(recipe, _WEIGHTS))
        given, tensors = (None, saved.tensors) if saved else (sources.first_weights, {})
        actor, self.critic = first_networks(game, recipe, sources.model, given, self.scale, tensors)
        self.actor: Any = actor.to(processes.device).eval()
        self.actor_optimiser = Muon(self.actor, processes)
        self.critic_optimiser = Muon(self.critic.to(processes.device), processes)
        self.predictor: Any = copy.deepcopy(self.actor) if recipe.predictions else None
        self.predictor_optimiser: Any = self.predictor and Muon(self.predictor, processes)
        # Once it has trained, a module may hold tensors that cannot be copied.
        is_copied = recipe.magnet or recipe.past_selves
        self._untrained: Any = copy.deepcopy(self.actor) if is_copied else None
        self.magnet = self._frozen_actor() if recipe.magnet else None
        self._past_selves: list[Any] = []  # the newest first
        if sources.model is not None:
            self._exported().agent(0)  # so that a model that cannot leave the run fails now

        self.decisions = 0
        self.chance = self._fresh_chance()
        self._seed_torch()
        self._figures: dict[str, list[tuple[Tensor, int]]] = defaultdict(list)
        self._began = time.monotonic()

    @property
    def phase(self) -> str | None:
        """Of the last report."""
        return self._log[-1]["phase"] if self._log else None

    @property
    def has_predicted(self) -> bool:
        return any(row["phase"] == "predictions" for row in self._log)

    @property
    def places_of_past_selves(self) -> int:
        """Among the pool's members. Without fixed ones, one place does for any number."""
        return len(self._past_selves if self.sources.pool else self._past_selves[:1])

    def pool(self) -> list[Agent | None]:
        """To draw each seat from, with None for the learner; or nothing."""
        members, share = [*self.sources.pool], Fraction(self.recipe.pool_share)
        if places := self.places_of_past_selves:
            tables, seed = self.recipe.tables, self.fresh_seed()
            past = PastSelves(self._past_selves, self.processes, self.game, tables, seed)
            members += [past] * places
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

    def note(self, rows: int, **figures: Tensor) -> None:
        """Means over so many decisions. The next report gives each one's mean over all of them."""
        if self.processes.leads and rows:
            for name, value in figures.items():
                self._figures[name].append((value.detach(), rows))

    def advance(self, decisions: int, phase: str) -> None:
        """Count an update of each process. When a report is due, save everything."""
        before, self.decisions = self.decisions, self.decisions + decisions * self.processes.size
        every, end = self.recipe.report_every, self.recipe.decisions
        self._bar.show(min(self.decisions, end))
        if self.magnet:
            _follow(self.magnet, self.actor, 1 if phase == "imitation" else self.recipe.magnet_rate)
        if before // every < self.decisions // every or self.decisions >= end:
            if most := self.recipe.past_selves:
                self._past_selves[:] = [self._frozen_actor(), *self._past_selves][:most]
            if self.processes.leads:
                figures = {name: _mean(each) for name, each in self._figures.items()}
                self._figures.clear()
                self._log.append(self._progress() | {"phase": phase} | figures)
                self._write_checkpoint()  # first, as the arena may take long
                self._finish_report()
            self._seed_torch()
            self.processes.wait_for_all()

    def resume(self, saved: Checkpoint) -> None:
        log, most = saved.log, self.recipe.past_selves
        self._past_selves[:] = [self._frozen_actor() for _ in log[:most]]
        unfilled = tuple(f"past.{number}." for number in range(len(log), most))  # of format 2
        tensors = {n: each for n, each in saved.tensors.items() if not n.startswith(unfilled)}
        kept = self._kept()
        if {n: t.shape for n, t in kept.items()} != {n: t.shape for n, t in tensors.items()}:
            raise ValueError(f"the tensors of {self.folder.checkpoint} do not fit its settings")
        for name, tensor in kept.items():
            tensor.detach().copy_(torch.tensor(tensors[name]))
        self._check_actor()
        self._log, self.decisions = log, log[-1]["decisions"]
        self._began -= log[-1]["seconds"]
        self._temperature, self.delay = saved.temperature, _delay(saved, self.recipe)
        self.chance = self._fresh_chance()
        if self.processes.leads:
            self._bar.say(f"Resuming after {self.decisions:,} decisions.")
            # A kill may have come before either.
            if is_finished(log[-1]):
                self.folder.publish(self._exported(), log)
            else:
                self._finish_report()
        self._seed_torch()
        self.processes.wait_for_all()

    def _progress(self) -> Row:
        return {"decisions": self.decisions, "seconds": time.monotonic() - self._began}

    def _frozen_actor(self) -> Any:
        frozen = copy.deepcopy(self._untrained).requires_grad_(False)
        frozen.load_state_dict(self.actor.state_dict())
        return frozen

    def _exported(self) -> Any:
        predictor = self.predictor if self.has_predicted else None
        return exported(
            self.game, self.actor, self.critic, self.scale, predictor, self._temperature
        )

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
        self.folder.write_checkpoint(
            tensors, self._log, temperature=self._temperature, delay=self.delay
        )

    def _finish_report(self) -> None:
        """All its figures are of one agent, which is the one that it saves."""
        if self._seeks_equilibrium:
            self._temperature = 1.0
        network, seed = self._exported(), _seed(self.recipe, _ARENA, self.decisions)
        agent, field = network.agent(0), self.sources.field
        result = arena(self.game, agent, field, self.recipe.arena_deals, seed)
        low, high = result.interval
        measured = {"against": field.name, "mean": result.mean, "low": low, "high": high}
        if self._is_exact:
            measured["exploitability"] = exploitability(self.game, agent).exploitability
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
        return np.random.default_rng(_seed(self.recipe, _PLAY, self.processes.rank, self.decisions))

    def _seed_torch(self) -> None:
        """For a module's dropout. After each report too, as a callback may have drawn numbers."""
        torch.manual_seed(_seed(self.recipe, _DROPOUT, self.processes.rank, self.decisions))


def _seed(recipe: Recipe, *purpose: int) -> int:
    sequence = np.random.SeedSequence(recipe.seed, spawn_key=purpose)
    return int(sequence.generate_state(1, np.uint64)[0])


def _own_torch_chance(device: torch.device) -> AbstractContextManager[None]:
    """The caller's generators come back as they were."""
    others = [] if device.type == "cpu" else [device]
    forked: AbstractContextManager[None] = torch.random.fork_rng(others, device_type=device.type)
    return forked


def _delay(saved: Checkpoint, recipe: Recipe) -> int:
    """So that the policy and the predictions each get their share of the added decisions."""
    share, done = 1 - recipe.predictions, saved.log[-1]["decisions"]
    before = max(saved.planned, done)
    if recipe.decisions <= before:
        return saved.delay
    return max(saved.delay + round(share * saved.planned), int(done)) - round(share * before)


def _mean(means: list[tuple[Tensor, int]]) -> float:
    return fmean([float(value) for value, _ in means], [rows for _, rows in means])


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
