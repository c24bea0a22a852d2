"""Places, penalties, rewards, and what one round means for the next."""

import pytest

import cardenvs
from tests.president.helpers import Script, exchange, names


@pytest.mark.parametrize(
    "returns",
    [
        [1, -1],
        [1, 0, -1],
        [1, 1 / 3, -1 / 3, -1],
        [1, 0.5, 0, -0.5, -1],
        [1, 0.6, 0.2, -0.2, -0.6, -1],
        [1, 2 / 3, 1 / 3, 0, -1 / 3, -2 / 3, -1],
        [1, 5 / 7, 3 / 7, 1 / 7, -1 / 7, -3 / 7, -5 / 7, -1],
    ],
    ids=len,
)
def test_places_are_paid_when_one_seat_is_left(returns):
    cards = "789TJQKA"[: len(returns)]
    script = Script(" ".join(cards))
    for card in cards[:-1]:
        assert (script.done, any(script.returns)) == (False, False)
        script.play(f"{card}x1")
    assert (script.done, script.legal) == (True, set())
    assert script.returns == pytest.approx(returns)


def test_there_are_three_rounds_by_default_and_their_rewards_add_up():
    table = cardenvs.load("president", players=2, deck=(1, 1)).table(deals=[["K", "A"]] * 3)
    for name, returns in [("Kx1", [1, -1]), ("Ax1", [0, 0]), ("Ax1", [1, -1])]:
        assert not table.done
        table.play(name)
        assert table.returns.tolist() == returns
    assert table.done


def test_the_second_last_gets_the_right_office():
    script = Script("77 KK 88 99", rounds=2, take="choose")
    assert script.turns("7x2, pass, pass, 9x2, Kx2") == [0, 1, 2, 3, 1]
    assert script.returns == pytest.approx([1, -1 / 3, -1, 1 / 3])
    # Seat 2 deals. Seat 0 trades with it, and then seat 3 with seat 1.
    assert script.hands == "KK 88 99 77"
    assert script.turns("pick 9, pick 8") == [0, 3]
    assert (script.hands, script.player) == ("9K 78 9K 78", 2)


def test_the_offices_option_holds_for_the_first_round_only():
    script = exchange("7 8 9", rounds=2)
    assert script.turns("9x1, pass, pass, 7x1") == [2, 0, 1, 0]
    assert (script.hands, script.player) == ("8 9 7", 1)


def test_reseating_deals_and_plays_from_king_to_last():
    script = Script("7A 8K 9Q TJ", offices=(2, 0, 3, 1), exchange_counts=(0, 0), reseat=True)
    assert script.hands == "8K TJ 7A 9Q"
    assert script.turns("Tx1, pass, pass, pass") == [1, 2, 0, 3]


@pytest.mark.parametrize(("reseat", "turns"), [(False, [1, 2, 3, 0]), (True, [1, 0, 3, 2])])
def test_reseating_begins_once_there_are_offices(reseat, turns):
    script = Script("7 K 9 8", rounds=2, reseat=reseat)
    assert script.turns("7x1, pass, pass, 8x1, pass, 9x1") == [0, 1, 2, 3, 1, 2]
    assert script.turns("8x1, pass, pass, pass") == turns


def test_next_and_the_rewards_follow_the_players_to_their_new_places():
    script = Script("7 8 9 T", offices=(2, 1, 0, 3), reseat=True, lead_after_out="next")
    assert script.turns("Tx1, pass, pass, pass, 7x1, 8x1") == [3, 2, 1, 0, 2, 1]
    assert script.places == [3, 2, 1, 0]


@pytest.mark.parametrize(("is_last", "places"), [(False, [0, 1, 2]), (True, [1, 2, 0])])
def test_finishing_with_aces(is_last, places):
    script = Script("AA 77 89", ace_finish_is_last=is_last)
    assert script.turns("Ax2, pass, pass, 7x2") == [0, 1, 2, 1]
    assert script.places == places


def test_an_ace_finish_that_ends_the_round_is_last():
    assert Script("A 7", ace_finish_is_last=True).play("Ax1").places == [1, 0]


def test_only_aces_that_are_played_last_are_an_offence():
    options = {"ace_finish_is_last": True}
    assert Script("7A 89", **options).play("Ax1, pass, 7x1").places == [0, 1]
    assert Script("X 7", jokers=1, **options).play("Xx1").places == [0, 1]
    assert Script("A 7 A", **options).play("Ax1, pass, pass, 7x1").places == [1, 2, 0]


def test_an_ace_finish_is_last_in_a_revolution_too():
    options = {"ace_finish_is_last": True, "revolution": True}
    assert Script("9999A 88TJQ", **options).play("9x4, revolution, pass, Ax1").places == [1, 0]
    assert Script("99997 88TJQ", **options).play("9x4, revolution, pass, 7x1").places == [0, 1]


