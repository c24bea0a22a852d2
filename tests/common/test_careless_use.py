"""Ctrl-C, a changed attribute, a second thread and too little memory tear nothing."""

import functools
import itertools
import sys
import threading
import tracemalloc
from contextlib import suppress
from types import SimpleNamespace

import gymnasium
import psutil
import pytest

import cardenvs
from cardenvs.compiler.records import as_plain
from cardenvs.support import cgroups, memory
from tests.common.helpers import assert_same_step, decks_of, env_of


def interrupted(call, action, at):
    """Raise KeyboardInterrupt before the `at`-th bytecode. Returns whether the call got so far."""
    count = itertools.count()

    def trace(frame, event, argument):
        frame.f_trace_opcodes = True
        if event == "opcode" and next(count) == at:
            raise KeyboardInterrupt
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        call(action)
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(before)
    return False


def all_about(table):
    seats = range(table.game.num_players)
    told = [table.information_state(seat) for seat in seats]
    return table.player, table.history, decks_of(table), repr(as_plain(table._states[0])), told


def moves_that_matter(game):
    """The first, and those that end a round, each with the moves before it."""
    table, moves = game.table(0), []
    while not table.done:
        round_number = table._round
        moves.append(table.legal_actions()[0])
        table.play(moves[-1])
        if len(moves) == 1 or table._round != round_number:
            yield moves[:-1], moves[-1]


@pytest.fixture
def short_game(default_game):
    shorter = {"rounds": 2, "max_turns": 8, "max_bouts": 3}
    return cardenvs.load(
        default_game.id, **{k: shorter[k] for k in default_game.rules if k in shorter}
    )


@pytest.mark.compiles_more
def test_a_move_happens_whole_or_not_at_all(short_game):
    for earlier, action in moves_that_matter(short_game):
        before = short_game.table(0)
        for each in earlier:
            before.play(each)
        (after := before.copy()).play(action)
        expected = all_about(after)
        for at in itertools.count():
            table = before.copy()
            if not interrupted(table.play, action, at):
                break
            if len(table.history) == len(earlier):
                assert table.player == before.player
                table.play(action)
            assert all_about(table) == expected, at
        assert at > 30


def test_so_does_a_step_of_the_environment(short_game):
    def state_of(env):
        return env.agent_selection, env.rewards, env._cumulative_rewards, env.terminations

    for earlier, action in moves_that_matter(short_game):
        env, states = env_of(short_game), []
        for at in itertools.count():
            env.reset(seed=0)
            for each in earlier:
                env.step(each)
            was_cut = interrupted(env.step, action, at)
            if len(env.table.history) == len(earlier):
                env.step(action)
            states.append(state_of(env))
            if not was_cut:
                break
        assert states == [states[-1]] * len(states)


@pytest.mark.parametrize(
    "call",
    [
        lambda batch: batch.step(batch.random_actions()),
        lambda batch: batch.reset(2),
        lambda batch: batch.observe(0),
        lambda batch: batch.state(),
        lambda batch: batch.evaluate(0),
    ],
    ids=["step", "reset", "observe", "state", "evaluate"],
)
def test_a_batch_that_reuses_its_arrays_goes_on_after_ctrl_c(monkeypatch, call):
    monkeypatch.setattr(memory, "_WORTH_KEEPING", 0)
    batch = cardenvs.load("leduc").batch(4, seed=0)
    call(batch)
    expected = batch.take(range(4)).reset(1)
    held = batch.reset(1)
    for at in itertools.count():
        if not interrupted(call, batch, at):
            break
        assert_same_step(batch.reset(1), expected)
        call(batch)
        assert_same_step(held, expected)
    assert at > 30


def test_what_the_kernels_bounds_rest_on_is_read_only(default_game):
    game, name = cardenvs.load(default_game.id), f"cardenvs/{default_game.id.capitalize()}"
    table = game.table(0)
    users = [table, table.turn(), game.batch(2), env_of(game)]
    users += [gymnasium.make(name).unwrapped, gymnasium.make_vec(name, 2)]
    public = [n for n in dir(game) if not (n.startswith("_") or callable(getattr(game, n)))]
    assert "num_players" in public
    for owner, attribute in [*((game, each) for each in public), *((u, "game") for u in users)]:
        with pytest.raises(AttributeError, match="read-only"):
            setattr(owner, attribute, 2)
        with pytest.raises(AttributeError, match="read-only"):
            delattr(owner, attribute)
    with pytest.raises(AttributeError):
        game.rules.players = 2


