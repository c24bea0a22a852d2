"""The heuristic is better than chance."""

import pytest

import cardagents
import cardenvs


@pytest.mark.parametrize("options", [{}, {"ranks": 2}, {"ranks": 13}, {"ranks": 6, "rounds": 4}])
def test_it_beats_random_play(options):
    game = cardenvs.load("leduc", **options)
    assert cardagents.arena(game, "heuristic", "random").interval[0] > 0
