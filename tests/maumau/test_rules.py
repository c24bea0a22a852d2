"""Worked examples of Mau-Mau's rules, each played on the plain model and on the library."""

from functools import partial

import pytest

import cardenvs
from tests.examples import SIDES, Example, order
from tests.maumau.model import Model, full_deck

ANY_SIX = "? ? ? ? ? ?"  # five such hands leave one card to turn up and one to draw


@pytest.fixture(params=SIDES)
def start(request):
    def start(*hands, up, pile="", **options):
        """Every round has this deal. No example depends on the order of a shuffle."""
        options |= {"players": len(hands), "hand_size": len(hands[0].split())}
        deals = [order(full_deck(), " ".join([*hands, up, pile]))] * options.get("rounds", 1)
        return Example(request.param, "maumau", partial(Model, shuffle=sorted), deals, **options)

    return start


def test_a_card_fits_by_rank_or_suit_and_a_jack_on_anything(start):
    start("9D KH JS TC AD", "? ? ? ? ?", up="9H").asks(0, "9D, KH, JS, draw")


def test_the_turned_up_card_has_no_effect(start):
    for up in "7H", "8H", "JH":
        start("KH TC", "? ?", "? ?", up=up).asks(0, "KH, draw")


def test_a_jack_names_the_suit_in_force_until_the_next_card(start):
    game = start("JS TC KC AD", "KD KS QH 9C", up="9H").play("0 JS")
    game.asks(0, "suit C, suit D, suit H, suit S").play("0 suit D").asks(1, "KD, draw")
    game.play("1 KD, 0 KC").asks(1, "KS, 9C, draw")


@pytest.mark.parametrize(("allowed", "names"), [(False, "draw"), (True, "JD, draw")])
def test_a_jack_fits_on_a_jack_only_with_the_option(start, allowed, names):
    game = start("JS TC", "JD KC", up="9H", jack_on_jack=allowed)
    game.play("0 JS, 0 suit D").asks(1, names)
    start("JD TC", "? ?", up="JH", jack_on_jack=allowed).asks(0, names)


def test_after_a_draw_only_the_drawn_card_may_be_played(start):
    game = start("KH TC", "AH AC", up="9H", pile="QH QS")
    game.play("0 draw").asks(0, "QH, pass").play("0 pass, 1 draw").asks(1, "pass")
    game.play("1 pass").asks(0, "KH, QH, draw")


def test_a_drawn_card_has_its_effect(start):
    start("TC", "AH", "KH", up="9H", pile="7H").play("0 draw, 0 7H").asks(1, "draw")
    start("TC", "AH", "KH", up="9H", pile="8H").play("0 draw, 0 8H").asks(2, "KH, draw")
    start("TC", "AS", "KH", up="9H", pile="JC").play("0 draw, 0 JC, 0 suit S").asks(1, "AS, draw")


def test_a_seven_costs_the_next_seat_two_cards_and_its_turn(start):
    game = start("7H TH TC", "JC KH AC", up="9H", pile="QH AH 8H").play("0 7H").asks(1, "draw")
    game.play("1 draw").asks(0, "TH, draw").play("0 TH").asks(1, "JC, KH, QH, AH, draw")


def test_sevens_add_up(start):
    game = start("7H TC", "7D TD", "AC KC", up="9H", pile="9D QD KD AD 8D")
    game.play("0 7H").asks(1, "7D, draw").play("1 7D, 2 draw, 0 draw, 0 pass, 1 draw, 1 pass")
    game.asks(2, "9D, QD, KD, AD, draw")


def test_without_the_option_a_seven_does_not_answer_a_seven(start):
    game = start("7H TC", "7D TD", "7S KC", up="9H", stack_sevens=False)
    game.play("0 7H").asks(1, "draw").play("1 draw").asks(2, "7S, draw")


def test_an_eight_skips_the_next_seat(start):
    start("8H TH", "8C KH", "AH KC", up="9H").play("0 8H").asks(2, "AH, draw")
    start("8H TH", "8C KH", up="9H").play("0 8H").asks(0, "TH, draw")


def test_the_played_cards_but_the_top_one_become_the_new_pile(start):
    game = start("KH ? ? ? ? ?", *[ANY_SIX] * 4, up="9H", pile="QS")
    game.play("0 draw, 0 pass, 1 draw, 1 pass, 2 draw, 2 pass, 3 draw, 3 pass, 4 draw, 4 pass")
    game.play("0 KH, 1 draw").asks(1, "9H, pass")


def test_a_seat_that_found_nothing_to_draw_can_only_pass(start):
    game = start(*[ANY_SIX] * 5, up="9H", pile="QH")
    game.play("0 draw, 0 pass, 1 draw").asks(1, "pass")


def test_what_is_owed_and_cannot_be_drawn_is_forgiven(start):
    hands = "7H ? ? ? ? ?", "7D ? ? ? ? ?", ANY_SIX, "TD 8C 8S 9C 9S TC", ANY_SIX
    game = start(*hands, up="9H", pile="QS").play("0 7H, 1 7D, 2 draw")  # three cards of four
    game.asks(3, "TD, draw").play("3 draw").asks(3, "pass")


def test_the_first_seat_without_cards_wins_at_once_whatever_its_last_card(start):
    for card in "KH", "7H", "8H", "JS":
        start(card, "7C", "AC", up="9H").play(f"0 {card}").ends(1, -0.5, -0.5)


def test_after_max_turns_the_fewest_cards_win_and_a_skip_is_no_turn(start):
    game = start("8H TC", "AC KC", "QC QD", up="9H", pile="AS KS", max_turns=3)
    game.play("0 draw, 0 pass, 1 draw, 1 pass, 2 draw, 2 pass").ends(1, -0.5, -0.5)
    game = start("TC TD", "8H KC", "QC QD", up="9H", max_turns=3)
    game.play("0 draw, 0 pass, 1 8H, 0 draw, 0 pass").ends(-0.5, 1, -0.5)


def test_the_last_turn_includes_naming_a_suit_but_not_drawing_for_a_seven(start):
    start("JS TC", "AC KC", up="9H", max_turns=1).play("0 JS, 0 suit D").ends(1, -1)
    game = start("KH TC", "AC 7H", "QC QD", up="9H", max_turns=2)
    game.play("0 KH, 1 7H").ends(1, -0.5, -0.5)


def test_the_deal_moves_on_and_a_tie_goes_to_the_seat_dealt_to_earlier(start):
    game = start("TC", "AC", "KC", up="9H", rounds=3, max_turns=1)
    game.play("0 draw, 0 pass").has_paid(-0.5, 1, -0.5)
    game.play("1 draw, 1 pass").has_paid(-1, 0.5, 0.5)  # seat 2 was dealt to before seat 0
    game.play("2 draw, 2 pass").ends(0, 0, 0)


@pytest.mark.parametrize(
    "options",
    [
        {"players": 1},
        {"players": 6},
        {"hand_size": 0},
        {"hand_size": 8},
        {"rounds": 0},
        {"rounds": 1001},
        {"max_turns": 0},
        {"max_turns": 100_001},
        {"players": 5, "hand_size": 7},
    ],
    ids=str,
)
def test_the_library_refuses_options_outside_the_rules(options):
    cardenvs.load("maumau")  # so that an unknown game does not pass for a refusal
    with pytest.raises(ValueError, match="|".join([*options, "cards"])):
        cardenvs.load("maumau", **options)
