"""The outcome of an arena run."""

import math
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Any

from cardenvs.core.struct import Floats

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class ArenaResult:
    """What one agent earned against a field, and all that is needed to run it again."""

    game: str
    rules: dict[str, Any]
    agent: str
    opponents: tuple[str, ...]
    seed: int
    version: str  # of the library
    rewards: Floats = field(repr=False)  # (deals, seats): the agent's reward per round

    @property
    def deals(self) -> int:
        return len(self.rewards)

    @property
    def mean(self) -> float:
        """The agent's reward per round."""
        return float(self.rewards.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """The mean's 95% interval. A deal's replays are related, so it counts as one sample."""
        if self.deals == 1:
            return -math.inf, math.inf
        error = float(self.rewards.mean(axis=1).std(ddof=1)) / math.sqrt(self.deals)
        margin = _student_t(self.deals - 1) * error
        return self.mean - margin, self.mean + margin

    @property
    def plain_deals(self) -> float:
        """How many deals an interval this narrow would take without replays, in turning seats.

        NaN where the replays leave no spread to compare with.
        """
        if self.deals == 1 or (paired := self.rewards.mean(axis=1).var()) < 1e-24:
            return math.nan
        return float(self.deals * self.rewards.var(axis=0).mean() / paired)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the single rewards, as values that JSON can hold."""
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


def _student_t(freedom: int) -> float:
    """The 97.5% quantile, by the Cornish-Fisher series: within 1% from two degrees on."""
    if freedom == 1:
        return math.tan(math.pi * 0.475)
    z = NormalDist().inv_cdf(0.975)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / math.pow(freedom, power) for power, term in enumerate(terms, 1))
