"""Worked examples of Durak's rules, each played on the plain model and on the library."""

import pytest

import cardenvs
from tests.durak.model import Model, full_deck
from tests.examples import SIDES, Example, order


@pytest.fixture(params=SIDES)
def start(request):
    def start(*hands, talon="", shown="AS", **options):
        """Every round has this deal. Without a talon, `shown` is the last hand's last card."""
        options |= {"players": len(hands), "hand_size": len(hands[0].split())}
        first = " ".join([*hands, talon])
        deal = order(full_deck(**options), first, "" if first.split()[-1] == shown else shown)
        return Example(request.param, "durak", Model, [deal] * options.get("rounds", 1), **options)

    return start


def test_a_card_is_beaten_by_a_higher_one_of_its_suit_or_by_a_trump(start):
    game = start("TC 8H 6D 7D 8D 9D", "9C JC AD 6H TS AS", shown="9H")
    game.asks(0, "TC, 8H, 6D, 7D, 8D, 9D").play("0 TC").asks(1, "JC, 6H, take")


def test_a_trump_is_beaten_only_by_a_higher_trump(start):
    start("8S 6D 7D", "7S 9S AC").play("0 8S").asks(1, "9S, take")


def test_without_a_talon_the_dealers_last_card_names_trumps(start):
    game = start("AC KC AD KD", "AS KS AH KH", shown="KH", ranks=2)
    game.play("0 AC").asks(1, "AH, KH, take")


def test_an_added_card_has_a_rank_that_lies_in_the_bout_beaten_or_beating(start):
    start("6C 6D 8H 9H", "8C TD JD QD").play("0 6C, 1 8C").asks(0, "6D, 8H, pass")


def test_the_asking_starts_again_from_the_attacker_and_a_sound_defender_attacks_next(start):
    game = start("6C 9H TH", "7C 9D KH", "6D JH QH", talon="AC AD AH KC")
    game.play("0 6C, 1 7C").asks(0, "pass").play("0 pass").asks(2, "6D, pass")
    game.play("2 6D, 1 9D").asks(0, "9H, pass").play("0 pass, 2 pass").asks(1, "KH, AH, KC")


def test_a_defender_that_gave_up_takes_all_that_is_added_and_does_not_attack(start):
    game = start("6C 6D 7D 9H TH", "7C 8D JH QH KH", "6H 7H 6S 8C 9C", talon="AC AD AH KC")
    game.play("0 6C, 1 7C, 0 6D, 1 take").asks(0, "7D, pass").play("0 7D").asks(0, "pass")
    game.play("0 pass, 2 6H").asks(2, "7H, 6S, pass").play("2 pass")
    game.asks(2, "7H, 6S, 8C, 9C, KC").play("2 8C, 0 AC, 2 pass, 1 pass, 0 9H, 1 JH")
    game.play("0 pass, 2 pass").asks(1, "8D, QH, KH, 6C, 7C, 6D, 7D, 6H")


def test_a_bout_has_at_most_hand_size_attacks_and_the_last_is_still_answered(start):
    game = start("6C 6D", "7C 7D", "6H 7H", talon="8C 8D 9C 9D")
    game.play("0 6C, 1 7C, 0 6D").asks(1, "7D, take").play("1 7D").asks(1, "9C, 9D")


def test_a_bout_has_no_more_attacks_than_the_defender_held(start):
    game = start("QC QD QH KC", "KD KH KS QS", "AC AD AH AS", ranks=3)
    game.play("0 QC, 1 take, 0 QD, 0 QH, 0 pass, 2 pass, 2 AD, 0 take")
    game.asks(1, "KD, KH, KS, QS, QC, QD, QH")


def test_a_seat_that_has_added_its_last_card_is_not_asked_again(start):
    game = start("QC QD KC", "AC AD AH", "KD QH QS", "KH KS AS", ranks=3)
    game.play("0 QC, 1 take, 0 QD, 0 pass, 2 pass, 3 pass")
    game.play("2 KD, 3 take, 2 pass, 0 KC").asks(1, "pass")


def test_the_defender_draws_last_and_the_shown_card_is_drawn_last(start):
    game = start("KC KH", "AC AD", "KD AH", ranks=2)
    game.play("0 KC, 1 AC, 0 pass, 2 KD, 1 AD")  # the talon has nothing left for seat 1
    game.asks(2, "AH, AS").play("2 AH").asks(0, "KS, take")


