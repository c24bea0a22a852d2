import pytest

import cardenvs
from tests.catalog import name_of
from tests.common.helpers import check


def test_rules_load_the_same_game_again_also_from_text(game):
    check("options", game)


@pytest.mark.parametrize("value", ["nonsense", -1, 10**30, 1.5, [[]], object()])
def test_a_bad_value_names_the_option_and_what_it_accepts(default_game, value):
    for name in default_game.rules:
        with pytest.raises((TypeError, ValueError), match=f"option '{name}' accepts "):
            cardenvs.load(default_game.id, **{name: value})


def test_a_flag_is_no_number_and_a_number_no_flag(default_game):
    for name, value in default_game.rules.items():
        if isinstance(value, int):
            with pytest.raises(TypeError, match=name):
                cardenvs.load(default_game.id, **{name: 1 if isinstance(value, bool) else True})


def test_an_unknown_option_lists_the_known_ones(default_game):
    with pytest.raises(TypeError, match=r"unknown option 'round'.* rounds"):
        cardenvs.load(default_game.id, round=2)


def test_a_bare_name_means_version_0(default_game):
    assert cardenvs.load(name_of(default_game.id)) == default_game
    with pytest.raises(ValueError, match=f"unknown game .*{default_game.id}"):
        cardenvs.load(default_game.id.replace("-v0", "-v9"))
