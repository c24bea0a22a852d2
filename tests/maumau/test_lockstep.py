"""The library and the plain model agree at every step, in all that a seat sees too."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardagents
import cardenvs
from tests.lockstep import fields_of, from_seat, marked, positions, shuffled_deals
from tests.maumau.model import Model
from tests.maumau.strategies import options
from tests.maumau.traits import VARIANTS


def compare_views(table, model, seat, shuffled):
    game, deck, seats = table.game, table.game.deck, from_seat(seat, table.game.num_players)
    hidden = set(deck) - {*model.hands[seat], *model.played}
    held, playing = hidden - set(shuffled), not model.done
    expected = {
        "hand_size": [len(model.hands[other]) for other in seats],
        "scores": [round(model.returns[other] * (len(seats) - 1)) for other in seats],
        "hand": marked(deck, model.hands[seat]),
        "drawn": marked(deck, [model.drawn] * (seat == model.player)),
        "top": marked(deck, model.played[-1:]),
        "covered": marked(deck, model.played[:-1]),
        "unseen": marked(deck, hidden - held),
        "held": marked(deck, held),
        "holders": [len(held.intersection(model.hands[other])) for other in seats],
        "suit": marked("CDHS", model.suit),
        "owed": [model.owed * playing],
        "draw_pile": [len(model.draw_pile)],
        "dealer": marked(seats, [(model.round - 1) % len(seats)]),
        "to_act": marked(seats, [model.player] * playing),
        "turns_left": [min(game.rules.max_turns - model.turns, 100)],
    }
    seen = fields_of(game.layout, table.observe(seat))
    assert {name: seen[name] for name in expected} == expected
    if seat == table.player:
        state = fields_of(game.state_layout, table.state())
        assert state["hands"] == [marked(deck, model.hands[other]) for other in seats]
        places = dict(map(reversed, enumerate(model.draw_pile, 1)))
        assert state["draw_order"] == [places.get(card, 0) for card in deck]


def play_in_lockstep(rules, seed, with_heuristic=False):
    """Returns the number of shuffles. The model gets each order from the table."""
    game, orders = cardenvs.load("maumau", **rules), [[] for _ in range(rules.get("rounds", 1))]

    def shuffle(cards):
        rolls = table._states["rolled"][0, : table._states["rolls_made"][0]]
        orders[model.round].append([game.deck[card] for card in rolls])
        assert sorted(orders[model.round][-1]) == sorted(cards)
        return orders[model.round][-1].copy()

    deals = shuffled_deals(game, random.Random(seed))
    table, model = game.table(seed, deals=deals), Model(deals, shuffle, **rules)
    choose = cardagents.make("heuristic", game).act if with_heuristic else None
    for number, _ in enumerate(positions(table, model, seed, choose)):
        latest = [game.deck, *orders[model.round]][-1]
        compare_views(table, model, number % game.num_players, latest)
    assert table.outcomes["shuffles"][:, 0].tolist() == list(map(len, orders))
    assert table.outcome["cards_left"].tolist() == list(map(len, model.hands))
    assert (table.outcome["by_count"] == all(model.hands)).all()
    return sum(map(len, orders))


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_the_variants(rules):
    assert sum(play_in_lockstep(rules, seed, with_heuristic=seed % 2) for seed in range(4)) > 0


@settings(max_examples=30)
@given(options(), st.integers(0, 2**32))
def test_any_options(rules, seed):
    play_in_lockstep(rules, seed)
