"""A league's agents on one scale: Elo by who won, and the Nash average by how much."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from cardagents.evaluation.exports import aligned, as_html, pandas
from cardagents.intervals import without_rounding
from cardenvs.support.arrays import Floats

if TYPE_CHECKING:
    from pandas import DataFrame

ANCHORS_ELO = 1000
_ELO_A_LOGIT = 400 / math.log(10)
_SAME = 1e-9  # rewards that differ by less are a draw


@dataclass(frozen=True)
class Rating:
    """One agent's place in a league.

    Attributes:
        elo: Its Elo. A lead of 400 stands for odds of ten to one.
        interval: The 95% interval of that.
        nash: Its Nash average: its lead in reward a round over the mixture of the league's agents
            that none of them beats. The best have 0, and the others less.
    """

    elo: float
    interval: tuple[float, float]
    nash: float


class Ratings(Mapping[str, Rating]):
    """Each agent's `Rating` by its name, from the highest Elo. Made by `LeagueResult.ratings`.

    Printing it gives a table.
    """

    def __init__(self, by_name: Mapping[str, Rating]) -> None:
        self._by_name = dict(sorted(by_name.items(), key=lambda item: -item[1].elo))

    def __getitem__(self, name: str) -> Rating:
        if name not in self._by_name:
            raise KeyError(f"{name!r} has no rating; the agents are {', '.join(self)}")
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)

    def to_dict(self) -> dict[str, Any]:
        """Return it as values that JSON can hold."""
        return {name: vars(it) | {"interval": [*it.interval]} for name, it in self.items()}

    def to_pandas(self) -> DataFrame:
        """Return the columns `agent`, `elo`, `low`, `high` and `nash`, with the extra `data`."""
        rows = [[name, it.elo, *it.interval, it.nash] for name, it in self.items()]
        return pandas().DataFrame(rows, columns=["agent", "elo", "low", "high", "nash"])

    def grid(self) -> list[list[str]]:
        """Return the cells of its table, as text."""
        rows = [
            [name, f"{it.elo:.0f}", "{:.0f} to {:.0f}".format(*it.interval), f"{it.nash:+.3f}"]
            for name, it in self.items()
        ]
        return [["agent", "Elo", "95% interval", "Nash average"], *rows]

    def __repr__(self) -> str:
        return "\n".join(aligned(self.grid()))

    def _repr_html_(self) -> str:
        return as_html(grid=self.grid())


def rated(
    names: Sequence[str],
    rewards: Mapping[tuple[int, int], Floats],
    means: Floats,
    anchor: str | None,
) -> Ratings:
    """`rewards` are by agent and field, and have the same deals and seats."""
    if anchor is not None and anchor not in names:
        raise ValueError(f"anchor accepts {', '.join(names)}, not {anchor!r}")
    count = len(names)
    origin = np.full(count, 1 / count) if anchor is None else np.eye(count)[names.index(anchor)]
    elos, margins = _elo(count, rewards, origin)
    nash = _nash_averages(np.nan_to_num(means - means.T) / 2)
    figures = zip(names, elos.tolist(), margins.tolist(), nash, strict=True)
    return Ratings({n: Rating(e, (e - m, e + m), lead) for n, e, m, lead in figures})


def _elo(
    count: int, rewards: Mapping[tuple[int, int], Floats], origin: Floats
) -> tuple[Floats, Floats]:
    """Bradley and Terry's model by maximum likelihood, and half the width of each interval."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit

    pairs = list(combinations(range(count), 2))
    sides = np.array([np.eye(count)[one] - np.eye(count)[other] for one, other in pairs])
    scores = np.array([_scores(rewards[pair], rewards[pair[::-1]]) for pair in pairs]).T
    # One more deal, drawn, keeps the rating of an agent that never lost finite.
    deals = len(scores) + 1
    won = (scores.sum(axis=0) + 0.5) / deals

    def surprise(strengths: Floats) -> float:
        """Only differences count, so the last term fixes their sum."""
        leads = sides @ strengths
        fit = won @ log_expit(leads) + (1 - won) @ log_expit(-leads)
        return float(strengths.sum() ** 2 / 2 - fit)

    def slope(strengths: Floats) -> Floats:
        return np.asarray((expit(sides @ strengths) - won) @ sides + strengths.sum())

    def curvature(strengths: Floats) -> Floats:
        leads = sides @ strengths
        return np.asarray((sides.T * expit(leads) * expit(-leads)) @ sides + 1)

    how = {"method": "trust-exact", "jac": slope, "hess": curvature, "options": {"gtol": 1e-12}}
    strengths = minimize(surprise, np.zeros(count), **how).x
    # Huber's sandwich, as all pairings share the deals. Half a deal of each pair is in doubt.
    pulls = (scores - scores.mean(axis=0)) @ sides
    spread = pulls.T @ pulls + 0.5 * sides.T @ sides
    effect = (np.eye(count) - origin) @ np.linalg.inv(deals * curvature(strengths))
    deviations = np.sqrt(np.einsum("ij,jk,ik->i", effect, spread, effect))
    elos = ANCHORS_ELO + _ELO_A_LOGIT * (strengths - origin @ strengths)
    return elos, _ELO_A_LOGIT * NormalDist().inv_cdf(0.975) * deviations


def _scores(own: Floats, theirs: Floats) -> Floats:
    """For each deal, the share of its seats in which one earned more, with a half for a draw."""
    lead = own - theirs
    return np.asarray((1 + np.sign(lead) * (np.abs(lead) > _SAME)).mean(axis=1) / 2)


def _nash_averages(leads: Floats) -> list[float]:
    """Each row's lead over an equilibrium of the game of picking an agent.

    Of several it meets the one that is worst for it. That of the highest entropy, which Balduzzi
    and others (2018) take, can shift when an agent is copied.
    """
    from scipy.optimize import linprog

    count, unit = len(leads), float(np.abs(leads).max()) or 1.0
    unbeaten = leads / unit, np.zeros(count), np.ones((1, count)), [1]
    return [min(without_rounding(unit * linprog(row / unit, *unbeaten).fun), 0.0) for row in leads]
