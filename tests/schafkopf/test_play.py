"""Trumps, following suit, taking tricks and the called Sau."""

from itertools import pairwise

import pytest

import cardenvs
from tests.schafkopf.helpers import ALL_PASS, EVERY_CONTRACT, Script, cards
from tests.schafkopf.model import DECK


def start(bid, suit, *hands, position=0):
    script = Script(*hands, contracts=EVERY_CONTRACT, kontra=False, all_pass="ramsch")
    return script.play(ALL_PASS) if bid == "ramsch" else script.declare(bid, suit, position)


@pytest.mark.parametrize(
    ("bid", "suit", "lead", "legal"),
    [
        ("sauspiel", "S", "HU", "EO GU H7"),
        ("ramsch", None, "HA", "EO GU H7"),
        ("solo", "G", "HU", "EO GU G7"),
        ("solo", "G", "HA", "H7"),
        ("wenz", None, "HU", "GU"),
        ("wenz", None, "EA", "EO E8 E7"),
        ("wenz", None, "HO", "H7"),
        ("geier", None, "HO", "EO"),
        ("geier", None, "GA", "GU G7"),
        ("farbwenz", "E", "HU", "EO GU E8 E7"),
        ("farbgeier", "G", "HO", "EO GU G7"),
        ("bettel", None, "HO", "H7"),
        ("bettel", None, "EA", "EO E8 E7"),
        pytest.param("solo", "H", "EA", "E8 E7", id="an Ober is not of its suit"),
        pytest.param("solo", "H", "GA", "G7", id="an Unter is not of its suit"),
    ],
)
def test_a_seat_must_follow(bid, suit, lead, legal):
    script = start(bid, suit, "HO HU HA EA GA S9", "EO GU H7 E8 E7 G7 S8 S7", "SA")
    assert script.play(lead).legal == cards(legal)


def test_an_ober_is_refused_as_a_card_of_its_suit():
    script = start("solo", "H", "EA", "EO E7").play("EA")
    with pytest.raises(cardenvs.IllegalAction):
        script.play("EO")


def test_a_seat_that_cannot_follow_plays_any_card():
    hand = "EO EU H7 G9 G8 G7 S8 S7"
    assert start("solo", "H", "EA", hand).play("EA").legal == cards(hand)


@pytest.mark.parametrize(
    ("bid", "suit", "order"),
    [
        ("ramsch", None, "EO GO HO SO EU GU HU SU HA HT HK H9 H8 H7"),
        ("solo", "S", "EO GO HO SO EU GU HU SU SA ST SK S9 S8 S7"),
        ("solo", "S", "HA HT HK H9 H8 H7"),
        ("wenz", None, "EU GU HU SU"),
        ("wenz", None, "HA HT HK HO H9 H8 H7"),
        ("geier", None, "EO GO HO SO"),
        ("geier", None, "HA HT HK HU H9 H8 H7"),
        ("farbwenz", "G", "EU GU HU SU GA GT GK GO G9 G8 G7"),
        ("farbgeier", "G", "EO GO HO SO GA GT GK GU G9 G8 G7"),
        ("bettel", None, "HA HK HO HU HT H9 H8 H7"),
    ],
)
def test_each_card_beats_the_next(bid, suit, order):
    order = order.split()
    for high, low in pairwise(order):
        # Seats 2 and 3 get only plain cards of other suits, so they cannot take the trick.
        rest = [card for card in DECK if card not in (high, low)]
        rest.sort(key=lambda card: (card in order, card[1] in "OU", card[0] == suit))
        third, fourth = rest[:8], rest[8:16]
        script = start(bid, suit, low, high, " ".join(third), " ".join(fourth))
        script.play(f"{low}, {high}, {third[0]}, {fourth[0]}")
        assert script.player == 1, (high, low)


def test_the_lowest_trump_beats_a_sau_and_its_seat_leads():
    script = start("solo", "H", "EA", "ET", "H7 GA GT GK G9 G8 G7 SA", "EK")
    assert script.play("EA, ET, H7, EK").player == 2


def test_a_card_of_another_suit_takes_nothing():
    script = start("solo", "H", "E8", "E7", "H7 GA GT GK G9 G8 G7 SA", "HA HT HK ST SK S9 S8 S7")
    assert script.play("E8, E7, GA, ST").player == 0


# Seat 0 calls the Eichel Sau. Seat 1 holds it, and no Gras and no trump.
CALLED = ("EO GO HO SO EU GU G7 E7", "EA E8 SA ST SK S9 S8 S7", "HU HA HT HK GA GT GK ET")


def test_the_called_sau_must_be_played_when_its_suit_is_led():
    assert start("sauspiel", "E", *CALLED).play("E7").legal == {"EA"}


