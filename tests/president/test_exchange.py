"""The trades between the offices."""

import pytest

from tests.president.helpers import Script, exchange, names, picks

FOUR = "789A 78TK 9TJQ JQKA"
TWO = "789T JQQA"


def test_without_offices_there_is_no_exchange():
    script = Script(FOUR, take="choose", rounds=2)
    assert (script.hands, script.player, script.legal) == (FOUR, 0, names("7x1, 8x1, 9x1, Ax1"))


def test_the_highest_cards_go_up_and_the_lowest_down_without_an_action():
    script = exchange(FOUR)
    assert script.hands == "9KAA 8TQK 79TJ 78JQ"
    assert (script.player, script.legal) == (3, names("7x1, 8x1, Jx1, Qx1"))


def test_pairs_are_made_of_offices_not_of_seats():
    assert Script(FOUR, offices=(1, 2, 0, 3)).hands == "7899 TKKA TJQA 78JQ"


def test_the_cards_returned_are_the_lowest_as_dealt_even_if_those_taken_are_lower():
    assert exchange("QKAA 789T", exchange_counts=(2,)).hands == "9TAA 78QK"


def test_highest_and_lowest_follow_the_order_of_the_deck():
    script = exchange("JJJJQQKKKTTTAAAA 777788889999QQKT", deck="skat_ten_high")
    assert script.hands == "JJJQQKKKTTTTAAAA 777788889999JQQK"


def test_a_middle_seat_does_not_trade():
    assert exchange("78 9T JQ").hands == "8Q 9T 7J"


@pytest.mark.parametrize(
    ("blocks", "hands"),
    [
        ("7777 8888", "7778 7888"),
        ("7777 8888 9999 TTTT JJJJ", "77JJ 888T 9999 8TTT 77JJ"),
        ("7 8 9 T", "7 8 9 T"),
        ("777 888 999 TTT", "77T 889 899 7TT"),
        ("7777 8888 9999 TTT", "777T 8889 8999 7TT"),
        ("7777 8888 9999 TTTT JJJJ QQQQ", "77QQ 88JJ 999T 9TTT 88JJ 77QQ"),
    ],
)
def test_the_default_counts_are_capped_at_half_the_smallest_hand(blocks, hands):
    assert exchange(blocks).hands == hands


def test_the_default_counts_of_eight_players():
    script = exchange(" ".join(rank * 8 for rank in "789TJQKA"), decks=2)
    assert script.hands == "7777AAAA 88888KKK 999999QQ TTTTTTTJ TJJJJJJJ 99QQQQQQ 888KKKKK 7777AAAA"


def test_counts_go_from_the_outermost_pair_inwards():
    assert exchange(FOUR, exchange_counts=(1, 3)).hands == "89AA TJQK 789T 7JQK"


def test_whole_hands_can_be_traded():
    assert exchange(TWO, exchange_counts=(4,)).hands == "JQQA 789T"


@pytest.mark.parametrize("take", ["choose", "ask", "ask_until", "ask_both"])
def test_a_pair_whose_count_is_0_is_skipped(take):
    script = exchange(FOUR, exchange_counts=(0, 1), take=take, asks=1)
    assert script.turns("pick J") == [1]
    assert (script.hands, script.player) == ("789A 8TJK 79TQ JQKA", 3)


@pytest.mark.parametrize(
    ("options", "hands"),
    [
        ({}, "TJAXR 789QK"),
        ({"exchange_aces": False}, "TJKXR 789QA"),
        ({"exchange_jokers": False}, "TJQKA 789XR"),
        ({"exchange_aces": False, "exchange_jokers": False}, "9TJQK 78AXR"),
    ],
)
def test_aces_and_jokers_can_be_safe(options, hands):
    jokers = {"jokers": 2, "red_joker_high": True}
    assert exchange("789TJ QKAXR", exchange_counts=(3,), **jokers, **options).hands == hands


def test_safe_cards_are_still_returned():
    assert exchange("AA 78", exchange_aces=False).hands == "8A 7A"


@pytest.mark.parametrize("take", ["highest", "choose"])
def test_nothing_is_returned_if_nothing_can_be_taken(take):
    script = exchange("78 AA", exchange_aces=False, take=take, give_back="choice")
    assert (script.hands, script.player) == ("78 AA", 1)


