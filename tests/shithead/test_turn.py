"""A turn: playing from the hand, from the face-up cards and blind; picking up; drawing."""

import pytest

from tests.shithead.helpers import actions, deal, endgame


def test_the_turn_goes_round_the_table():
    assert deal("4 9", "5 J", "6", "8", players=4).turns("4x1, 5x1, 6x1, 8x1, 9x1, Jx1") == [
        0,
        1,
        2,
        3,
        0,
        1,
    ]


def test_one_or_more_cards_of_a_rank_are_played():
    script = deal("8 8 K")
    assert script.legal == actions("8x1, 8x2, Kx1")
    script.assert_refuses("8x3")
    assert script.play("8x2").pile == "8 8"


def test_all_eight_of_a_rank_can_be_played_with_two_decks():
    script = deal("9 9 9 4 4", "9 9 9 9 9", draw="6 6 6", players=2, decks=2, hand_size=5)
    script.play("9x3, pickup, 4x1")
    assert script.legal == actions("9x1, 9x2, 9x3, 9x4, 9x5, 9x6, 9x7, 9x8, pickup")
    assert script.play("9x8").burnt == "4 9 9 9 9 9 9 9 9"
    assert (script.player, script.hand_sizes) == (1, [5, 5])


@pytest.mark.parametrize(
    ("hand_size", "dealt", "after"), [(3, "8 8 K", "9 K A"), (5, "8 8 K K K", "9 K K K A")]
)
def test_the_hand_is_filled_from_the_top_of_the_draw_pile(hand_size, dealt, after):
    assert deal(dealt, draw="A 9 J", hand_size=hand_size).play("8x2").hand(0) == after


def test_a_full_hand_draws_nothing():
    script = deal("8 8 4", "J Q K", draw="5 6 A", players=2).play("8x2, pickup, 4x1")
    assert script.draw_pile == 31
    script.play("8x2")
    assert (script.hand(1), script.draw_pile) == ("J Q K", 31)


def test_drawing_stops_when_the_draw_pile_is_empty():
    script = deal("4 4 4", "5 5 5", "6 6 6", "8 8 9", draw="J J J Q Q Q A", players=5)
    script.play("4x3, 5x3, 6x3, 8x2")
    assert (script.hand(2), script.hand(3), script.draw_pile) == ("A", "9", 0)


def test_a_seat_with_nothing_that_fits_can_only_pick_up():
    script = deal("K", "4 5 6 | A A A").play("Kx1")
    assert (script.player, script.legal) == (1, {"pickup"})


def test_picking_up_by_choice_takes_the_whole_pile_and_ends_the_turn():
    script = deal("4 4", "9", "J Q K").play("4x2, 9x1")
    assert script.legal == actions("Jx1, Qx1, Kx1, pickup")
    script.play("pickup")
    assert (script.player, script.hand(2), script.pile) == (0, "4 4 9 J Q K", "")


def test_an_empty_pile_cannot_be_picked_up():
    deal("4").assert_refuses("pickup")
    deal("4").play("4x1, pickup").assert_refuses("pickup")
    deal("T").play("Tx1").assert_refuses("pickup")


def test_table_cards_wait_while_there_is_a_hand():
    script = endgame("8 8 9 | 9 9 K | A A A")
    assert script.legal == actions("8x1, 8x2, 9x1")
    script.assert_refuses("Kx1")
    script.assert_refuses("blind")


def test_the_last_card_of_a_hand_is_not_joined_by_face_up_cards():
    script = endgame("8 8 9 | 9 9 K | A A A").play("8x2, pickup")
    assert script.legal == {"9x1"}
    assert script.play("9x1").face_up[0] == "9 9 K"


def test_a_seat_without_a_hand_plays_its_face_up_cards():
    script = endgame("8 8 8 | 9 9 K | A A A").play("8x3, pickup")
    assert script.legal == actions("9x1, 9x2, Kx1")
    script.assert_refuses("blind")


def test_face_up_moves_are_taken_from_the_face_up_cards_and_not_from_the_hand():
    script = endgame("8 8 8 | 9 9 K | A A A").play("8x3, pickup, 9x2")
    assert (script.face_up[0], script.hand(0), script.pile) == ("K", "", "9 9")
    assert script.hand_sizes == [0, 40]


def test_a_face_up_card_must_fit():
    script = endgame("8 8 8 | 9 9 K | A A A", "Q").play("8x3, Qx1")
    assert script.legal == actions("Kx1, pickup")


