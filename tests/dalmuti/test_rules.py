"""Worked examples of Dalmuti's rules, each played on the plain model and on the library."""

import pytest

import cardenvs
from tests.dalmuti.model import Model, full_deck
from tests.examples import SIDES, Example, order


def whole(*ranks):
    return "".join(f"{rank} " * rank for rank in ranks)


# Four hands that make up the deck, and can be shed in a few plays.
WORST, POOR, BEST = whole(12, 8), whole(11, 9), whole(10, 7, 2, 1)
JESTERS = whole(6, 5, 4, 3) + "X X"
NO_REVOLUTION = "0 pass, 1 pass, 2 pass, 3 pass"

# Seat 2 cancels the tax, so that seat 0 leads from a hand of two sets.
UNTAXED = WORST, POOR, JESTERS, BEST
CANCEL = "0 pass, 1 pass, 2 revolution"
SEAT_0_GOES_OUT = f"{CANCEL}, 0 12x12, 1 pass, 2 pass, 3 pass, 0 8x8"
PLACES_0_1_3_2 = (
    f"{SEAT_0_GOES_OUT}, 1 pass, 2 pass, 3 pass, 1 11x11, 2 pass, 3 pass, 1 9x9, 2 pass, 3 pass, "
    "2 6x2, 3 2x2, 2 pass, 3 10x10, 2 pass, 3 7x7, 2 pass, 3 1x1"
)


@pytest.fixture(params=SIDES)
def start(request):
    def start(*hands, players=4, rounds=1):
        """Every round has this deal, from the first office on."""
        deals = [order(full_deck(), " ".join(hands))] * rounds
        return Example(request.param, "dalmuti", Model, deals, players=players, rounds=rounds)

    return start


def leads(*holdings):
    """The names of all sets without jesters, given pairs of a rank and how many are held."""
    return ", ".join(f"{rank}x{n}" for rank, held in holdings for n in range(1, held + 1))


def test_every_seat_is_asked_and_a_revolution_needs_both_jesters(start):
    game = start(*UNTAXED).asks(0, "pass").play("0 pass").asks(1, "pass").play("1 pass")
    game.asks(2, "revolution, pass").play("2 pass").asks(3, "pass")
    start("? " * 19, "X X").asks(0, "pass").play("0 pass").asks(1, "pass")


def test_the_first_blocks_are_longer_where_the_cards_do_not_divide(start):
    # Six seats hold 14, 14, 13, 13, 13 and 13 cards, so these are the ends of the third block.
    game = start("? " * 28, "X", "? " * 11, "X", players=6)
    game.play("0 pass, 1 pass").asks(2, "revolution, pass")


def test_a_revolution_ends_the_asking_and_cancels_the_tax(start):
    start(*UNTAXED).play(CANCEL).asks(0, leads((12, 12), (8, 8)))


def test_a_revolution_of_the_last_office_reverses_the_turn_order(start):
    game = start(BEST, POOR, WORST, JESTERS).play("0 pass, 1 pass, 2 pass, 3 revolution")
    game.play("3 3x1, 2 pass, 1 pass").asks(0, "2x1, 1x1, pass")


def test_the_first_office_picks_from_its_hand_as_dealt(start):
    game = start(BEST, WORST, POOR, JESTERS).play(NO_REVOLUTION)
    game.asks(0, "pick 10, pick 7, pick 2, pick 1").play("0 pick 1")
    game.asks(0, "pick 10, pick 7, pick 2").play("0 pick 2").asks(1, "pick 12, pick 8")


def test_the_tax_swaps_two_cards_and_one_for_the_best_of_the_lowest_offices(start):
    game = start(*UNTAXED).play(NO_REVOLUTION).play("0 pick 12, 0 pick 12, 1 pick 11")
    game.asks(0, leads((12, 10), (8, 8), (2, 1), (1, 1))).play("0 12x1")
    game.asks(1, "11x1, 9x1, 3x1, pass").play("1 pass")  # a jester is not among the best
    game.asks(2, "11x1, 6x1, 5x1, 4x1, 3x1, pass").play("2 pass").asks(3, "10x1, 7x1, 2x1, pass")


