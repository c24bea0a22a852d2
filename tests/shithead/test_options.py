"""Which options `load` accepts."""

import pytest

import cardenvs


def test_three_play_by_default():
    assert cardenvs.load("shithead").num_players == 3


@pytest.mark.parametrize(
    ("decks", "hand_size", "most"), [(1, 3, 5), (1, 5, 4), (2, 3, 8), (2, 5, 8)]
)
def test_as_many_can_play_as_the_cards_allow(decks, hand_size, most):
    for players in range(2, most + 1):
        game = cardenvs.load("shithead", players=players, decks=decks, hand_size=hand_size)
        assert game.num_players == players


@pytest.mark.parametrize(
    ("players", "hand_size"), [(6, 3), (7, 3), (8, 3), (5, 5), (6, 5), (7, 5), (8, 5)]
)
def test_too_many_players_for_one_deck_are_refused(players, hand_size):
    with pytest.raises(ValueError, match="players"):
        cardenvs.load("shithead", players=players, hand_size=hand_size)


@pytest.mark.parametrize("players", [-1, 0, 1, 9])
def test_two_decks_still_need_2_to_8_players(players):
    with pytest.raises(ValueError, match="players"):
        cardenvs.load("shithead", players=players, decks=2)


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("decks", 0),
        ("decks", 3),
        ("hand_size", 2),
        ("hand_size", 4),
        ("hand_size", 6),
        ("rounds", 0),
        ("rounds", 1001),
        ("seven", "higher"),
        ("max_turns", 0),
        ("max_turns", 100_001),
        ("reward", "winner"),
    ],
)
def test_a_value_out_of_range_is_refused(option, value):
    with pytest.raises(ValueError, match=option):
        cardenvs.load("shithead", **{option: value})


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("players", "three"),
        ("max_turns", 2.5),
        ("swap", "no"),
        ("ten_on_seven", "no"),
        ("seven", True),
        ("jokers", 2),
    ],
)
def test_a_wrong_type_or_an_unknown_option_is_refused(option, value):
    with pytest.raises((TypeError, ValueError), match=option):
        cardenvs.load("shithead", **{option: value})


def test_the_most_rounds_can_be_played():
    table = cardenvs.load("shithead", rounds=1000, max_turns=1, swap=False).table(seed=0)
    for _ in range(1000):
        assert not table.done
        table.play(table.legal_actions()[0])
    assert table.done


@pytest.mark.parametrize(
    ("decks", "deck"),
    [
        (1, list("23456789TJQKA") * 8),
        (2, list("23456789TJQKA") * 4),
        (1, list("23456789TJQKK") * 4),
    ],
    ids=["too long", "too short", "wrong ranks"],
)
def test_a_deal_must_be_the_whole_of_the_decks(decks, deck):
    game = cardenvs.load("shithead", decks=decks)
    with pytest.raises(ValueError, match=r"deal|deck"):
        game.table(deals=[deck])
