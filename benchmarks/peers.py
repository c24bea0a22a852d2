"""The peers' workloads, as laps like ours."""

import os
import random
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
import pettingzoo

from benchmarks.workloads import Lap, agent_iter

PGX_GAME = "leduc_holdem"
_STEPS_A_SCAN = 64
# The same game, or else a related one, of OpenSpiel and of RLCard.
RELATED = {
    "schafkopf": ("skat", "bridge"),
    "president": ("dou_dizhu", "doudizhu"),
    "shithead": ("crazy_eights", "uno"),
    "durak": ("crazy_eights", "uno"),
    "dalmuti": ("dou_dizhu", "doudizhu"),
    "tichu": ("dou_dizhu", "doudizhu"),
    "maumau": ("crazy_eights", "uno"),
    "leduc": ("leduc_poker", "leduc-holdem"),
}


def pettingzoo_leduc() -> Lap:
    return agent_iter(pettingzoo.make("aec", "classic/leduc_holdem-v4"))


def openspiel_from_python(name: str) -> Lap:
    import pyspiel

    game = pyspiel.load_game(name)

    def lap() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            # Chance is uniform in these games, and this is quicker than `chance_outcomes`.
            if not state.is_chance_node():
                state.observation_tensor()
                decisions += 1
            state.apply_action(random.choice(state.legal_actions()))
        return decisions

    return lap


def openspiel_in_cpp(name: str) -> Lap:
    import pyspiel

    game, seeds = pyspiel.load_game(name), count()
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def lap() -> Callable[[], int]:
        state = game.new_initial_state()
        pyspiel.evaluate_bots(state, bots, next(seeds))
        return lambda: sum(move.player >= 0 for move in state.full_history())

    return lap


def rlcard_from_python(name: str) -> Lap:
    import rlcard

    env = rlcard.make(name, config={"seed": 0})

    def lap() -> int:
        (state, _), decisions = env.reset(), 0
        while not env.is_over():
            state, _ = env.step(random.choice(list(state["legal_actions"])))
            decisions += 1
        return decisions

    return lap


def envpool_leduc(size: int) -> Lap:
    """With one thread besides the caller's. The step after an episode's end only deals."""
    import envpool

    envs = envpool.make_gymnasium("LeducHoldem-v1", num_envs=size, num_threads=1, seed=0)
    (_, infos), chance = envs.reset(), np.random.default_rng(0)

    def lap() -> int:
        nonlocal infos
        masks = infos["legal_action_mask"]
        *_, infos = envs.step((chance.random(masks.shape, np.float32) + masks).argmax(axis=1))
        return int(np.count_nonzero(infos["elapsed_step"]))

    return lap


def jax_device(platform: str) -> Any:
    """One core of the `"cpu"`, or the first GPU of `"cuda"`."""
    os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # or it takes most of a GPU's memory
    import jax

    return jax.devices(platform)[0]


def scanning(env: Any, size: int, deals_itself: bool = False, draws_once: bool = False) -> Lap:
    """Any environment with Pgx's interface, for 64 steps of random actions in one `lax.scan`.

    With `draws_once`, all tables share a step's random order of the actions.
    """
    jax_device("cpu")
    import jax
    from pgx.experimental import act_randomly, auto_reset

    step = jax.vmap(env.step if deals_itself else auto_reset(env.step, env.init))

    def advance(state: Any, key: Any) -> tuple[Any, None]:
        acting, dealing = jax.random.split(key)
        if draws_once:
            ranks = jax.random.permutation(acting, env.num_actions) + 1
            actions = ranks.argsort()[(state.legal_action_mask * ranks).max(axis=1) - 1]
        else:
            actions = act_randomly(acting, state.legal_action_mask)
        return step(state, actions, jax.random.split(dealing, size)), None

    def run(state: Any, key: Any) -> tuple[Any, Any]:
        keys = jax.random.split(key, _STEPS_A_SCAN + 1)
        return jax.lax.scan(advance, state, keys[1:])[0], keys[0]

    compiled, key = jax.jit(run), jax.random.key(0)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, size))

    def lap() -> int:
        nonlocal state, key
        state, key = jax.block_until_ready(compiled(state, key))
        return size * _STEPS_A_SCAN

    return lap


def pgx_stepping(name: str, size: int, platform: str = "cpu") -> Lap:
    """One compiled call picks random actions, steps, and deals finished games anew."""
    device = jax_device(platform)
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make(name)
    step = jax.vmap(auto_reset(env.step, env.init))

    def advance(state: Any, key: Any) -> tuple[Any, Any]:
        key, acting, dealing = jax.random.split(key, 3)
        actions = act_randomly(acting, state.legal_action_mask)
        return step(state, actions, jax.random.split(dealing, size)), key

    compiled, key = jax.jit(advance), jax.device_put(jax.random.PRNGKey(0), device)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, size))

    def lap() -> int:
        nonlocal state, key
        state, key = jax.block_until_ready(compiled(state, key))
        return size

    return lap
