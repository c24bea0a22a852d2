"""Episodes that begin at chosen positions, and tables that stay finished."""

import pickle

import gymnasium
import numpy as np
import pytest

import cardagents
import cardenvs
from tests.common.helpers import positions, some_deals, some_starts, windowed

pytestmark = pytest.mark.compiles_more


def test_every_episode_begins_at_a_start_with_its_past(game):
    starts = some_starts(game)
    batch = game.batch(12, 0, starts=starts, events=16)
    assert np.array_equal(batch.state(), [starts[n % 3].state() for n in range(12)])
    by_state, seen = {start.state().tobytes(): start for start in starts}, set()
    for _ in range(4):
        batch.playouts()
        turn = batch.turn()
        assert turn.first.all()
        for row, state in enumerate(batch.state()):
            start = by_state[state.tobytes()]
            assert np.array_equal(turn.events[row], windowed(start.events(start.player), 16))
            seen.add((row, id(start)))
        assert turn.text(11) == start.turn().text(0)
    assert len(seen) > 12 or len(by_state) == 1


def two_rounds_without_shuffles(game):
    """A start lends its cards, but not its coming chance."""
    return cardenvs.load(game.id, rounds=2, **{"maumau-v0": {"max_turns": 8}}.get(game.id, {}))


def test_a_step_does_so_too_and_pays_only_what_follows(default_game):
    game = two_rounds_without_shuffles(default_game)
    start = next(table for table in positions(game.table(3)) if table.outcome)
    batch, table = game.batch(1, 0, starts=[start]), start.copy()
    step = batch.reset()
    while not step.terminated[0]:
        table.play(action := batch.random_actions()[0])
        step = batch.step([action])
    assert np.array_equal(step.observation[0], start.observe(start.player))
    assert step.rewards[0] == pytest.approx(table.returns - start.returns)


def test_each_copy_gets_coming_deals_of_its_own(default_game):
    game = cardenvs.load(default_game.id, rounds=2)
    *_, start = (t.copy() for t in positions(game.table(3)) if not t.outcome)
    batch, table = game.batch(30, 0, starts=[start]), start.copy()
    while not table.outcome:
        table.play(action := table.legal_actions()[0])
        batch.step([action] * 30)
    assert len(np.unique(batch.state(), axis=0)) > 15


def test_a_deck_order_is_a_start_and_the_callers_tables_stay_theirs(default_game):
    deck, table = some_deals(default_game)[0], default_game.table(0)
    batch = default_game.batch(2, 0, starts=[deck, table])
    expected = [default_game.table(deals=[deck]).state(), table.state()]
    table.play(table.legal_actions()[0])
    for each in (batch, pickle.loads(pickle.dumps(batch))):
        each.playouts()
        each.reset(seed=5)
        assert np.array_equal(each.state(), expected)


def test_the_collector_counts_from_the_start(default_game):
    game = two_rounds_without_shuffles(default_game)
    start = next(t for t in positions(game.table(3)) if t.outcome)
    assert start.returns.any()
    data = cardagents.Collector(game.batch(1, 0, starts=[start]), "random").collect(1500)
    first, table = data.episode == 0, start.copy()
    for action in data.action[first]:
        table.play(action)
    assert table.done
    for seat in np.unique(data.seat[first]):
        own, earned = first & (data.seat == seat), table.returns[seat] - start.returns[seat]
        assert data.reward[own].sum() == pytest.approx(earned)
        assert data.episode_returns[own[data.terminated]] == pytest.approx([earned])
        assert np.array_equal(data.final_observation[own[data.terminated]], [table.observe(seat)])


def test_a_vector_environment_begins_there_too(default_game):
    game = cardenvs.load(default_game.id, rounds=2)
    start = next(t for t in positions(game.table(3)) if t.outcome)

    def lowest(observations, masks):
        return masks.argmax(axis=1)

    name, table = f"cardenvs/{game.id.capitalize()}", start.copy()
    envs = gymnasium.make_vec(
        name, 2, starts=[start], seat=start.player, opponents=lowest, rounds=2
    )
    (seen, infos), total, done = envs.reset(seed=0), 0, [False]
    assert (seen == start.observe(start.player)).all()
    while not done[0]:
        _, rewards, done, _, infos = envs.step(infos["action_mask"].argmax(axis=1))
        total += rewards[0]
    while not table.done:
        table.play(table.legal_actions()[0])
    assert total == pytest.approx((table.returns - start.returns)[start.player])
    assert (envs.step([0, 0])[0] == start.observe(start.player)).all()
    with pytest.raises(ValueError, match="begin at their starts, so reset takes no deals"):
        envs.reset(options={"deals": some_deals(game)[:1]})


def test_without_autoreset_the_last_view_can_be_read(game):
    batch, table = game.batch(3, 0, autoreset=False, events=8), game.table(0)
    while not table.done:
        actions = batch.random_actions()
        step = batch.step(actions, active=[True, False, False])
        table.play(actions[0])
    assert step.player[0] == -1
    assert not batch.events(step.player)[0].any()
    for seat in range(game.num_players):
        assert np.array_equal(batch.observe(seat)[0], table.observe(seat))
        assert np.array_equal(batch.events(seat)[0], windowed(table.events(seat), 8))
    others = batch.state()[1:]
    batch.reset(rows=step.terminated)
    assert np.array_equal(batch.state(), [table._next_episode().state(), *others])


def test_bad_starts_are_refused_with_their_cause(default_game):
    game, table = default_game, default_game.table(0)
    *_, finished = positions(game.table(0))
    for starts, cause in [
        (table, "a list of tables or of deck orders"),
        ([], "at least one"),
        ([table, finished], r"starts\[1\] is finished"),
        ([cardenvs.load(game.id, rounds=7).table(0)], r"starts\[0\] must be a table of"),
        ([table, game.deck[1:]], r"starts\[1\] must order the deck's .* missing"),
        (game.deck, r"starts\[0\] must be a table or a list of card names"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause):
            game.batch(2, starts=starts)
    with pytest.raises(TypeError, match="autoreset must be True or False"):
        game.batch(2, autoreset="no")
    with pytest.raises(ValueError, match="does not go with rows"):
        game.batch(2).reset(0, rows=[0])
