"""An observation carries what the seat learnt, and what was announced, asked or shown."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardenvs
from cardenvs.games.president.commentary import office_names
from tests.common.helpers import positions
from tests.president.helpers import Script, exchange
from tests.president.strategies import options

HANDS = "779J 88TQ 9TQA JKKA"


def field(script, seat, name):
    layout = script.game.layout
    return script.table.observe(seat)[layout[name]].reshape(layout.fields[name].shape)


def cards(script, seat, name):
    """A field by rank as cards; one by seat and rank as a word for each seat from the observer."""
    rows = np.atleast_2d(field(script, seat, name))
    spelt = ("".join(r * n for r, n in zip(script.ranks, row, strict=True)) for row in rows)
    return " ".join(word or "-" for word in spelt)


def test_only_the_two_offices_learn_which_cards_moved():
    script = exchange(HANDS)
    assert [cards(script, seat, "received") for seat in range(4)] == ["KA", "A", "8", "77"]
    assert [cards(script, seat, "given") for seat in range(4)] == ["77", "8", "A", "KA"]
    assert cards(script, 0, "holds") == "- - - 77"
    assert cards(script, 0, "lacks") == "- - - A"
    assert cards(script, 3, "holds") == "- KA - -"
    assert cards(script, 1, "holds") == "- 8 - -"
    assert field(script, 1, "moved").tolist() == [1, 1, 2, 2]
    assert cards(script.play("7x1"), 0, "holds") == "- - - 7"


def test_a_choosing_office_sees_the_hand():
    script = exchange(HANDS, take="choose")
    assert cards(script, 0, "holds") == "- - - JKKA"
    assert cards(script, 1, "holds") == "- - - -"
    assert "J K K A" in script.table.render(0)
    assert "J K K A" not in script.table.render(1)


def test_questions_and_answers_are_public():
    script = exchange(HANDS, take="ask").play("pick Q, pick K")
    assert cards(script, 2, "granted") == "- - K -"
    assert cards(script, 2, "refused") == "- - Q -"
    assert cards(script, 2, "holds") == "- - K -"
    assert cards(script, 2, "lacks") == "- Q - -"
    assert field(script, 2, "last_action")[2, script.ranks.index("K")] == -1
    assert "Seat 0 got K from Seat 3\nSeat 0 asked in vain for Q" in script.table.render(2)


@pytest.mark.parametrize(
    ("variant", "one", "other"),
    [
        ({"take": "choose"}, "pick K, pick K", "pick A, pick J"),
        ({"give_back": "choice"}, "pick 7, pick A", "pick J, pick 9"),
        ({"take": "ask", "asks": 1, "give_back": "choice"}, "pick K, pick K", "pick K, pick 7"),
    ],
)
@pytest.mark.parametrize("announce_aces", [False, True])
def test_secret_picks_look_alike_to_the_others(variant, one, other, announce_aces):
    first, second = (
        exchange(HANDS, announce_aces=announce_aces, **variant).play(picks).table
        for picks in (one, other)
    )
    for seat in (1, 2):
        assert np.array_equal(first.observe(seat), second.observe(seat))
        assert first.render(seat) == second.render(seat)
    assert not np.array_equal(first.observe(3), second.observe(3))


@pytest.mark.parametrize(("take", "is_public"), [("choose", False), ("ask", True)])
def test_a_batch_shows_a_question_but_no_other_pick(take, is_public):
    batch = cardenvs.load("president", offices=(0, 1, 2, 3), take=take).batch(8, seed=0)
    actions = batch.random_actions()
    assert np.array_equal(batch.step(actions).last_action, np.where(is_public, actions, -1))


def test_citizens_know_their_surplus_and_their_discards():
    script = exchange("77 88 99 TT JJ QQ", aside="KA", surplus="citizen", second_citizen=True)
    assert (cards(script, 2, "received"), field(script, 0, "owed")) == ("KA", 2)
    script.play("pick 9, pick K, pick T, pick T")
    assert (cards(script, 2, "given"), cards(script, 3, "received")) == ("9K", "9K")
    assert (cards(script, 3, "given"), cards(script, 0, "unseen").count("T")) == ("TT", 2)


@pytest.mark.parametrize(("surplus", "unseen"), [("remove_open", "89"), ("remove_hidden", "89A")])
def test_a_surplus_is_seen_only_face_up(surplus, unseen):
    assert cards(Script("77 89", aside="A", surplus=surplus), 0, "unseen") == unseen


def test_three_aces_are_announced():
    script = Script("AAA7 A889 99TT", announce_aces=True)
    assert field(script, 2, "aces").tolist() == [[0, 0], [1, 0], [0, 0]]
    assert cards(script, 2, "holds") == "- AAA -"
    assert cards(script.play("Ax1"), 2, "holds") == "- AA -"
    assert "announced three aces" in script.table.render(2)


def test_four_aces_are_played_open():
    script = Script("AAAA7 88899 99TTT", announce_aces=True)
    assert cards(script, 1, "holds") == "- - 7AAAA"
    assert "Seat 0: 7 A A A A" in script.table.render(1)
    assert cards(Script("AAAA7 88899 99TTT"), 1, "holds") == "- - -"


def test_aces_are_announced_after_the_exchange():
    script = exchange("7AA 88A", give_back="choice", announce_aces=True)
    assert not field(script, 1, "aces").any()
    assert field(script.play("pick 7"), 1, "aces").tolist() == [[0, 0], [1, 0]]


def test_the_trick_so_far():
    script = Script(HANDS, rounds=2).play("7x2, pass, pass, Kx2, pass")
    assert (cards(script, 1, "top"), cards(script, 1, "played")) == ("KK", "- - KK 77")
    assert field(script, 1, "last_action")[2, script.ranks.index("K")] == 2
    assert cards(script, 1, "unseen") == "99TJJQAA"
    assert field(script, 1, "last_action")[:, -4].tolist() == [1, 1, 0, 1]
    assert field(script, 1, "passed").tolist() == [0, 0, 0, 1]
    assert field(script, 1, "top_by").tolist() == [0, 0, 1, 0]
    assert field(script, 1, "hand_size").tolist() == [4, 4, 2, 2]
    assert field(script, 1, "rounds_left") == 1


def test_seats_count_in_the_reseated_turn_order():
    script = Script("7 8 9", offices=(2, 1, 0), reseat=True, rounds=2).play("9x1, pass, pass")
    assert field(script, 1, "office").tolist() == [2, 3, 1]
    assert field(script, 1, "finish").tolist() == [0, 1, 0]
    assert field(script.play("7x1"), 1, "scores").tolist() == [-2, 2, 0]


def test_a_foulers_cards_stay_unseen():
    script = Script(HANDS, foul_is_last=True).play("Ax1")
    assert cards(script, 1, "unseen") == "7799TJJQKKAA"
    assert field(script, 1, "finish").tolist() == [0, 0, 0, -1]
    assert field(script, 1, "last_action")[3, script.ranks.index("A")] == -1
    assert "Seat 0: ? ? ? ? (penalised for a foul)" in script.table.render(1)


@settings(max_examples=150)
@given(options(), st.integers(0, 1000))
def test_what_a_seat_knows_of_other_hands_is_true(rules, seed):
    game, rng = cardenvs.load("president", **rules), random.Random(seed)
    layout, players = game.state_layout, game.num_players
    for table in positions(game.table(seed), seed):
        seen = table.observe(rng.randrange(players))
        assert ((game.layout.low <= seen) & (seen <= game.layout.high)).all()
        state = table.state()
        hands = state[layout["hands"]]
        assert (state[layout["holds"]] <= hands).all()
        assert not (state[layout["lacks"]] * hands).any()
        everywhere = (hands + state[layout["played"]]).reshape(players, -1).sum(axis=0)
        deck = [game.deck.count(rank) for rank in dict.fromkeys(game.deck)]
        assert (everywhere + state[layout["aside"]]).tolist() == deck


def test_offices_are_named_from_the_outside_in():
    assert office_names(2) == ["König", "Arschloch"]
    assert office_names(3) == ["König", "Bürger", "Arschloch"]
    assert office_names(6)[1:-1] == ["Vizekönig", "Bürger", "Vize-Bürger", "Vize-Arschloch"]
