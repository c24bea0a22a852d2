"""The outcome of a league."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy as np

from cardagents.agent.transcripts import Usage
from cardagents.evaluation.arena_result import (
    PEEKED,
    ArenaResult,
    deals_in_words,
    special_terms,
    with_margin,
)
from cardagents.evaluation.exports import aligned, as_html, pandas, write_csv, write_figure
from cardagents.evaluation.ratings import Ratings, rated
from cardagents.evaluation.transcript_files import save_transcripts
from cardenvs.engine.options import as_text
from cardenvs.support.arrays import Floats
from cardenvs.support.file_kinds import FileKind
from cardenvs.support.files import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

FORMAT_VERSION = 1
LEAGUE_CSV = FileKind.beginning_with("a league's results", b"agent,field,mean,low,high,")

_SHARED = ("game", "rules", "deals", "seed", "version")
_CAPTION = "Reward per round, with its 95% interval, of a row's agent in a field of the column's"


@dataclass(frozen=True, eq=False)
class LeagueResult:
    """The results of every pairing of a league. Made by `league`.

    `result[agent, field]`, by name or by number, is the `ArenaResult` of one agent alone among the
    other's kind. A pair that did not play raises `KeyError`. Printing the result gives a table.

    Attributes:
        agents: The agents' names, in the order given.
        results: The result of each ordered pair, by agent and then by field.
    """

    agents: tuple[str, ...]
    results: tuple[ArenaResult, ...]

    def __getitem__(self, pair: tuple[str | int, str | int]) -> ArenaResult:
        agent, field = (name if isinstance(name, str) else self.agents[name] for name in pair)
        for result in self.results:
            if (result.agent, result.opponents) == (agent, (field,)):
                return result
        raise KeyError(f"{agent!r} did not play {field!r}; the agents are {', '.join(self.agents)}")

    @property
    def means(self) -> Floats:
        """The reward per round, with a row for each agent and a column for each field.

        It is NaN where an agent would meet itself.
        """
        means = np.full((len(self.agents),) * 2, np.nan)
        means[~np.eye(len(means), dtype=bool)] = [result.mean for result in self.results]
        return means

    def ratings(self, anchor: str | None = None) -> Ratings:
        """Rate the agents by Elo and by the Nash average.

        Args:
            anchor: The agent whose Elo is 1,000, so that the intervals are those of a difference
                from it. By default the agents' mean is 1,000.

        Returns:
            Each agent's `Rating`, by its name.

        Raises:
            ValueError: If no agent has that name.
        """
        pairs = permutations(range(len(self.agents)), 2)
        rewards = {pair: each.rewards for pair, each in zip(pairs, self.results, strict=True)}
        return rated(self.agents, rewards, self.means, anchor)

    def usage(self, agent: str) -> Usage:
        """Return the requests, tokens and illegal answers of an `agent`, alone and in fields."""
        if agent not in self.agents:
            raise ValueError(f"unknown agent {agent!r}; the agents are {', '.join(self.agents)}")
        transcripts = (each for result in self.results for each in result.transcripts)
        return Usage.of(each for each in transcripts if each.agent == agent)

    def to_pandas(self) -> DataFrame:
        """Return a row for each pairing, with the columns of the CSV. It needs the extra `data`."""
        return pandas().DataFrame(self._rows())

    def to_dict(self) -> dict[str, Any]:
        """Return all but the single rewards, as values that JSON can hold."""
        records = [result.to_dict() for result in self.results]
        shared = {name: records[0][name] for name in _SHARED}
        return {"format": FORMAT_VERSION, **shared, "agents": [*self.agents], "results": records}

    def save_csv(self, path: PathLike) -> None:
        """Write a row for each pairing, with its mean, its interval and the run's settings.

        Args:
            path: The file. A league's results that are there already are replaced.

        Raises:
            ValueError: If the file holds something else.
            OSError: If it cannot be written.
        """
        rows = self._rows()
        LEAGUE_CSV.check_may_replace(path)
        write_csv(path, list(rows[0]), rows)

    def save_transcripts(self, path: PathLike) -> None:
        """Write all decisions of language models as JSON Lines, with a line for each.

        Args:
            path: The file. Transcripts that are there already are replaced.

        Raises:
            ValueError: If there are none, or the file holds something else.
            OSError: If it cannot be written.
        """
        save_transcripts(path, self.results)

    def save_heatmap(self, path: PathLike) -> None:
        """Draw the means and their intervals as a heat map, with logarithmic colours.

        Args:
            path: The file, whose ending picks the format: `.png`, `.svg` or `.pdf`.

        Raises:
            ValueError: If it has another ending, or holds something other than a picture.
            OSError: If it cannot be written.
        """
        write_figure(path, self._heatmap())

    def __str__(self) -> str:
        return "\n".join([self._title(), _CAPTION, "", *aligned(self._grid()), *self._remarks()])

    def _repr_html_(self) -> str:
        return as_html([self._title(), _CAPTION], self._grid(), self._remarks())

    def _grid(self) -> list[list[str]]:
        return [["", *self.agents], *([a, *self._cells(a)] for a in self.agents)]

    def _remarks(self) -> list[str]:
        lines = []
        worth = [each.plain_deals / each.deals for each in self.results if each.plain_deals > 0]
        if worth:
            span = f"{min(worth):.1f} to {max(worth):.1f}"
            lines += ["", f"Replayed in every seat, a deal did the work of {span} plain deals."]
        if self.results[0].peek:
            lines += [PEEKED]
        if reduced_by := self.results[0].reduced_by:
            saved = sum(each.deals_saved for each in self.results)
            lines += [f"Net of luck by {reduced_by}, which saved {round(saved):,} deals in all."]
        if self.results[0].illegal == "forfeit":
            lines += ["", f"Games forfeited: {', '.join(map(self._forfeits_of, self.agents))}."]
        usages = {agent: self.usage(agent) for agent in self.agents}
        return lines + [f"For {agent}, {usage}." for agent, usage in usages.items() if any(usage)]

    def _rows(self) -> list[dict[str, Any]]:
        rows = [
            {
                "agent": result.agent,
                "field": result.opponents[0],
                "mean": result.mean,
                **dict(zip(("low", "high"), result.interval, strict=True)),
                "plain_deals": result.plain_deals,
                **{name: getattr(result, name) for name in _SHARED},
                "rules": rules_in_words(result.rules),
                "format": FORMAT_VERSION,
                **special_terms(result),
            }
            for result in self.results
        ]
        # A pairing without a language model has used nothing.
        zeros = {name: 0 for row in rows for name in row}
        return [zeros | row for row in rows]

    def _forfeits_of(self, agent: str) -> str:
        alone = sum(each.forfeits for each in self.results if each.agent == agent)
        in_field = sum(each.opponent_forfeits for each in self.results if agent in each.opponents)
        return f"{agent} {alone + in_field:,}"

    def _title(self) -> str:
        first = self.results[0]
        return f"{first.game}, {deals_in_words(first)}{', peek' * first.peek}"

    def _cells(self, agent: str) -> list[str]:
        return ["" if field == agent else with_margin(self[agent, field]) for field in self.agents]

    def _heatmap(self) -> Figure:
        from matplotlib.colors import SymLogNorm
        from matplotlib.figure import Figure

        means, count = self.means, len(self.agents)
        figure = Figure((2.5 + 1.1 * count, 1.8 + 0.8 * count), layout="constrained")
        axes = figure.subplots()
        # Results against random play dwarf the others, so the colours are logarithmic.
        top = float(np.nanmax(np.abs(means))) or 1.0
        shade = SymLogNorm(top / 50, vmin=-top, vmax=top)
        axes.imshow(means, "RdBu", shade, aspect="auto")
        for row, agent in enumerate(self.agents):
            for column, cell in enumerate(self._cells(agent)):
                ink = "white" if cell and abs(shade(means[row, column]) - 0.5) > 0.3 else "black"
                text = cell.replace(" ", "\n")
                axes.text(column, row, text, ha="center", va="center", color=ink)
        slant = 30 * (max(map(len, self.agents)) > 11)
        anchor = "right" if slant else "center"
        axes.set_xticks(range(count), self.agents, parse_math=False, rotation=slant, ha=anchor)
        axes.set_yticks(range(count), self.agents, parse_math=False)
        axes.set(xlabel="in a field of", ylabel="alone")
        axes.set_title(f"{self._title()}\nreward per round, with its 95% interval", size=10)
        return figure


def rules_in_words(rules: dict[str, Any], but_for: dict[str, Any] | None = None) -> str:
    """As the command takes them."""
    usual = set(_settings(but_for or {}))
    return " ".join(each for each in _settings(rules) if each not in usual)


def _settings(rules: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in rules.items():
        if isinstance(value, dict):
            yield from _settings(value, f"{name}.")
        else:
            yield f"{prefix}{name}={as_text(value)}"
