"""A run in progress: its folder, its clock, its checkpoints and its reports. It knows no method."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from statistics import fmean
from typing import Any, Protocol, TypeVar

import numpy as np
import torch
from torch import Tensor

from cardagents.agent.base import users_code
from cardagents.evaluation.arena import arena
from cardagents.evaluation.exact.exploitability import exploitability
from cardagents.evaluation.exact.size import checked_size, is_small
from cardagents.evaluation.exact.tree import Tree
from cardagents.progress import Bar, progress_bar
from cardagents.training.clock import Clock, end_of
from cardagents.training.distributed import Processes, join_processes
from cardagents.training.folder import Checkpoint, Folder, Trained, stored_settings
from cardagents.training.log import Outline, Row, as_line, is_finished
from cardagents.training.settings import Settings, is_named, with_defaults
from cardagents.training.sources import Sources
from cardagents.training.tracking import Callback, summary_writer, to_tensorboard
from cardenvs.support.checks import flag, real_number
from cardenvs.support.files import PathLike

_WEIGHTS, _ARENA, _PLAY, _POOL, _DROPOUT = range(5)  # what a seed is for
MOST_MINUTES = 1_000_000
_BY_THE_CLOCK = 10**15  # as `report_every`
_DEALS_A_MINUTE, _FEWEST_DEALS = 300, 100  # in a report's arena, of one round each


class Diverged(ValueError):
    def __str__(self) -> str:
        return (
            "training diverged, and the last report's files stay as they are: "
            "start anew in another folder, with lower rates"
        )


class Method(Protocol):
    """A way to learn. Each process makes one, and they take their steps together."""

    outline: Outline  # of the class, as the folder is read before there is an instance

    @staticmethod
    def planned(
        settings: Any, sources: Sources, processes: Processes, minutes: float | None
    ) -> Any:
        """The settings of a new run, in which those that nobody has named may be others."""
        return settings

    def __init__(self, run: Run, settings: Any) -> None:
        """Make the networks. PyTorch is seeded, and an error here leaves no folder behind."""

    def warm_up(self) -> None:
        """Compile what it needs, before the clock of a run with minutes starts."""

    def train(self) -> None:
        """Learn until the `run.clock` ends, and `run.report` when `run.advance` says so."""

    def save(self) -> dict[str, Tensor]:
        """All that it needs to go on, by name."""

    def load(self, saved: Checkpoint) -> None:
        """Go on from what it saved."""

    def ship(self) -> Trained:
        """The agent that a report measures, and the way to write that same agent to a file."""


M = TypeVar("M", bound=Method)


@contextmanager
def open_run(
    kind: type[M],
    settings: Settings,
    sources: Sources,
    out: PathLike,
    device: str = "cpu",
    batch_device: str = "cpu",
    progress: bool = False,
    callback: Callback | None = None,
    tensorboard: bool = False,
    exploitability: bool | None = None,
    minutes: float | None = None,
) -> Iterator[M]:
    """A method that is ready to train, with the folder locked, and resumed if it has a run."""
    if flag("tensorboard", tensorboard):
        summary_writer()  # before a folder is made
    if not (callback is None or callable(callback)):
        raise TypeError(f"callback must be a function, not {callback!r}")
    if minutes is not None:
        if not (minutes := real_number("minutes", minutes, 0, MOST_MINUTES)):
            raise ValueError("minutes must be above 0")
        if is_named(settings, "decisions"):
            raise ValueError("a run lasts for its decisions or for its minutes, so give only one")
    with ExitStack() as stack:
        processes = stack.enter_context(join_processes(device, batch_device))
        leads, saved = processes.leads, None
        if stored := processes.from_leader(stored_settings(out, kind.outline) if leads else {}):
            settings, minutes = _resumed(settings, minutes, stored)
            sources.resume(stored)
        else:
            settings = _timed(kind.planned(settings, sources, processes, minutes), sources, minutes)
        label, end = "Milliseconds" if minutes else "Decisions", end_of(settings.decisions, minutes)
        bar = stack.enter_context(progress_bar(label, end, progress and leads))
        sources.make_opponents(_seed(settings, _POOL, processes.rank))
        folder = Folder(out, kind.outline, asdict(settings) | {"minutes": minutes}, sources)
        if leads and folder.checkpoint.exists():
            stack.enter_context(folder.locked())
            saved = folder.read_checkpoint()
        saved = processes.from_leader(saved)
        if sources.lost_start and not saved:
            raise sources.lost_start
        run = Run(settings, minutes, sources, folder, saved, processes, bar, exploitability)
        torch.manual_seed(_seed(settings, _WEIGHTS))
        method = kind(run, settings)
        if saved:
            method.load(saved)
        else:
            method.ship()  # so that an agent that cannot leave the run fails now
        if minutes and run.clock.now < run.clock.end:
            method.warm_up()
            run.measured(method.ship(), deals=2)
        if leads and not saved:  # only now, so that a mistake leaves no folder
            stack.enter_context(folder.begun())
        if leads and tensorboard:
            run.listeners.append(stack.enter_context(to_tensorboard(folder.tensorboard, run.log)))
        run.listeners += [callback] if callback else []
        run.begin(method)
        yield method


def _resumed(
    settings: Settings, minutes: float | None, stored: dict[str, Any]
) -> tuple[Settings, float | None]:
    with suppress(TypeError, ValueError):  # which the checkpoint's reader names
        if minutes is None and stored["minutes"] and not is_named(settings, "decisions"):
            minutes = real_number("minutes", stored["minutes"], 0, MOST_MINUTES)
        if not minutes and stored.get("report_every") == _BY_THE_CLOCK:
            stored = stored | {"report_every": settings.report_every}
        settings = with_defaults(settings, stored)
    return settings, minutes


def _timed(settings: Settings, sources: Sources, minutes: float | None) -> Settings:
    """So that the reports take little of the time."""
    if not minutes:
        return settings
    deals = int(max(_DEALS_A_MINUTE * minutes, _FEWEST_DEALS) / sources.game.num_rounds)
    deals = min(max(deals, 2), settings.arena_deals)
    return with_defaults(settings, {"report_every": _BY_THE_CLOCK, "arena_deals": deals})


class Run:
    """A method reads its attributes, and changes only the `notes`, which its outline names.

    Only the leading process adds to the `log`.
    """

    def __init__(
        self,
        settings: Settings,
        minutes: float | None,
        sources: Sources,
        folder: Folder,
        saved: Checkpoint | None,
        processes: Processes,
        bar: Bar,
        exploitability: bool | None,
    ) -> None:
        self.game, self.sources, self.folder, self.saved = sources.game, sources, folder, saved
        self.processes, self._settings, self._bar = processes, settings, bar
        self.log = saved.log if saved else []
        self.notes = dict(saved.notes if saved else folder.outline.notes)
        former = (saved.log[-1], saved.settings) if saved else (None, None)
        self.clock = Clock(settings, minutes, processes, *former)
        # Another stream for each process, and after each resume, so that no deal is played twice.
        self.chance = np.random.default_rng(_seed(settings, _PLAY, processes.rank, self.decisions))
        self.listeners: list[Callback] = []
        self._figures: dict[str, list[tuple[Tensor, int]]] = defaultdict(list)
        if exploitability is None:
            exploitability = is_small(self.game)
        elif flag("exploitability", exploitability):
            checked_size(Tree(self.game))
        self.is_exact = exploitability

    @property
    def decisions(self) -> int:
        return self.clock.decisions

    def begin(self, method: Method) -> None:
        """Start the clock, and make up for what a kill has left undone of the last report."""
        self._method = method
        self.clock.start()
        if self.log and self.processes.leads:
            self._bar.say(f"Resuming after {self.decisions:,} decisions.")
            if is_finished(self.log[-1]):
                self.folder.publish(method.ship(), self.log)
            else:
                self._finish_report()
        self._go_on()

    def fresh_seed(self) -> int:
        """One of 2**63, so that the seeds that people give an arena are not trained on."""
        return int(self.chance.integers(2**63))

    def note(self, rows: int, **figures: Tensor) -> None:
        """Means over so many decisions. The next report gives each one's mean over all of them."""
        if self.processes.leads and rows:
            outline = self.folder.outline
            for name, value in figures.items():
                _check_outlined("figure", name, [*outline.figures, *outline.rare_figures])
                self._figures[name].append((value.detach(), rows))

    def advance(self, decisions: int) -> bool:
        """Count so many decisions of each process. Returns whether a report is due."""
        is_due = self.clock.advance(decisions)
        self._bar.show(min(self.clock.now, self.clock.end))
        return is_due

    def report(self, phase: str) -> None:
        """Save the method, measure its agent, and write the folder's files."""
        _check_outlined("phase", phase, self.folder.outline.phases)
        if self.processes.leads:
            row = {"decisions": self.decisions, "seconds": self.clock.seconds, "phase": phase}
            for name, noted in self._figures.items():
                row[name] = fmean([float(mean) for mean, _ in noted], [rows for _, rows in noted])
            self._figures.clear()
            self.log.append(row)
            began = self.clock.seconds
            self._write_checkpoint()  # first, as the arena may take long
            self._finish_report()
            self.clock.count_report(self.clock.seconds - began)
        self._go_on()

    def measured(self, shipped: Trained, deals: int) -> Row:
        field, seed = self.sources.field, _seed(self._settings, _ARENA, self.decisions)
        result = arena(self.game, shipped.agent, field, deals, seed)
        low, high = result.interval
        row = {"against": field.name, "mean": result.mean, "low": low, "high": high}
        if self.is_exact:
            row["exploitability"] = exploitability(self.game, shipped.agent).exploitability
        return row

    def _finish_report(self) -> None:
        """All its figures are of one agent, which is the one that it saves."""
        shipped, row = self._method.ship(), self.log[-1]
        row |= self.measured(shipped, self._settings.arena_deals)
        row["seconds"] = self.clock.seconds
        self._write_checkpoint()
        self.folder.publish(shipped, self.log)
        self._bar.say(as_line(row))
        for listener in self.listeners:
            with users_code("callback"):
                listener(dict(row))

    def _write_checkpoint(self) -> None:
        tensors = self._method.save()
        if not all(each.isfinite().all() for each in tensors.values()):
            raise Diverged
        self.folder.write_checkpoint(tensors, self.log, self.notes)

    def _go_on(self) -> None:
        """PyTorch is seeded anew for a module's dropout, as a callback may have drawn numbers."""
        torch.manual_seed(_seed(self._settings, _DROPOUT, self.processes.rank, self.decisions))
        self.processes.wait_for_all()


def _check_outlined(kind: str, name: str, known: Sequence[str]) -> None:
    """Or the run would write a checkpoint that it cannot resume."""
    if name not in known:
        raise ValueError(f"the method's outline lacks the {kind} {name!r}")


def _seed(settings: Settings, *purpose: int) -> int:
    sequence = np.random.SeedSequence(settings.seed, spawn_key=purpose)
    return int(sequence.generate_state(1, np.uint64)[0])
