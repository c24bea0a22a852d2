"""Several methods, each with several seeds, as a paper compares them."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from math import inf
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import torch

import cardenvs
from cardagents.agent.catalog import baseline, checked_game, make
from cardagents.agent.protocols import AgentLike
from cardagents.evaluation.arena import MAX_DEALS, arena
from cardagents.evaluation.over_ray import RETRIES, check_worker, working_on
from cardagents.rollouts.opponents import as_list
from cardagents.training.choosing import MethodLike, method_named
from cardagents.training.distributed import Processes
from cardagents.training.folder import stored_settings
from cardagents.training.opening import Conduct, check_one_length
from cardagents.training.run import Method
from cardagents.training.settings import Settings, is_named, settings_for
from cardagents.training.sources import Sources
from cardagents.training.stored import CHECKPOINT, label_of, stored_note
from cardagents.training.study_result import Finished, StudyResult, check_drops_no_run
from cardagents.training.trainer import train
from cardenvs import Game
from cardenvs.support.checks import whole_number
from cardenvs.support.file_kinds import PICTURE
from cardenvs.support.files import PathLike
from cardenvs.support.threads import usable_cores

MOST_SEEDS = 1000
_OF_EACH_RUN = "seed", "decisions", "report_every", "arena_deals"  # the last two change no agent


@dataclass(frozen=True)
class _Job:
    game: Game
    label: str
    method: MethodLike
    settings: dict[str, Any]
    folder: Path
    minutes: float | None
    threads: int | None
    progress: bool
    source: bytes  # of the method's file as the study began, if it is a researcher's

    def run(self) -> Finished:
        if self.source and Path(str(self.method)).read_bytes() != self.source:
            raise ValueError(
                f"{self.method} has changed since this study began, so its seeds would differ in "
                "their code: undo the change and go on, or give another folder"
            )
        how: dict[str, Any] = {"minutes": self.minutes, "threads": self.threads}
        train(
            self.game, self.folder, self.settings, method=self.method, progress=self.progress, **how
        )
        return Finished(self.label, self.settings["seed"], stored_note(self.folder, "log"))


def study(
    game: Game,
    out: PathLike,
    methods: Sequence[MethodLike],
    seeds: int = 3,
    *,
    minutes: float | None = None,
    settings: Mapping[str, Any] | None = None,
    field: AgentLike | None = None,
    deals: int = 10_000,
    threads: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> StudyResult:
    """Train each method with each seed, and compare them with intervals over the seeds.

    It needs the extra `train`. The same call resumes all that is unfinished, and more methods or
    seeds may be added. A new seed takes what you do not name from its method's earlier runs.

    Args:
        game: The game, from `cardenvs.load`.
        out: The folder. It gets a run in `METHOD/seed-N` for each, `results.csv` and `curves.png`.
        methods: Each as `train` takes it.
        seeds: How many, up to 1,000. They are numbered from 0.
        minutes: The length of each run, in place of the setting `decisions`.
        settings: For all methods, such as `{"width": 64}`, or for one, such as
            `{"nfsp.anticipation": 0.2}`.
        field: The agent that each last agent meets in the arena. By default it is the heuristic.
        deals: The deals of that arena, which are the same for all.
        threads: The cores for each run. By default it is as in `train`, or 1 over Ray.
        ray: The address of a Ray cluster to share the runs out over. Its workers must see `out`.
        progress: Whether to show each run's reports on standard error.

    Returns:
        Each run's figures, and each method's means.

    Raises:
        ValueError: If two methods share a name, a setting is for none of them, a run in `out` is
            left out or is longer, a method's file changes meanwhile, or as in `train`. A method
            that does not apply is refused before any file is written.
        TypeError: As in `train`.
        ConnectionError: If Ray cannot be reached or cannot finish a run.
    """
    folder, deals = Path(out).expanduser().absolute(), whole_number("deals", deals, 1, MAX_DEALS)
    opponent = make(baseline(checked_game(game)) if field is None else field, game, 1)
    how = Conduct(minutes=minutes, threads=threads if ray is None else threads or 1)
    firsts = [*_first_jobs(game, folder, as_list(methods), settings or {}, how, progress)]
    jobs = [
        replace(job, settings=job.settings | {"seed": seed}, folder=job.folder / f"seed-{seed}")
        for seed in range(whole_number("seeds", seeds, 1, MOST_SEEDS))
        for job in firsts
    ]
    runs = {(job.label, job.settings["seed"]) for job in jobs}
    check_drops_no_run(table := folder / "results.csv", runs)
    PICTURE.check_may_replace(curves := folder / "curves.png")
    finished = _here(jobs) if ray is None else _over_ray(jobs, folder, ray)
    arenas = [arena(game, job.folder, opponent, deals, outcomes=False) for job in jobs]
    result = StudyResult(finished, arenas)
    result.save_csv(table)
    result.save_curves(curves)
    return result


def _first_jobs(
    game: Game,
    folder: Path,
    methods: list[MethodLike],
    settings: Mapping[str, Any],
    how: Conduct,
    progress: bool,
) -> Iterator[_Job]:
    """One for each method, once that is known to apply."""
    chosen = [method_named(method) for method in methods]
    labels = [label_of(each.name) for each in chosen]
    if not labels or len({label.lower() for label in labels}) < len(labels):
        raise ValueError(f"a study needs methods with different names, not {labels}")
    for name in settings:
        owner, _, setting = name.rpartition(".")
        if setting == "seed":
            raise ValueError("a study gives each run its seed, so name only the number of seeds")
        if owner and owner not in labels:
            raise ValueError(f"the setting {name} is for none of the methods {', '.join(labels)}")
    for label, method, (name, kind) in zip(labels, methods, chosen, strict=True):
        own = {n: value for n, value in settings.items() if "." not in n}
        own |= {
            n.rpartition(".")[2]: settings[n] for n in settings if n.rpartition(".")[0] == label
        }
        check_one_length(checked := settings_for(kind.settings_class, name, game, own), how)
        kind.planned(checked, Sources(game), Processes(torch.device("cpu")), how.minutes)
        minutes, source = how.minutes, b""
        if begun := _begun_in(folder / label, kind):
            own, minutes = _as_begun(begun, checked, minutes)
        if str(method).endswith(".py"):
            source = (method := Path(str(method)).expanduser().absolute()).read_bytes()
        yield _Job(game, label, method, own, folder / label, minutes, how.threads, progress, source)


def _begun_in(folder: Path, kind: type[Method]) -> dict[Path, dict[str, Any]]:
    """The settings of each of a method's runs that has a checkpoint."""
    found = {run: stored_settings(run, kind.outline) for run in sorted(folder.glob("seed-*"))}
    return {run: settings for run, settings in found.items() if settings}


