"""Transitions that are held back until their episodes have ended."""

from functools import partial
from typing import Any

import numpy as np

from cardagents.rollouts.decisions import NONE
from cardagents.rollouts.transitions import EXTRA, SEEN, Closed, Columns, Transitions

_BY_DECISION = "row", "seat", "episode", "first", "action", "reward", "terminated", "valid"


class WholeEpisodes:
    def __init__(self, tables: int, seats: int) -> None:
        self._places, self._held = (tables, seats), Columns()

    def closed(self, data: Transitions) -> Closed:
        """The episodes that have ended with this data, each from its first decision."""
        new = {name: getattr(data, name) for name in (*_BY_DECISION, *SEEN, "next_index")}
        new |= {EXTRA + name: values for name, values in data.extras.items()}
        new |= {} if data.events is None else {"events": data.events}
        columns = self._after_the_held(new) if self._held else new
        numbers, ends = np.arange(len(columns["row"])), np.flatnonzero(columns["terminated"])
        last_end = np.full(self._places, NONE)
        np.maximum.at(last_end, (columns["row"][ends], columns["seat"][ends]), ends)
        is_over = numbers <= last_end[columns["row"], columns["seat"]]
        whole, self._held = _part(columns, is_over), _part(columns, ~is_over)
        following = partial(_following, {n: each.copy() for n, each in whole.items()})
        whole["episode_returns"] = data.episode_returns
        return Closed(whole, following, lambda: data.final_observation)

    def _after_the_held(self, new: Columns) -> Columns:
        held, count = self._held, len(self._held["row"])
        first_new = np.full(self._places, len(new["row"]))
        np.minimum.at(first_new, (new["row"], new["seat"]), np.arange(len(new["row"])))
        later = first_new[held["row"], held["seat"]]
        is_linked = (held["next_index"] == NONE) & (later < len(new["row"]))
        links = (
            np.where(is_linked, count + later, held["next_index"]),
            np.where(new["next_index"] == NONE, NONE, count + new["next_index"]),
        )
        joined = {name: np.concatenate([held[name], new[name]]) for name in new}
        return joined | {"next_index": np.concatenate(links)}


def _part(columns: Columns, is_in: Any) -> Columns:
    """No link leaves it, as a seat's episode is either in it or not."""
    rows = np.flatnonzero(is_in)
    part = {name: column.take(rows, axis=0) for name, column in columns.items()}
    renumbered = np.append(is_in.cumsum() - 1, NONE)  # which NONE indexes
    return part | {"next_index": renumbered[part["next_index"]]}


def _following(columns: Columns, name: str) -> Any:
    later = columns[name].take(columns["next_index"], axis=0)
    later[columns["terminated"]] = name == "action_mask"
    return later
