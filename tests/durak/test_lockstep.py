"""The library and the plain model agree at every step, in all that a seat sees too."""

import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardagents
import cardenvs
from tests.durak.model import Model
from tests.durak.strategies import options
from tests.durak.traits import VARIANTS
from tests.lockstep import (
    endings_in_lockstep,
    fields_of,
    from_seat,
    marked,
    positions,
    shuffled_deals,
)


def expected_view(game, model, seat):
    deck, seats, suit = game.deck, from_seat(seat, game.num_players), model.trump_card[1]
    placed = {*model.hands[seat], *model.attacks, *model.defences, *model.discarded}
    unseen = set(deck) - placed.union(*model.known, [model.trump_card])
    trumps, playing = [card for card in deck if card[1] == suit], not model.done
    return {
        "trumps": [marked(trumps, model.hands[seat]), marked(trumps, unseen)],
        "hand_size": [len(model.hands[other]) for other in seats],
        "scores": [round(model.returns[other] * (len(seats) - 1)) for other in seats],
        "hand": marked(deck, model.hands[seat]),
        "known": [marked(deck, model.known[other]) for other in seats],
        "unseen": marked(deck, unseen),
        "discarded": marked(deck, model.discarded),
        "attacks": marked(deck, model.attacks),
        "defences": marked(deck, model.defences),
        "to_beat": marked(deck, model.attacks[len(model.defences) :][:1]),
        "trump_suit": marked("CDHS", suit),
        "trump_rank": marked(trumps, [model.trump_card]),
        "talon": [len(model.talon)],
        "attacker": marked(seats, [model.attacker] * playing),
        "defender": marked(seats, [model.defender] * playing),
        "to_act": marked(seats, [model.player] * playing),
        "gave_up": [model.gave_up],
        "room": [(model.limit - len(model.attacks)) * playing],
        "bouts_left": [min(game.rules.max_bouts - model.bouts, 100)],
        "rounds_left": [game.num_rounds - 1 - model.round],
    }


def play_in_lockstep(rules, seed, with_heuristic=False):
    game = cardenvs.load("durak", **rules)
    deals = shuffled_deals(game, random.Random(seed))
    table, model = game.table(deals=deals), Model(deals, **rules)
    choose = cardagents.make("heuristic", game).act if with_heuristic else None
    for number, _ in enumerate(positions(table, model, seed, choose)):
        seat = number % game.num_players
        assert fields_of(game.layout, table.observe(seat)) == expected_view(game, model, seat)
        if number % 4 == 0:
            state = fields_of(game.state_layout, table.state())
            seats = from_seat(max(table.player, 0), game.num_players)
            assert state["hands"] == [marked(game.deck, model.hands[other]) for other in seats]
            places = [dict(map(reversed, enumerate(model.talon, 1))).get(c, 0) for c in game.deck]
            assert state["draw_order"] == places
    sizes, outcome = list(map(len, model.hands)), table.outcome
    assert outcome["cards_left"].tolist() == sizes
    assert (outcome["by_count"] == (sum(map(bool, sizes)) > 1)).all()
    results = [game.outcome_fields["result"].names[result] for result in outcome["result"]]
    assert results == [{-1: "durak", 0: "drawn"}.get(paid, "out") for paid in outcome["reward"]]


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_the_variants(rules):
    for seed in range(4):
        play_in_lockstep(rules, seed, with_heuristic=seed % 2)


@settings(max_examples=40)
@given(options(), st.integers(0, 2**32))
def test_any_options(rules, seed):
    play_in_lockstep(rules, seed)


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_every_history_of_some_small_deals(players):
    rules = {"players": players, "ranks": 2, "hand_size": 2, "transfer": True, "max_bouts": 3}
    game = cardenvs.load("durak", **rules)
    for deal in random.Random(0).sample(list(permutations(game.deck)), 12):
        assert endings_in_lockstep(game.table(deals=[deal]), Model([list(deal)], **rules)) > 1
