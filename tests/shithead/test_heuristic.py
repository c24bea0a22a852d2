"""The heuristic keeps its escapes and uses its memory."""

import pytest

import cardagents
import cardenvs
from benchmarks import baselines
from tests.script import BaseScript
from tests.shithead.helpers import deal

choice = BaseScript.choice


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{}, {"players": 2, "ten_on_seven": False}, {"seven": "transparent", "reward": "rank"}],
)
def test_it_beats_a_field_that_plays_its_lowest_rank(options):
    game = cardenvs.load("shithead", **options)
    assert cardagents.arena(game, "heuristic", baselines.shithead(game), 3000).interval[0] > 0


@pytest.mark.parametrize("players", [2, 3, 5])
def test_it_seldom_goes_round_in_circles(players):
    game = cardenvs.load("shithead", players=players)
    assert baselines.share_decided_by_count(game, 2000) < 0.01


def test_games_that_reach_the_count_are_counted():
    assert baselines.share_decided_by_count(cardenvs.load("shithead", max_turns=5), 50) == 1


def test_it_lays_its_best_cards_face_up():
    script = deal("T 4 A | 5 2 9", swap=True)
    for _ in range(3):
        script.play(choice(script))
    assert script.face_up[0] == "2 T A"


def test_it_keeps_its_escapes_while_an_ordinary_card_fits():
    assert choice(deal("8 4 4", "2 T Q").play("8x1")) == "Qx1"


def test_it_spends_one_escape_rather_than_pick_up():
    assert choice(deal("A 4 4", "2 2 5").play("Ax1")) == "2x1"


def test_it_completes_a_four():
    assert choice(deal("6 6 6", "K K 6").play("6x3")) == "6x1"
    assert choice(deal("7 7 7", "4 5 7").play("7x3")) == "7x1"


def test_it_plays_on_what_the_next_seat_is_known_to_hold():
    def lead(next_hand):
        """The next seat has laid its whole dealt hand face up, so all know its new one."""
        script = deal("6 7 9 | A A A", f"2 2 2 | {next_hand}", players=2, swap=True)
        return choice(script.play("up A, up A, up A, up 2, up 2, up 2"))

    assert lead("K Q J") == "7x1"
    assert lead("K Q 7") == "6x1"
