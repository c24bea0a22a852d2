"""Leading, following, jokers, and who leads after a seat is out."""

from collections import Counter

import pytest

import cardenvs
from tests.president.helpers import Script, names


def test_the_leader_may_play_any_number_of_a_rank():
    assert Script("999K 78TA").legal == names("9x1, 9x2, 9x3, Kx1")


def test_the_leader_may_not_pass():
    script = Script("7K 89")
    with pytest.raises(cardenvs.IllegalAction):
        script.play("pass")
    with pytest.raises(cardenvs.IllegalAction):
        script.play("Kx1, pass, pass")
    assert (script.player, script.legal) == (0, {"7x1"})


def test_the_last_office_leads_first():
    assert Script("7 8 9 T", offices=(3, 0, 2, 1)).turns("Tx1, pass") == [1, 2]


def test_a_follower_plays_the_same_number_of_a_higher_rank_or_passes():
    assert Script("77799JJQQ 8899TKKKA").play("9x2").legal == names("pass, Kx2")


def test_a_seat_that_can_only_pass_is_asked():
    script = Script("7A 89 TJ").play("Ax1")
    assert (script.player, script.legal) == (1, {"pass"})


def test_the_last_to_play_leads_when_all_others_have_passed():
    script = Script("7K 89 TJ")
    assert script.turns("7x1, 9x1, pass, pass") == [0, 1, 2, 0]
    assert (script.player, script.legal) == (1, {"8x1"})


def test_a_seat_that_passed_is_asked_again_after_a_play():
    script = Script("77J 88Q 99K")
    assert script.turns("7x1, pass, 9x1, pass, Qx1, pass, pass") == [0, 1, 2, 0, 1, 2, 0]
    assert (script.player, script.legal) == (1, names("8x1, 8x2"))


def test_a_final_pass_lasts_for_the_trick():
    script = Script("77J 88Q 99K", pass_is_final=True)
    assert script.turns("7x1, pass, 9x1, Jx1, Kx1, pass") == [0, 1, 2, 0, 2, 0]
    assert script.turns("9x1, pass, Qx1") == [2, 0, 1]


def test_a_play_wins_at_once_if_all_others_have_passed_for_good_or_are_out():
    script = Script("789K 89A 7TQ", pass_is_final=True).play("7x1, pass, Tx1, pass")
    script.play("7x1, 8x1, pass")
    assert script.turns("Qx1, Kx1") == [2, 0]
    assert (script.player, script.legal) == (0, {"9x1"})


def test_no_seat_is_skipped_when_another_goes_out():
    script = Script("77 8K 9Q T J")
    assert script.turns("7x1, 8x1, 9x1, Tx1, Jx1") == [0, 1, 2, 3, 4]
    assert script.turns("pass, Kx1, pass, pass") == [0, 1, 2, 0]
    assert (script.player, script.legal) == (2, {"Qx1"})


def test_every_other_seat_may_answer_the_last_cards_of_a_seat():
    script = Script("77 89 TJ QQ")
    assert script.turns("7x2, pass, pass, Qx2") == [0, 1, 2, 3]


JOKERS = {"jokers": 3, "red_joker_high": True}


@pytest.mark.parametrize(
    ("beats_sets", "lead", "legal"),
    [
        (False, "Ax1", "pass, Xx1, Rx1"),
        (False, "Ax2", "pass, Xx2"),
        (False, "Ax3", "pass"),
        (True, "Ax1", "pass, Xx1, Rx1"),
        (True, "Ax2", "pass, Xx1, Xx2, Rx1"),
        (True, "Ax4", "pass, Xx1, Rx1"),
    ],
)
def test_jokers_rank_above_the_ace_and_are_not_wild(beats_sets, lead, legal):
    script = Script("7AAAA KKXXR", joker_beats_sets=beats_sets, **JOKERS)
    assert script.play(lead).legal == names(legal)