def _as_begun(
    begun: dict[Path, dict[str, Any]], asked: Settings, minutes: float | None
) -> tuple[dict[str, Any], float | None]:
    """The settings and minutes with which a new seed is like the others, or there is no mean."""
    first, names = next(iter(begun.values())), [each.name for each in fields(asked)]
    own = {name: first[name] for name in names if name in first and name not in _OF_EACH_RUN}
    if own.get("magnet") == 0:  # with which a recipe refuses a rate that is named
        own.pop("magnet_rate", None)
    own |= {name: getattr(asked, name) for name in names if is_named(asked, name)}
    if not minutes and "decisions" not in own and not (minutes := first["minutes"]):
        own["decisions"] = first["decisions"]
    for run, stored in begun.items():
        last = (stored_note(run, "log") or [{}])[-1]
        if minutes:
            had, wanted = min(last.get("seconds", 0) / 60, stored["minutes"] or inf), minutes
        else:
            given = inf if stored["minutes"] else stored["decisions"]
            had, wanted = min(last.get("decisions", 0), given), own["decisions"]
        if had > wanted:
            raise ValueError(
                f"{run} has had {had:,.10g} {'minutes' if minutes else 'decisions'} already, and "
                "a study's runs are equally long: ask for as many, or give another folder"
            )
    return own, minutes


def _here(jobs: list[_Job]) -> list[Finished]:
    """Those that have begun come first, as only they can be refused now."""
    finished, is_new = {}, [not (job.folder / CHECKPOINT).exists() for job in jobs]
    for count, number in enumerate(sorted(range(len(jobs)), key=is_new.__getitem__), 1):
        if jobs[number].progress:
            print(f"Run {count} of {len(jobs)}: {jobs[number].folder}", file=sys.stderr)
        finished[number] = jobs[number].run()
    return [finished[number] for number in range(len(jobs))]


def _over_ray(jobs: list[_Job], folder: Path, address: str) -> list[Finished]:
    """A run whose worker dies is resumed by another."""
    running: list[object] = []
    with ExitStack() as stack, working_on("runs", running, address) as ray:
        folder.mkdir(parents=True, exist_ok=True)
        sign = stack.enter_context(NamedTemporaryFile(dir=folder, prefix=".study-")).name
        cores = min(jobs[0].threads or 1, usable_cores()) if address == "local" else jobs[0].threads
        task = ray.remote(max_retries=RETRIES, num_cpus=cores)(_on_a_worker)
        for job in jobs:
            running.append(task.remote(replace(job, progress=False), sign, cardenvs.__version__))
        finished = []
        for number, (job, each) in enumerate(zip(jobs, running, strict=True), 1):
            finished.append(ray.get(each))
            if job.progress:
                print(f"Run {number} of {len(jobs)} is done: {job.folder}", file=sys.stderr)
        return finished


def _on_a_worker(job: _Job, sign: str, version: str) -> Finished:
    check_worker(version)
    if not Path(sign).exists():
        raise ValueError(f"a Ray worker cannot see {Path(sign).parent}: give a shared folder")
    return job.run()
