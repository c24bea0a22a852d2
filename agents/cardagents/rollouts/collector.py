"""Self-play data for a training loop of your own."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from cardagents.agent.catalog import make
from cardagents.agent.protocols import AgentLike
from cardagents.rollouts.decisions import NOT_FINITE, STRAYED
from cardagents.rollouts.episodes import WholeEpisodes
from cardagents.rollouts.on_host import HostTables
from cardagents.rollouts.opponents import Opponents, OpponentsLike
from cardagents.rollouts.tables import PLAYED_OUTSIDE, Tables
from cardagents.rollouts.transitions import EXTRA, Transitions, checked_decays
from cardenvs import Batch
from cardenvs.engine.chance import checked_seed
from cardenvs.errors import missing_extra
from cardenvs.support.checks import flag, whole_number
from cardenvs.support.guards import exclusive


class Collector:
    """Plays a batch with your policy, and returns transitions for a training loop of your own.

    A decision is handed over once its outcome is known, which is when the same seat decides again
    or the episode ends. So a seat's latest decision waits for a later `collect`, with the extras
    that it had. Nothing is lost or repeated, and the policy sees each turn once.

    Args:
        batch: A batch that deals itself anew. It is the collector's from now on. A table in
            mid-game is played on, and its episode counts from there, as from a start. Its `events`
            go into the transitions, and its `starts` begin the episodes. If it is on the GPU, the
            turns are `DeviceTurn`s, and the transitions hold PyTorch's tensors on the GPU.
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
        whole_episodes: Whether to hold decisions back until their episode has ended. The
            transitions then have a `return_to_go`. It is for a batch on the CPU.

    Raises:
        TypeError: If `batch` is no batch that deals itself anew, or an agent is of the wrong kind.
        ValueError: If `gamma` or `gae_lambda` is not from 0 to 1, an agent is unknown, the
            opponents do not fit the seats, an agent needs events that a batch in mid-game has not
            kept, or a batch on the GPU lacks the events or gets an agent that needs the CPU.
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
        whole_episodes: bool = False,
    ) -> None:
        if not isinstance(batch, Batch) or not batch.autoreset:
            raise TypeError(
                f"batch must be a Batch that deals itself anew (autoreset=True), not {batch!r}"
            )
        if not (shape_reward is None or callable(shape_reward)):
            raise TypeError(f"shape_reward must be a function, not {shape_reward!r}")
        self._shape_reward = shape_reward
        self._decays = checked_decays(gamma, gae_lambda)
        game, seed = batch.game, checked_seed(seed)
        self._episodes, self._steps = None, 0
        if flag("whole_episodes", whole_episodes):
            if batch.device != "cpu":
                raise ValueError("whole_episodes needs a batch on the CPU, as their number varies")
            self._episodes = WholeEpisodes(len(batch), game.num_players)
        kind: Callable[..., Tables] = HostTables
        if batch.device != "cpu":
            with missing_extra("PyTorch", "train"):
                from cardagents.rollouts.on_device import DeviceTables
            kind = DeviceTables
        learner = make(policy, game, 2 * seed)
        others = Opponents(game, opponents, 2 * seed + 1, skip_forced=skip_forced)
        self._tables, self._is_queued = kind(batch, learner, others), batch.device != "cpu"
        self._size, self._position = len(batch), self._tables.position()
        self._is_in_mid_move = False
        self._shapes: dict[str, tuple[int, ...]] | None = None  # of a row of each extra

    @exclusive
    def collect(self, steps: int, *, padded: bool = False, wait: bool = True) -> Transitions:
        """Let the policy decide a number of times at each table.

        Args:
            steps: How many times. In each step, the policy is called once for all tables.
            padded: Whether to return `(steps + seats) * tables` rows, of which `valid` marks the
                decisions. After a call that raised, the next one has its rows too.
            wait: Whether to wait for a GPU at the end, and raise what has gone wrong there.
                Without that, which needs `padded`, all work is only queued, and a CUDA graph can
                capture it. Then call `wait` now and then. On the CPU it makes no difference.

        Returns:
            The decisions whose outcome has become known. Their number varies, and can be 0.

        Raises:
            IllegalAction: If the policy or an opponent chooses an illegal action. On a GPU, its
                table stands still in that step while the others move, and the error comes last.
            ValueError: If `steps` is below 1, or the extras lack a row for each table or change
                their names or shapes, or `shape_reward` gives no finite number for each decision,
                or neither `wait` nor `padded` is set, or `padded` comes with `whole_episodes`.
            RuntimeError: If something else has played the batch, or an opponent failed earlier.
            MemoryError: If the transitions would not fit. On a GPU, PyTorch raises its own error.
        """
        steps, tables = whole_number("steps", steps, 1), self._tables
        if not (flag("padded", padded) | flag("wait", wait)):
            raise ValueError("wait=False needs padded=True, as the number of decisions varies")
        if padded and self._episodes:
            raise ValueError("padded does not go with whole_episodes, whose number has no bound")
        wait = wait or not self._is_queued
        self._play(steps)
        if wait:
            tables.check()
        with tables.buffer.closed(padded) as closed:
            data: Transitions = closed.as_transitions(tables.transitions)
            if self._shape_reward:
                data.reward = self._checked_rewards(self._shape_reward(data), data.valid)
                if wait:
                    tables.check()
            if self._episodes:
                closed = self._episodes.closed(data)
                data = closed.as_transitions(Transitions)
                nothing = np.zeros(len(data))
                data.return_to_go = data.gae(nothing, nothing, self._decays[0], 1)
            if "value" in data.extras:
                now, later = data.extras["value"], closed.following(f"{EXTRA}value")
                data.advantage = data.gae(now.reshape(-1), later.reshape(-1), *self._decays)
        return data

    @exclusive
    def wait(self) -> None:
        """Wait for the GPU's current stream, and raise what `collect` has not, as it did not wait.

        Raises:
            IllegalAction: For the lowest table at which an action was refused since the last wait.
            ValueError: If `shape_reward` gave a number that is not finite.
            RuntimeError: If something else has played the batch.
        """
        self._tables.check()

    @exclusive
    def new_steps(self) -> int:
        """Count the environment's steps since the last call, or since the collector was made.

        They are all moves at its tables, with the opponents' and forced ones. On a GPU it waits.
        """
        before, self._steps = self._steps, self._tables.moves()
        return self._steps - before

    def _play(self, steps: int) -> None:
        tables = self._tables
        if self._is_in_mid_move:
            raise RuntimeError(PLAYED_OUTSIDE)
        tables.alarms[STRAYED] |= (self._position != tables.position()).any()
        if not self._is_queued:
            tables.check()
        try:
            tables.begin(steps)
            for _ in range(steps):
                self._step()
        finally:
            self._position[...] = tables.position()

    def _step(self) -> None:
        actions, given = self._tables.ask()
        extras = {name: self._checked_extra(name, values) for name, values in given.items()}
        shapes = {name: tuple(values.shape[1:]) for name, values in extras.items()}
        if self._shapes not in (None, shapes):
            raise ValueError(
                "the policy's extras must keep their names and shapes, but went from "
                f"{self._shapes} to {shapes}"
            )
        self._is_in_mid_move, self._shapes = True, shapes
        self._tables.buffer.write({EXTRA + name: values for name, values in extras.items()})
        self._tables.play(actions)
        self._is_in_mid_move = False

    def _checked_extra(self, name: str, values: ArrayLike) -> Any:
        if isinstance(values, tuple):
            raise TypeError(f"the extra {name!r} must be one array, not a tuple: name each part")
        array, rows = self._tables.memory.array(values), self._size
        if array.shape[:1] != (rows,) or (name == "value" and math.prod(array.shape) != rows):
            raise ValueError(
                f"the extra {name!r} must have {'one number' if name == 'value' else 'a row'} "
                f"for each of {rows} tables, not shape {tuple(array.shape)}"
            )
        return array

    def _checked_rewards(self, values: ArrayLike | None, valid: Any) -> Any:
        memory = self._tables.memory
        rewards = None if values is None else memory.array(values, np.float64)
        if rewards is None or rewards.shape != valid.shape:
            raise ValueError(
                f"shape_reward must return one number for each of {len(valid):,} decisions, "
                f"not {'None' if rewards is None else f'shape {tuple(rewards.shape)}'}"
            )
        rewards = memory.library.where(valid, rewards, 0)
        self._tables.alarms[NOT_FINITE] |= ~memory.library.isfinite(rewards).all()
        return rewards
