"""Which options `load` accepts."""

import pytest

import cardenvs


def test_the_default_is_one_deal_of_three_ranks():
    game = cardenvs.load("leduc")
    assert dict(game.rules) == {"ranks": 3, "rounds": 1}
    assert game.action_names == ("fold", "call", "raise")
    assert (game.num_players, game.reward_range) == (2, (-13, 13))


@pytest.mark.parametrize(
    ("option", "value"), [("ranks", 1), ("ranks", 14), ("rounds", 0), ("rounds", 1001)]
)
def test_a_value_out_of_range_is_refused(option, value):
    with pytest.raises(ValueError, match=option):
        cardenvs.load("leduc", **{option: value})


@pytest.mark.parametrize(
    ("option", "value"), [("ranks", "three"), ("ranks", 2.5), ("rounds", True), ("players", 2)]
)
def test_a_wrong_type_or_an_unknown_option_is_refused(option, value):
    with pytest.raises(TypeError, match=option):
        cardenvs.load("leduc", **{option: value})


@pytest.mark.parametrize("deck", ["JH JS QH", "JH JH QH QS KH KS", "TH TS JH JS QH QS"])
def test_a_deal_must_be_the_whole_deck(deck):
    with pytest.raises(ValueError, match="must order the deck's 6 cards"):
        cardenvs.load("leduc").table(deals=[deck.split()])
