"""The library and the plain model agree at every step."""

import copy
import random
from itertools import permutations

import pytest

import cardenvs
from tests.leduc.model import Model, full_deck

ENDINGS = 49  # of a deal: 4 folds, and 5 ways to the board with 4 folds and 5 showdowns each


def compare(table, model):
    assert table.done == model.done
    assert model.done or table.player == model.player
    assert {table.game.action_names[action] for action in table.legal_actions()} == model.legal()
    assert table.returns.tolist() == model.returns
    if model.done:
        outcome, ranks = table.outcome, [card[0] for card in full_deck(model.ranks)[::2]]
        assert outcome["stake"].tolist() == model.stakes
        assert outcome["role"].tolist() == [model.starter, 1 - model.starter]
        assert outcome["rank"].tolist() == [ranks.index(model.cards[seat][0]) for seat in (0, 1)]
        assert (outcome["showdown"] == (model.betting[-1][-1] != "fold")).all()


def endings_in_lockstep(table, model):
    """Play on in every way, and count them."""
    compare(table, model)
    count = int(model.done)
    for name in model.legal():
        next_table, next_model = table.copy(), copy.deepcopy(model)
        next_table.play(name)
        next_model.play(name)
        count += endings_in_lockstep(next_table, next_model)
    return count


@pytest.mark.parametrize("ranks", [2, 3])
def test_every_deal_and_every_history(ranks):
    game, deck = cardenvs.load("leduc", ranks=ranks), full_deck(ranks)
    for dealt in permutations(deck, 3):
        deals = [[*dealt, *(card for card in deck if card not in dealt)]]
        assert endings_in_lockstep(game.table(deals=deals), Model(deals, ranks)) == ENDINGS


def test_every_history_of_two_rounds():
    deals = [["KH", "QS", "QH", "JH", "JS", "KS"], ["KS", "JH", "QH", "JS", "QS", "KH"]]
    table = cardenvs.load("leduc", rounds=2).table(deals=deals)
    assert endings_in_lockstep(table, Model(deals, rounds=2)) == ENDINGS**2


@pytest.mark.parametrize(
    ("ranks", "rounds"), [*((ranks, 10 + ranks) for ranks in range(2, 14)), (3, 1000), (13, 1000)]
)
def test_other_options_at_random(ranks, rounds):
    game, deck = cardenvs.load("leduc", ranks=ranks, rounds=rounds), full_deck(ranks)
    assert list(game.deck) == deck
    for seed in range(max(200 // rounds, 1)):
        rng = random.Random(seed)
        deals = [rng.sample(deck, len(deck)) for _ in range(rounds)]
        table, model = game.table(deals=deals), Model(deals, ranks, rounds)
        compare(table, model)
        while not model.done:
            name = rng.choice(sorted(model.legal()))
            table.play(name)
            model.play(name)
            compare(table, model)
