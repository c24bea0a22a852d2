"""Large batches and long runs."""

import gc
import signal
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.agent.catalog import baseline
from cardenvs.compiler.cache import _interrupts_kept
from cardenvs.episodes.journal import MAX_TABLES
from tests.common.helpers import arrays
from tests.common.test_processes import ROOT

LARGE = 70_001


def test_a_table_takes_at_most_512_bytes(game):
    assert game.batch(1)._states.nbytes <= 512


def test_a_large_array_is_reused_only_when_no_view_of_it_is_left(default_game):
    batch = default_game.batch(LARGE, seed=0)
    step = batch.reset()
    address, expected = step.observation.ctypes.data, arrays(step)["observation"][5:9]
    view = memoryview(step.observation[1:][4:8])
    del step
    gc.collect()
    later = [batch.step(batch.random_actions()).observation.ctypes.data for _ in range(4)]
    assert address not in later
    assert np.array_equal(view, expected)
    del view
    assert batch.reset().observation.ctypes.data == address


def test_dropping_a_large_array_runs_no_python_in_which_ctrl_c_would_be_lost():
    step, calls = cardenvs.load("shithead").batch(LARGE, seed=0).reset(), []
    sys.setprofile(lambda frame, event, _: calls.append(event))
    del step
    sys.setprofile(None)
    assert "call" not in calls


def test_what_cannot_fit_into_memory_is_refused(default_game):
    table = default_game.table(0)
    for make in (default_game.batch, lambda size: default_game.batch_from([table], size)):
        with pytest.raises(MemoryError, match=r"2,147,483,647 tables would need [\d,.]+ GiB"):
            make(MAX_TABLES)


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.compiles_more
def test_the_arenas_compiled_loop_plays_as_the_agents_do(game, seat):
    class Relay:
        def __init__(self, agent):
            self.act_batch = agent.act_batch

    agents = [cardagents.make(name, game, seed=5) for name in (baseline(game), "random")]
    expected = cardagents.arena(game, *map(Relay, agents), deals=5).rewards
    assert np.array_equal(cardagents.arena(game, *agents, deals=5).rewards, expected)
    agents[seat] = Relay(agents[seat])
    assert np.array_equal(cardagents.arena(game, *agents, deals=5).rewards, expected)


def test_ctrl_c_that_a_callback_swallows_while_compiling_still_arrives():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), _interrupts_kept(), suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    finally:
        assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize(
    ("agent", "field", "threads"),
    [
        ("random", "random", 1),
        ("random", "random", 2),
        ("search:simulations=1000000", "random", 1),
        ("search:simulations=1000000", "random", 2),
        ("search:simulations=1000000", "tests.agents.test_arena:lowest_action", 2),
    ],
)
def test_ctrl_c_stops_an_arena_that_would_take_days(agent, field, threads):
    code = f"""
import signal, cardagents, cardenvs
signal.signal(signal.SIGINT, signal.default_int_handler)
cardagents.arena(cardenvs.load("shithead"), "{agent}".replace("000000", ""), "random", deals=1)
game = cardenvs.load("shithead", players=8, decks=2, rounds=1000, max_turns=100_000)
print(flush=True)
cardagents.arena(game, "{agent}", "{field}", deals=100_000, threads={threads})
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "cwd": ROOT}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            process.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()
