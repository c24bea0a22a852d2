"""A batch's threads."""

import os
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cardenvs
from cardenvs.engine import thread_pool
from cardenvs.support.threads import split, usable_cores
from tests.common.helpers import assert_same_step

LARGE = 70_001

pytestmark = [pytest.mark.usefixtures("many_cores"), pytest.mark.compiles_more]


@pytest.mark.parametrize("threads", [2, 3, 64])
def test_threads_change_nothing(default_game, threads):
    one, many = (default_game.batch(LARGE, seed=1, threads=n) for n in (1, threads))
    assert_same_step(one.reset(), many.reset())
    for _ in range(3):
        assert_same_step(one.step(one.random_actions()), many.step(many.random_actions()))
    assert np.array_equal(one.observe(1), many.observe(1))
    actions = many.random_actions()
    actions[[40_000, -1]] = -1
    with pytest.raises(cardenvs.IllegalAction, match="row 40000"):
        many.step(actions)
    one.random_actions()
    one, many = one.take(range(1000)), many.take(range(1000))
    for batch in (one, many):
        batch.resample(0, seed=2)
    assert np.array_equal(one.evaluate(seed=3), many.evaluate(seed=3))
    assert one.playouts() == many.playouts()
    assert np.array_equal(one.state(), many.state())


def test_an_interrupted_split_begins_no_further_part(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    begun = []
    monkeypatch.setattr(ThreadPoolExecutor, "submit", interrupt)
    with pytest.raises(KeyboardInterrupt):
        split(lambda begin, end: begun.append(begin), 100, 2, 10)
    assert begun == []


def test_cores_are_counted_when_they_are_needed(monkeypatch):
    assert usable_cores() == 64
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {3})
    assert usable_cores() == 1


def test_threads_outlive_the_main_thread():
    code = """
import threading, cardenvs
batch = cardenvs.load("shithead").batch(600, seed=0, threads=2)
batch.playouts()
threading.Thread(target=lambda: (threading.main_thread().join(), print(batch.playouts()))).start()
"""
    assert int(subprocess.check_output([sys.executable, "-c", code])) > 600


def test_threads_that_sleep_and_wake_at_any_moment_lose_no_row(default_game):
    """Three callers at once, whose crews change hands and sizes from call to call."""

    def play(threads):
        one, many = (default_game.batch(512 * threads + 3, seed=1, threads=n) for n in (1, threads))
        rng = random.Random(threads)
        for _ in range(150):
            expected = one.step(one.random_actions())
            time.sleep(rng.choice([0, 0, 1e-4, 2e-4, 1e-3]))
            step = many.step(many.random_actions())
        assert_same_step(expected, step)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(play, [2, 3, 7], timeout=120))


def test_the_helpers_work_and_then_use_no_cpu(default_game):
    def time_of_other_threads():
        return time.process_time() - time.thread_time()

    batch = default_game.batch(LARGE, seed=0, threads=2)
    batch.take(range(1000)).playouts()
    before, own = time_of_other_threads(), time.thread_time()
    while time.thread_time() < own + 0.1:
        batch.playouts()
    assert time_of_other_threads() > before + 0.02
    time.sleep(0.2)
    before = time_of_other_threads()
    time.sleep(0.3)
    assert time_of_other_threads() < before + 0.02


def refuse(thread):
    raise RuntimeError("can't start new thread")


@pytest.mark.parametrize("start", [refuse, threading.Thread.run], ids=["at exit", "as in gevent"])
def test_where_no_thread_can_start_the_caller_does_it_all(default_game, monkeypatch, start):
    monkeypatch.setattr(threading.Thread, "start", start)
    monkeypatch.setattr(thread_pool, "_idle_crews", lambda process: [])
    one, many = (default_game.batch(3000, seed=1, threads=n) for n in (1, 5))
    assert_same_step(one.step(one.random_actions()), many.step(many.random_actions()))


@pytest.mark.skipif(sys.platform == "win32", reason="sets a POSIX timer")
def test_a_caller_whom_nobody_helps_asks_ever_more_seldom(monkeypatch):
    asked, usual, is_helped = [], thread_pool.share_out, False

    def watched(spec, driver, *arguments):
        asked.append(driver)
        return usual(spec, driver, *arguments)[0], is_helped

    monkeypatch.setattr("cardenvs.play.batch.share_out", watched)
    one, two = (cardenvs.load("leduc").batch(2048, seed=1, threads=n) for n in (1, 2))
    for _ in range(190):
        assert_same_step(one.step(one.random_actions()), two.step(two.random_actions()))
    assert asked.count("step") == 7  # after pauses of 1, 3, 7, 15, 31, 63 and 63 calls
    is_helped = True
    for _ in range(20):
        two.step(two.random_actions())
    assert asked.count("step") == 27


def test_ctrl_c_arrives_and_leaves_no_table_a_step_behind(interruptible):
    def step_until_the_alarm(seconds):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        for _ in range(1000):
            batch.step(batch.random_actions())

    batch = cardenvs.load("president", rounds=1000).batch(20_000, seed=0, threads=2)
    batch.step(batch.random_actions())
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for number in range(1, 100):
            with pytest.raises(KeyboardInterrupt):
                step_until_the_alarm(number * 3e-5)
            assert len(set(batch._states["moves"].tolist())) == 1
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)  # after a failure, the alarm would end pytest
        signal.signal(signal.SIGALRM, before)
