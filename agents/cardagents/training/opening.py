"""From a method and its settings to a run that is ready: new, or resumed from its folder."""

import copy
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from threading import Lock
from typing import Any, TypeVar

import torch

from cardagents.progress import progress_bar
from cardagents.training.clock import end_of
from cardagents.training.crew import MOST_MEMBERS, crew_of
from cardagents.training.distributed import Processes, is_launched, join_processes
from cardagents.training.folder import Folder, stored_settings
from cardagents.training.run import POOL, WEIGHTS, Method, Run, seed_for
from cardagents.training.settings import Settings, is_named, with_defaults
from cardagents.training.sources import Sources
from cardagents.training.tracking import Callback, summary_writer, to_tensorboard
from cardenvs.support.checks import flag, real_number, whole_number
from cardenvs.support.files import PathLike
from cardenvs.support.threads import MAX_THREADS, usable_cores

M = TypeVar("M", bound=Method)

_MOST_MINUTES = 1_000_000
_BY_THE_CLOCK = 10**15  # as `report_every`
_SEEDING = Lock()  # as PyTorch has one generator for all threads


@dataclass(frozen=True, kw_only=True)
class Conduct:
    """How a run is carried out and watched. `train` describes these."""

    minutes: float | None = None
    threads: int | None = None
    device: str = "cpu"
    batch_device: str = "cpu"
    progress: bool = False
    callback: Callback | None = None
    tensorboard: bool = False
    exploitability: bool | None = None

    def __post_init__(self) -> None:
        if self.minutes is not None:
            vars(self)["minutes"] = float(real_number("minutes", self.minutes, 0, _MOST_MINUTES))
            if not self.minutes:
                raise ValueError("minutes must be above 0")
        if self.threads is not None:
            whole_number("threads", self.threads, 1, MAX_THREADS)
        if flag("tensorboard", self.tensorboard):
            summary_writer()  # before a folder is made
        if not (self.callback is None or callable(self.callback)):
            raise TypeError(f"callback must be a function, not {self.callback!r}")


@contextmanager
def open_run(
    kind: type[M], settings: Settings, sources: Sources, out: PathLike, **conduct: Any
) -> Iterator[M]:
    """A method that is ready to train, with the folder locked. Other threads then train with it."""
    how = Conduct(**conduct)
    check_one_length(settings, how)
    _check_takes(kind, how, sources)
    with ExitStack() as stack:
        processes = stack.enter_context(join_processes(how.device, how.batch_device))
        if len(games := {*processes.gathered(repr(sources.game))}) > 1:
            raise ValueError(f"the processes differ in their game: {' and '.join(sorted(games))}")
        stored = stored_settings(out, kind.outline) if processes.leads else {}
        if stored := processes.from_leader(stored):
            settings, how = _resumed(settings, how, stored)
            sources.resume(stored)
        opened = partial(_opened, kind, settings, out, how, is_new=not stored)
        if (threads := _threads(how)) is not None:
            may_be_a_crew = "several_processes" in kind.takes and _may_be_a_crew(how, sources)
            size = threads // -(-threads // MOST_MEMBERS) if may_be_a_crew else 1
            torch.set_num_threads(threads // size)
            if size > 1:
                theirs = copy.copy(sources)

                def follow(member: Processes) -> None:
                    with opened(copy.copy(theirs), member) as follower:
                        follower.run.carry_out()

                processes = stack.enter_context(crew_of(size, follow))
        yield stack.enter_context(opened(sources, processes))


def check_one_length(settings: Settings, how: Conduct) -> None:
    if how.minutes and is_named(settings, "decisions"):
        raise ValueError("a run lasts for its decisions or for its minutes, so give only one")


def _check_takes(kind: type[Method], how: Conduct, sources: Sources) -> None:
    given = {
        "against": sources.given_against is not None,
        "start": bool(sources.start),
        "pool": bool(sources.given_pool),
        "model": sources.model is not None,
        "batch_device": how.batch_device != "cpu",
        "several_processes": is_launched(),
    }
    for name in (name for name in given if given[name] and name not in kind.takes):
        raise ValueError(f"the method {sources.method} does not take {name}, as phased and ppo do")


def _threads(how: Conduct) -> int | None:
    """None leaves it to PyTorch, or to `torchrun`."""
    if how.threads is None and (is_launched() or not how.minutes):
        return None
    return min(how.threads or MAX_THREADS, usable_cores())


def _may_be_a_crew(how: Conduct, sources: Sources) -> bool:
    is_ours = sources.model is None and not sources.has_users_code
    return how.device == "cpu" and not is_launched() and is_ours


@contextmanager
def _opened(
    kind: type[M],
    settings: Settings,
    out: PathLike,
    how: Conduct,
    sources: Sources,
    processes: Processes,
    is_new: bool,
) -> Iterator[M]:
    leads, minutes, saved = processes.leads, how.minutes, None
    if is_new:
        settings = processes.from_leader(kind.planned(settings, sources, processes, minutes))
    if minutes:
        settings = with_defaults(settings, {"report_every": _BY_THE_CLOCK})
    with ExitStack() as stack:
        label, end = "Milliseconds" if minutes else "Decisions", end_of(settings.decisions, minutes)
        bar = stack.enter_context(progress_bar(label, end, how.progress and leads))
        sources.make_opponents(seed_for(settings, POOL, processes.rank))
        folder = Folder(out, kind.outline, asdict(settings) | {"minutes": minutes}, sources)
        if leads and folder.checkpoint.exists():
            stack.enter_context(folder.locked())
            saved = folder.read_checkpoint()
        saved = processes.from_leader(saved)
        if sources.lost_start and not saved:
            raise sources.lost_start
        run = Run(settings, minutes, sources, folder, saved, processes, bar, how.exploitability)
        with _SEEDING:
            torch.manual_seed(seed_for(settings, WEIGHTS))
            method = kind(run, settings)
        if saved:
            method.load(saved)
        elif leads:
            method.ship()  # so that an agent that cannot leave the run fails now
        if leads and (minutes or processes.is_queued) and run.clock.now < run.clock.end:
            method.warm_up()
            run.rehearse_a_report(method.ship())
        processes.wait_for_all()
        if leads and not saved:  # only now, so that a mistake leaves no folder
            stack.enter_context(folder.begun())
        if leads and how.tensorboard:
            run.listeners.append(stack.enter_context(to_tensorboard(folder.tensorboard, run.log)))
        run.listeners += [how.callback] if how.callback else []
        run.begin(method)
        yield method


def _resumed(settings: Settings, how: Conduct, stored: dict[str, Any]) -> tuple[Settings, Conduct]:
    with suppress(TypeError, ValueError):  # which the checkpoint's reader names
        if how.minutes is None and not is_named(settings, "decisions"):
            how = replace(how, minutes=stored["minutes"])
        if stored.get("report_every") == _BY_THE_CLOCK:
            stored = {name: each for name, each in stored.items() if name != "report_every"}
        settings = with_defaults(settings, stored)
    return settings, how
