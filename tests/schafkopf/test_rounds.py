"""Several rounds, five players and the Stock."""

import pytest

import cardenvs
from tests.schafkopf.games import SAFE_BETTEL, SAUSPIEL, SIE, SOLO
from tests.schafkopf.helpers import ALL_PASS, Script, cards


def test_a_throw_in_pays_nothing_and_counts_as_a_round():
    script = Script(rounds=2)
    assert not script.play(ALL_PASS).done
    assert script.play(ALL_PASS).done
    assert script.returns == [0, 0, 0, 0]


def test_nothing_can_be_played_after_the_last_round():
    script = Script().play(ALL_PASS)
    with pytest.raises(cardenvs.IllegalAction):
        script.play("pass")


@pytest.mark.parametrize(
    ("players", "turns"),
    [
        (4, [[0, 1, 2, 3], [1, 2, 3, 0], [2, 3, 0, 1], [3, 0, 1, 2], [0, 1, 2, 3], [1, 2, 3, 0]]),
        (5, [[0, 1, 2, 3], [1, 2, 3, 4], [2, 3, 4, 0], [3, 4, 0, 1], [4, 0, 1, 2], [0, 1, 2, 3]]),
    ],
)
def test_the_deal_moves_on_each_round(players, turns):
    script = Script(players=players, rounds=6)
    assert [script.turns(ALL_PASS) for _ in range(6)] == turns


def test_forehand_gets_the_first_eight_cards_and_leads():
    script = Script(SIE, rounds=2).play(ALL_PASS).declare("wenz", position=2)
    assert (script.player, script.legal) == (1, cards(SIE))


def test_each_round_is_paid_when_it_ends():
    script = Script(*SOLO["61"], rounds=2)
    assert script.declare("solo", "H").finish().returns == [150, -50, -50, -50]
    assert script.declare("solo", "H").finish().returns == [100, 100, -100, -100]


def test_the_dealer_of_five_scores_nothing():
    script = Script(*SOLO["61"], players=5, rounds=2)
    assert script.declare("solo", "H").finish().returns == [150, -50, -50, -50, 0]
    assert script.declare("solo", "H").finish().returns == [150, 100, -100, -100, -50]


def test_the_dealer_of_five_is_no_jungfrau():
    script = Script(SIE, players=5, all_pass="ramsch", jungfrau=True).play(ALL_PASS)
    assert script.finish().returns == [-240, 80, 80, 80, 0]


def test_the_four_who_throw_in_pay_into_a_pot_that_is_nobodys_at_the_end():
    script = Script(players=5, stock=True, tariff={"sauspiel": 20}).play(ALL_PASS)
    assert script.done
    assert script.returns == [-20, -20, -20, -20, 0]


def after_a_throw_in(*hands, **options):
    """Each seat is 10 down, the pot holds 40 and seat 1 is forehand."""
    return Script(*hands, stock=True, rounds=3, **options).play(ALL_PASS)


def test_the_next_lone_winner_empties_the_pot():
    script = after_a_throw_in(*SOLO["61"])
    assert script.declare("solo", "H").finish().returns == [-60, 180, -60, -60]
    assert script.declare("solo", "H").finish().returns == [-110, 130, 90, -110]


def test_throw_ins_add_up():
    script = after_a_throw_in(*SOLO["61"]).play(ALL_PASS)
    assert script.declare("solo", "H").finish().returns == [-70, -70, 210, -70]


@pytest.mark.parametrize(("take", "returns"), [("61", [-20, 0, -20, 0]), ("60", [0, -20, 0, -20])])
def test_a_sauspiel_leaves_the_pot_alone(take, returns):
    script = after_a_throw_in(*SAUSPIEL[take], stock_doubles=True)
    assert script.declare("sauspiel", "E").finish().returns == returns


def test_a_lone_loser_leaves_the_pot_alone():
    script = after_a_throw_in(*SOLO["60"])
    assert script.declare("solo", "H").finish().returns == [40, -160, 40, 40]


def test_a_lone_loser_matches_the_pot_if_the_stock_doubles():
    script = after_a_throw_in(*SOLO["60"], stock_doubles=True)
    assert script.declare("solo", "H").finish().returns == [40, -200, 40, 40]
    assert script.declare("solo", "H").finish().returns == [90, -150, -190, 90]


def test_a_bettel_collects_the_pot():
    script = after_a_throw_in(SAFE_BETTEL, contracts=("bettel",))
    assert script.declare("bettel").finish().returns == [-60, 180, -60, -60]


def test_kontra_and_tout_do_not_multiply_the_pot():
    script = after_a_throw_in(*SOLO["every trick"]).declare("solo tout", "H").play("EO, kontra")
    assert script.finish().returns == [-210, 630, -210, -210]
