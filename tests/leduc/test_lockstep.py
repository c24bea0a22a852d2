"""The library and the plain model agree at every step."""

import random
from itertools import permutations

import pytest

import cardenvs
from tests import lockstep
from tests.leduc.model import Model, full_deck
from tests.lockstep import endings_in_lockstep

ENDINGS = 49  # of a deal: 4 folds, and 5 ways to the board with 4 folds and 5 showdowns each


def compare(table, model):
    lockstep.compare(table, model)
    if model.done:
        outcome, ranks = table.outcome, [card[0] for card in full_deck(model.ranks)[::2]]
        assert outcome["stake"].tolist() == model.stakes
        assert outcome["role"].tolist() == [model.starter, 1 - model.starter]
        assert outcome["rank"].tolist() == [ranks.index(model.cards[seat][0]) for seat in (0, 1)]
        assert (outcome["showdown"] == (model.betting[-1][-1] != "fold")).all()


@pytest.mark.parametrize("ranks", [2, 3])
def test_every_deal_and_every_history(ranks):
    game, deck = cardenvs.load("leduc", ranks=ranks), full_deck(ranks)
    for dealt in permutations(deck, 3):
        deals = [[*dealt, *(card for card in deck if card not in dealt)]]
        assert endings_in_lockstep(game.table(deals=deals), Model(deals, ranks), compare) == ENDINGS


def test_every_history_of_two_rounds():
    deals = [["KH", "QS", "QH", "JH", "JS", "KS"], ["KS", "JH", "QH", "JS", "QS", "KH"]]
    table = cardenvs.load("leduc", rounds=2).table(deals=deals)
    assert endings_in_lockstep(table, Model(deals, rounds=2), compare) == ENDINGS**2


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
