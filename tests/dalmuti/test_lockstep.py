"""The library and the plain model agree at every step, in all that a seat sees too."""

import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardagents
import cardenvs
from tests.dalmuti.model import Model
from tests.dalmuti.strategies import options
from tests.dalmuti.traits import VARIANTS
from tests.lockstep import fields_of, marked, positions, shuffled_deals

RANKS = [*map(str, range(1, 13)), "X"]


def hands_of(model):
    """The library leaves a picked card in the hand until the trade."""
    is_picking = [bool(gave and not got) for gave, got in zip(model.gave, model.got, strict=True)]
    return [hand + model.gave[seat] * is_picking[seat] for seat, hand in enumerate(model.hands)]


def compare_views(table, model, seat):
    game, hands, office = table.game, hands_of(model), model.offices.index(seat)
    seats, seen = model.offices[office:] + model.offices[:office], table.observe(seat)
    seen = fields_of(game.layout, seen)
    unseen = Counter(game.deck) - Counter(hands[seat]) - Counter(model.played)
    rank, size = model.standing or (1, 0)
    expected = {
        "hand": marked(RANKS, hands[seat]),
        "unseen": marked(RANKS, list(unseen.elements())),
        "received": marked(RANKS, model.got[seat]),
        "given": marked(RANKS, model.gave[seat]),
        "hand_size": [len(hands[other]) for other in seats],
        "finish": [
            [None, *model.finished, other].index(other) % (len(model.finished) + 1)
            for other in seats
        ],
        "scores": [round(model.returns[other] * (len(seats) - 1)) for other in seats],
        "top": marked(range(1, 14), [rank] * size),
        "first_office": marked(seats, model.offices[:1]),
        "to_act": marked(seats, [model.player] * (not model.done)),
    }
    assert {name: seen[name] for name in expected} == expected
    assert list(map(sum, zip(*seen["played"], strict=True))) == marked(RANKS, model.played)
    partner = marked(RANKS, hands[model.offices[-1 - office]])
    assert all(known <= held for known, held in zip(seen["partner_holds"], partner, strict=True))
    if seat == table.player:
        state = fields_of(game.state_layout, table.state())
        assert state["hands"] == [marked(RANKS, hands[other]) for other in seats]


def with_jesters_together(deal, rng):
    rest, at = [card for card in deal if card != "X"], rng.choice([0, 30, 78, 78])
    return [*rest[:at], "X", "X", *rest[at:]]


def play_in_lockstep(rules, seed, with_heuristic=False):
    game, rng = cardenvs.load("dalmuti", **rules), random.Random(seed)
    deals = shuffled_deals(game, rng)
    deals = [rng.choice([deal, with_jesters_together(deal, rng), sorted(deal)]) for deal in deals]
    table, model = game.table(deals=deals), Model(deals, **rules)
    choose = cardagents.make("heuristic", game).act if with_heuristic else None
    for number, _ in enumerate(positions(table, model, seed, choose)):
        compare_views(table, model, number % game.num_players)
    places = table.outcome["place"].tolist()
    assert [places.index(place) for place in range(1, game.num_players)] == model.finished
    assert table.outcome["role"].argsort().tolist() == model.offices
    assert table.outcome["cards_left"].tolist() == list(map(len, model.hands))


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_the_variants(rules):
    for seed in range(2):
        play_in_lockstep(rules, seed, with_heuristic=seed % 2)


@settings(max_examples=15)
@given(options(), st.integers(0, 2**32))
def test_any_options(rules, seed):
    play_in_lockstep(rules, seed)