def test_the_red_joker_beats_the_others_and_they_do_not_beat_each_other():
    assert Script("78X 9XR", **JOKERS).play("Xx1").legal == names("pass, Rx1")
    assert Script("78R 9XX", **JOKERS).play("Rx1").legal == {"pass"}


def test_a_joker_on_a_set_stands_as_a_single():
    script = Script("7799 88TX AAXR", joker_beats_sets=True, **JOKERS).play("9x2, Xx1")
    assert script.legal == names("pass, Rx1")
    script = Script("7799 88XX XXRR", joker_beats_sets=True, decks=2, **JOKERS).play("9x2, Xx1")
    assert script.legal == names("pass, Rx1")


def test_one_joker_beats_a_set_of_jokers_only_if_it_is_red():
    script = Script("77XX XXRR", joker_beats_sets=True, decks=2, **JOKERS).play("Xx2")
    assert script.legal == names("pass, Rx1, Rx2")


def after_seat_1_goes_out(**options):
    """Seat 1 plays its last cards and nobody beats them. The blocks go to seats 0 to 4."""
    script = Script("78 AA 9T 9T JQ", exchange_counts=(0, 0), **options)
    if options.get("offices"):
        script.play("Jx1, pass, Ax1, pass, pass, pass, pass, Ax1")
    else:
        script.play("7x1, Ax1, pass, pass, pass, pass, Ax1")
    return script.play("pass, pass, pass, pass")


@pytest.mark.parametrize(
    ("rule", "offices", "leader"),
    [
        ("last_office", (3, 0, 1, 2, 4), 4),
        ("last_office", None, 2),
        ("highest_office", (3, 0, 1, 2, 4), 3),
        ("highest_office", (1, 0, 3, 2, 4), 0),
        ("highest_office", None, 2),
        ("next", (3, 0, 1, 2, 4), 2),
    ],
)
def test_who_leads_after_a_seat_is_out(rule, offices, leader):
    script = after_seat_1_goes_out(lead_after_out=rule, offices=offices)
    assert script.player == leader
    assert "pass" not in script.legal


def test_by_default_the_last_office_leads_after_a_seat_is_out():
    assert after_seat_1_goes_out(offices=(3, 0, 1, 2, 4)).player == 4


def test_the_next_seat_leads_if_the_last_office_is_out():
    script = Script("7 A 8 9 T", offices=(3, 0, 1, 2, 4))
    assert script.turns("Tx1, pass, Ax1, pass, pass, pass, 8x1") == [4, 0, 1, 2, 3, 0, 2]


def test_next_passes_over_seats_that_are_out():
    script = Script("7K 8 9 T", lead_after_out="next")
    assert script.turns("7x1, 8x1, pass, pass, Kx1, pass, pass, 9x1") == [0, 1, 2, 3, 0, 2, 3, 2]


def test_a_random_leader_is_any_seat_with_cards_equally_often():
    leaders = Counter(
        after_seat_1_goes_out(lead_after_out="random", seed=seed).player for seed in range(400)
    )
    assert set(leaders) == {0, 2, 3, 4}
    # 100 are expected, with a standard deviation of 8.7.
    assert all(60 < count < 140 for count in leaders.values())


def test_a_random_leader_follows_from_the_seed():
    def leaders():
        return [after_seat_1_goes_out(lead_after_out="random", seed=s).player for s in range(10)]

    assert leaders() == leaders()


def test_a_random_leader_does_not_affect_the_next_deal():
    def second_deal(rule):
        game = cardenvs.load("president", players=3, exchange_counts=(0,), lead_after_out=rule)
        # All followers pass, so seat 0 goes out with a trick that it wins.
        table = game.table(seed=5)
        while not table.returns.any():
            legal = [game.action_names[action] for action in table.legal_actions()]
            table.play("pass" if "pass" in legal else legal[0])
        seats = [(table.player + 1 + position) % 3 for position in range(3)]
        return [table.observe(seat)[game.layout["hand"]].tolist() for seat in seats]

    assert second_deal("random") == second_deal("next")
