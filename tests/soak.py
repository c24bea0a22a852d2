"""Long play under random options, with every index checked and every step inspected.

NUMBA_BOUNDSCHECK=1 python -m tests.soak GAME [DECISIONS]
"""

import sys

import numpy as np
import psutil
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import cardagents
import cardenvs
from tests.catalog import strategies, traits
from tests.common.exercise import catches_an_overrun

TABLES, STEPS = 256, 1000
MOST_GROWTH = 20  # MB


def fields(layout, arrays):
    return {
        name: arrays[:, field.slice].reshape(-1, *field.shape)
        for name, field in layout.fields.items()
    }


def assert_inside(layout, arrays):
    assert (arrays.min(axis=0) >= layout.low).all()
    assert (arrays.max(axis=0) <= layout.high).all()


def choose(batch, agent, rng, number):
    """A third of the tables play well, as some positions are only reached that way."""
    actions, skilled = batch.random_actions(), np.arange(0, TABLES, 3)
    actions[skilled] = agent.act_batch(batch.turn(skilled))
    if number % 7 == 0:
        fouls = batch._states["fouls_below"]
        offenders = (fouls > 0) & (rng.random(TABLES) < 0.1)
        actions[offenders] = rng.integers(fouls[offenders])
    return actions


def soak(game, seed):
    rng, checks = np.random.default_rng(seed), traits(game.id)
    batch, agent = game.batch(TABLES, seed), cardagents.make("heuristic", game, seed)
    low, high = game.reward_range
    for number in range(STEPS):
        before = batch._states.copy()
        step = batch.step(choose(batch, agent, rng, number))
        state = batch.state()
        assert step.action_mask.any(axis=1).all()
        assert_inside(game.layout, step.observation)
        assert_inside(game.state_layout, state)
        assert_inside(game.layout, batch.observe(number % game.num_players))
        assert checks.has_every_card(game, fields(game.state_layout, state))
        ended = step.terminated | (batch._states["round"] != before["round"])
        assert not step.rewards[~ended].any()
        assert low <= step.rewards.min() <= step.rewards.max() <= high
        assert checks.pays_by_the_rules(game, step, ended, before, batch._states)
        if number % 100 == 99:
            worlds = batch.take(range(16))
            worlds.resample(number % game.num_players, seed)
            assert checks.has_every_card(game, fields(game.state_layout, worlds.state()))


def main(name, decisions):
    default, megabytes, option_sets = cardenvs.load(name), [], set()
    assert catches_an_overrun(default), "set NUMBA_BOUNDSCHECK=1"

    @settings(
        max_examples=-(-decisions // (TABLES * STEPS)),
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(strategies(default.id).options(), st.integers(0, 2**63))
    def run(options, seed):
        game = cardenvs.load(name, **options)
        soak(game, seed)
        option_sets.add(hash(game))
        megabytes.append(psutil.Process().memory_info().rss / 2**20)

    run()
    settled = megabytes[len(megabytes) // 10 :]
    print(
        f"{name}: {len(megabytes) * TABLES * STEPS:,} decisions under {len(option_sets)} sets of "
        f"options; at least {min(settled):.0f} MB once settled, {settled[-1]:.0f} MB at the end"
    )
    assert settled[-1] < min(settled) + MOST_GROWTH


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 100_000_000)
