"""What is timed.

Each function sets a workload up and returns a lap: a call that does a little of the work and
returns how many decisions it made. Dealing is always part of the work, and never a decision.
"""

import random
from collections.abc import Callable
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

import cardagents
from cardagents.agent.protocols import Decisions
from cardenvs import Batch, Game
from cardenvs.support.arrays import Bytes

# A lap may return a function in place of the number, to count after the clock has stopped.
Lap: TypeAlias = Callable[[], int | Callable[[], int]]

TABLES = 4096
_STEPS_TO_MIX = 1000
_STEPS_A_COLLECT = 64


def stepping(game: Game, size: int = TABLES, **where: Any) -> Lap:
    batch = _in_mid_game(game, size, **where)
    return lambda: len(batch.step(batch.random_actions()).player)


def stepping_with_events(game: Game) -> Lap:
    """It also reads the latest 64 events of the seat to act."""
    batch = _in_mid_game(game, TABLES, events=64)
    return lambda: len(batch.events(batch.step(batch.random_actions()).player))


def plays_a_decision(game: Game) -> float:
    """In random play. A play is a move that may take several actions, and a pass is none."""
    batch, endings = _in_mid_game(game, TABLES), game.spec.notation.endings
    made = np.array([batch.step(batch.random_actions()).last_action for _ in range(500)])
    return float(np.isin(made, [game.action_names.index(name) for name in endings]).mean())


def playouts(game: Game, size: int = TABLES, **where: Any) -> Lap:
    return game.batch(size, seed=0, **where).playouts


def self_play(game: Game, threads: int = 1) -> Lap:
    """The arena, with heuristics in all seats."""
    batch, agent, decisions = game.batch(TABLES, seed=0), cardagents.make("heuristic", game), 0
    replays = len(game.teams) if game.teams else game.num_players
    while True:
        decisions += len(batch) * replays  # it has no chance, so they are all alike
        playing = ~batch.step(agent.act_batch(batch.turn())).terminated
        if not playing.any():
            break
        batch = batch.take(playing)

    def lap() -> int:
        cardagents.arena(game, "heuristic", "heuristic", deals=TABLES, seed=0, threads=threads)
        return decisions

    return lap


def filling(game: Game) -> Lap:
    """It only fills fresh arrays of a step's sizes, which no simulator can beat."""
    arrays = list(vars(game.batch(TABLES, seed=0).reset()).values())
    return lambda: _filled([np.empty_like(array) for array in arrays])


def filling_transitions(game: Game) -> Lap:
    """It only fills the arrays that a collector hands over."""
    fields = vars(_collector(game).collect(_STEPS_A_COLLECT)).values()
    arrays = [field for field in fields if isinstance(field, np.ndarray)]
    return lambda: _filled(arrays)


def _filled(arrays: list[NDArray[Any]]) -> int:
    for array in arrays:
        array.view(np.uint8).fill(1)
    return max(map(len, arrays))


def choosing(game: Game) -> Lap:
    """It only draws the actions."""
    batch = _in_mid_game(game, TABLES)
    return lambda: len(batch.random_actions())


def _in_mid_game(game: Game, size: int, **where: Any) -> Batch:
    """New tables are all in one phase, which is easier on the processor than the usual mixture."""
    batch = game.batch(min(size, 4 * TABLES), seed=0, **where)
    for _ in range(_STEPS_TO_MIX):
        batch.step(batch.random_actions())
    return batch.take(np.arange(size) % len(batch))


def vector_env(game: Game, mode: str) -> Lap:
    """One seat plays against heuristics, and only its steps count."""
    name, rng = f"cardenvs/{game.id.capitalize()}", np.random.default_rng(0)
    envs = gymnasium.make_vec(name, 1024, mode, opponents="heuristic", **game.rules)
    _, infos = envs.reset(seed=0)

    def lap() -> int:
        nonlocal infos
        masks = infos["action_mask"]
        *_, infos = envs.step((rng.random(masks.shape, np.float32) + 2 * masks).argmax(axis=1))
        return len(masks)

    for _ in range(_STEPS_TO_MIX // 20):
        lap()
    return lap


def agent_iter(env: Any) -> Lap:
    env.reset(seed=0)

    def lap() -> int:
        decisions = 0
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(random.choice(np.flatnonzero(observation["action_mask"])))
                decisions += 1
        return decisions

    return lap


class IdleEnv:
    """It shows one observation again and again, so the loop around it is all that takes time."""

    def __init__(self, env: Any) -> None:
        env.reset(seed=0)
        self._last = env.last()

    def reset(self, seed: int | None = None) -> None:
        pass

    def agent_iter(self) -> range:
        return range(100)

    def last(self) -> Any:
        return self._last

    def step(self, action: int) -> None:
        pass


def collecting(game: Game) -> Lap:
    collector = _collector(game)
    return lambda: len(collector.collect(_STEPS_A_COLLECT))


def _collector(game: Game) -> cardagents.Collector:
    """With observation, mask, state and advantages, for a policy that reads the first two."""
    batch, values = game.batch(TABLES, seed=0), np.zeros(TABLES, np.float32)

    def policy(observations: Bytes, masks: Bytes) -> Decisions:
        return batch.random_actions(), {"value": values}

    collector = cardagents.Collector(batch, policy)
    for _ in range(_STEPS_TO_MIX // _STEPS_A_COLLECT):
        collector.collect(_STEPS_A_COLLECT)
    return collector
