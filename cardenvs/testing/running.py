"""One check, and what came of running it."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from cardenvs.play.game import Game
from cardenvs.play.table import Table
from cardenvs.testing.faults import Fault, Skipped
from cardenvs.testing.trial import Announced, Policy, Trial, Unseen
from cardenvs.testing.variants import trials_of

# For each trial in turn: how many cases it compared, or why it cannot apply.
_Counts = Callable[[Sequence[Trial]], Iterator[int | Skipped]]


@dataclass(frozen=True)
class Outcome:
    """What came of a check that did not fail.

    Attributes:
        check: The check's name.
        cases: How many positions, pairs or episodes it looked at. It is 0 if it was skipped.
        skipped: Why it did not apply, under all sets of options or under some. Otherwise empty.
    """

    check: str
    cases: int
    skipped: str = ""

    def __str__(self) -> str:
        if not self.cases:
            return f"skipped {self.check}: {self.skipped}"
        passed = f"passed  {self.check}: {self.cases:,} cases"
        return f"{passed}; {self.skipped}" if self.skipped else passed


@dataclass(frozen=True)
class Check:
    """One of `CHECKS`. Call it with a game to run it.

    Attributes:
        name: What messages call it, and what `str` gives.
        summary: What holds for a game that passes.
    """

    name: str
    summary: str
    _counts: _Counts = field(repr=False)

    def __call__(
        self,
        game: Game | str,
        *,
        variants: Iterable[Mapping[str, Any]] | None = None,
        policy: Policy | None = None,
        unseen: Unseen | None = None,
        announced: Announced | None = None,
        effort: float = 1,
    ) -> Outcome:
        """Run this check alone.

        Args:
            game: As for `check_game`.
            variants: As for `check_game`.
            policy: As for `check_game`.
            unseen: As for `check_game`.
            announced: As for `check_game`.
            effort: As for `check_game`.

        Returns:
            How much was looked at.

        Raises:
            AssertionError: If the game fails. The message says what is wrong, and where.
            Skipped: If the check applies under none of the sets of options.
        """
        outcome = self._run(trials_of(game, variants, policy, unseen, announced, effort))
        if not outcome.cases:
            raise Skipped(f"{self.name}: {outcome.skipped}")
        return outcome

    def __str__(self) -> str:
        return self.name

    @classmethod
    def _of_each(cls, function: Callable[[Trial], int]) -> Self:
        def counts(trials: Sequence[Trial]) -> Iterator[int | Skipped]:
            for trial in trials:
                try:
                    yield function(trial)
                except Skipped as skipped:
                    yield skipped

        return cls(function.__name__, function.__doc__ or "", counts)

    @classmethod
    def _of_all(cls, function: _Counts) -> Self:
        return cls(function.__name__, function.__doc__ or "", function)

    def _run(self, trials: Sequence[Trial]) -> Outcome:
        results: list[int | Skipped] = []
        try:
            for result in self._counts(trials):
                results.append(result or Skipped("it found nothing to compare"))
        except Skipped as skipped:
            return Outcome(self.name, 0, str(skipped))
        except Exception as error:
            message = f"{self.name} fails for {trials[len(results)].game!r}: {_as_fault(error)}"
            raise AssertionError(message) from error
        cases = sum(result for result in results if isinstance(result, int))
        reasons = [str(result) for result in results if isinstance(result, Skipped)]
        if cases and reasons:
            part = f"{len(reasons)} of {len(trials)} sets of options"
            return Outcome(self.name, cases, f"skipped under {part}, as {reasons[0]}")
        return Outcome(self.name, cases, reasons[0] if reasons else "")


def _as_fault(error: Exception) -> Fault:
    """An error of the game's own code, placed at the table that was in use."""
    if isinstance(error, Fault):
        return error
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    values = [frame.f_locals.get(name) for frame in frames for name in ("table", "self")]
    tables = [value for value in values if isinstance(value, Table) and hasattr(value, "_history")]
    raised = traceback.extract_tb(error.__traceback__)[-1]
    what = f"{type(error).__name__}: {error}\n  raised in: {raised.filename}:{raised.lineno}"
    return Fault(f"{what}, {raised.name}", tables[-1] if tables else None)