@pytest.mark.parametrize("lead", ["G7", "EO"])
def test_the_called_sau_may_not_be_thrown(lead):
    script = start("sauspiel", "E", *CALLED).play(lead)
    assert script.legal == cards("E8 SA ST SK S9 S8 S7")
    with pytest.raises(cardenvs.IllegalAction):
        script.play("EA")


def test_the_called_sau_is_thrown_only_as_the_last_card():
    hands = (
        "EO GO HO SO EU GU G7 E7",
        "EA E8 SA ST SK S9 S8 S7",
        "HU SU HA HT HK H9 H8 H7",
        "GA GT GK G9 G8 ET EK E9",
    )
    script = start("sauspiel", "E", *hands)
    script.play("EO, S7, H7, G8, GO, S8, H8, G9, HO, S9, H9, GK, SO, SK, HK, GT")
    script.play("EU, ST, HT, E9, GU, SA, HA, EK, G7")
    assert script.legal == {"E8"}
    script.play("E8, SU, GA, HU, ET, E7")
    assert (script.player, script.legal) == (1, {"EA"})


@pytest.mark.parametrize(("lead", "legal"), [("E7", "EA E8"), ("G7", CALLED[1])])
def test_no_sau_is_restricted_in_a_solo(lead, legal):
    assert start("solo", "H", *CALLED).play(lead).legal == cards(legal)


def test_the_sau_of_the_named_suit_is_not_restricted_in_a_solo():
    assert start("solo", "E", *CALLED).play("E7").legal == {"EA", "E8"}


@pytest.mark.parametrize(
    ("hand", "barred"),
    [
        pytest.param("EA E9 E8 G8 G7 S7 H8 H7", "E9 E8", id="three of the suit"),
        pytest.param("EA E9 E8 EO EU S7 H8 H7", "E9 E8", id="Ober and Unter do not count"),
        pytest.param("EA EK E9 E8 G7 S7 H8 H7", "", id="Davonlaufen with four"),
    ],
)
def test_leads_open_to_the_holder_of_the_called_sau(hand, barred):
    script = start("sauspiel", "E", hand, "E7", position=1)
    assert script.legal == cards(hand) - cards(barred)


# Seat 1 calls the Eichel Sau. Seat 0 holds it, with three more Eichel and no Gras.
RUNNER = (
    "EA EK E9 E8 SA S7 H8 H7",
    "EO GO HO SO ET E7 GA GT",
    "EU GU HA HT GK G9 ST SK",
    "HU SU HK H9 G8 G7 S9 S8",
)


def test_after_davonlaufen_the_sau_may_be_thrown():
    script = start("sauspiel", "E", *RUNNER, position=1).play("E8, ET, G9, G7, GA, GK, G8")
    assert script.legal == cards("EA EK E9 SA S7 H8 H7")


def test_after_davonlaufen_the_sau_may_be_held_back():
    script = start("sauspiel", "E", *RUNNER, position=1).play("E8, ET, G9, G7, E7, GK, G8")
    assert script.legal == cards("EA EK E9")


def test_after_davonlaufen_any_card_of_the_suit_may_be_led():
    script = start("sauspiel", "E", *RUNNER, position=1).play("EK, E7, G9, G7")
    assert script.legal == cards("EA E9 E8 SA S7 H8 H7")


def test_four_of_the_suit_do_not_excuse_the_sau_when_another_seat_leads_it():
    script = start("sauspiel", "E", *RUNNER, position=1).play("H7, EO, HT, H9, E7, G9, G7")
    assert script.legal == {"EA"}


def test_davonlaufen_counts_the_cards_still_held():
    script = start("sauspiel", "E", *RUNNER, position=1).play("H7, EO, HT, H9")
    script.play("GA, G9, G7, E8, GT, GK, G8, H8")
    assert (script.player, script.legal) == (0, cards("EA SA S7"))


def test_leading_an_ober_of_the_called_suit_does_not_free_the_sau():
    script = start("sauspiel", "E", *RUNNER, position=1).play("H7, SO, HT, H9")
    script.play("EO, HA, HK, H8, GA, G9, G7")
    assert script.legal == cards("EK E9 E8 SA S7")


def test_a_tout_ends_with_the_first_trick_lost():
    script = start("wenz tout", None, *RUNNER).play("EA, E7, G9, G7, E8, ET, GK")
    assert not script.done
    assert script.play("G8").done


def test_a_bettel_ends_with_the_first_trick_won():
    script = start("bettel", None, *RUNNER, position=1).play("EA, E7, EU, G7, E8, ET, GK")
    assert not script.done
    assert script.play("G8").done


def test_a_bettel_has_no_duty_to_overtake():
    assert start("bettel", None, *RUNNER).play("E9").legal == cards("EO ET E7")
