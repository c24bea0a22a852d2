"""Changing cards that a seat cannot see changes nothing that it is shown."""

import numpy as np

import cardenvs
from cardenvs.testing.secrets import compare_unseen
from tests.common.helpers import check, sensible_move, trial_of, twins


def test_hidden_cards_change_nothing_that_a_seat_is_shown_nor_the_heuristics_choice(game):
    pairs = list(twins(game, attempts=500))
    assert compare_unseen(trial_of(game), pairs) > 50
    assert sum(not np.array_equal(twin.state(), table.state()) for table, twin, _ in pairs) > 25
    for table, twin, seat in pairs:
        assert seat != table.player or sensible_move(twin) == sensible_move(table)


def test_nor_do_those_of_a_resampled_world(game):
    check("hidden_cards", game)


def test_the_environment_renders_the_view_of_the_seat_to_act(default_game):
    env = cardenvs.env(default_game.id, render_mode="ansi")
    env.reset(seed=3)
    table = env.unwrapped.table
    assert env.render() == table.render(table.player) != table.render(None)
