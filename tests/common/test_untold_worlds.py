"""A world makes up its past only when it is asked, and nobody can tell when that was."""

import pickle
import random
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor
from operator import call

import numpy as np
import pytest

import cardagents
import cardenvs
from cardenvs.episodes.history import History
from tests.common.helpers import windowed


def after(game, moves):
    table = game.table(3)
    for _ in range(moves):
        (ahead := table.copy()).play(random.choice(table.legal_actions()))
        table = table if ahead.done else ahead
    return table


def all_of(table):
    seats = range(table.game.num_players)
    seen = [(table.observe(seat).tolist(), table.information_state(seat)) for seat in seats]
    return seen, table.history, table.render(), table.returns.tolist(), table.seed, table.names


@pytest.fixture
def retellings(monkeypatch):
    found, usual = [], History.round_so_far
    monkeypatch.setattr(History, "round_so_far", lambda *a: [found.append(a), usual(*a)][1])
    return found


@pytest.mark.parametrize("moves", [0, 3, 2000])
def test_it_is_the_same_whenever_it_is_told(default_game, moves, tmp_path):
    table = after(cardenvs.load(default_game.id, rounds=3), 9)
    table.names = [f"player {seat}" for seat in range(table.game.num_players)]
    for late, early in zip(
        *([table.resample(1, 5), table.turn().tables(5)[0]] for _ in range(2)), strict=True
    ):
        assert early.history[0].round == 0
        for _ in range(moves):
            if not early.done:
                assert (late.player, late.legal_actions()) == (early.player, early.legal_actions())
                early.play(action := random.choice(early.legal_actions()))
                late.play(action)
        assert late.returns.tolist() == early.returns.tolist()
        late.copy().save(tmp_path / "world.json")
        twins = pickle.loads(pickle.dumps(late.copy())), cardenvs.replay(tmp_path / "world.json")
        assert all(all_of(each) == all_of(early) for each in (*twins, late))
        assert late.names == table.names


def test_a_search_on_worlds_makes_up_no_past(default_game, retellings):
    class Searching:
        def act(self, table):
            world = table.copy().resample(table.player, 0)
            assert table.information_state(table.player).endswith("to act")
            for _ in range(20):
                if not world.done:
                    world.play(world.legal_actions()[0])
            return table.legal_actions()[-1]

    limits = {name: 30 for name in ("max_turns", "max_bouts") if name in default_game.rules}
    game = cardenvs.load(default_game.id, rounds=1, **limits)
    assert cardagents.arena(game, Searching(), "random", deals=2).deals == 2
    assert not retellings


def test_its_copies_make_it_up_once_and_go_their_own_ways(retellings):
    table = after(cardenvs.load("durak"), 9)
    world, before = table.resample(0, 1), len(table.history)
    copies = [world.copy() for _ in range(3)]
    for each in table, copies[0]:
        each.play(each.legal_actions()[0])
    assert [len(each.history) for each in (*copies, world)] == [before + 1, *[before] * 3]
    assert len(retellings) == 1


def test_a_method_still_works_if_its_argument_has_asked_for_the_past():
    table = after(cardenvs.load("durak"), 9)
    one, other, third = (table.turn().tables(1)[0] for _ in range(3))
    one.play(one.history and table.legal_actions()[0])
    assert other.events(other.history[0].seat).size
    assert third.information_state(third.history[0].seat)
    assert len(one.history) == len(table.history) + 1


def test_a_world_of_a_world_of_a_world_has_a_past():
    world = table = after(cardenvs.load("durak"), 9)
    for seed in range(2000):
        world = world.resample(0, seed)
    assert world.information_state(0) == table.information_state(0)


def test_a_chain_of_worlds_from_turns_has_a_past():
    world = cardenvs.load("leduc", rounds=200).table(0)
    for seed in range(300):
        world = world.turn().table(0, seed) if seed % 2 else world.turn().tables(seed)[0]
        world.play(world.legal_actions()[-1])
    assert len(world.history) == 300


def test_threads_may_read_one_at_once():
    table, interval = after(cardenvs.load("durak"), 40), sys.getswitchinterval()
    readings = [all_of, lambda world: all_of(world.copy()), all_of]
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            for seed in range(60):
                found = pool.map(call, readings, [table.resample(0, seed)] * 3)
                assert [*found] == [all_of(table.resample(0, seed))] * 3
    finally:
        sys.setswitchinterval(interval)


def test_one_world_does_not_keep_its_turn_alive():
    turn = cardenvs.load("leduc").batch(100, 0, events=64).turn()
    world, kept, size = turn.table(7, 0), weakref.ref(turn), len(pickle.dumps(turn))
    expected = [turn.text(index) for index in range(100)][7]
    assert len(pickle.dumps(turn)) == size
    del turn
    assert kept() is None
    assert world.turn().text(0) == expected


def test_an_illegal_or_interrupted_move_leaves_it_as_it_was(monkeypatch):
    table = after(cardenvs.load("durak"), 9)
    world, drivers = table.resample(0, 1), table.game.kernel.drivers
    with pytest.raises(cardenvs.IllegalAction):
        world.play(next(a for a in range(99) if a not in world.legal_actions()))

    def interrupted(*arguments):
        monkeypatch.undo()
        drivers.play_table(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(drivers, "play_table", interrupted)
    with pytest.raises(KeyboardInterrupt):
        world.play(world.legal_actions()[0])
    assert all_of(world) == all_of(table.resample(0, 1))


def test_copies_that_share_their_events_part_ways(default_game):
    table = after(cardenvs.load(default_game.id, rounds=2), 1)
    table.events(0)
    twins = [table.copy(), table.copy(), table]
    for moves, twin in enumerate(twins, 1):
        for _ in range(moves):
            if not twin.done:
                twin.play(random.choice(twin.legal_actions()))
    for twin in twins:
        fresh = pickle.loads(pickle.dumps(twin)).events(1)
        for window in (4, 300, 64):
            assert np.array_equal(twin._history.events(1, window), windowed(fresh, window))
        assert np.array_equal(twin.events(1), fresh)