def test_choose_offers_what_the_lower_hand_still_holds():
    script = exchange(TWO, take="choose", exchange_counts=(2,))
    assert script.legal == picks("JQA")
    assert script.play("pick J").legal == picks("QA")
    assert (script.play("pick Q").hands, script.player) == ("9TJQ 78QA", 1)


def test_choose_is_an_action_even_with_one_rank_and_ends_when_none_is_left():
    script = exchange("789 JAA", take="choose", exchange_counts=(2,), exchange_aces=False)
    assert (script.player, script.legal) == (0, picks("J"))
    assert (script.play("pick J").hands, script.player) == ("89J 7AA", 1)


def test_any_rank_in_the_deck_may_be_asked_for_until_it_is_refused():
    script = exchange(TWO, take="ask")
    assert script.legal == picks("789TJQA")
    assert script.play("pick A").legal == picks("789TJQA")
    assert script.play("pick A").legal == picks("789TJQ")


def test_safe_ranks_may_not_be_asked_for():
    script = exchange("78A 9AX", jokers=1, take="ask", exchange_aces=False, exchange_jokers=False)
    assert script.legal == picks("789")


def test_a_rank_that_lies_open_may_be_asked_for():
    script = exchange("78 9T", aside="A", surplus="remove_open", take="ask_until")
    assert script.legal == picks("789TA")


def test_a_refusal_binds_only_that_pair():
    script = exchange(FOUR, take="ask", asks=1).play("pick 9")
    assert (script.player, script.legal) == (1, picks("789TJQKA"))


@pytest.mark.parametrize(
    ("take", "count", "asks", "questions", "hands"),
    [
        ("ask", 2, 3, "789", "789T JQQA"),
        ("ask", 2, 3, "7A8", "89TA 7JQQ"),
        ("ask", 1, 3, "QQA", "TQQA 789J"),
        ("ask", 3, 1, "A", "89TA 7JQQ"),
        ("ask_until", 1, 3, "A", "89TA 7JQQ"),
        ("ask_until", 2, 3, "78A9AJ", "9TJA 78QQ"),
        ("ask_both", 1, 3, "A78", "89TA 7JQQ"),
        ("ask_both", 1, 3, "QQA", "TQQA 789J"),
        ("ask_both", 2, 3, "78A9J", "9TJA 78QQ"),
    ],
)
def test_when_the_asking_ends(take, count, asks, questions, hands):
    script = exchange(TWO, take=take, exchange_counts=(count,), asks=asks)
    assert script.turns(", ".join(f"pick {rank}" for rank in questions)) == [0] * len(questions)
    assert (script.hands, script.player) == (hands, 1)


@pytest.mark.parametrize("take", ["ask", "ask_until", "ask_both"])
def test_the_asking_goes_on_in_vain_until_every_rank_is_refused(take):
    script = exchange("7777 KAAA", take=take, asks=4, exchange_counts=(2,), exchange_aces=False)
    assert script.turns("pick K, pick 7, pick K") == [0, 0, 0]
    assert (script.hands, script.player) == ("777K 7AAA", 1)


def test_any_card_now_held_may_be_returned_by_choice():
    script = exchange(TWO, give_back="choice", exchange_counts=(2,))
    assert (script.player, script.legal) == (0, picks("789TQA"))
    assert script.play("pick A").legal == picks("789TQ")
    assert (script.play("pick 9").hands, script.player) == ("78TQ 9JQA", 1)


def test_as_many_cards_are_returned_by_choice_as_the_questions_won():
    script = exchange(TWO, take="ask", give_back="choice").play("pick Q, pick 7, pick Q")
    assert script.turns("pick T, pick 7") == [0, 0]
    assert (script.hands, script.player) == ("89QQ 7TJA", 1)


def test_a_return_is_an_action_even_with_one_rank():
    script = exchange("KK 7K", give_back="choice")
    assert (script.player, script.legal) == (0, picks("K"))


def test_the_king_has_finished_before_the_second_begins():
    script = exchange(FOUR, take="choose", give_back="choice")
    assert script.turns("pick A, pick J, pick 7, pick 9, pick T, pick K") == [0, 0, 0, 0, 1, 1]
    assert (script.hands, script.player) == ("8JAA 78TT 9JQK 79QK", 3)
