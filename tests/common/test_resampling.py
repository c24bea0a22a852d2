"""Information states, and the worlds that a seat cannot tell from the true one."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardagents
import cardenvs
from cardagents.policies.catalog import baseline
from tests.catalog import GAME_IDS, strategies
from tests.common.helpers import positions
from tests.common.test_secrets import twins


def some_positions(game, seed, share):
    """Of a game between heuristics with whims, who foul where the rules let them."""
    rng, table = random.Random(seed), game.table(seed)
    agent, whim = cardagents.make(baseline(game), game), rng.choice((0.05, 0.5, 1))
    while not table.done and len(table._history.moves) < 400:
        if rng.random() < share or table._states["moves"] == table._history.openings[-1]["moves"]:
            yield table, rng.randrange(game.num_players)
        action = rng.choice(table.legal_actions()) if rng.random() < whim else agent.act(table)
        if table._states["fouls_below"] and rng.random() < 0.1:
            action = rng.randrange(game.num_actions)
        table.play(action)


def assert_sound(table, seat, seed):
    game, world = table.game, table.resample(seat, seed)
    assert world.information_state(seat) == table.information_state(seat)
    assert np.array_equal(world.observe(seat), table.observe(seat))
    assert world.render(seat) == table.render(seat)
    assert [move[:2] for move in world.history] == [move[:2] for move in table.history]
    assert sorted(world._deals[-1]) == sorted(game._setup.deck)

    # The compiled draw is the very world that the new deal and history lead to.
    batch = game.batch_from([table])
    batch.resample(seat, seed)
    assert np.array_equal(batch.state()[0], world.state())
    assert np.flatnonzero(batch.turn().action_mask[0]).tolist() == world.legal_actions()
    for other in range(game.num_players):
        assert np.array_equal(batch.observe(other)[0], world.observe(other))

    # It owes nothing to the true hidden cards.
    one, other = table.resample(seat, seed + 1), world.resample(seat, seed + 1)
    assert one.history == other.history
    assert np.array_equal(one._history.decks[-1], other._history.decks[-1])
    assert one._states["key"] == other._states["key"] != table._states["key"]


def test_a_resampled_world_could_have_come_about(game):
    for seed in range(4):
        for table, seat in some_positions(game, seed, share=0.12):
            assert_sound(table, seat, seed)


@settings(max_examples=120, derandomize=True, database=None, deadline=None)
@given(data=st.data(), seed=st.integers(0, 10**6))
@pytest.mark.parametrize("game_id", GAME_IDS)
def test_it_does_so_under_any_options(game_id, data, seed):
    game = cardenvs.load(game_id, **data.draw(strategies(game_id).options()))
    for table, seat in some_positions(game, seed, share=0.03):
        assert_sound(table, seat, seed)


def test_tables_that_a_seat_cannot_tell_apart_share_its_information_state_and_worlds(game):
    for table, twin, seat in twins(game, attempts=120):
        assert twin.information_state(seat) == table.information_state(seat)
        assert twin.resample(seat, 1).render() == table.resample(seat, 1).render()


def test_information_states_differ_exactly_when_what_a_seat_saw_differs(game):
    """Other seats' worlds differ from the true one, so they give many near misses."""

    def experience(table, seat):
        again, seen = table.copy(), []
        again._redeal(table._history.decks[0])
        for scene in table._history.round_so_far(0)[1:]:
            seen.append(again.observe(seat).tobytes())
            action, state = scene.moves[-1].action, scene.state
            seen.append(action if again.player == seat else state.shown)
            again._play_with_roll(action, state.rolled if state.roll_choices else None)
        return (*seen, again.observe(seat).tobytes())

    pairs = set()
    for seed in range(3):
        for table, viewer in some_positions(game, seed, share=0.15):
            if table._round or len(table.history) > 60:
                break
            for world in (table, table.resample(viewer, 0), table.resample(viewer, 1)):
                for seat in range(game.num_players):
                    pairs.add((world.information_state(seat), (seat, experience(world, seat))))
    assert len(pairs) == len({text for text, _ in pairs}) == len({seen for _, seen in pairs}) > 10


def test_an_information_state_only_grows_and_is_the_same_told_late(game):
    told, untold = "", game.table(2)
    for table in positions(game.table(2)):
        text = table.information_state(1)
        assert text.startswith(told)
        told = text.rpartition("\n")[0]
    for move in table.history:
        untold.play(move.action)
    assert untold.information_state(1) == text
    assert text.count("Scores") == game.num_rounds


def test_finished_rounds_stay_and_coming_deals_change(default_game):
    game = cardenvs.load(default_game.id, rounds=3)
    table = next(table for table in positions(game.table(0)) if table._round == 1)
    world = table.resample(0, seed=0)
    assert world.render() != table.render()
    assert world.history == table.history
    for seat in range(game.num_players):
        told = (each.information_state(seat).partition("Round 2")[0] for each in (world, table))
        assert len(set(told)) == 1
    ends = [list(positions(each))[-1] for each in (table, world)]
    assert not np.array_equal(ends[0]._history.decks[-1], ends[1]._history.decks[-1])
    assert table.resample(0, seed=0).render() == table.render()
