"""One check, and what came of running it."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import isgeneratorfunction
from typing import Any

from cardenvs.play.game import Game
from cardenvs.play.table import Table
from cardenvs.testing.faults import Fault, Skipped
from cardenvs.testing.trial import Announced, Policy, Trial, Unseen
from cardenvs.testing.variants import trials_of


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
    # It gives the number of cases that it compared in a trial. A generator gets all trials at once.
    _function: Callable[..., Any] = field(repr=False)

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

    def _run(self, trials: Sequence[Trial]) -> Outcome:
        function, cases, reasons = self._function, 0, list[str]()
        counts = function(trials) if isgeneratorfunction(function) else map(function, trials)
        for trial in trials:
            try:
                if not (count := next(counts, 0)):
                    raise Skipped("it found nothing to compare")
                cases += count
            except Skipped as skipped:
                reasons.append(str(skipped))
            except Exception as error:
                message = f"{self.name} fails for {trial.game!r}: {_as_fault(error)}"
                raise AssertionError(message) from error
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