def test_picking_up_leaves_the_face_up_cards_and_they_wait_again():
    script = endgame("8 8 8 | 9 9 J | A A A", "Q 4").play("8x3, Qx1")
    assert script.legal == {"pickup"}
    script.play("pickup")
    assert (script.hand(0), script.face_up[0], script.face_down) == ("8 8 8 Q", "9 9 J", [3, 3])
    assert script.play("4x1").legal == actions("8x1, 8x2, 8x3, Qx1, pickup")


def test_a_burn_with_the_last_of_the_hand_goes_on_with_the_face_up_cards():
    script = endgame("T T T | 9 9 K | A A A").play("Tx3")
    assert (script.player, script.legal) == (0, actions("9x1, 9x2, Kx1"))


def blind_on(reply, face_down, up="6", **options):
    """Seat 0 has played its three face-up cards, and seat 1 has replied with one card."""
    script = endgame(f"5 5 5 | {up} {up} {up} | {face_down}", reply, **options)
    return script.play(f"5x3, pickup, {up}x3, {reply}x1")


@pytest.mark.parametrize("card", ["4", "A"])
def test_blind_is_offered_whether_or_not_the_card_fits(card):
    assert blind_on("Q", f"{card} K K").legal == actions("blind, pickup")


def test_on_an_empty_table_blind_is_all_that_is_left():
    assert endgame("5 5 5 | T T T | 4 K K").play("5x3, pickup, Tx3").legal == {"blind"}


def test_face_down_cards_come_one_at_a_time_in_the_order_dealt():
    script = blind_on("2", "K 4 K")
    assert script.play("blind").pile == "2 6 6 6 K"
    assert script.play("pickup, blind").pile == "4"
    assert script.face_down == [1, 3]


def test_a_blind_card_that_fits_is_played():
    script = blind_on("Q", "K K K").play("blind")
    assert (script.player, script.pile, script.hand(0)) == (1, "6 6 6 Q K", "")
    assert script.face_down == [2, 3]


def test_a_failed_blind_card_goes_into_the_hand_with_the_pile():
    script = blind_on("Q", "J K K").play("blind")
    assert (script.player, script.pile, script.face_down) == (1, "", [2, 3])
    assert script.hand(0) == script.known[0] == "6 6 6 J Q"


def test_after_a_failed_blind_card_the_hand_is_played_first():
    script = endgame("5 5 5 | 6 6 6 | J K K", "Q 9").play("5x3, pickup, 6x3, Qx1, blind, 9x1")
    assert script.legal == actions("Jx1, Qx1, pickup")
    script.assert_refuses("blind")


def test_picking_up_instead_of_a_blind_card_leaves_that_card():
    script = blind_on("Q", "K K K").play("pickup")
    assert (script.player, script.hand(0), script.face_down) == (1, "6 6 6 Q", [3, 3])


@pytest.mark.parametrize(("between", "seven"), [("3", "lower"), ("7", "transparent")])
@pytest.mark.parametrize(("card", "hand_size"), [("4", 5), ("J", 5), ("K", 0), ("2", 0)])
def test_a_blind_card_is_compared_with_the_card_under_a_transparent_one(
    between, seven, card, hand_size
):
    script = blind_on(between, f"{card} A A", up="Q", seven=seven).play("blind")
    assert script.hand_sizes[0] == hand_size


@pytest.mark.parametrize(
    ("card", "ten_on_seven", "player", "hand", "pile", "burnt"),
    [
        ("4", True, 1, "", "4 6 6 6 7", ""),
        ("8", True, 1, "6 6 6 7 8", "", ""),
        ("T", True, 0, "", "", "6 6 6 7 T"),
        ("T", False, 1, "6 6 6 7 T", "", ""),
    ],
)
def test_a_blind_card_on_a_7(card, ten_on_seven, player, hand, pile, burnt):
    script = blind_on("7", f"{card} A A", ten_on_seven=ten_on_seven).play("blind")
    assert (script.player, script.hand(0), script.pile, script.burnt) == (player, hand, pile, burnt)


def test_a_blind_fourth_of_a_rank_burns():
    script = endgame("5 5 5 | 6 6 6 | 9 A A", "9 9 9").play("5x3, pickup, 6x3, 9x3, blind")
    assert (script.player, script.burnt, script.legal) == (0, "6 6 6 9 9 9 9", {"blind"})
