"""Bidding, naming a suit, Kontra and Re."""

from itertools import pairwise

import pytest

import cardenvs
from tests.schafkopf.helpers import ALL_PASS, EVERY_CONTRACT, Script

# Forehand can call only the Eichel Sau, which seat 2 holds.
HANDS = (
    "EO GO HA HT E7 GA G7 SU",
    "HO EU HK ET EK GT SA S7",
    "SO GU H9 EA E9 GK ST S8",
    "HU H8 H7 E8 G9 G8 SK S9",
)
LADDER = [
    *["sauspiel", "bettel", "farbgeier", "geier", "farbwenz", "wenz", "solo"],
    *["farbgeier tout", "geier tout", "farbwenz tout", "wenz tout", "solo tout"],
]


def pass_or(bids):
    return {"pass"} | {f"bid {bid}" for bid in bids}


@pytest.mark.parametrize(
    ("options", "bids"),
    [
        ({}, ["sauspiel", "wenz", "solo", "wenz tout", "solo tout"]),
        ({"tout": False}, ["sauspiel", "wenz", "solo"]),
        ({"contracts": ("geier",)}, ["geier", "geier tout"]),
        ({"contracts": ("bettel", "sauspiel")}, ["sauspiel", "bettel"]),
        ({"contracts": EVERY_CONTRACT}, LADDER),
    ],
)
def test_options_decide_which_bids_exist(options, bids):
    assert Script(*HANDS, **options).legal == pass_or(bids)


@pytest.mark.parametrize("bid", LADDER)
def test_a_later_seat_must_outrank_the_best_bid(bid):
    script = Script(*HANDS, contracts=EVERY_CONTRACT).play(f"bid {bid}")
    assert script.player == 1
    assert script.legal == pass_or(LADDER[LADDER.index(bid) + 1 :])


@pytest.mark.parametrize(("low", "high"), list(pairwise(LADDER)))
def test_an_earlier_seat_may_equal_the_best_bid(low, high):
    script = Script(*HANDS, contracts=EVERY_CONTRACT).play(f"bid {low}, bid {high}, pass, pass")
    assert script.player == 0
    assert script.legal == pass_or(LADDER[LADDER.index(high) :])


def test_earlier_counts_from_forehand():
    script = Script(*HANDS, rounds=2, tout=False).play(ALL_PASS)
    assert script.turns("bid wenz, pass, pass, bid solo, bid solo") == [1, 2, 3, 0, 1]
    assert (script.player, script.legal) == (0, {"pass"})


def test_the_turn_skips_seats_that_passed():
    script = Script(*HANDS)
    turns = script.turns("pass, bid sauspiel, pass, bid wenz, bid wenz, bid solo, pass")
    assert turns == [0, 1, 2, 3, 1, 3, 1]
    assert (script.player, script.legal) == (3, {"suit E", "suit G", "suit H", "suit S"})


def test_the_holder_is_not_asked_to_raise_its_own_bid():
    script = Script(*HANDS).play("pass, bid wenz, pass, pass")
    assert (script.player, script.legal) == (0, set(HANDS[0].split()))


def test_equal_solos_leave_a_later_seat_only_a_tout():
    script = Script(*HANDS, contracts=EVERY_CONTRACT, solos_equal=True).play("bid bettel")
    assert script.legal == pass_or(LADDER[7:])
    assert script.play("bid farbgeier tout").legal == {"pass"}


def test_equal_solos_let_an_earlier_seat_hold_with_any_of_them():
    script = Script(*HANDS, contracts=EVERY_CONTRACT, solos_equal=True)
    assert script.play("bid sauspiel, bid solo, pass, pass").legal == pass_or(LADDER[1:])


@pytest.mark.parametrize(
    "hand",
    [
        pytest.param("EA E7 GA G7 SA S7 H8 H7", id="holds every Sau"),
        pytest.param("EO EU GO GU SO SU H8 H7", id="only trumps"),
    ],
)
def test_a_sauspiel_needs_a_sau_to_call(hand):
    assert Script(hand, tout=False).legal == {"pass", "bid wenz", "bid solo"}


