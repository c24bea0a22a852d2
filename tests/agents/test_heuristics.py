"""Durak, Dalmuti and Mau-Mau: the heuristic beats a simple field, and the search beats it."""

import pytest

import cardagents
import cardenvs
from benchmarks.baselines import BASELINES


@pytest.mark.parametrize(
    ("name", "options", "deals"),
    [
        ("durak", {}, 1500),
        ("durak", {"players": 3, "transfer": True}, 1000),
        ("durak", {"players": 4, "ranks": 13}, 1000),
        ("dalmuti", {"rounds": 1}, 100),
        ("dalmuti", {"players": 8, "rounds": 1}, 100),
        ("maumau", {}, 1500),
        ("maumau", {"players": 2, "stack_sevens": False, "jack_on_jack": True}, 1500),
    ],
    ids=str,
)
def test_it_beats_a_field_that_plays_its_lowest_card(name, options, deals):
    game = cardenvs.load(name, **options)
    assert cardagents.arena(game, "heuristic", BASELINES[name](game), deals).interval[0] > 0


@pytest.mark.slow
@pytest.mark.parametrize(("name", "deals"), [("durak", 150), ("dalmuti", 30), ("maumau", 600)])
def test_the_search_beats_it(name, deals):
    game = cardenvs.load(name, rounds=1)
    assert cardagents.arena(game, "search:simulations=400", "heuristic", deals).interval[0] > 0
