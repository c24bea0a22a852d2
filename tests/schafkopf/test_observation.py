"""An observation holds every public fact, and what the seat can tell of the sides."""

import random

import numpy as np
import pytest

import cardenvs
from tests.schafkopf.helpers import Script

CALLER = "EO GO HU HA H9 H8 E9 SA"
DEFENDER = "H7 E8 ET GA G9 G8 ST S9"
PARTNER = "HO EU HT EA GT GK S8 S7"
VOID = "SO GU SU HK G7 SK EK E7"


def field(script, seat, name):
    layout = script.game.layout
    return script.table.observe(seat)[layout[name]].reshape(layout.fields[name].shape)


def marked(script, seat, name):
    """The seats that a field marks, by their own numbers."""
    players = script.game.num_players
    return {(seat + slot) % players for slot in np.flatnonzero(field(script, seat, name))}


def names(script, plane):
    return {script.game.deck[card] for card in np.flatnonzero(plane)}


def sides(script, seat):
    return marked(script, seat, "declaring"), marked(script, seat, "defending")


def sauspiel(**options):
    return Script(CALLER, DEFENDER, PARTNER, VOID, **options).declare("sauspiel", "E")


def test_only_the_partner_knows_the_sides_at_first():
    script = sauspiel()
    assert sides(script, 0) == ({0}, set())
    assert sides(script, 1) == ({0}, {1})
    assert sides(script, 2) == ({0, 2}, {1, 3})


def test_a_kontra_shows_a_defender_and_a_re_the_partner():
    script = sauspiel().play("EO, kontra")
    assert sides(script, 0) == ({0}, {1})
    assert sides(script, 3) == ({0, 2}, {1, 3})
    script.play("pass, re")
    assert sides(script, 0) == ({0, 2}, {1, 3})
    assert (marked(script, 3, "kontra"), marked(script, 3, "re")) == ({1}, {2})


def test_following_the_called_suit_shows_who_holds_the_sau():
    script = sauspiel(kontra=False).play("E9, E8")
    assert sides(script, 0) == ({0}, {1})
    assert sides(script.play("EA"), 1) == ({0, 2}, {1, 3})
    assert field(script.play("E7"), 1, "sau_bound") == 0


def test_davonlaufen_shows_the_partner():
    hands = "EA ET EK E7 G7 G8 G9 S7", CALLER, "E8 GA GT GK ST SK S9 S8"
    script = Script(*hands, kontra=False).declare("sauspiel", "E", 1).play("E7, E9, E8, HK")
    assert sides(script, 1) == ({0, 1}, {2, 3})


def test_the_play_so_far():
    script = sauspiel(kontra=False).play("SA, S9, S8, SK, EO, H7, HT, SU, GO, ST")
    assert names(script, field(script, 2, "hand")) == set(PARTNER.split()) - {"S8", "HT"}
    assert names(script, field(script, 2, "trick")) == {"GO", "ST"}
    assert names(script, field(script, 2, "played")[3]) == {"S9", "H7", "ST"}
    assert [names(script, plane) for plane in field(script, 2, "last_card")] == [
        {"HT"}, {"SU"}, {"GO"}, {"ST"},
    ]  # fmt: skip
    assert len(names(script, field(script, 2, "trumps"))) == 14
    assert np.argwhere(field(script, 2, "lacks")).tolist() == [[3, 4]]
    assert field(script, 2, "points").tolist() == [[0, 0], [0, 0], [3, 0], [0, 0]]
    assert field(script, 2, "tricks").tolist() == [0, 0, 2, 0]
    assert [marked(script, 2, name) for name in ("to_act", "leader", "winning")] == [{2}, {0}, {0}]
    assert not field(script, 2, "last_call").any()


def test_the_auction_keeps_outbid_bids():
    script = Script(CALLER).play("bid sauspiel, bid wenz, pass, bid solo tout, pass")
    assert np.argwhere(field(script, 0, "bids")).tolist() == [[0, 0], [1, 5], [3, 6], [3, 7]]
    assert field(script, 0, "last_call").argmax(axis=1).tolist() == [0, 1, 0, 1]
    assert (marked(script, 1, "passed"), marked(script, 1, "declarer")) == ({0, 2}, {3})
    assert not field(script, 0, "suit").any()


def test_scores_the_pot_and_the_dealer_of_five():
    script = Script(players=5, rounds=3, stock=True).play("pass, pass, pass, pass")
    assert field(script, 3, "scores").tolist() == [-1, 0, -1, -1, -1]
    assert (field(script, 3, "pot"), field(script, 3, "rounds_left")) == (1, 1)
    assert marked(script, 3, "forehand") == {1}
    assert not field(script, 0, "hand").any()


def test_the_full_view_counts_from_the_seat_to_act():
    script = sauspiel(kontra=False).play("EO")
    state, layout = script.table.state(), script.game.state_layout
    hands = [names(script, plane) for plane in state[layout["hands"]].reshape(4, 32)]
    assert hands[:3] == [set(hand.split()) for hand in (DEFENDER, PARTNER, VOID)]
    assert state[layout["sides"]].tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("players", [4, 5])
def test_what_a_seat_knows_of_the_sides_is_true(players):
    game, rng = (
        cardenvs.load("schafkopf", contracts=["sauspiel"], players=players),
        random.Random(0),
    )
    for seed in range(60):
        table = game.table(seed)
        while not table.done:
            truth = np.roll(table.state()[game.state_layout["sides"]], table.player)
            for seat in range(players):
                seen = table.observe(seat)
                assert truth[np.roll(seen[game.layout["declaring"]], seat) == 1].all()
                assert not truth[np.roll(seen[game.layout["defending"]], seat) == 1].any()
            table.play(rng.choice(table.legal_actions()))