def test_the_last_office_gives_its_best_before_it_gets_the_picks(start):
    game = start(BEST, JESTERS, POOR, WORST).play(NO_REVOLUTION)
    game.play("0 pick 1, 0 pick 2, 1 pick X").asks(0, leads((10, 10), (8, 2), (7, 7), (2, 1)))
    game.play("0 10x1, 1 pass, 2 pass").asks(3, "8x1, 2x1, 1x1, pass")


def test_the_middle_office_pays_no_tax(start):
    game = start(whole(12, 4), whole(11, 5), whole(10, 6), whole(9, 7), players=5)
    game.play(f"{NO_REVOLUTION}, 4 pass, 0 pick 12, 0 pick 12, 1 pick 11, 0 12x1")
    game.asks(1, "11x1, 7x1, 5x1, pass").play("1 pass").asks(2, "10x1, 6x1, pass")


def test_a_lead_is_any_number_of_one_rank_with_or_without_jesters(start):
    plain = leads((6, 6), (5, 5), (4, 4), (3, 3)).split(", ")
    names = [name + jesters for name in plain for jesters in ("", "+1", "+2")]
    game = start(JESTERS, WORST, POOR, BEST).play("0 revolution")
    game.asks(0, ", ".join([*names, "Xx1", "Xx2"]))


def test_a_set_is_followed_by_one_of_the_same_size_and_a_lower_rank(start):
    game = start(*UNTAXED).play(f"{CANCEL}, 0 8x7").asks(1, "pass").play("1 pass")
    game.asks(2, "6x6+1, 6x5+2, 5x5+2, pass").play("2 pass").asks(3, "7x7, pass")


def test_the_same_rank_does_not_follow(start):
    game = start(*UNTAXED).play(f"{NO_REVOLUTION}, 0 pick 12, 0 pick 12, 1 pick 11")
    game.play("0 2x1, 1 pass, 2 pass").asks(3, "pass")  # it holds the other 2


def test_jesters_count_as_13_alone_and_as_the_rank_they_join(start):
    hands = JESTERS, WORST, POOR, BEST
    start(*hands).play("0 revolution, 0 Xx2").asks(1, "12x2, 8x2, pass")
    start(*hands).play("0 revolution, 0 3x1+1, 1 pass, 2 pass").asks(3, "2x2, pass")


def test_a_seat_that_passed_may_play_later_and_the_last_play_wins_the_lead(start):
    game = start(*UNTAXED).play(f"{CANCEL}, 0 12x2, 1 pass, 2 pass, 3 10x2, 0 pass")
    game.play("1 9x2, 2 pass, 3 pass, 0 pass").asks(1, leads((11, 11), (9, 7)))


def test_when_the_last_play_went_out_the_next_seat_with_cards_leads(start):
    game = start(*UNTAXED).play(SEAT_0_GOES_OUT).asks(1, "pass")
    game.play("1 pass, 2 pass, 3 pass").asks(1, leads((11, 11), (9, 9)))


def test_the_round_ends_when_one_seat_has_cards_and_the_places_are_paid(start):
    start(*UNTAXED).play(PLACES_0_1_3_2).ends(1, 1 / 3, -1, -1 / 3)


def test_the_places_are_the_next_offices_and_turn_order(start):
    game = start(*UNTAXED, rounds=2).play(PLACES_0_1_3_2).has_paid(1, 1 / 3, -1, -1 / 3)
    game.play(PLACES_0_1_3_2.replace(", 2 ", ", _ ").replace(", 3 ", ", 2 ").replace("_", "3"))
    game.ends(2, 2 / 3, -4 / 3, -4 / 3)  # the same round again, with seats 2 and 3 swapped


@pytest.mark.parametrize(
    "options", [{"players": 3}, {"players": 9}, {"rounds": 0}, {"rounds": 1001}], ids=str
)
def test_the_library_refuses_options_outside_the_rules(options):
    cardenvs.load("dalmuti")  # so that an unknown game does not pass for a refusal
    with pytest.raises(ValueError, match="|".join(options)):
        cardenvs.load("dalmuti", **options)
