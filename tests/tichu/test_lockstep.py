"""The library and the plain model agree at every step, in all that a seat sees too."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardagents
import cardenvs
from tests.lockstep import fields_of, from_seat, marked, positions
from tests.tichu.helpers import lumpy_deal
from tests.tichu.model import Model
from tests.tichu.model_plays import DECK, RANKS, points
from tests.tichu.strategies import options
from tests.tichu.traits import VARIANTS

PHASES = ["grand tichu", "tichu", "exchange", "lead", "follow", "bomb", "wish", "give"]
KINDS = ["single", "pair", "triple", "run of pairs", "full house", "straight", "bomb"]


def numbered(cards):
    return [cards.index(card) + 1 if card in cards else 0 for card in DECK]


def compare_views(table, model, seat):
    now, seats, game = model.round, from_seat(seat, 4), table.game
    seen, top = fields_of(game.layout, table.observe(seat)), now.top
    played = now.table + [card for cards in now.taken for card in cards]
    is_exchanged = len(now.gifts[3]) == 3
    got = [now.gifts[giver][2 - n] for n, giver in enumerate(seats[1:]) if is_exchanged]
    expected = {
        "hand": marked(DECK, now.hands[seat]),
        "unseen": [int(card not in now.hands[seat] + played) for card in DECK],
        "named": marked(DECK, now.named),
        "hand_size": [len(now.hands[other]) for other in seats],
        "points": [points(now.taken[other]) // 5 for other in seats],
        "finish": [now.out.index(other) + 1 if other in now.out else 0 for other in seats],
        "grand_tichu": [now.calls.get(other) == "grand tichu" for other in seats],
        "tichu": [now.calls.get(other) == "tichu" for other in seats],
        "may_call": [other not in {*now.calls, *now.has_named} for other in seats],
        "top_by": marked(seats, [now.maker]),
        "mahjong": [is_exchanged and "mahjong" in now.hands[other] for other in seats],
        "to_act": marked(seats, [now.player]),
        "given": numbered(now.gifts[seat]),
        "received": numbered(got),
        "top_kind": marked(KINDS, [top and top.kind]),
        "top_length": [len(top.cards) if top else 0],
        "top_rank": marked(range(1, 16), [top and int(top.rank)]),
        "trick_points": [points(now.table) // 5],
        "wish": marked(RANKS.values(), [now.wish]),
        "phase": marked(PHASES, [now.phase]),
        "score": [int(model.returns[seat] / 50)],
    }
    assert {name: seen[name] for name in expected} == expected
    assert sum(map(sum, seen["played"])) == len(played)
    for other, lacks in zip(seats, seen["lacks_wish"], strict=True):
        assert not (lacks and any(RANKS.get(card[0]) == now.wish for card in now.hands[other]))


def choose_long_plays(table, rng):
    """Chance alone would mostly pass, or stop at a single."""
    cards = [action for action in table.legal_actions() if action < len(DECK)]
    return rng.choice(cards[: rng.choice([1, 2, 14])] or table.legal_actions())


def play_in_lockstep(rules, seed):
    game, rng = cardenvs.load("tichu", **rules), random.Random(seed)
    deals = [lumpy_deal(rng) for _ in range(game.num_rounds)]
    table, model = game.table(deals=deals), Model(deals, **rules)
    ways = [None, cardagents.make("heuristic", game).act, lambda at: choose_long_plays(at, rng)]
    for number, _ in enumerate(positions(table, model, seed, ways[seed % 3])):
        compare_views(table, model, number % 4)
    outcome, out = table.outcome, model.round.out
    assert table.outcomes["score"].tolist() == [scores * 2 for scores in model.scores]
    assert outcome["card_score"].tolist() == model.round.card_scores() * 2
    assert outcome["finish"].tolist() == [[*out, seat].index(seat) + 1 for seat in range(4)]
    assert outcome["double_victory"].any() == model.round.is_double_victory()


@pytest.mark.parametrize("rules", VARIANTS, ids=str)
def test_the_variants(rules):
    for seed in range(6):
        play_in_lockstep(rules, seed)


@pytest.mark.slow
@settings(max_examples=100)
@given(options(), st.integers(0, 2**32))
def test_any_options(rules, seed):
    play_in_lockstep(rules, seed)
