"""Self-play data for a training loop of your own."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardagents.policies.agent import AgentLike, TableAgent
from cardagents.policies.catalog import make
from cardagents.rollouts.lineup import events_needed
from cardagents.rollouts.opponents import Opponents, OpponentsLike
from cardagents.rollouts.transitions import Transitions
from cardenvs import Batch
from cardenvs.engine.chance import checked_seed
from cardenvs.play import access
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints
from cardenvs.support.checks import real_number, whole_number
from cardenvs.support.guards import exclusive
from cardenvs.support.memory import check_fits

Columns: TypeAlias = dict[str, NDArray[Any]]

_NONE = -1
_EXTRA = "extras."
_SEEN = ("observation", "action_mask", "state")


class Collector:
    """Plays a batch with your policy, and returns transitions for a training loop of your own.

    A decision is handed over once its outcome is known, which is when the same seat decides again
    or the episode ends. So a seat's latest decision waits for a later `collect`, with the extras
    that it had. Nothing is lost or repeated, and the policy sees each turn once.

    Args:
        batch: A batch on the CPU that deals itself anew. It is the collector's from now on, and
            tables that are in mid-game are dealt anew, with a warning. Its `events` go into the
            transitions, and its `starts` begin the episodes.
        policy: The learner, as `make` takes it. It may return `(actions, extras)`, where the
            extras are a dict of arrays with a row for each table. One named `"value"` turns on
            the advantages.
        opponents: `None` lets the policy play every seat. A list with an entry for each seat, or
            a dict by seat, gives it the seats that are `None` or left out. One agent, or a list
            without `None`, gives it one seat, drawn in each episode. An entry that is itself a
            list is a pool to draw from in each episode.
        gamma: The discount for the advantages, applied once for each decision of the same seat.
        gae_lambda: The decay of the advantages.
        seed: Fixes the chance of agents that are given by name. The deals come from the batch.
        skip_forced: Whether to play a move that is the only legal one without asking the policy.
            Such a move gives no transition.
        shape_reward: A function that gets the transitions of each `collect`, and returns a reward
            for each in place of the game's. The advantages use it, and `episode_returns` do not.

    Raises:
        TypeError: If `batch` is no batch that deals itself anew, or an agent is of the wrong kind.
        ValueError: If the batch is on the GPU, `gamma` or `gae_lambda` is not from 0 to 1, an
            agent is unknown, or the opponents do not fit the seats.
    """

    def __init__(
        self,
        batch: Batch,
        policy: AgentLike,
        opponents: OpponentsLike | None = None,
        *,
        gamma: float = 1.0,
        gae_lambda: float = 0.95,
        seed: int | None = 0,
        skip_forced: bool = False,
        shape_reward: Callable[[Transitions], ArrayLike] | None = None,
    ) -> None:
        if not isinstance(batch, Batch) or not access.deals_itself(batch):
            raise TypeError(f"batch must be a Batch that deals itself anew, not {batch!r}")
        if batch.device != "cpu":
            raise ValueError(f"the collector needs a batch on the CPU, not {batch!r}")
        if not (shape_reward is None or callable(shape_reward)):
            raise TypeError(f"shape_reward must be a function, not {shape_reward!r}")
        self._shape_reward = shape_reward
        self._gamma = real_number("gamma", gamma, 0, 1)
        self._lambda = real_number("gae_lambda", gae_lambda, 0, 1)
        game, seed = batch.game, checked_seed(seed)
        self._batch, self._policy = batch, make(policy, game, 2 * seed)
        self._opponents = Opponents(game, opponents, 2 * seed + 1, skip_forced=skip_forced)
        self._seated = np.zeros((len(batch), game.num_players), np.int64)
        if (begun := access.states_of(batch)["acted"] != 0).any():
            warnings.warn(
                f"{begun.sum():,} of the batch's {len(batch):,} tables are in mid-game, and the "
                "collector deals them anew: it needs whole episodes",
                stacklevel=2,
            )
            access.deal_anew(batch, begun)  # or `first` and the sums would be wrong
        self._window = access.journal_of(batch).window
        self._seen = (*_SEEN, "events") if self._window else _SEEN
        needed = max(events_needed([self._policy]), self._opponents.events_needed)
        if needed or isinstance(self._policy, TableAgent) or self._opponents.needs_history:
            access.keep_history(batch, needed)
        self._opponents.begin(batch, self._seated, np.ones(len(batch), np.bool_))
        # The decisions that have not been handed over, and by table and seat the latest of them.
        self._log: list[Columns] = []
        self._latest = np.full(self._seated.shape, _NONE)
        # (decision, the next one or _NONE, the seat's returns by then)
        self._links: list[tuple[Ints, Ints, Floats]] = []
        self._last_views: list[tuple[Ints, Bytes]] = []  # (a seat's last decision, its view then)
        self._position: Any = self._where_the_batch_is()

    @exclusive
    def collect(self, steps: int) -> Transitions:
        """Let the policy decide a number of times at each table.

        Args:
            steps: How many times. In each step, the policy is called once for all tables.

        Returns:
            The decisions whose outcome has become known. Their number varies, and can be 0.

        Raises:
            IllegalAction: If the policy or an opponent chooses an illegal action.
            ValueError: If `steps` is below 1, or the extras lack a row for each table or change
                their names or shapes, or `shape_reward` gives no finite number for each decision.
            RuntimeError: If something else has played the batch, or an opponent failed earlier.
            MemoryError: If the transitions would not fit.
        """
        batch, game = self._batch, self._batch.game
        steps = whole_number("steps", steps, 1)
        size = game.observation_size + game.num_actions + game.state_size + 64
        size += self._window * game.event_size
        check_fits(f"{steps:,} steps of {len(batch):,} tables", 4 * size * steps * len(batch))
        if not np.array_equal(self._position, self._where_the_batch_is()):
            raise RuntimeError(
                "the batch was played outside this collector, or its opponents failed in mid-move, "
                "so rewards could go to the wrong decisions: make a new collector"
            )
        for _ in range(steps):
            self._step()
        return self._hand_over()

    def _step(self) -> None:
        batch = self._batch
        decisions = self._decide()
        access.advance(batch, decisions["action"], access.every_row(batch))

        rows, seats = decisions["row"], decisions["seat"]
        numbers = sum(len(each["row"]) for each in self._log) + rows
        self._log.append(decisions)
        self._link(self._latest[rows, seats], numbers, decisions["earned"])
        self._latest[rows, seats] = numbers

        self._opponents.play(batch, self._seated)
        if (over := access.is_over(batch)).any():
            self._end_episodes(over)
        self._position = self._where_the_batch_is()

    def _decide(self) -> Columns:
        turn = self._batch.turn()
        turn.first = self._latest[turn.row, turn.seat] == _NONE  # a skipped move does not count
        # Read first and copied, as a policy may change what it is given.
        seen = {name: getattr(turn, name).copy() for name in (*self._seen, "row", "seat", "first")}
        actions, extras = self._policy._decide(turn)
        returns = access.earned(self._batch)[seen["row"], seen["seat"]]
        decisions = seen | {
            f"{_EXTRA}{name}": _checked_extra(name, values, len(turn))
            for name, values in extras.items()
        }
        decisions["action"] = access.checked_actions(self._batch, actions)
        decisions["episode"] = access.states_of(self._batch)["episode"].copy()
        # What a seat got before it first acted goes to its first decision.
        decisions["earned"] = np.where(seen["first"], 0.0, returns)
        if self._log and _forms(decisions) != _forms(self._log[-1]):
            raise ValueError(
                "the policy's extras must keep their names and shapes, but went from "
                f"{_forms(self._log[-1])} to {_forms(decisions)}"
            )
        return decisions

    def _end_episodes(self, rows: Bools) -> None:
        latest = self._latest[rows]
        self._link(latest, np.full(latest.shape, _NONE), access.earned(self._batch)[rows])
        tables, seats = np.nonzero(latest != _NONE)
        views = access.views(self._batch, np.flatnonzero(rows)[tables], seats)
        self._last_views.append((latest[tables, seats], views))
        self._latest[rows] = _NONE
        access.deal_anew(self._batch, rows)
        self._opponents.begin(self._batch, self._seated, rows)

    def _link(self, earlier: Ints, later: Ints, returns: Floats) -> None:
        exists = earlier != _NONE
        self._links.append((earlier[exists], later[exists], returns[exists]))

    def _hand_over(self) -> Transitions:
        log = {name: np.concatenate([each[name] for each in self._log]) for name in self._log[0]}
        done, later, returns = map(np.concatenate, zip(*self._links, strict=True))
        order = done.argsort()
        done, later, returns = done[order], later[order], returns[order]
        ended = later == _NONE

        def upcoming(name: str) -> NDArray[Any]:
            values = log[name].take(later, axis=0)
            values[ended] = name == "action_mask"
            return values

        extras = {name.removeprefix(_EXTRA): name for name in log if name.startswith(_EXTRA)}
        places = np.full(len(log["row"]) + 1, _NONE)  # the last one stands for _NONE itself
        places[done] = np.arange(len(done))
        columns: dict[str, Any] = {
            name: log[name].take(done, axis=0)
            for name in (*self._seen, "row", "seat", "episode", "first", "action")
        } | {f"next_{name}": upcoming(name) for name in self._seen}
        data = Transitions(
            **columns,
            extras={name: log[column].take(done, axis=0) for name, column in extras.items()},
            next_extras={name: upcoming(column) for name, column in extras.items()},
            reward=returns - log["earned"][done],
            terminated=ended,
            next_index=places[later],
            episode_returns=returns[ended],
            final_observation=self._final_observations(),
        )
        if self._shape_reward:
            data.reward = _checked_rewards(self._shape_reward(data), len(data))
        if "value" in extras:
            values = data.extras["value"], data.next_extras["value"]
            data.advantage = data.gae(*values, self._gamma, self._lambda)

        is_waiting = self._latest != _NONE
        waiting = np.sort(self._latest[is_waiting])
        self._log = [{name: column.take(waiting, axis=0) for name, column in log.items()}]
        self._latest[is_waiting], self._links = waiting.searchsorted(self._latest[is_waiting]), []
        self._last_views = []
        return data

    def _final_observations(self) -> Bytes:
        none = np.empty(0, np.int64), np.empty((0, self._batch.game.observation_size), np.int8)
        decisions, views = map(np.concatenate, zip(none, *self._last_views, strict=True))
        return np.asarray(views.take(decisions.argsort(), axis=0))

    def _where_the_batch_is(self) -> Ints:
        states = access.states_of(self._batch)
        return np.stack([states["key"], states["episode"], states["moves"]])


def _checked_extra(name: str, values: ArrayLike, rows: int) -> NDArray[Any]:
    if isinstance(values, tuple):
        raise TypeError(f"the extra {name!r} must be one array, not a tuple: name each part")
    array = np.asarray(values).copy()  # the policy may reuse its own
    if array.shape[:1] != (rows,) or (name == "value" and array.size != rows):
        wanted = "one number" if name == "value" else "a row"
        raise ValueError(
            f"the extra {name!r} must have {wanted} for each of {rows} tables, "
            f"not shape {array.shape}"
        )
    return array


def _checked_rewards(values: ArrayLike, count: int) -> Floats:
    rewards = np.array(values, np.float64)
    if rewards.shape != (count,):
        raise ValueError(
            f"shape_reward must return one number for each of {count:,} decisions, "
            f"not {'None' if values is None else f'shape {rewards.shape}'}"
        )
    if not np.isfinite(rewards).all():
        raise ValueError("shape_reward must return finite numbers, not NaN or infinity")
    return rewards


def _forms(decisions: Columns) -> dict[str, tuple[int, ...]]:
    return {
        name.removeprefix(_EXTRA): values.shape[1:]
        for name, values in decisions.items()
        if name.startswith(_EXTRA)
    }
