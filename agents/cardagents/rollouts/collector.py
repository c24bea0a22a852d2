"""Self-play data for a training loop of your own."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, Protocol

from numpy.typing import ArrayLike

from cardagents.agent.catalog import make
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import AgentLike, BatchActor, Extras
from cardagents.rollouts.on_host import HostTables
from cardagents.rollouts.opponents import Opponents, OpponentsLike
from cardagents.rollouts.transitions import EXTRA, Columns, Transitions, checked_decays
from cardenvs import Batch
from cardenvs.engine.chance import checked_seed
from cardenvs.errors import missing_extra
from cardenvs.support.checks import whole_number
from cardenvs.support.guards import exclusive


class Tables(Protocol):
    """A batch and its rollout buffer, on the CPU or on a GPU."""

    @property
    def transitions(self) -> type[Transitions]: ...

    @property
    def buffer(self) -> Any:
        """Its context `closed()` gives a `Closed`, and forgets those decisions if all goes well."""

    def position(self) -> Any:
        """An array that changes whenever the batch is played."""

    def begin(self, steps: int, /) -> None: ...

    def ask(self) -> tuple[Any, Extras]:
        """The policy's answer at all tables."""

    def accept(self, answer: Any, /) -> Any:
        """An illegal action raises here, before anything has changed."""

    def play(self, accepted: Any, extras: Columns, /) -> None:
        """Keep these decisions, and go on until the policy is to decide at each table."""

    def array(self, values: Any, *, as_rewards: bool = False) -> Any: ...


class Collector:
    """Plays a batch with your policy, and returns transitions for a training loop of your own.

    A decision is handed over once its outcome is known, which is when the same seat decides again
    or the episode ends. So a seat's latest decision waits for a later `collect`, with the extras
    that it had. Nothing is lost or repeated, and the policy sees each turn once.

    Args:
        batch: A batch that deals itself anew. It is the collector's from now on. A table in
            mid-game is played on, and its episode counts from there, as from a start. Its `events`
            go into the transitions, and its `starts` begin the episodes. If it is on the GPU, the
            turns and transitions hold PyTorch's tensors on the GPU.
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
        ValueError: If `gamma` or `gae_lambda` is not from 0 to 1, an agent is unknown, the
            opponents do not fit the seats, an agent needs events that a batch in mid-game has not
            kept, or a batch on the GPU gets opponents or a built-in policy.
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
        if not isinstance(batch, Batch) or not batch.autoreset:
            raise TypeError(
                f"batch must be a Batch that deals itself anew (autoreset=True), not {batch!r}"
            )
        if not (shape_reward is None or callable(shape_reward)):
            raise TypeError(f"shape_reward must be a function, not {shape_reward!r}")
        self._shape_reward = shape_reward
        self._decays = checked_decays(gamma, gae_lambda)
        game, seed = batch.game, checked_seed(seed)
        self._tables: Tables
        if batch.device == "cpu":
            learner = make(policy, game, 2 * seed)
            others = Opponents(game, opponents, 2 * seed + 1, skip_forced=skip_forced)
            self._tables = HostTables(batch, learner, others, skip_forced)
        elif opponents is None and _takes_tensors(policy):
            with missing_extra("PyTorch", "train"):
                from cardagents.rollouts.on_device import DeviceTables
            self._tables = DeviceTables(batch, policy, skip_forced)
        else:
            raise ValueError(
                f"with opponents or a built-in policy, the collector needs a batch on the CPU, "
                f"not {batch!r}"
            )
        self._size, self._position = len(batch), self._tables.position()  # or None in mid-move
        self._shapes: dict[str, tuple[int, ...]] | None = None  # of a row of each extra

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
        steps, tables = whole_number("steps", steps, 1), self._tables
        if self._position is None or (self._position != tables.position()).any():
            raise RuntimeError(
                "the batch was played outside this collector, or its opponents failed in mid-move, "
                "so rewards could go to the wrong decisions: make a new collector"
            )
        tables.begin(steps)
        try:
            for _ in range(steps):
                self._step()
        finally:
            if self._position is not None:
                self._position = tables.position()
        with tables.buffer.closed() as closed:
            data: Transitions = closed.as_transitions(tables.transitions)
            if self._shape_reward:
                data.reward = self._checked_rewards(self._shape_reward(data), len(data))
            if "value" in data.extras:
                now, later = data.extras["value"], closed.following(f"{EXTRA}value")
                data.advantage = data.gae(now.reshape(-1), later.reshape(-1), *self._decays)
        return data

    def _step(self) -> None:
        answer, given = self._tables.ask()
        extras = {name: self._checked_extra(name, values) for name, values in given.items()}
        shapes = {name: tuple(values.shape[1:]) for name, values in extras.items()}
        if self._shapes not in (None, shapes):
            raise ValueError(
                "the policy's extras must keep their names and shapes, but went from "
                f"{self._shapes} to {shapes}"
            )
        accepted = self._tables.accept(answer)
        position, self._position, self._shapes = self._position, None, shapes
        self._tables.play(accepted, {EXTRA + name: values for name, values in extras.items()})
        self._position = position

    def _checked_extra(self, name: str, values: ArrayLike) -> Any:
        if isinstance(values, tuple):
            raise TypeError(f"the extra {name!r} must be one array, not a tuple: name each part")
        array, rows = self._tables.array(values), self._size
        if array.shape[:1] != (rows,) or (name == "value" and math.prod(array.shape) != rows):
            raise ValueError(
                f"the extra {name!r} must have {'one number' if name == 'value' else 'a row'} "
                f"for each of {rows} tables, not shape {tuple(array.shape)}"
            )
        return array

    def _checked_rewards(self, values: ArrayLike | None, count: int) -> Any:
        rewards = None if values is None else self._tables.array(values, as_rewards=True)
        if rewards is None or rewards.shape != (count,):
            raise ValueError(
                f"shape_reward must return one number for each of {count:,} decisions, "
                f"not {'None' if rewards is None else f'shape {tuple(rewards.shape)}'}"
            )
        if not (abs(rewards) < math.inf).all():
            raise ValueError("shape_reward must return finite numbers, not NaN or infinity")
        return rewards


def _takes_tensors(policy: object) -> bool:
    return not needs_of(policy).cpu and (isinstance(policy, BatchActor) or callable(policy))