@pytest.mark.parametrize(
    ("hand", "suits"),
    [
        pytest.param("E7 G7 S7 H7 H8 H9 HK HT", "EGS", id="never Herz"),
        pytest.param("EA E7 G7 S7 H8 H9 HK HT", "GS", id="not a Sau that one holds"),
        pytest.param("EO EU G7 SO H8 H9 HK HT", "G", id="Ober and Unter are of no suit"),
    ],
)
def test_suits_that_may_be_called(hand, suits):
    assert Script(hand).declare("sauspiel").legal == {f"suit {suit}" for suit in suits}


def test_calling_a_sau_that_one_holds_is_refused():
    script = Script(*HANDS).declare("sauspiel")
    with pytest.raises(cardenvs.IllegalAction):
        script.play("suit G")
    assert (script.player, script.legal) == (0, {"suit E"})


@pytest.mark.parametrize("bid", ["solo", "farbwenz", "farbgeier", "solo tout", "farbwenz tout"])
def test_any_suit_may_be_trump(bid):
    script = Script("", "EA ET EK EO EU E9 E8 E7", contracts=EVERY_CONTRACT)
    script.declare(bid, position=1)
    assert (script.player, script.legal) == (1, {"suit E", "suit G", "suit H", "suit S"})


@pytest.mark.parametrize("bid", ["wenz", "geier", "bettel", "wenz tout", "geier tout"])
def test_forehand_leads_at_once_where_no_suit_is_named(bid):
    script = Script(*HANDS, contracts=EVERY_CONTRACT).declare(bid, position=2)
    assert (script.player, script.legal) == (0, set(HANDS[0].split()))


def test_all_but_the_declarer_are_asked_for_kontra_after_the_first_card():
    script = Script(*HANDS).declare("wenz", position=1).play("E7")
    assert script.legal == {"pass", "kontra"}
    assert script.turns("pass, pass, pass") == [0, 2, 3]
    assert script.turns("ET, EA, E8, E9") == [1, 2, 3, 2]
    assert script.player == 3
    assert "pass" not in script.legal


def test_the_partner_is_asked_but_cannot_say_kontra():
    script = Script(*HANDS).declare("sauspiel", "E").play("EO, pass")
    assert (script.player, script.legal) == (2, {"pass"})
    with pytest.raises(cardenvs.IllegalAction):
        script.play("kontra")


def test_after_kontra_in_a_sauspiel_the_other_three_are_asked_for_re():
    script = Script(*HANDS).declare("sauspiel", "E").play("EO, pass, pass, kontra")
    assert (script.player, script.legal) == (0, {"pass", "re"})
    assert (script.play("pass").player, script.legal) == (1, {"pass"})
    assert (script.play("pass").player, script.legal) == (2, {"pass", "re"})
    assert (script.play("pass").player, script.legal) == (1, {"HO", "EU", "HK"})


def test_re_ends_the_asking():
    script = Script(*HANDS).declare("sauspiel", "E")
    assert script.turns("EO, kontra, re") == [0, 1, 0]
    assert (script.player, script.legal) == (1, {"HO", "EU", "HK"})


def test_only_a_lone_declarer_is_asked_for_re():
    script = Script(*HANDS).declare("wenz", position=2).play("SU, kontra")
    assert (script.player, script.legal) == (2, {"pass", "re"})
    assert (script.play("pass").player, script.legal) == (1, {"EU"})


def test_nobody_is_asked_without_the_kontra_option():
    script = Script(*HANDS, kontra=False).declare("wenz").play("SU")
    assert (script.player, script.legal) == (1, {"EU"})


def test_nobody_is_asked_in_a_ramsch():
    script = Script(*HANDS, all_pass="ramsch").play(ALL_PASS).play("SU")
    assert (script.player, script.legal) == (1, {"HO", "EU", "HK"})
