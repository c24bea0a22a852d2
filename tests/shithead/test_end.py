"""Going out, the end by count, rewards, and the next round."""

import pytest

from tests.shithead.helpers import actions, deal, endgame

# A whole round of four, in which seat 1 only ever picks up.
FOUR_SEATS = [
    "4 4 4 4 5 | T T T | 3 3 3",
    "7 7 7 7 K | K K K | 2 3 A",
    "8 8 8 8 9 | 9 9 9 | 2 2 2",
    "J J J J Q | Q Q Q | A A A",
]
UNTIL_0_IS_OUT = (  # 16 turns
    "4x4, 5x4, 6x4, Tx1, Tx3, blind, pickup, 8x4, 9x1, Jx4, Qx1, blind, pickup, 9x3, Qx3, blind"
)
UNTIL_2_IS_OUT = "pickup, blind, blind, pickup, blind, blind, pickup, blind"  # 8 more
WHOLE_ROUND = f"{UNTIL_0_IS_OUT}, {UNTIL_2_IS_OUT}, blind"


def four_seats(**options):
    return deal(*FOUR_SEATS, draw="5 5 5 6 6 6 6 T", players=4, hand_size=5, **options)


def test_no_seat_is_skipped_when_another_goes_out():
    script = four_seats().play(UNTIL_0_IS_OUT)
    assert (script.player, script.face_down) == (1, [0, 3, 3, 3])
    script.play(UNTIL_2_IS_OUT)
    assert (script.player, script.face_down) == (3, [0, 3, 0, 1])


def test_a_seat_that_is_out_gets_no_turn():
    assert four_seats().play(UNTIL_0_IS_OUT).turns(UNTIL_2_IS_OUT) == [1, 2, 3, 1, 2, 3, 1, 2]


def test_the_card_that_a_seat_went_out_with_stays_on_the_pile():
    script = four_seats().play(UNTIL_0_IS_OUT)
    assert script.pile == "3 9 9 9 Q Q Q"
    assert script.legal == actions("3x1, 3x2, Qx1, Kx1, pickup")


def test_nobody_is_paid_before_the_round_ends():
    script = four_seats().play(UNTIL_0_IS_OUT).play(UNTIL_2_IS_OUT)
    assert (script.done, script.returns) == (False, [0, 0, 0, 0])


def test_the_last_seat_with_cards_is_the_shithead():
    script = four_seats().play(WHOLE_ROUND)
    assert script.done
    assert script.returns == pytest.approx([1 / 3, -1, 1 / 3, 1 / 3])


def test_rank_pays_by_the_order_of_going_out():
    assert four_seats(reward="rank").play(WHOLE_ROUND).returns == pytest.approx(
        [1, -1, 1 / 3, -1 / 3]
    )


def test_the_outcomes_name_the_places_and_who_began_the_next_round():
    script = four_seats(rounds=2).play(WHOLE_ROUND)
    assert script.table.outcome["place"].tolist() == [1, 4, 2, 3]
    outcomes = script.play(WHOLE_ROUND).table.outcomes
    assert outcomes["role"].tolist() == [[1, 2, 3, 4], [3, 4, 1, 2]]
    assert outcomes["cards_left"][0].tolist() == [0, script.hand_sizes[3] + 6, 0, 0]
    assert not outcomes["by_count"].any()


def test_the_outcomes_say_that_a_round_ended_by_count():
    outcome = four_seats(max_turns=16).play(UNTIL_0_IS_OUT).table.outcome
    assert (outcome["by_count"].all(), outcome["place"].tolist()) == (True, [1, 4, 2, 3])
    assert outcome["cards_left"][[0, 2, 3]].tolist() == [0, 3, 3]


def test_nothing_can_be_played_after_the_last_round():
    script = four_seats().play(WHOLE_ROUND)
    assert script.legal == set()
    script.assert_refuses("pickup")


# Seat 0 of two gets down to its last face-down card, and seat 1 is to play on a 4.
TO_THE_LAST_CARD = "5x3, pickup, 6x3, pickup, blind, pickup, blind"


