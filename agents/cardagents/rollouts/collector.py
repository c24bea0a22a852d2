"""Self-play data for a training loop of your own."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardagents.policies.agent import AgentLike, TableAgent
from cardagents.policies.catalog import make
from cardagents.rollouts.ledger import Columns as Columns
from cardagents.rollouts.ledger import Ledger
from cardagents.rollouts.lineup import LEARNER, events_needed
from cardagents.rollouts.opponents import Opponents, OpponentsLike
from cardagents.rollouts.transitions import Transitions
from cardenvs import Batch
from cardenvs.engine.chance import checked_seed
from cardenvs.engine.contract import NOBODY
from cardenvs.play import access
from cardenvs.support.arrays import Floats, Ints
from cardenvs.support.checks import real_number, whole_number
from cardenvs.support.guards import exclusive
from cardenvs.support.memory import check_fits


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
        needed = max(events_needed([self._policy]), self._opponents.events_needed)
        self._ledger = Ledger(batch, skip_forced)
        if needed or isinstance(self._policy, TableAgent) or self._opponents.needs_history:
            access.keep_history(batch, needed)
        self._opponents.begin(batch, self._seated, np.ones(len(batch), np.bool_))
        self._is_asked = self._seated == LEARNER
        self._forms: dict[str, tuple[int, ...]] | None = None  # of the extras
        self._position: Any = self._where_the_batch_is()  # or None in mid-move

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
        size += access.journal_of(batch).window * game.event_size + access.states_of(batch).itemsize
        check_fits(f"{steps:,} steps of {len(batch):,} tables", 2 * size * steps * len(batch))
        if not np.array_equal(self._position, self._where_the_batch_is()):
            raise RuntimeError(
                "the batch was played outside this collector, or its opponents failed in mid-move, "
                "so rewards could go to the wrong decisions: make a new collector"
            )
        self._ledger.make_room(steps)
        self._ledger.open(np.arange(len(batch), dtype=np.int64), self._is_asked)
        try:
            for _ in range(steps):
                self._step()
        finally:
            if self._position is not None:
                self._position = self._where_the_batch_is()
        return self._ledger.closed(self._shaped, self._gamma, self._lambda)

    def _shaped(self, data: Transitions) -> Floats:
        if not self._shape_reward:
            return data.reward
        return _checked_rewards(self._shape_reward(data), len(data))

    def _step(self) -> None:
        batch, (actions, extras) = self._batch, self._decide()
        position, self._position = self._position, None
        if len(left := self._ledger.play(actions, extras, self._is_asked)):
            self._opponents.play(batch, self._seated)
            if len(finished := left[access.players(batch)[left] == NOBODY]):
                self._deal_anew(finished)
            self._ledger.open(left, self._is_asked)
        self._position = position

    def _deal_anew(self, rows: Ints) -> None:
        self._ledger.close(rows)
        over = np.zeros(len(self._batch), np.bool_)
        over[rows] = True
        access.deal_anew(self._batch, over)
        if not self._opponents.is_absent:
            self._opponents.begin(self._batch, self._seated, over)
            self._is_asked = self._seated == LEARNER

    def _decide(self) -> tuple[Ints, Columns]:
        turn = self._ledger.turn()
        actions, given = self._policy._decide(turn)
        extras = {name: _checked_extra(name, values, len(turn)) for name, values in given.items()}
        actions = access.checked_actions(self._batch, actions)
        forms = {name: values.shape[1:] for name, values in extras.items()}
        if self._forms not in (None, forms):
            raise ValueError(
                "the policy's extras must keep their names and shapes, but went from "
                f"{self._forms} to {forms}"
            )
        self._forms = forms
        return actions, extras

    def _where_the_batch_is(self) -> Ints:
        states = access.states_of(self._batch)
        return np.stack([states["key"], states["episode"], states["moves"]])


def _checked_extra(name: str, values: ArrayLike, rows: int) -> NDArray[Any]:
    if isinstance(values, tuple):
        raise TypeError(f"the extra {name!r} must be one array, not a tuple: name each part")
    array = np.asarray(values)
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
