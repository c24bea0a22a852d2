"""Information states, and the worlds that a seat cannot tell from the true one."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardenvs
from cardenvs.testing.worlds import require_a_sound_world
from tests.catalog import GAME_IDS, strategies
from tests.common.helpers import check, positions, trial_of


@pytest.mark.compiles_more
def test_a_resampled_world_could_have_come_about(game):
    check("resampling", game)


@pytest.mark.slow
@settings(max_examples=40)
@given(data=st.data(), seed=st.integers(0, 10**6))
@pytest.mark.parametrize("game_id", GAME_IDS)
def test_it_does_so_under_any_options(game_id, data, seed):
    game = cardenvs.load(game_id, **data.draw(strategies(game_id).options()))
    for table, seat in trial_of(game).some_positions(seed, share=0.03):
        require_a_sound_world(table, seat, seed)


def test_tables_with_one_information_state_share_the_seats_view_and_worlds(game):
    check("same_information", game)


def test_information_states_only_grow_and_differ_exactly_when_what_a_seat_saw_differs(game):
    assert check("information_states", game) > 10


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
