"""The outcome of an arena run."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cardagents.agent.transcripts import Transcript, Usage
from cardagents.evaluation.breakdown import (
    NOT_FORFEITED,
    OF_THE_ARENA,
    Breakdown,
    break_down,
    fields_of,
)
from cardagents.evaluation.exports import as_html, pandas
from cardagents.evaluation.transcript_files import save_transcripts
from cardagents.intervals import for_json, margin, without_rounding
from cardenvs import Table, load
from cardenvs.support.arrays import Floats
from cardenvs.support.files import PathLike

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT_VERSION = 1
PEEKED = "The agents could see all cards (peek)."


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
            that it took. A team's seats have the same.
        tables: The games that were kept, by `(deal, the agent's seat)`, from the most wanted.
            A team's game goes by its first seat.
        outcomes: What came of the agent's rounds, by the names in `game.outcome_fields`. Each array
            has a row for each round of each deal, and a column for each seat that the agent took.
            `deal`, `round` and `seat` say which that is. It is empty if none were kept.
        starts: The number of starts that the deals began at, or 0.
        illegal: `"raise"` or `"forfeit"`, as it was given.
        forfeits: How many of the `games` the agent forfeited. Those of a `partner` count too.
        opponent_forfeits: How many its opponents forfeited.
        first_forfeit: What was wrong in the first such game, or empty text.
        reduced_by: The name of the value that `reduce_variance` used, or empty text.
        luck: With `reduce_variance`, how much of each deal's mean reward is put down to luck.
            `mean` and `interval` are net of it, and `rewards`, `outcomes` and `by` are not.
        peek: Whether the agents could read the true cards from `turn.state`.
        is_mirrored: Whether all seats had the same built-in agent without chance, in a zero-sum
            game. The mean is then exactly 0, however few deals were played.
        partner: The name of the agent that played the measured one's partner, or empty text.
        transcripts: Each decision of a language model, game by game, and within one in order.
        games: How many were played: each deal once for every seat, or for every team.
    """

    game: str
    rules: dict[str, Any]
    agent: str
    opponents: tuple[str, ...]
    seed: int
    version: str
    rewards: Floats = field(repr=False)
    tables: dict[tuple[int, int], Table] = field(default_factory=dict, repr=False)
    outcomes: dict[str, NDArray[Any]] = field(default_factory=dict, repr=False)
    starts: int = 0
    illegal: str = "raise"
    forfeits: int = 0
    opponent_forfeits: int = 0
    first_forfeit: str = field(default="", repr=False)
    reduced_by: str = ""
    luck: Floats | None = field(default=None, repr=False)
    peek: bool = False
    is_mirrored: bool = field(default=False, repr=False)
    partner: str = ""
    transcripts: tuple[Transcript, ...] = field(default=(), repr=False)
    games: int = field(default=0, repr=False)

    @property
    def deals(self) -> int:
        """The number of deals, each of which was played once for every seat or team."""
        return len(self.rewards)

    @property
    def mean(self) -> float:
        """The agent's mean reward per round, which is not per episode if that has several."""
        return without_rounding(
            self.rewards.mean() - (0 if self.luck is None else self.luck.mean())
        )

    @property
    def interval(self) -> tuple[float, float]:
        """The mean's 95% interval. A deal's replays are related, so it counts as one sample."""
        half = margin(self._samples)
        if not (half or self.is_mirrored):
            half = margin(self._samples, np.ptp(load(self.game, **self.rules).reward_range))
        return self.mean - half, self.mean + half

    @property
    def plain_deals(self) -> float:
        """How many deals an interval this narrow would take without replays, in turning seats.

        NaN where the replays leave no spread to compare with.
        """
        if self.deals == 1 or (paired := self._samples.var()) < 1e-24:
            return math.nan
        return float(self.deals * self.rewards.var(axis=0).mean() / paired)

    @property
    def deals_saved(self) -> float:
        """How many more deals an interval this narrow would take without `reduce_variance`."""
        if (variance := self._samples.var()) < 1e-24:
            return 0.0
        return float(self.deals * (self.rewards.mean(axis=1).var() / variance - 1))

    @property
    def usage(self) -> Usage:
        """The requests, tokens and illegal answers of the agent and its `partner`, if they chat."""
        return Usage.of(each for each in self.transcripts if not each.is_opponent)

    @property
    def opponent_usage(self) -> Usage:
        """Those of its opponents."""
        return Usage.of(each for each in self.transcripts if each.is_opponent)

    @property
    def _samples(self) -> Floats:
        return np.asarray(self.rewards.mean(axis=1) - (0 if self.luck is None else self.luck))

    def by(self, *names: str) -> Breakdown:
        """Split the agent's rounds by what came of them.

        An amount with more than 20 values goes into up to 10 ranges. A seat, such as the partner,
        goes by the name of the agent in it.

        Args:
            *names: One or more names from `outcomes`, such as `"contract"` and `"role"`.

        Returns:
            Each group's share of the rounds and its mean reward, with 95% intervals.

        Raises:
            ValueError: If a name is unknown, or the run kept no outcomes.
        """
        return break_down(self, names)

    def to_dict(self) -> dict[str, Any]:
        """Return all but the single rewards, outcomes and tables, as values that JSON can hold."""
        names = "game", "rules", "agent", "opponents", "deals", "seed", "version", "mean"
        return {
            "format": FORMAT_VERSION,
            **{name: getattr(self, name) for name in names},
            "opponents": list(self.opponents),
            "interval": for_json(self.interval),
            "plain_deals": None if math.isnan(self.plain_deals) else self.plain_deals,
            **special_terms(self),
        }

    def to_pandas(self) -> DataFrame:
        """Return a row for each of the agent's rounds, with a column for each of the `outcomes`.

        An outcome whose values have names is categorical. If no outcomes were kept, there is a row
        for each game, with its `deal`, `seat` and `reward` per round. It needs the extra `data`.
        """
        deal, seat = np.indices(self.rewards.shape)
        outcomes = {"deal": deal, "seat": seat} | (self.outcomes or {"reward": self.rewards})
        frame = pandas().DataFrame({name: values.ravel() for name, values in outcomes.items()})
        for name, outcome in fields_of(load(self.game, **self.rules)).items():
            if outcome.names and name in frame:
                frame[name] = pandas().Categorical.from_codes(frame[name], outcome.names)
        if "forfeit" in frame:  # such a round has no outcomes of the game's
            is_whole = frame["forfeit"] == NOT_FORFEITED
            for name in frame.columns.difference([*OF_THE_ARENA, "reward"]):
                frame[name] = frame[name].where(is_whole)
        return frame

    def save_transcripts(self, path: PathLike) -> None:
        """Write all decisions of language models as JSON Lines, with a line for each.

        Args:
            path: The file. Transcripts that are there already are replaced.

        Raises:
            ValueError: If there are none, or the file holds something else.
            OSError: If it cannot be written.
        """
        save_transcripts(path, [self])

    def _repr_html_(self) -> str:
        return as_html(str(self).splitlines())

    def __str__(self) -> str:
        low, high = self.interval
        side = f"{self.agent} with {self.partner}" if self.partner else self.agent
        lines = [
            f"{side} against {', '.join(self.opponents)} in {self.game}: "
            f"{self.mean:+.3f} per round (95% interval {low:+.3f} to {high:+.3f}; "
            f"{deals_in_words(self)})"
        ]
        if self.peek:
            lines.append(PEEKED)
        if self.reduced_by:
            lines.append(
                f"Net of luck by {self.reduced_by}, which saved {round(self.deals_saved):,} deals."
            )
        if self.illegal == "forfeit":
            lines.append(
                f"Of {self.games:,} games, the agent forfeited {self.forfeits:,} "
                f"and its opponents {self.opponent_forfeits:,}."
            )
        if self.first_forfeit:
            lines.append(f"The first was by {self.first_forfeit}")
        for who, usage in ("agent", self.usage), ("opponents", self.opponent_usage):
            lines += [f"For the {who}, {usage}."] * any(usage)
        return "\n".join(lines)


def with_margin(result: ArenaResult) -> str:
    return f"{result.mean:+.3f} ±{result.interval[1] - result.mean:.3f}"


def deals_in_words(result: ArenaResult) -> str:
    starts = f" from {result.starts:,} starts" if result.starts else ""
    return f"{result.deals:,} deals{starts}, seed {result.seed}"


def special_terms(result: ArenaResult) -> dict[str, Any]:
    """What JSON and CSV say only of a run with these terms."""
    names = [name for name in ("starts", "peek", "partner") if getattr(result, name)]
    if result.illegal == "forfeit":
        names += ["illegal", "forfeits", "opponent_forfeits"]
    if result.reduced_by:
        names += ["reduced_by", "deals_saved"]
    terms = {name: getattr(result, name) for name in names}
    if result.transcripts:
        terms |= result.usage._asdict()
        terms |= {f"opponent_{name}": n for name, n in result.opponent_usage._asdict().items()}
    return terms