def test_the_last_seat_with_cards_is_the_durak_and_with_none_left_it_is_a_draw(start):
    hands, moves = ("KC KH", "AC AD", "KD AH"), "0 KC, 1 AC, 0 pass, 2 KD, 1 AD, 2 AH, 0 KS"
    start(*hands, ranks=2).play(moves).play("2 AS, 0 take").ends(-1, 0.5, 0.5)
    start(*hands, ranks=2).play(moves).play("2 pass, 0 KH, 2 AS").ends(0, 0, 0)


def test_a_transfer_swaps_the_roles_and_the_oldest_card_is_answered_first(start):
    game = start("6C 8C 8D", "6D 9H TH", talon="JC QC KC AC", transfer=True)
    game.play("0 6C").asks(1, "transfer 6D, take").play("1 transfer 6D").asks(0, "8C, take")
    game.play("0 8C").asks(0, "8D, take").play("0 8D")  # seat 0 held two cards: the limit
    game.asks(0, "QC, KC, AC")  # seat 1 drew first, as the attacker


def test_a_defender_that_has_beaten_a_card_cannot_transfer(start):
    game = start("6C 6D 9H", "7C 6S 8D", "TH JH QH", transfer=True)
    game.play("0 6C").asks(1, "7C, 6S, transfer 6S, take")
    game.play("1 7C, 0 6D").asks(1, "8D, 6S, take")


def test_a_transfer_must_not_exceed_the_next_seats_cards_or_the_hand_size(start):
    start("6C 9H", "6D TH", transfer=True).play("0 6C").asks(1, "take")
    game = start("6C", "7D", "8C", talon="8D", transfer=True)
    game.play("0 6C, 1 take, 2 8C").asks(0, "take")  # though seat 1 holds two cards


def test_attacks_and_transfers_skip_a_seat_that_is_out(start):
    game = start("QC QD QH QS", "KC KD AC AD", "KH AH KS AS", ranks=3, transfer=True)
    game.play("0 QC, 1 take, 0 QD, 0 QH, 0 QS")
    game.play("2 KH, 1 transfer KC, 2 transfer KS").asks(1, "QS, take")


def test_the_last_card_may_be_transferred(start):
    game = start("QC QD QH KC", "AC AD AH QS", "KD KH KS AS", ranks=3, transfer=True)
    game.play("0 QC, 1 take, 0 QD, 0 QH, 0 pass, 2 pass, 2 KD, 0 transfer KC, 1 AD, 1 AC")
    game.asks(2, "KH, KS, AS, pass")


def test_after_max_bouts_the_most_cards_lose_and_a_tie_is_a_draw(start):
    start("6C 9H", "7C TH", max_bouts=1).play("0 6C, 1 take, 0 pass").ends(1, -1)
    start("6C 9H", "7C TH", max_bouts=1).play("0 6C, 1 7C, 0 pass").ends(0, 0)


def test_the_loser_deals_next_and_after_a_draw_the_same_seat(start):
    game = start("6C", "7C", "8C", rounds=3, max_bouts=1)
    game.play("0 6C, 1 take").has_paid(0.5, -1, 0.5)
    game.play("2 6C, 0 7C").has_paid(0.5, -1, 0.5)
    game.play("2 6C, 0 take").ends(-0.5, -0.5, 1)


@pytest.mark.parametrize(
    "options",
    [
        {"players": 1},
        {"players": 7, "hand_size": 1},
        {"ranks": 1, "hand_size": 1},
        {"ranks": 14},
        {"hand_size": 0},
        {"hand_size": 7},
        {"rounds": 0},
        {"rounds": 1001},
        {"max_bouts": 0},
        {"max_bouts": 10_001},
        {"players": 6, "ranks": 8},
        {"players": 3, "ranks": 2, "hand_size": 3},
    ],
    ids=str,
)
def test_the_library_refuses_options_outside_the_rules(options):
    cardenvs.load("durak")  # so that an unknown game does not pass for a refusal
    with pytest.raises(ValueError, match="|".join([*options, "cards"])):
        cardenvs.load("durak", **options)
