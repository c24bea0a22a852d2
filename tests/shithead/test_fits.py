"""What fits on the pile, and what burns it."""

import pytest

from tests.shithead.helpers import actions, deal

ANYTHING = "23456789TJQKA"


def fitting(pile, **options):
    """The ranks that may follow when these cards have been played, one by each seat."""
    pile = pile.split()
    ranks = ""
    for rank in ANYTHING:
        script = deal(*pile, rank, players=5, decks=2, **options)
        for card in pile:
            script.play(f"{card}x1")
        if f"{rank}x1" in script.legal:
            ranks += rank
        else:
            script.assert_refuses(f"{rank}x1")
    return ranks


@pytest.mark.parametrize(
    ("pile", "ranks"),
    [
        ("", ANYTHING),
        ("4", ANYTHING),
        ("5", "2356789TJQKA"),
        ("6", "236789TJQKA"),
        ("8", "2389TJQKA"),
        ("9", "239TJQKA"),
        ("J", "23TJQKA"),
        ("Q", "23TQKA"),
        ("K", "23TKA"),
        ("A", "23TA"),
    ],
)
def test_the_same_rank_or_higher_fits_and_so_do_2_3_and_ten(pile, ranks):
    assert fitting(pile) == ranks


@pytest.mark.parametrize("pile", ["2", "A 2", "7 2", "A 2 3"])
def test_anything_fits_on_a_2(pile):
    assert fitting(pile) == ANYTHING


def test_a_2_stays_on_the_pile():
    script = deal("A", "2").play("Ax1, 2x1")
    assert (script.player, script.pile, script.burnt) == (2, "2 A", "")


@pytest.mark.parametrize(
    ("pile", "ranks"),
    [("3", ANYTHING), ("3 3", ANYTHING), ("K 3", "23TKA"), ("K 3 3 3", "23TKA"), ("3 K", "23TKA")],
)
def test_a_3_is_transparent(pile, ranks):
    assert fitting(pile) == ranks


@pytest.mark.parametrize("pile", ["7", "5 7", "7 7", "7 3"])
def test_a_7_is_followed_by_7_or_lower_or_a_ten(pile):
    assert fitting(pile) == "234567T"


def test_a_7_turns_the_pile_downward_for_one_card_only():
    assert fitting("7 5") == "2356789TJQKA"


@pytest.mark.parametrize(
    ("pile", "ranks"),
    [("7", "234567"), ("7 3", "234567"), ("7 6", "236789TJQKA"), ("A", "23TA")],
)
def test_without_ten_on_seven_a_ten_fits_on_anything_but_a_7(pile, ranks):
    assert fitting(pile, ten_on_seven=False) == ranks


@pytest.mark.parametrize("ten_on_seven", [True, False])
@pytest.mark.parametrize(
    ("pile", "ranks"),
    [("7", ANYTHING), ("K", "237TKA"), ("K 7", "237TKA"), ("K 7 3 7", "237TKA")],
)
def test_a_transparent_7_acts_as_the_3_does(pile, ranks, ten_on_seven):
    assert fitting(pile, seven="transparent", ten_on_seven=ten_on_seven) == ranks


def test_a_ten_burns_the_pile_and_the_same_seat_draws_and_plays_again():
    script = deal("A", "T 4 9", draw="K 5").play("Ax1, Tx1")
    assert (script.player, script.pile, script.burnt) == (1, "", "T A")
    assert script.legal == actions("4x1, 5x1, 9x1")
    assert script.play("4x1").player == 2


def test_several_tens_burn_together():
    script = deal("T T T").play("Tx2")
    assert (script.player, script.pile, script.burnt) == (0, "", "T T")


def test_burnt_cards_are_not_picked_up():
    script = deal("A", "T 4 9", "J Q K").play("Ax1, Tx1, 9x1, pickup")
    assert (script.hand(2), script.burnt) == ("9 J Q K", "T A")


@pytest.mark.parametrize("seven", ["lower", "transparent"])
@pytest.mark.parametrize("rank", "2347A")
def test_four_of_a_rank_burn_whoever_played_them(rank, seven):
    script = deal(f"{rank} {rank}", rank, rank, seven=seven).play(f"{rank}x2, {rank}x1")
    assert script.burnt == ""
    script.play(f"{rank}x1")
    assert (script.player, script.pile, script.burnt) == (2, "", " ".join(rank * 4))


def test_four_at_once_burn_the_cards_under_them_too():
    script = deal("5", "9 9 9 9", hand_size=5).play("5x1, 9x4")
    assert (script.player, script.pile, script.burnt) == (1, "", "5 9 9 9 9")


def test_more_than_four_burn_too():
    script = deal("9 9 9", "9 9", decks=2).play("9x3, 9x2")
    assert (script.player, script.pile, script.burnt) == (1, "", "9 9 9 9 9")


@pytest.mark.parametrize(
    ("between", "seven"), [("2", "lower"), ("3", "lower"), ("7", "transparent")]
)
def test_a_card_in_between_breaks_a_run(between, seven):
    script = deal("9 9 9", between, "9", seven=seven).play(f"9x3, {between}x1, 9x1")
    assert (script.player, script.pile, script.burnt) == (0, f"{between} 9 9 9 9", "")


def test_transparent_3s_and_7s_make_no_run_together():
    script = deal("3 3", "7 7", seven="transparent").play("3x2, 7x2")
    assert (script.player, script.pile) == (2, "3 3 7 7")


def test_a_run_does_not_outlast_a_pickup():
    script = deal("9 9 9", "", "9").play("9x3, pickup, 9x1")
    assert (script.player, script.pile, script.burnt) == (0, "9", "")


def test_a_run_does_not_outlast_a_burn():
    script = deal("9 9", "9 9 9", decks=2).play("9x2, 9x2, 9x1")
    assert (script.player, script.pile, script.burnt) == (2, "9", "9 9 9 9")
