"""The deal, the swap, and what is known of a hand."""

import pytest

from tests.shithead.helpers import Script, actions, deal

DECK = list("23456789TJQKA") * 4


def test_each_seat_gets_a_block_of_face_down_cards_face_up_cards_and_hand():
    script = Script(DECK, swap=False)
    assert script.face_down == [3, 3, 3]
    assert script.face_up == ["5 6 7", "2 3 A", "T J Q"]
    assert [script.hand(seat) for seat in range(3)] == ["8 9 T", "4 5 6", "2 K A"]
    assert (script.player, script.draw_pile, script.pile, script.burnt) == (0, 25, "", "")
    assert script.play("8x1").hand(0) == "3 9 T"


def test_five_card_hands_make_blocks_of_eleven():
    script = Script(DECK, swap=False, players=2, hand_size=5)
    assert script.face_up == ["5 6 7", "3 4 5"]
    assert [script.hand(seat) for seat in range(2)] == ["8 9 T J Q", "6 7 8 9 T"]
    assert script.draw_pile == 30


@pytest.mark.parametrize(
    ("players", "decks", "hand_size", "draw_pile"),
    [(2, 1, 3, 34), (5, 1, 3, 7), (4, 1, 5, 8), (2, 2, 3, 86), (8, 2, 3, 32), (8, 2, 5, 16)],
)
def test_the_rest_is_the_draw_pile(players, decks, hand_size, draw_pile):
    script = Script(DECK * decks, players=players, decks=decks, hand_size=hand_size)
    assert script.draw_pile == draw_pile


def test_seats_are_counted_from_the_observer():
    script = Script(DECK, swap=False).play("8x1, pickup")
    assert script.by_seat("face_up", seat=1) == ["2 3 A", "T J Q", "5 6 7"]
    assert script.by_seat("known", seat=2) == ["", "", "8"]
    assert script.field("hand_size", seat=1) == [4, 3, 3]


@pytest.mark.parametrize(
    ("other", "noticed_by"),
    [(1, []), (9, []), (40, []), (6, [0]), (15, [1]), (3, [0, 1, 2])],
    ids=["own face-down", "other face-down", "draw pile", "own hand", "other hand", "face-up"],
)
def test_nobody_sees_a_face_down_card(other, noticed_by):
    deck = list(DECK)
    deck[0], deck[other] = deck[other], deck[0]
    one, two = Script(DECK).table, Script(deck).table
    differs = [seat for seat in range(3) if (one.observe(seat) != two.observe(seat)).any()]
    assert differs == noticed_by


def test_each_seat_lays_three_cards_face_up_and_then_the_first_seat_starts():
    script = Script(DECK)
    assert script.turns("up 8, up 9, up T") == [0, 0, 0]
    assert script.turns("up 2, up 3, up A") == [1, 1, 1]
    assert script.turns("up Q, up A, up 2") == [2, 2, 2]
    assert script.face_up == ["8 9 T", "2 3 A", "2 Q A"]
    assert [script.hand(seat) for seat in range(3)] == ["5 6 7", "4 5 6", "T J K"]
    assert (script.player, script.legal) == (0, actions("5x1, 6x1, 7x1"))
    assert script.draw_pile == 25


def test_the_swap_chooses_from_hand_and_face_up_cards():
    script = deal("4 K K | 5 K A | 9 9 9", swap=True)
    assert script.legal == actions("up 4, up 5, up K, up A")
    for name in ["up 9", "4x1", "blind", "pickup"]:
        script.assert_refuses(name)


def test_a_card_is_laid_face_up_only_once():
    script = deal("4 K K | 5 K A", swap=True)
    assert script.play("up A").legal == actions("up 4, up 5, up K")
    assert script.play("up K").legal == actions("up 4, up 5, up K")
    script.assert_refuses("up A")


def test_the_swap_with_five_card_hands_chooses_three_of_eight():
    script = deal("4 5 6 8 9 | J Q K", swap=True, hand_size=5)
    assert script.legal == actions("up 4, up 5, up 6, up 8, up 9, up J, up Q, up K")
    script.play("up 4, up 9, up K")
    assert (script.player, script.face_up[0], script.hand(0)) == (1, "4 9 K", "5 6 8 J Q")


def test_the_first_up_takes_the_dealt_face_up_cards_into_the_hand():
    script = deal("4 K A | 5 6 9", "| J J Q", swap=True)
    assert (script.hand(0), script.face_up[0], script.known[0]) == ("4 K A", "5 6 9", "")
    script.play("up A")
    assert (script.hand(0), script.face_up[0], script.known[0]) == ("4 5 6 9 K", "A", "5 6 9")
    script.play("up K, up 9")
    assert (script.face_up[1], script.known[1]) == ("J J Q", "")


@pytest.mark.parametrize(
    ("swap", "hand", "known"),
    [
        ("up K, up K, up A", "4 5 6", "5 6"),
        ("up 5, up 6, up K", "4 K A", ""),
        ("up 4, up K, up A", "5 6 K", "5 6"),  # the K that stayed may be the only one
        ("up 4, up 5, up A", "6 K K", "6 K"),
    ],
)
def test_face_up_cards_that_went_into_a_hand_are_known(swap, hand, known):
    script = deal("4 K A | 5 6 K", swap=True).play(swap)
    assert (script.hand(0), script.known) == (hand, [known, "", ""])


def test_without_the_swap_play_starts_at_once():
    script = deal("4 K A | 5 6 9", swap=False)
    assert script.legal == actions("4x1, Kx1, Ax1")
    script.assert_refuses("up K")


def test_cards_picked_up_are_known_and_drawn_cards_are_not():
    script = deal("8 8 J", "9 Q K", "4 5 6").play("8x2, 9x1, pickup")
    assert script.known == ["", "", "8 8 9"]


@pytest.mark.parametrize(
    ("name", "known"), [("8x1", "8"), ("8x2", ""), ("8x3", ""), ("Kx1", "8 8")]
)
def test_cards_played_come_off_the_known_ones_first(name, known):
    script = deal("8 8 4", "8 Q K", players=2).play(f"8x2, pickup, 4x1, {name}")
    assert script.known == ["", known]
