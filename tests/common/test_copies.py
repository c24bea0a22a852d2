"""The coming deals of a table's copies: those that it was given, its own, and later episodes."""

import pickle

import gymnasium
import numpy as np
import pytest

import cardagents
import cardenvs
from tests.common.helpers import positions, some_deals, windowed

pytestmark = pytest.mark.compiles_more

SCHAFKOPF = cardenvs.load("schafkopf")


def in_rounds(game, rounds=3):
    """Without shuffles in play, which the copies of a start would draw for themselves."""
    return cardenvs.load(game.id, rounds=rounds, **{"maumau-v0": {"max_turns": 8}}.get(game.id, {}))


def highest(observations, masks):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def played_out(table):
    table = table.copy()
    while not table.done:
        table.play(table.legal_actions()[-1])
    return table


def assert_played_alike(batch, tables):
    """To the end of each table's episode."""
    tables = [table.copy() for table in tables]
    while rows := [row for row, table in enumerate(tables) if not table.done]:
        assert np.array_equal(batch.state()[rows], [tables[row].state() for row in rows])
        actions = batch.random_actions()
        batch.step(actions, active=[not table.done for table in tables])
        for row in rows:
            tables[row].play(actions[row])


def with_chosen_deals(game):
    """For all rounds: one table before its first move, and one in its second round."""
    later = next(t for t in positions(game.table(1, deals=some_deals(game, 1))) if t.outcome)
    return [game.table(0, deals=some_deals(game)), later]


def different(batch):
    return len(np.unique(batch.state(), axis=0))


def test_copies_finish_the_episode_as_their_table_would(default_game):
    game = cardenvs.load(default_game.id, rounds=2)
    table = game.table(5)
    assert_played_alike(game.batch_from([table, table], 2, autoreset=True), [table] * 4)


@pytest.mark.parametrize("events", [0, 8])
@pytest.mark.parametrize("autoreset", [True, False])
def test_each_copy_then_has_episodes_of_its_own(autoreset, events):
    env = cardenvs.env("schafkopf")
    env.reset(seed=0)
    env.reset()
    tables = [SCHAFKOPF.table(0), env.table, SCHAFKOPF.table(0, deals=some_deals(SCHAFKOPF))]
    batch = SCHAFKOPF.batch_from(tables * 2, 20, autoreset=autoreset, events=events)
    seen = {state.tobytes() for state in batch.state()}
    for _ in range(3):
        batch.playouts() if autoreset else batch.reset()
        seen |= {state.tobytes() for state in batch.state()}
    assert len(seen) == 3 + 3 * 120
    batch.reset(seed=7)
    assert np.array_equal(batch.state(), SCHAFKOPF.batch(120, seed=7).state())


def test_a_step_parts_them_too_and_take_copies_their_ways_exactly():
    batch = SCHAFKOPF.batch_from([SCHAFKOPF.table(0)], 30, autoreset=True)
    rows = [7, 7, 0, 29]
    twin, step = batch.take(rows), batch.reset(rows=[])
    while not step.terminated.all():
        actions = highest(None, step.action_mask)
        step = batch.step(actions)
        twin.step(actions[rows])
    assert different(batch) == 30
    assert np.array_equal(twin.state(), batch.state()[rows])


@pytest.mark.parametrize("events", [0, 8])
def test_a_batch_from_tables_plays_their_chosen_deals(default_game, events):
    game = in_rounds(default_game)
    tables = [game.table(2), *with_chosen_deals(game), game.table(3, deals=some_deals(game)[:2])]
    batch = game.batch_from(tables, 2, events=events)
    twin = pickle.loads(pickle.dumps(batch.take([7, 2, 4])))
    assert_played_alike(batch, np.repeat(tables, 2))
    assert_played_alike(twin, [tables[3], tables[1], tables[2]])


def test_chosen_deals_hold_for_one_episode_and_not_in_a_resampled_world():
    game = in_rounds(SCHAFKOPF, 2)
    table = game.table(0, deals=some_deals(game))
    *_, last = (t.copy() for t in positions(table.copy()) if not t.outcome)
    for begin in (lambda batch: batch.resample(0, seed=0), lambda batch: batch.reset()):
        begin(batch := game.batch_from([last], 20))
        paid = np.zeros(20, bool)
        while not paid.all():
            batch.step(batch.random_actions(), active=~paid)
            paid = batch._states["round"] > 0
        assert different(batch) == 20


def test_every_episode_from_a_start_plays_its_chosen_deals(default_game):
    game = in_rounds(default_game)
    starts = with_chosen_deals(game)
    batch, by_state = game.batch(5, 0, starts=starts), {t.state().tobytes(): t for t in starts}
    for _ in range(2):
        assert_played_alike(batch, [by_state[state.tobytes()] for state in batch.state()])


def test_a_turns_history_and_events_follow_the_chosen_deals(default_game):
    game = in_rounds(default_game)
    table = game.table(0, deals=some_deals(game))
    batch = game.batch(1, 9, starts=[table], events=200)
    for _ in range(game.num_rounds - 1):
        before = len(table.outcomes["reward"])
        while len(table.outcomes["reward"]) == before:
            batch.step([action := table.legal_actions()[-1]])
            table.play(action)
    seat = table.player
    assert np.array_equal(batch.events()[0], windowed(table.events(seat), 200))
    assert batch.turn().table(0).information_state(seat) == table.information_state(seat)


def test_the_arena_and_an_environment_play_a_saved_games_later_deals(tmp_path):
    game = in_rounds(SCHAFKOPF)
    (whole := played_out(game.table(4, deals=some_deals(game)))).save(tmp_path / "game.json")
    start = cardenvs.replay(tmp_path / "game.json", moves=0)
    result = cardagents.arena(game, highest, highest, 2, starts=[start], keep=1)
    assert result.rewards * 3 == pytest.approx(np.tile(whole.returns, (2, 1)))
    (kept,) = result.tables.values()
    assert np.array_equal(kept.state(), whole.state())

    settings = {"starts": [start], "seat": 1, "opponents": highest, "rounds": 3}
    envs = gymnasium.make_vec("cardenvs/Schafkopf-v0", 1, **settings)
    (_, infos), total, done = envs.reset(seed=0), 0, [False]
    while not done[0]:
        _, rewards, done, _, infos = envs.step(highest(None, infos["action_mask"]))
        total += rewards[0]
    assert total == pytest.approx(whole.returns[1])


@pytest.mark.slow
def test_chosen_deals_are_no_luck_to_the_arena():
    class Value:
        def value(self, turn):
            return turn.observation @ np.arange(turn.game.observation_size) % 5

    game = cardenvs.load("leduc", rounds=3)
    starts = [game.table(0, deals=some_deals(game, seed)) for seed in range(40)]
    plain, reduced = (
        cardagents.arena(game, highest, "heuristic", starts=starts, reduce_variance=control)
        for control in (False, Value())
    )
    assert reduced.mean == pytest.approx(plain.mean)
    assert reduced.interval == pytest.approx(plain.interval)


def test_the_gpu_refuses_chosen_deals():
    game = in_rounds(SCHAFKOPF)
    with pytest.raises(ValueError, match=r"tables\[1\] has chosen deals for coming rounds"):
        game.batch_from([game.table(0), *with_chosen_deals(game)], device="cuda")
