"""Bombs and revolutions."""

import pytest

from tests.president.helpers import Script, names


def test_by_default_a_four_is_an_ordinary_set():
    assert Script("7888A 9999K").play("Ax1").legal == {"pass"}
    script = Script("78888 9999K").play("8x4")
    assert (script.player, script.legal) == (1, names("pass, 9x4"))


@pytest.mark.parametrize(
    ("bomb", "lead", "legal"),
    [
        ("any", "9x1", "pass, 7x4, Tx1"),
        ("any", "Ax3", "pass, 7x4"),
        ("any", "Xx1", "pass, 7x4"),
        ("aces", "9x1", "pass, Tx1"),
        ("aces", "Ax1", "pass, 7x4"),
        ("aces", "Ax3", "pass, 7x4"),
        ("aces", "Xx1", "pass"),
    ],
)
def test_what_a_bomb_may_be_played_on(bomb, lead, legal):
    assert Script("9AAAX 7777T", jokers=1, bomb=bomb).play(lead).legal == names(legal)


@pytest.mark.parametrize("bomb", ["any", "aces"])
def test_a_bomb_wins_the_trick_at_once(bomb):
    script = Script("899JA 7777T KKKKQ", bomb=bomb).play("Ax1, 7x4")
    assert (script.player, script.legal) == (1, {"Tx1"})


def test_a_bomb_that_is_led_wins_the_trick_at_once():
    script = Script("7777T KKKKQ", bomb="any").play("7x4")
    assert (script.player, script.legal) == (0, {"Tx1"})


def test_a_four_that_is_not_played_on_aces_is_an_ordinary_set():
    script = Script("8888T 9999J 7777Q AAAAK", bomb="aces").play("8x4, 9x4")
    assert (script.player, script.legal) == (2, {"pass"})
    assert script.turns("pass, Ax4, pass, pass, 7x4, Qx1") == [2, 3, 0, 1, 2, 2]


def test_more_than_four_are_a_bomb_too():
    script = Script("899TTAA 7777778", decks=2, bomb="any").play("Ax1")
    assert script.legal == names("pass, 7x4, 7x5, 7x6")
    assert script.turns("7x5, 8x1") == [1, 1]


def test_four_aces_are_a_bomb_on_aces():
    script = Script("778AA 8AAAA", decks=2, bomb="aces")
    assert script.turns("Ax2, Ax4, 8x1") == [0, 1, 1]


def test_four_jokers_are_no_bomb_and_start_no_revolution():
    options = {"decks": 2, "jokers": 2, "bomb": "any", "revolution": True}
    assert Script("77889 9XXXX", **options).play("7x2").legal == names("pass, Xx2")
    script = Script("9XXXX 77779", **options).play("Xx4")
    assert (script.player, script.legal) == (1, names("pass, 7x4"))


@pytest.mark.parametrize(
    ("options", "actions", "turns"),
    [
        ({}, "7x4, pass, pass, 8x1", [0, 1, 2, 1]),
        ({"bomb": "aces"}, "7x4, pass, pass, 8x1", [0, 1, 2, 1]),
        ({"bomb": "any"}, "7x4, 8x1", [0, 1]),
        ({"revolution": True}, "7x4, revolution, pass, pass, 8x1", [0, 0, 1, 2, 1]),
        ({"revolution": True, "bomb": "any"}, "7x4, revolution, 8x1", [0, 0, 1]),
        ({"revolution": True, "bomb": "any"}, "7x4, pass, 8x1", [0, 0, 1]),
    ],
)
def test_going_out_with_a_four_does_not_lock_the_game(options, actions, turns):
    assert Script("7777 89TJ 89TJ", **options).turns(actions) == turns


@pytest.mark.parametrize("bomb", ["off", "any"])
def test_a_four_that_ends_the_round_starts_no_revolution(bomb):
    assert Script("7777 89TJ", revolution=True, bomb=bomb).play("7x4").places == [0, 1]


def test_only_a_four_starts_a_revolution():
    assert Script("7777 89TJ", revolution=True).play("7x3").player == 1


@pytest.mark.parametrize(("answer", "legal"), [("revolution", "pass, 7x4"), ("pass", "pass, Kx4")])
def test_a_revolution_reverses_the_trick_on_the_table(answer, legal):
    script = Script("889999TT 7777KKKK", revolution=True).play("9x4")
    assert (script.player, script.legal) == (0, names("revolution, pass"))
    assert (script.play(answer).player, script.legal) == (1, names(legal))


def test_declining_a_revolution_is_no_pass_in_the_trick():
    script = Script("7777AAAAT 8888JJQQK", revolution=True, pass_is_final=True)
    assert script.turns("7x4, pass, 8x4, pass, Ax4") == [0, 0, 1, 1, 0]


def test_a_revolution_outlasts_the_trick_and_leaves_jokers_on_top():
    script = Script("9999TX 78KAXR", revolution=True, jokers=3, red_joker_high=True)
    script.play("9x4, revolution, pass, Tx1")
    assert script.legal == names("pass, 7x1, 8x1, Xx1, Rx1")
    assert script.play("7x1").legal == names("pass, Xx1")
    assert script.play("Xx1").done


def test_the_red_joker_stays_above_the_others_in_a_revolution():
    script = Script("9999TX 78KAXR", revolution=True, jokers=3, red_joker_high=True)
    assert script.play("9x4, revolution, pass, Xx1").legal == names("pass, Rx1")


@pytest.mark.parametrize(("answer", "legal"), [("revolution", "pass, Ax1"), ("pass", "pass, 7x1")])
def test_only_another_revolution_reverses_it(answer, legal):
    script = Script("79999A 8888TT", revolution=True).play("9x4, revolution, 8x4")
    assert script.play(f"{answer}, pass, Tx1").legal == names(legal)


def test_aces_can_be_bombed_in_a_revolution():
    script = Script("9999QA 8KKKKT", revolution=True, bomb="aces").play(
        "9x4, revolution, pass, Ax1"
    )
    assert script.legal == names("pass, 8x1, Tx1, Kx1, Kx4")
    assert script.turns("Kx4, pass, 8x1") == [1, 1, 1]


def test_a_revolution_ends_with_the_round():
    script = Script("9999T 78QKA", revolution=True, rounds=2).play("9x4, revolution, pass, Tx1")
    assert script.hands == "999TA 789QK"
    assert script.play("Qx1").legal == names("pass, Ax1")
