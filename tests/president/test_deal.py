"""Decks, dealing and the cards that do not divide evenly."""

import pytest

import cardenvs
from tests.president.helpers import Script, exchange, names, picks


def hand_sizes(**options):
    game = cardenvs.load("president", **options)
    table = game.table(seed=0)
    return [int(table.observe(seat)[game.layout["hand"]].sum()) for seat in range(game.num_players)]


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({}, [8, 8, 8, 8]),
        ({"deck": "schafkopf"}, [9, 9, 9, 9]),
        ({"deck": "poker", "players": 8}, [7, 7, 7, 7, 6, 6, 6, 6]),
        ({"deck": "poker", "players": 2, "decks": 2, "jokers": 3}, [55, 55]),
        ({"jokers": 2, "red_joker_high": True}, [9, 9, 8, 8]),
        ({"players": 5}, [7, 7, 6, 6, 6]),
        ({"players": 5, "offices": (0, 1, 2, 4, 3)}, [7, 6, 6, 6, 7]),
        ({"players": 5, "surplus": "remove_lowest"}, [6, 6, 6, 6, 6]),
        ({"players": 5, "surplus": "remove_open"}, [6, 6, 6, 6, 6]),
        ({"players": 5, "surplus": "remove_hidden"}, [6, 6, 6, 6, 6]),
        ({"players": 5, "surplus": "citizen"}, [6, 6, 6, 6, 6]),
        ({"players": 2, "surplus": "remove_hidden", "hand_size": 5}, [5, 5]),
        ({"players": 3, "surplus": "remove_hidden", "hand_size": 1}, [1, 1, 1]),
        ({"players": 5, "surplus": "remove_hidden", "hand_size": 6}, [6, 6, 6, 6, 6]),
    ],
    ids=str,
)
def test_hand_sizes(options, sizes):
    assert hand_sizes(**options) == sizes


@pytest.mark.parametrize(
    ("deck", "low_to_high"),
    [
        ("skat", "789TJQKA"),
        ("skat_ten_high", "789JQKTA"),
        ("schafkopf", "6789TUOKA"),
        ("poker", "23456789TJQKA"),
    ],
)
def test_the_order_of_the_ranks(deck, low_to_high):
    for position, rank in enumerate(low_to_high):
        script = Script(f"{low_to_high * 2} {low_to_high * 2}", deck=deck).play(f"{rank}x1")
        assert script.legal == {"pass"} | {f"{each}x1" for each in low_to_high[position + 1 :]}


def test_an_incomplete_deck_counts_the_top_poker_ranks():
    assert Script("AQKA QAK", deck=(2, 2, 3)).hands == "QKAA QKA"


def test_hands_are_dealt_in_blocks_from_seat_0():
    assert Script("A7 K8 Q9").hands == "7A 8K 9Q"


def test_the_last_office_deals():
    script = Script("7A 8K 9Q TJ", offices=(3, 0, 2, 1), exchange_counts=(0, 0))
    assert script.hands == "9Q TJ 7A 8K"


def test_the_first_seats_dealt_to_get_the_longer_blocks():
    script = Script("789 TJQ KA", offices=(2, 1, 0), exchange_counts=(0,))
    assert script.hands == "KA 789 TJQ"


def test_remove_lowest_takes_cards_out_of_the_deck():
    script = Script("AK KA QK", deck=(1, 2, 3, 2), surplus="remove_lowest")
    assert script.hands == "KA KA QK"


def test_a_deal_may_not_hold_a_card_that_was_removed():
    game = cardenvs.load("president", players=2, deck=(1, 2, 2), surplus="remove_lowest")
    with pytest.raises(ValueError, match=r"deal|deck"):
        game.table(deals=[list("QKKAA")])


@pytest.mark.parametrize("surplus", ["remove_open", "remove_hidden"])
def test_the_last_cards_are_set_aside(surplus):
    script = exchange("78 9T JQ", aside="KA", surplus=surplus, exchange_counts=(0,))
    assert (script.hands, script.player, script.legal) == ("78 9T JQ", 2, names("Jx1, Qx1"))