def test_a_second_thread_on_a_batch_gets_an_error(default_game):
    batch, errors = default_game.batch(8, seed=0), []
    actions, before = batch.random_actions(), batch.state()
    calls = [lambda: batch.step(actions), batch.reset, batch.playouts, lambda: batch.resample(0)]

    def intrude():
        for call in calls:
            with pytest.raises(RuntimeError, match="in use by another thread") as error:
                call()
            errors.append(error)

    class ReadInsideTheStep:
        def __array__(self, dtype=None, copy=None):
            (thread := threading.Thread(target=intrude)).start()
            thread.join()
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        batch.step(ReadInsideTheStep())
    assert len(errors) == len(calls)
    assert (batch.state() == before).all()
    (thread := threading.Thread(target=calls[0])).start()  # one after the other is fine
    thread.join()
    assert (batch.state() != before).any()


@pytest.mark.parametrize(
    ("membership", "folder", "limit", "usage", "cached"),
    [
        ("0::/", "", "memory.max", "memory.current", "inactive_file"),
        ("0::/job/step", "job", "memory.max", "memory.current", "inactive_file"),
        (
            "4:memory:/docker/abc",
            "memory",
            "memory.limit_in_bytes",
            "memory.usage_in_bytes",
            "total_inactive_file",
        ),
    ],
)
def test_a_containers_limit_counts(membership, folder, limit, usage, cached, tmp_path, monkeypatch):
    (group := tmp_path / folder).mkdir(exist_ok=True)
    (group / limit).write_text(f"{300 << 20}\n")
    (group / usage).write_text(f"{250 << 20}\n")
    (group / "memory.stat").write_text(f"anon 5\n{cached} {50 << 20}\n")
    (tmp_path / "cgroup").write_text(f"{membership}\n")
    monkeypatch.setattr(cgroups, "_MEMBERSHIPS", tmp_path / "cgroup")
    monkeypatch.setattr(cgroups, "_CGROUPS", tmp_path)
    memory.check_fits("this", 99 << 20)
    with pytest.raises(MemoryError):
        memory.check_fits("this", 101 << 20)
    with pytest.raises(MemoryError):
        cardenvs.load("schafkopf").batch(500_000)
    (group / limit).write_text("max\n")
    memory.check_fits("this", 101 << 20)


@pytest.fixture
def free_memory(monkeypatch):
    """Set its `available`. Even the smallest arrays are then checked against that."""
    monkeypatch.setattr(memory, "_WORTH_ASKING", 0)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: free)
    free = SimpleNamespace(available=2**40)
    return free


def test_tables_events_and_moves_must_fit_together(free_memory):
    game = cardenvs.load("schafkopf")
    table, small = game.table(0), game.batch(1, events=64)
    small.step(small.random_actions())
    tracemalloc.start()
    batch = game.batch(1000, events=64)
    held = [(batch.step(batch.random_actions()), batch.events()) for _ in range(2)]
    taken = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    del held
    free_memory.available = 1.1 * taken
    game.batch(1000, events=64)
    for share, make in [
        (0.9, lambda: game.batch(1000, events=64)),
        (0.9, lambda: small.take([0] * 1000)),
        (0.75, lambda: game.batch_from([table], 1000, events=64)),  # which keeps no moves
    ]:
        free_memory.available = share * taken
        with pytest.raises(MemoryError, match="events and moves of 1,000 tables"):
            make()


def test_moves_that_outgrow_the_memory_are_refused_and_the_batch_goes_on(free_memory):
    game = cardenvs.load("schafkopf", rounds=50)
    batch, twin = (game.batch(10, seed=0, events=8) for _ in range(2))
    free_memory.available = 10 * 4 * 600
    with pytest.raises(MemoryError, match=r"each episode's moves\. One has reached 512"):
        batch.playouts()
    before = batch.state()
    with pytest.raises(MemoryError):
        batch.step(batch.turn().action_mask.argmax(axis=1))
    assert (batch.state() == before).all()
    assert_same_step(batch.reset(seed=1), twin.reset(seed=1))


def test_deeply_nested_arguments_are_named():
    nested = functools.reduce(lambda inner, _: [inner], range(100_000), [])
    for options in ({"rounds": nested}, {"tariff": {"solo": nested}}, {"tariff": nested}):
        with pytest.raises(TypeError, match="nested that deeply"):
            cardenvs.load("schafkopf", **options)
    with pytest.raises(ValueError, match="nested that deeply"):
        cardenvs.load("schafkopf").table(deals=nested)


def test_deeply_nested_rules_are_a_value_error(tmp_path):
    for depth in (900, 100_000):
        nested = "[" * depth + "]" * depth
        (path := tmp_path / "game.json").write_text(
            f'{{"game": "schafkopf", "rules": {{"contracts": {nested}}}}}'
        )
        with pytest.raises(ValueError, match=r"nested|accepts"):
            cardenvs.replay(path)


def test_ctrl_c_in_a_new_batch_holds_no_other_thread_up():
    def use(game):
        game.batch(2, seed=0).reset()

    use(game := cardenvs.load("leduc"))
    for at in itertools.count():
        if not interrupted(use, game, at):
            break
    (other := threading.Thread(target=use, args=[game], daemon=True)).start()
    other.join(60)
    assert not other.is_alive()
