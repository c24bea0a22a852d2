"""A run in progress: its folder, its clock, its checkpoints and its reports. It knows no method."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from cardagents.agent.base import users_code
from cardagents.evaluation.arena import arena
from cardagents.evaluation.exact.exploitability import exploitability
from cardagents.evaluation.exact.size import checked_size, is_small
from cardagents.evaluation.exact.tree import Tree
from cardagents.progress import Bar
from cardagents.rollouts.collector import Collector
from cardagents.training.clock import Clock
from cardagents.training.distributed import Processes
from cardagents.training.folder import Checkpoint, Folder, Trained
from cardagents.training.log import Outline, Row, as_line, is_finished
from cardagents.training.settings import Settings, is_named
from cardagents.training.sources import Sources
from cardagents.training.tracking import Callback
from cardenvs.support.checks import flag

WEIGHTS, _ARENA, _PLAY, POOL, _DROPOUT = range(5)  # what a seed is for


class Diverged(ValueError):
    def __str__(self) -> str:
        return (
            "training diverged, and the last report's files stay as they are: "
            "start anew in another folder, with lower rates"
        )


class Method(Protocol):
    """A way to learn. Each process makes one, and they take their steps together."""

    run: Run
    # These three are of the class, as they are read before there is an instance.
    outline: Outline
    settings_class: type[Settings] = Settings
    # Which of `train`'s against, start, pool, model and batch_device it uses; and with
    # several_processes, that its copies in threads or under `torchrun` share their gradients.
    takes: Sequence[str] = ()

    @staticmethod
    def planned(
        settings: Any, sources: Sources, processes: Processes, minutes: float | None, /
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
        self.log = [*saved.log] if saved else []
        self.notes = dict(saved.notes if saved else folder.outline.notes)
        former = (saved.log[-1], saved.settings) if saved else (None, None)
        self.clock = Clock(settings, minutes, processes, *former)
        # Another stream for each process and after each resume, so that no deal is played twice.
        self.chance = np.random.default_rng(
            seed_for(settings, _PLAY, processes.rank, self.decisions)
        )
        self._deals, self._steps = settings.arena_deals, 0
        self._saved_at = self.decisions if saved else None
        self.listeners: list[Callback] = []
        self._figures: dict[str, Tensor] = {}  # each one's sum and rows, which a graph adds to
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
            done = f"{self.decisions:,} decisions and {self.clock.seconds / 60:.1f} minutes"
            is_over = self.clock.now >= self.clock.end
            self._bar.say(f"Resuming after {done}." + " That is all that it was given." * is_over)
            if is_finished(self.log[-1]):
                self.folder.publish(method.ship(), self.log)
            else:
                self._finish_report()
        self._go_on()

    def fresh_seed(self) -> int:
        """One of 2**63, so that the seeds that people give an arena are not trained on."""
        return int(self.chance.integers(2**63))

    def collector(
        self, policy: Any, tables: int, opponents: Any = None, events: int = 0, **terms: Any
    ) -> Collector:
        """At fresh deals. It spares the policy its forced moves, which are no decisions."""
        seed, device = self.fresh_seed(), self.processes.batch_device
        batch = self.game.batch(tables, seed, device=device, events=events)
        return Collector(batch, policy, opponents, seed=seed, skip_forced=True, **terms)

    def share_done(self, decisions: int) -> Tensor:
        """Of the run, halfway through an update in which each process makes these decisions."""
        return self.processes.tensor(self.clock.share_done(0, self.clock.end, decisions))

    def count_steps(self, steps: int) -> None:
        """Moves that this process has made at any table, by any seat, in order to learn."""
        self._steps += int(steps)

    def note(self, rows: int | Tensor, **figures: Tensor) -> None:
        """Means over so many decisions. The next report gives each one's mean over all of them."""
        if self.processes.leads:
            outline = self.folder.outline
            for name, value in figures.items():
                _check_outlined("figure", name, [*outline.figures, *outline.rare_figures])
                if name not in self._figures:
                    self._figures[name] = torch.zeros(2, device=value.device)
                self._figures[name][0].add_(value.detach() * rows)
                self._figures[name][1].add_(rows)

    def advance(self, decisions: int, steps: int = 0) -> bool:
        """Count so many decisions of each process, and these steps. Returns if a report is due."""
        self.count_steps(steps)
        is_due = self.clock.advance(decisions)
        self._bar.show(min(self.clock.now, self.clock.end))
        return is_due

    def report(self, phase: str) -> None:
        """Save the method, measure its agent, and write the folder's files."""
        _check_outlined("phase", phase, self.folder.outline.phases)
        self._saved_at = self.decisions
        steps, self._steps = sum(self.processes.gathered(self._steps)), 0
        if self.processes.leads:
            row = {"decisions": self.decisions, "seconds": self.clock.seconds, "phase": phase}
            if (earlier := self.log[-1].get("steps") if self.log else 0) is not None and steps:
                row["steps"] = earlier + steps  # unless the run began before they were counted
            for name, noted in self._figures.items():
                total, rows = noted.tolist()
                row |= {name: total / rows} if rows else {}
                noted.zero_()
            self.log.append(row)
            began = self.clock.seconds
            self._write_checkpoint()  # first, as the arena may take long
            self._finish_report()
            self.clock.count_report(self.clock.seconds - began)
        self._go_on()

    def carry_out(self) -> None:
        """Train to the end, and lose nothing if the method has left out its last report."""
        self._method.train()
        if self._saved_at != self.decisions:
            self.report(self.folder.outline.phases[-1])

    def rehearse_a_report(self, shipped: Trained) -> None:
        """It compiles. In a run with minutes, it also finds how many deals a report can afford."""
        self._measured(shipped, deals := 2)
        while self.clock.is_timed and not is_named(self._settings, "arena_deals"):
            began = self.clock.seconds
            self._in_the_arena(shipped, deals)
            affordable = deals * self.clock.for_a_report / max(self.clock.seconds - began, 1e-6)
            self._deals = max(min(int(affordable), self._settings.arena_deals), 2)
            if self._deals <= (deals := 8 * deals):
                return

    def _measured(self, shipped: Trained, deals: int) -> Row:
        row = self._in_the_arena(shipped, deals)
        if self.is_exact:
            row["exploitability"] = exploitability(self.game, shipped.agent).exploitability
        return row

    def _in_the_arena(self, shipped: Trained, deals: int) -> Row:
        field, seed = self.sources.field, seed_for(self._settings, _ARENA, self.decisions)
        terms: dict[str, Any] = {}
        if self.game.teams and self.sources.given_against is not None:
            terms["partner"] = field  # as it has learnt beside that agent
        result = arena(self.game, shipped.agent, field, deals, seed, **terms)
        low, high = result.interval
        return {"against": field.name, "mean": result.mean, "low": low, "high": high}

    def _finish_report(self) -> None:
        """All its figures are of one agent, which is the one that it saves."""
        shipped, row = self._method.ship(), self.log[-1]
        row |= self._measured(shipped, self._deals)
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
        torch.manual_seed(seed_for(self._settings, _DROPOUT, self.processes.rank, self.decisions))
        self.processes.wait_for_all()


def _check_outlined(kind: str, name: str, known: Sequence[str]) -> None:
    """Or the run would write a checkpoint that it cannot resume."""
    if name not in known:
        raise ValueError(f"the method's outline lacks the {kind} {name!r}")


def seed_for(settings: Settings, *purpose: int) -> int:
    sequence = np.random.SeedSequence(settings.seed, spawn_key=purpose)
    return int(sequence.generate_state(1, np.uint64)[0])