def test_hand_size_deals_short_blocks_in_every_round():
    script = Script("7A 8K", aside="9TJQQ", surplus="remove_hidden", hand_size=2, rounds=2)
    assert script.hands == "7A 8K"
    # Seat 0 is king, and takes one card.
    assert script.play("Ax1, pass, 7x1").hands == "KA 78"


@pytest.mark.parametrize(
    ("blocks", "hands"),
    [("2 3 4 5", "2 3 4 5"), ("234 567 89T JQK", "34K 67T 589 2JQ")],
)
def test_hand_size_caps_the_default_exchange(blocks, hands):
    size = len(blocks.split()[0])
    script = exchange(blocks, aside="AAAA", surplus="remove_hidden", hand_size=size)
    assert script.hands == hands


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        ({"hand_size": 0}, "hand_size"),
        ({"hand_size": 9}, "hand_size"),
        ({"hand_size": 8, "surplus": "deal"}, "hand_size"),
        ({"hand_size": 2, "surplus": "remove_open"}, "hand_size"),
        ({"hand_size": 2, "exchange_counts": (3, 1)}, "exchange_counts"),
        ({"hand_size": 2, "take": "ask"}, "asks"),
    ],
    ids=str,
)
def test_what_hand_size_does_not_allow(options, culprit):
    with pytest.raises(ValueError, match=culprit):
        cardenvs.load("president", **{"surplus": "remove_hidden"} | options)


def test_without_offices_the_citizens_cards_stay_aside():
    script = Script("78 9T JQ", aside="KA", surplus="citizen")
    assert (script.hands, script.player, script.legal) == ("78 9T JQ", 0, names("7x1, 8x1"))


def test_the_citizen_takes_up_the_surplus_and_discards_as_many():
    script = exchange("78 9T JQ", aside="KA", surplus="citizen")
    assert (script.hands, script.legal) == ("8Q 9TKA 7J", picks("9TKA"))
    assert script.turns("pick 9, pick K") == [1, 1]
    assert (script.hands, script.player, script.legal) == ("8Q TA 7J", 2, names("7x1, Jx1"))


def test_the_citizen_comes_after_the_trades():
    script = exchange("78 9T JQ", aside="A", surplus="citizen", take="choose")
    assert script.turns("pick J, pick 9") == [0, 1]


@pytest.mark.parametrize(
    ("blocks", "offices", "citizen"),
    [
        ("2 3 4", (1, 0, 2), 0),
        ("2 3 4 5 6", (2, 0, 3, 1, 4), 3),
        ("2 3 4 5 6 7", (2, 0, 4, 1, 3, 5), 4),
        ("2 3 4 5 6 7 8", (2, 0, 3, 5, 1, 4, 6), 5),
    ],
)
def test_which_office_is_the_citizen(blocks, offices, citizen):
    script = Script(blocks, aside="A", surplus="citizen", offices=offices)
    assert script.turns("pick A") == [citizen]
    assert script.player == offices[-1]


SIX = "23 45 67 89 TJ QK"


def test_of_six_with_a_citizen_the_third_and_fourth_do_not_trade():
    script = exchange(SIX, aside="A", surplus="citizen", exchange_counts=(1, 1, 2)).play("pick 6")
    assert (script.hands, script.player) == ("3K 5J 7A 89 4T 2Q", 5)


def test_nor_do_they_trade_if_there_is_no_surplus():
    script = exchange(SIX, surplus="citizen", second_citizen=True)
    assert (script.hands, script.player) == ("3K 5J 67 89 4T 2Q", 5)


def test_of_six_without_a_citizen_the_third_and_fourth_trade():
    assert exchange(SIX, aside="A", surplus="remove_hidden").hands == "3K 5J 79 68 4T 2Q"


def test_the_second_citizen_takes_up_the_discards_of_the_first():
    script = exchange(SIX, aside="AA", surplus="citizen", second_citizen=True)
    assert script.turns("pick 6, pick A") == [2, 2]
    assert script.legal == picks("689A")
    assert script.turns("pick 6, pick 8") == [3, 3]
    assert (script.hands, script.player) == ("3K 5J 7A 9A 4T 2Q", 5)