@pytest.mark.parametrize("last", ["A", "T", "9"], ids=["no burn", "a ten", "a fourth"])
def test_the_seat_that_goes_out_is_not_named_the_loser(last):
    script = endgame(f"5 5 5 | 6 6 6 | 4 4 {last}", "9 9 9").play(TO_THE_LAST_CARD)
    script.play("9x3, blind")
    assert (script.done, script.returns) == (True, [1, -1])


def test_a_seat_whose_last_blind_card_fails_is_still_in_and_goes_out_from_its_hand():
    script = endgame("5 5 5 | 6 6 6 | 4 4 4", "9 2 2").play(TO_THE_LAST_CARD).play("9x1, blind")
    assert (script.done, script.hand(0), script.face_down) == (False, "4 4 9", [0, 3])
    assert not script.play("2x1, 4x2, 2x1").done
    assert script.play("9x1").returns == [1, -1]


@pytest.mark.parametrize(("last", "burnt"), [("T", "9 9 9 T"), ("9", "9 9 9 9")])
def test_after_going_out_on_a_burn_the_next_seat_plays_on_the_empty_table(last, burnt):
    script = endgame(
        f"5 5 5 | 6 6 6 | 4 4 {last}", "K", "J J J | Q Q Q | 2 2 2", "9 9 9", players=4
    )
    script.play("5x3, pickup, Jx3, pickup, 6x3, pickup, Qx3, pickup, blind, pickup, blind, pickup")
    script.play("blind, pickup, blind, 9x3, blind")
    assert (script.done, script.player, script.pile) == (False, 1, "")
    assert script.burnt == f"2 {burnt}"
    assert script.turns("Kx1, pickup, Jx1") == [1, 2, 3]
    assert script.player == 1


def test_the_round_is_decided_by_count_after_max_turns():
    script = deal("8 8", "9", "J", max_turns=3).play("8x2, pickup")
    assert (script.done, script.returns) == (False, [0, 0, 0])
    script.play("Jx1")
    assert (script.done, script.returns) == (True, [0.5, -1, 0.5])


