"""An arena's result, split by what came of the rounds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cardagents.evaluation.exports import aligned, as_html, pandas
from cardagents.evaluation.match import BY_AGENT, NO_FORFEIT
from cardagents.evaluation.replays import replays_of
from cardagents.intervals import for_json, margin, without_rounding
from cardenvs import Game, load
from cardenvs.engine.outcomes import OutcomeField
from cardenvs.support.arrays import Ints

if TYPE_CHECKING:
    from pandas import DataFrame

    from cardagents.evaluation.arena_result import ArenaResult

_MOST_VALUES = 20  # of an amount, above which they go into ranges
_RANGES = 10
NOT_FORFEITED = "no forfeit"
_FORFEITS = (NOT_FORFEITED, "forfeit", "opponent's forfeit")
OF_THE_ARENA = {
    "seat": OutcomeField("the agent's seat"),
    "round": OutcomeField("the round of the episode, from 0"),
    "deal": OutcomeField("the number of the deal"),
    "forfeit": OutcomeField("who forfeited the game", _FORFEITS),
}
_SET_UP = {"seat", "round", "deal"}  # whose shares owe nothing to chance


@dataclass(frozen=True)
class Group:
    """The rounds that share a value of each chosen outcome.

    Attributes:
        labels: Those values in words, one for each outcome.
        rounds: How many such rounds the agent played.
        share: Their part of all its rounds.
        share_interval: The 95% interval of that share.
        mean: The agent's mean reward in them.
        interval: The 95% interval of that mean. It is infinite if they all come from one deal.
    """

    labels: tuple[str, ...]
    rounds: int
    share: float
    share_interval: tuple[float, float]
    mean: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Breakdown:
    """Where an agent wins and loses. Made by `ArenaResult.by`, and printing it gives a table.

    Iterating gives the groups, and `breakdown["wenz"]` or `breakdown["wenz", "declarer"]` gives
    one by its labels. A group that did not occur raises `KeyError`.

    Attributes:
        by: The names of the outcomes.
        groups: A `Group` for each value, or combination of values, that occurred.
    """

    by: tuple[str, ...]
    groups: tuple[Group, ...]

    def __iter__(self) -> Iterator[Group]:
        return iter(self.groups)

    def __getitem__(self, labels: str | int | tuple[str | int, ...]) -> Group:
        wanted = tuple(map(str, labels if isinstance(labels, tuple) else [labels]))
        for group in self.groups:
            if group.labels == wanted:
                return group
        known = "; ".join(", ".join(group.labels) for group in self.groups)
        raise KeyError(f"there is no group {labels!r}, only {known}")

    def to_dict(self) -> dict[str, Any]:
        """Return it as values that JSON can hold."""
        groups = []
        for group in self.groups:
            intervals = {n: for_json(getattr(group, n)) for n in ("share_interval", "interval")}
            groups.append(vars(group) | intervals | {"labels": list(group.labels)})
        return {"by": list(self.by), "groups": groups}

    def to_pandas(self) -> DataFrame:
        """Return a row for each group, with a column for each outcome in `by`.

        The others are `rounds`, `share`, `share_low`, `share_high`, `mean`, `low` and `high`. It
        needs the extra `data`.
        """
        figures = "rounds", "share", "share_low", "share_high", "mean", "low", "high"
        rows = [
            [*each.labels, each.rounds, each.share, *each.share_interval, each.mean, *each.interval]
            for each in self.groups
        ]
        return pandas().DataFrame(rows, columns=[*self.by, *figures])

    def __str__(self) -> str:
        return "\n".join(aligned(self._grid()))

    def _repr_html_(self) -> str:
        return as_html(grid=self._grid())

    def _grid(self) -> list[list[str]]:
        rows = [
            [
                ", ".join(group.labels),
                f"{group.rounds:,}",
                f"{group.share:.1%}",
                "{:.1%} to {:.1%}".format(*group.share_interval),
                f"{group.mean:+.3f}",
                "{:+.3f} to {:+.3f}".format(*group.interval),
            ]
            for group in self.groups
        ]
        head = [", ".join(self.by), "rounds", "share", "95% interval", "reward", "95% interval"]
        return [head, *rows]


def fields_of(game: Game) -> dict[str, OutcomeField]:
    return game.outcome_fields | OF_THE_ARENA


def checked_fields(game: Game, names: Sequence[str], has_forfeits: bool) -> list[OutcomeField]:
    fields = fields_of(game)
    if not has_forfeits:
        del fields["forfeit"]
    if not names:
        raise ValueError(f"name at least one outcome, of {', '.join(fields)}")
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f'name each outcome on its own, as in by("role", "place"): {name!r}')
        if name not in fields:
            raise ValueError(f"{game.id} has no outcome {name!r}; it has {', '.join(fields)}")
    return [fields[name] for name in names]


def break_down(result: ArenaResult, names: tuple[str, ...]) -> Breakdown:
    game, outcomes = _game_of(result), result.outcomes
    fields = checked_fields(game, names, result.illegal == "forfeit")
    if not outcomes:
        raise ValueError("this result has no outcomes: run it with outcomes=True")
    columns = [_labelled(result, *pair) for pair in zip(names, fields, strict=True)]
    shape = [len(labels) for _, labels in columns]
    keys = np.ravel_multi_index([numbers.ravel() for numbers, _ in columns], shape)
    order = keys.argsort(kind="stable")
    deals, rewards = outcomes["deal"].ravel(), outcomes["reward"].ravel()
    all_rounds, groups = np.bincount(deals), []
    span_of_shares = 0 if set(names) <= _SET_UP else 1
    for members in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        numbers = np.unravel_index(keys[members[0]], shape)
        labels = tuple(labels[n] for (_, labels), n in zip(columns, numbers, strict=True))
        counts = np.bincount(deals[members], minlength=len(all_rounds))
        sums, occurs = np.bincount(deals[members], rewards[members], len(counts)), counts > 0
        share, mean = len(members) / len(deals), without_rounding(rewards[members].mean())
        is_fixed = "reward" in names or not {*_FORFEITS[BY_AGENT:]}.isdisjoint(labels)
        span = 0 if is_fixed else np.ptp(game.reward_range)
        # A deal's rounds and replays are related, so each deal is one sample of either ratio.
        half = margin((sums - mean * counts)[occurs] / counts[occurs].mean(), span)
        wide = margin((counts - share * all_rounds) / all_rounds.mean(), span_of_shares)
        shares = max(share - wide, 0.0), min(share + wide, 1.0)
        groups.append(Group(labels, len(members), share, shares, mean, (mean - half, mean + half)))
    return Breakdown(names, tuple(groups))


def _game_of(result: ArenaResult) -> Game:
    return load(result.game, **result.rules)


def _labelled(result: ArenaResult, name: str, field: OutcomeField) -> tuple[Ints, list[str]]:
    """For each round the number of its label, and the labels."""
    values, outcomes = result.outcomes[name], result.outcomes
    if name == "partner" and result.partner and not _game_of(result).teams:
        result = replace(result, opponents=(result.partner,))
    if name in OF_THE_ARENA or "forfeit" not in outcomes:
        return _numbered(result, field, values, outcomes["seat"])
    is_whole = outcomes["forfeit"] == NO_FORFEIT
    known, labels = _numbered(result, field, values[is_whole], outcomes["seat"][is_whole])
    numbers = outcomes["forfeit"].astype(np.int64) - BY_AGENT + len(labels)
    numbers[is_whole] = known
    return numbers, [*labels, *_FORFEITS[BY_AGENT:]]


def _numbered(
    result: ArenaResult, field: OutcomeField, values: NDArray[Any], seats: Ints
) -> tuple[Ints, list[str]]:
    if field.names:
        return values, list(field.names)
    if field.is_seat:
        names = ["itself", *result.opponents, result.partner or result.agent, "nobody"]
        labels = list(dict.fromkeys(names))
        entries = replays_of(_game_of(result), len(result.opponents), True).seated[seats, values]
        numbers = np.array([labels.index(name) for name in names])
        return numbers[np.where(values < 0, -1, entries)], labels
    lows = distinct = np.unique(values)
    if len(distinct) > _MOST_VALUES:
        lows = np.unique(np.quantile(values, np.arange(_RANGES) / _RANGES, method="lower"))
    highs = [*distinct[distinct.searchsorted(lows[1:]) - 1], *distinct[-1:]]
    spans = zip(lows, highs, strict=True)
    labels = [f"{a:.12g}" if a == b else f"{a:.12g} to {b:.12g}" for a, b in spans]
    return lows.searchsorted(values, side="right") - 1, labels
