"""A table, a batch's row 0 and the environment are the same game."""

import pytest

from tests.common.helpers import check


def test_table_batch_and_environment_agree_step_by_step(game):
    check("agreement", game)


def test_everything_stays_inside_its_stated_bounds(game):
    check("bounds", game)


@pytest.mark.parametrize("name", ["new_episodes", "new_rounds"])
def test_a_deal_leaves_nothing_behind(game, name):
    check(name, game)


def test_layouts_tile_their_arrays(game):
    for layout, size in (
        (game.layout, game.observation_size),
        (game.state_layout, game.state_size),
    ):
        covered = [index for where in layout.values() for index in range(size)[where]]
        assert covered == list(range(size))
    assert len(set(game.action_names)) == game.num_actions


def test_default_observations_are_small(default_game):
    assert default_game.observation_size <= 512