def test_a_bomb_of_aces_is_an_ace_finish():
    assert Script("AAAA 789T", ace_finish_is_last=True, bomb="any").play("Ax4").places == [1, 0]


def test_the_latest_offender_is_last():
    script = Script("A 7 A 8 9", ace_finish_is_last=True, foul_is_last=True)
    assert script.turns("Ax1, 7x1, pass, pass, pass") == [0, 1, 2, 3, 4]
    assert script.turns("Ax1, pass, pass, 8x1") == [2, 3, 4, 3]
    assert script.places == [3, 4, 0, 1, 2]


def test_by_default_an_illegal_action_is_no_foul():
    script = Script("9T 7K 8Q").play("9x1")
    with pytest.raises(cardenvs.IllegalAction):
        script.play("7x1")
    assert (script.hands, script.player) == ("T 7K 8Q", 1)


@pytest.mark.parametrize("foul", ["7x1", "Qx1", "Kx2", "pick K"])
def test_after_a_foul_the_cards_leave_and_the_play_on_the_table_stands(foul):
    script = Script("99T 7KK 88Q", foul_is_last=True, take="choose", rounds=2).play(f"9x1, {foul}")
    assert (script.hands, script.player, script.legal) == ("9T - 88Q", 2, names("pass, Qx1"))
    assert script.play("Qx1, pass, 8x2").returns == [0, -1, 1]


def test_a_foul_by_the_last_seat_to_answer_ends_the_trick():
    script = Script("9T 7K 8Q", foul_is_last=True).play("9x1, pass, 8x1")
    assert (script.player, script.legal) == (0, {"Tx1"})


def test_the_lead_passes_on_from_the_seat_that_went_out_not_from_a_later_foul():
    script = Script("7K 8Q 9J TT", foul_is_last=True, pass_is_final=True)
    assert script.turns("7x1, 8x1, 9x1, pass, Kx1, pass, Jx1") == [0, 1, 2, 3, 0, 1, 2]
    assert (script.player, script.legal) == (1, {"Qx1"})


@pytest.mark.parametrize(
    ("rule", "leader"), [("last_office", 3), ("highest_office", 2), ("next", 1)]
)
def test_after_a_foul_by_the_leader_the_lead_passes_as_when_a_seat_is_out(rule, leader):
    options = {"offices": (2, 0, 1, 3), "exchange_counts": (0, 0), "lead_after_out": rule}
    script = Script("7A 8K 9Q TJ", foul_is_last=True, **options)
    assert script.turns("Tx1, Ax1, pass, pass, pass, pass") == [3, 0, 1, 2, 3, 0]
    assert (script.hands, script.player) == ("- 8K 9Q J", leader)
    assert "pass" not in script.legal


def test_all_see_a_foul_and_its_cards_count_as_left():
    """Without it, a seat could not tell a foul from the same move made legally."""
    fouled, fair = (Script(hands, foul_is_last=True) for hands in ("9T 7K 8Q", "9T 7Q 8K"))
    for script in (fouled, fair):
        script.play("9x1, Qx1")
    kinds = [[s.game.event_kinds[kind] for kind in s.table.events(0)[:, 0]] for s in (fouled, fair)]
    assert kinds[0] == [*kinds[1], "foul"]
    assert fouled.table.information_state(0) != fair.table.information_state(0)
    outcome = fouled.play("Qx1, pass, 8x1").table.outcome
    assert outcome["cards_left"].tolist() == [1, 2, 0]
    assert outcome["penalised"].tolist() == [0, 1, 0]


def test_a_foul_can_end_the_round():
    assert Script("7K 89", foul_is_last=True).play("pass").returns == [-1, 1]


def test_an_action_that_does_not_exist_is_no_foul():
    script = Script("7K 89", foul_is_last=True)
    for action in ["Kx2", script.game.num_actions, -1]:
        with pytest.raises(cardenvs.IllegalAction):
            script.table.play(action)
    assert (script.hands, script.player) == ("7K 89", 0)


def test_there_are_no_fouls_in_the_exchange():
    script = exchange("78 9T", take="choose", foul_is_last=True)
    with pytest.raises(cardenvs.IllegalAction):
        script.play("pick 7")
    assert (script.hands, script.player) == ("78 9T", 0)


def test_there_are_no_fouls_when_asked_about_a_revolution():
    script = Script("7777K 89TJQ", revolution=True, foul_is_last=True).play("7x4")
    with pytest.raises(cardenvs.IllegalAction):
        script.play("Kx1")
    assert script.legal == names("revolution, pass")
