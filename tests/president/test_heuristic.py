"""The heuristic plans its hand."""

import pytest

import cardagents
import cardenvs
from benchmarks import baselines
from tests.president.helpers import Script, exchange
from tests.script import BaseScript

choice = BaseScript.choice


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 2},
        {"players": 7, "deck": "poker", "surplus": "citizen", "give_back": "choice"},
        {"take": "ask", "revolution": True, "bomb": "any", "ace_finish_is_last": True},
        {"take": "choose", "jokers": 3, "joker_beats_sets": True, "pass_is_final": True},
    ],
)
def test_it_beats_a_field_that_plays_its_lowest_rank(options):
    game = cardenvs.load("president", **options)
    assert cardagents.arena(game, "heuristic", baselines.president(game), 1000).interval[0] > 0


def test_it_leads_a_low_set_whole():
    assert choice(Script("7779JQ 889TKA 8TJQKA")) == "7x3"


def test_it_keeps_a_set_together():
    assert choice(Script("79TQKA 8889JQ 7TJKAA").play("7x1")) == "9x1"


def test_it_counts_that_its_king_is_high_and_runs_out():
    assert choice(Script("7KKK 889T 9TJQ")) in ("Kx1", "Kx2", "Kx3")


def test_it_blocks_a_seat_with_one_card():
    script = Script("TTTTKK 788AAQ 99JJQK").play("Tx4, pass, pass, Kx1, Ax1, pass, pass")
    assert choice(script) == "8x2"


def test_it_gets_rid_of_its_aces_before_its_last_card():
    assert choice(Script("7A 89 TJ", ace_finish_is_last=True)) == "Ax1"


def test_it_passes_rather_than_finish_on_an_ace():
    script = Script("78 9A TJ", ace_finish_is_last=True).play("7x1, 9x1, Tx1, pass")
    assert choice(script) == "pass"


def test_it_bombs_to_run_out():
    assert choice(Script("9TJQA 77778 9TJKK", bomb="any").play("Ax1")) == "7x4"


@pytest.mark.parametrize(("rest", "call"), [("778", "revolution"), ("KAA", "pass")])
def test_it_calls_a_revolution_on_low_cards(rest, call):
    assert choice(Script(f"TTTT{rest} 899JJQK", revolution=True).play("Tx4")) == call


@pytest.mark.parametrize("take", ["choose", "ask", "ask_until"])
def test_it_takes_high_cards(take):
    assert choice(exchange("789TJ 79QAA", take=take)) == "pick A"


def test_it_does_not_ask_for_a_rank_that_it_has_all_of():
    assert choice(exchange("789AA 79QKK", take="ask")) == "pick K"


def test_it_gives_back_a_lone_low_card_and_keeps_its_set():
    assert choice(exchange("7778KA 99TJQA", give_back="choice")) == "pick 8"


def test_a_citizen_discards_its_worst_card():
    script = exchange("9TJ 8KA 9TQ", aside="A", surplus="citizen")
    assert choice(script) == "pick 8"
