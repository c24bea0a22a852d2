"""How far a run has come: in decisions, or in milliseconds if it was given minutes."""

import math
from collections.abc import Mapping
from time import monotonic
from typing import Any

from cardagents.training.distributed import Processes
from cardagents.training.log import Row
from cardagents.training.settings import Settings

_MINUTE = 60_000
_FEWEST_REPORTS, _LONGEST_GAP = 10, 5 * _MINUTE
_MOST_FOR_REPORTS = 0.05  # of the time, past which one that the clock asks for is left out
_FOR_AN_ARENA, _SHORTEST_ARENA = 0.003, 0.3  # of the time, and in seconds
_SHORTEST_PAUSE = 30  # seconds


class Clock:
    """A method's phases and schedules go by `now` and `end`, which are the same in all processes.

    `last` is the latest report of a run that resumes, and `former` its settings until now.
    """

    def __init__(
        self,
        settings: Settings,
        minutes: float | None,
        processes: Processes,
        last: Row | None = None,
        former: Mapping[str, Any] | None = None,
    ) -> None:
        self.is_timed, self._processes = bool(minutes), processes
        self._report_every, self.end = settings.report_every, end_of(settings.decisions, minutes)
        self.decisions: int = last["decisions"] if last else 0
        self._earlier: float = last["seconds"] if last else 0
        by_kind = self.decisions, math.ceil(1000 * self._earlier)
        self.now: int = by_kind[self.is_timed]
        self._rate, self.former_end = 1.0, self.end
        if former:
            self._rate = max(self.now, 1) / max(by_kind[bool(former["minutes"])], 1)
            self.former_end = self.of_checkpoint(end_of(former["decisions"], former["minutes"]))
        self._update = self._in_reports = 0.0  # the last one's length, and theirs in this process
        self.start()

    def start(self) -> None:
        self._began = monotonic() - self._earlier
        self._worked_until, self._last_work = self._earlier, math.inf

    @property
    def for_a_report(self) -> float:
        """The seconds that its arena may take."""
        return max(_FOR_AN_ARENA * self.end / 1000, _SHORTEST_ARENA)

    def with_an_update_after(self, begin: int) -> int:
        """Where a last phase begins that gets one update, even if the time is up."""
        if not self.is_timed or self.now < self.end:
            return begin
        self.end = self.now + 1
        return self.now

    @property
    def seconds(self) -> float:
        return monotonic() - self._began

    def of_checkpoint(self, ticks: float) -> int:
        """A stretch on the clock of the checkpoint, which may have been of the other kind."""
        return round(ticks * self._rate)

    def share_done(self, begin: int, end: int, decisions: int) -> float:
        """Of a stretch, halfway through an update in which each process makes these decisions."""
        update = max(self._update, 1) if self.is_timed else decisions * self._processes.size
        return (self.now + min(update, end - self.now) / 2 - begin) / (end - begin)

    def advance(self, decisions: int) -> bool:
        """Count so many decisions of each process. Returns whether a report is due."""
        before, self.decisions = self.decisions, self.decisions + decisions * self._processes.size
        is_due = before // self._report_every < self.decisions // self._report_every
        if not self.is_timed:
            self.now = self.decisions
            return is_due or self.now >= self.end
        self._forgive_a_pause()
        now = max(int(1000 * self.seconds), self.now)
        gap = min(self.end / _FEWEST_REPORTS, _LONGEST_GAP)
        is_spared = self._in_reports > _MOST_FOR_REPORTS * (self.seconds - self._earlier)
        is_due |= self.now // gap < now // gap and not is_spared
        now, is_due = self._processes.from_leader((now, is_due))
        self._update, self.now = now - self.now, now
        return is_due or self.now >= self.end

    def count_report(self, seconds: float) -> None:
        self._in_reports += seconds
        self._worked_until += seconds

    def _forgive_a_pause(self) -> None:
        """As after Ctrl-Z, which would else end the run in the middle of its schedules."""
        work = self.seconds - self._worked_until
        if work > max(_SHORTEST_PAUSE, 10 * self._last_work):
            self._began += work - self._last_work
        self._worked_until, self._last_work = self.seconds, work


def end_of(decisions: int, minutes: float | None) -> int:
    return math.ceil(minutes * _MINUTE) if minutes else decisions
