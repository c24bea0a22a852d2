import json
import pickle

import pytest

import cardenvs
from cardenvs.engine.options import as_text


def test_rules_load_the_same_game_again(game):
    assert cardenvs.load(game.id, **game.rules) == game
    assert cardenvs.load(game.id, **json.loads(json.dumps(game.rules.to_dict()))) == game
    assert hash(pickle.loads(pickle.dumps(game))) == hash(game)


def test_every_option_has_a_text_form(game):
    settings = []
    for info in game.rules.describe():
        value = game.rules
        for name in info.name.split("."):
            value = value[name]
        settings.append(f"{info.name}={as_text(value)}")
    assert cardenvs.load(game.id, **game.rules.parse(settings)) == game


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
    assert cardenvs.load(default_game.id.removesuffix("-v0")) == default_game
    with pytest.raises(ValueError, match=f"unknown game .*{default_game.id}"):
        cardenvs.load(default_game.id.replace("-v0", "-v9"))
