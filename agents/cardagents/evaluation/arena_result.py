"""The outcome of an arena run."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cardagents.intervals import margin
from cardenvs import Table, load
from cardenvs.support.arrays import Floats

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class ArenaResult:
    """What one agent earned against a field, and all that is needed to run it again.

    Made by `arena`. Printing it gives a line with the mean and its interval.

    Attributes:
        game: The game's id.
        rules: All of the game's options.
        agent: The name of the agent that was measured.
        opponents: The names of the field, as it was given.
        seed: The seed of the run, even if it was drawn.
        version: The version of the library.
        rewards: The agent's reward per round, with a row for each deal and a column for each seat
            that it took.
        tables: The games that were kept, by `(deal, the agent's seat)`, from the most wanted.
    """

    game: str
    rules: dict[str, Any]
    agent: str
    opponents: tuple[str, ...]
    seed: int
    version: str
    rewards: Floats = field(repr=False)
    tables: dict[tuple[int, int], Table] = field(default_factory=dict, repr=False)

    @property
    def deals(self) -> int:
        """The number of deals, each of which was played once for every seat."""
        return len(self.rewards)

    @property
    def mean(self) -> float:
        """The agent's mean reward per round, which is not per episode if that has several."""
        return float(self.rewards.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """The mean's 95% interval. A deal's replays are related, so it counts as one sample."""
        half = margin(self.rewards.mean(axis=1))
        if self.deals > 1 and self.rewards[0, 0] and not np.ptp(self.rewards):
            # Every game ended alike. By the rule of three, 3 in so many deals could still differ.
            low, high = load(self.game, **self.rules).reward_range
            half = 3 * (high - low) / self.deals
        return self.mean - half, self.mean + half

    @property
    def plain_deals(self) -> float:
        """How many deals an interval this narrow would take without replays, in turning seats.

        NaN where the replays leave no spread to compare with.
        """
        if self.deals == 1 or (paired := self.rewards.mean(axis=1).var()) < 1e-24:
            return math.nan
        return float(self.deals * self.rewards.var(axis=0).mean() / paired)

    def to_dict(self) -> dict[str, Any]:
        """Return all but the single rewards and the tables, as values that JSON can hold."""
        return {
            "format": FORMAT_VERSION,
            "game": self.game,
            "rules": self.rules,
            "agent": self.agent,
            "opponents": list(self.opponents),
            "deals": self.deals,
            "seed": self.seed,
            "version": self.version,
            "mean": self.mean,
            "interval": [end if math.isfinite(end) else None for end in self.interval],
            "plain_deals": None if math.isnan(self.plain_deals) else self.plain_deals,
        }

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.agent} against {', '.join(self.opponents)} in {self.game}: "
            f"{self.mean:+.3f} per round (95% interval {low:+.3f} to {high:+.3f}; "
            f"{self.deals:,} deals, seed {self.seed})"
        )