@pytest.mark.parametrize(("options", "turns"), [({}, 1000), ({"max_turns": 100_000}, 100_000)])
def test_stalling_lasts_for_max_turns_exactly(options, turns):
    # Among three seats, two cards that are played and picked up in turn go round for ever.
    script = deal("4", "", "5", **options).play("4x1, pickup, 5x1")
    for _ in range(turns // 4 - 1):
        script.play("pickup, 4x1, pickup, 5x1")
    assert not script.done
    assert script.play("pickup").done


def test_the_swap_uses_no_turns():
    script = deal("4 5 6 | 8 8 8", "| 9 9 9", players=2, swap=True, max_turns=2)
    assert not script.play("up 8, up 8, up 8, up 9, up 9, up 9, 4x1").done
    assert script.play("pickup").done


def test_playing_again_after_a_burn_is_another_turn():
    script = deal("T 9", max_turns=2)
    assert not script.play("Tx1").done
    assert script.play("9x1").done


def test_the_count_comes_after_the_last_draw():
    # Before drawing, seat 1 would have the fewest cards.
    script = deal("8", "9 9 9", max_turns=2, reward="rank").play("8x1, 9x3")
    assert script.returns == [1, 0, -1]


def test_the_seats_still_in_are_placed_by_their_cards_fewest_first():
    # The seats are left with 2, 12, 10 and 7 cards.
    script = four_seats(max_turns=9, reward="rank")
    script.play("4x4, 5x4, 6x4, Tx1, Tx3, blind, pickup, 8x1, Jx4")
    assert script.returns == pytest.approx([1, -1, -1 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("turns", "max_turns"),
    [
        ("5x3, pickup, Jx3, pickup, 6x1, pickup, Qx3", 39),
        ("5x3, pickup, Jx3, pickup, 6x2, pickup, Qx3, pickup, 6x1, pickup, blind", 43),
    ],
    ids=["face-up", "face-down"],
)
def test_table_cards_count(turns, max_turns):
    # Seats 0 and 2 have no hand, so seat 0 would win the tie. The draw pile lasted 32 turns.
    seats = ["5 5 5 | 6 6 6 | 4 4 4", "", "J J J | Q Q Q | 2 2 2"]
    script = endgame(*seats, players=4, reward="rank", max_turns=max_turns).play(turns)
    assert script.returns[::2] == pytest.approx([1 / 3, 1])


@pytest.mark.parametrize(
    ("players", "reward", "returns"),
    [
        (2, "loser", [1, -1]),
        (2, "rank", [1, -1]),
        (5, "loser", [0.25, 0.25, 0.25, 0.25, -1]),
        (5, "rank", [1, 0.5, 0, -0.5, -1]),
        (8, "loser", [1 / 7] * 7 + [-1]),
        (8, "rank", [1, 5 / 7, 3 / 7, 1 / 7, -1 / 7, -3 / 7, -5 / 7, -1]),
    ],
)
def test_in_a_tie_the_seat_dealt_to_earlier_is_ahead(players, reward, returns):
    script = deal("9", players=players, decks=2, reward=reward, max_turns=1).play("9x1")
    assert script.returns == pytest.approx(returns)


def test_seats_that_are_out_keep_their_places_in_a_count():
    script = four_seats(max_turns=24, reward="rank").play(UNTIL_0_IS_OUT).play(UNTIL_2_IS_OUT)
    assert script.done
    assert script.returns == pytest.approx([1, -1, 1 / 3, -1 / 3])


def test_seats_that_are_out_are_placed_in_the_order_of_going_out_and_not_of_the_deal():
    seats = ["5 5 5 | 6 6 6 | 4 4 4", "", "J J J | T T T | 2 2 2"]
    script = endgame(*seats, players=4, reward="rank", max_turns=50)
    script.play("5x3, pickup, Jx3, pickup, 6x3, pickup, Tx3, blind, pickup, blind, pickup")
    assert script.turns("blind, pickup, blind, pickup, blind, pickup, blind") == [
        2,
        3,
        0,
        1,
        2,
        3,
        0,
    ]
    assert script.done
    assert script.returns[::2] == pytest.approx([1 / 3, 1])


def test_going_out_with_the_last_turn_ends_the_round_once():
    script = four_seats(max_turns=25, rounds=2).play(WHOLE_ROUND)
    assert not script.done
    assert script.returns == pytest.approx([1 / 3, -1, 1 / 3, 1 / 3])


def test_the_loser_deals_the_next_round():
    script = four_seats(rounds=2).play(WHOLE_ROUND)
    assert (script.done, script.player, script.hand(2)) == (False, 2, "4 4 4 4 5")
    assert script.face_up == ["9 9 9", "Q Q Q", "T T T", "K K K"]


def test_a_new_round_starts_afresh():
    script = four_seats(rounds=2).play(WHOLE_ROUND)
    assert (script.pile, script.burnt, script.draw_pile) == ("", "", 8)
    assert (script.hand_sizes, script.face_down) == ([5, 5, 5, 5], [3, 3, 3, 3])
    assert script.known == ["", "", "", ""]


def test_the_rewards_of_the_rounds_add_up():
    script = four_seats(rounds=2, reward="rank").play(WHOLE_ROUND).play(WHOLE_ROUND)
    assert script.done
    assert script.returns == pytest.approx([4 / 3, -4 / 3, 4 / 3, -4 / 3])


def test_the_loser_by_count_deals_and_ties_follow_the_new_deal():
    script = deal("8", "9", max_turns=2, rounds=2, reward="rank")
    assert script.play("8x1, pickup").returns == [1, -1, 0]
    assert script.turns("8x1, 9x1") == [2, 0]
    assert (script.done, script.returns) == (True, [1, -2, 1])


def test_each_round_has_its_swap_from_the_seat_after_the_dealer():
    script = deal("8 | J J J", "| Q Q Q", "| K K K", swap=True, max_turns=2, rounds=2)
    swap = "up J, up J, up J, up Q, up Q, up Q, up K, up K, up K"
    script.play(swap).play("8x1, pickup")
    assert script.turns(swap) == [2, 2, 2, 0, 0, 0, 1, 1, 1]
    assert script.player == 2
