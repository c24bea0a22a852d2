"""Self-play data for a training loop of your own."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from cardagents.agent.catalog import make
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import AgentLike, BatchActor
from cardagents.rollouts.ledger import Columns as Columns
from cardagents.rollouts.on_host import HostCollector
from cardagents.rollouts.opponents import Opponents, OpponentsLike
from cardagents.rollouts.transitions import Transitions
from cardenvs import Batch
from cardenvs.engine.chance import checked_seed
from cardenvs.errors import missing_extra
from cardenvs.play import access
from cardenvs.support.checks import real_number, whole_number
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
        if not isinstance(batch, Batch) or not access.deals_itself(batch):
            raise TypeError(
                f"batch must be a Batch that deals itself anew (autoreset=True), not {batch!r}"
            )
        if not (shape_reward is None or callable(shape_reward)):
            raise TypeError(f"shape_reward must be a function, not {shape_reward!r}")
        self._shape_reward = shape_reward
        self._gamma = real_number("gamma", gamma, 0, 1)
        self._lambda = real_number("gae_lambda", gae_lambda, 0, 1)
        game, seed = batch.game, checked_seed(seed)
        if batch.device == "cpu":
            learner = make(policy, game, 2 * seed)
            others = Opponents(game, opponents, 2 * seed + 1, skip_forced=skip_forced)
            self._tables: Any = HostCollector(batch, learner, others, skip_forced)
            return
        if opponents is not None or not _is_users(policy):
            raise ValueError(
                f"with opponents or a built-in policy, the collector needs a batch on the CPU, "
                f"not {batch!r}"
            )
        self._tables = _on_device(batch, policy, skip_forced)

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
        steps = whole_number("steps", steps, 1)
        data: Transitions = self._tables.collect(steps, self._shaped, self._gamma, self._lambda)
        return data

    def _shaped(self, data: Transitions) -> Any:
        if not self._shape_reward:
            return data.reward
        values = self._shape_reward(data)
        rewards = None if values is None else self._tables.rewards(values)
        if rewards is None or rewards.shape != (len(data),):
            raise ValueError(
                f"shape_reward must return one number for each of {len(data):,} decisions, "
                f"not {'None' if rewards is None else f'shape {tuple(rewards.shape)}'}"
            )
        if not (abs(rewards) < math.inf).all():
            raise ValueError("shape_reward must return finite numbers, not NaN or infinity")
        return rewards


def _is_users(policy: object) -> bool:
    return not needs_of(policy).cpu and (isinstance(policy, BatchActor) or callable(policy))


def _on_device(batch: Batch, policy: AgentLike, skip_forced: bool) -> Any:
    with missing_extra("PyTorch", "train"):
        from cardagents.training.on_device import DeviceCollector
    return DeviceCollector(batch, policy, skip_forced)
