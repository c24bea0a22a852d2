"""Resampling is uniform over the deals under which the plain model replays the round."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest

import cardenvs
from tests.schafkopf.helpers import Script
from tests.schafkopf.model import DECK, Model, deck_of


def splits(cards, sizes):
    if not sizes:
        yield []
        return
    for hand in itertools.combinations(cards, sizes[0]):
        for rest in splits([card for card in cards if card not in hand], sizes[1:]):
            yield [hand, *rest]


def possible_worlds(table, deal, seat, options):
    """Each as the four sets of cards still in hand."""
    names = [table.game.action_names[move.action] for move in table.history]
    size = len(deal) // 4
    dealt = [deal[size * n : size * (n + 1)] for n in range(4)]
    held = [[card for card in hand if card not in names] for hand in dealt]
    others = [n for n in range(4) if n != seat]
    hidden = [card for n in others for card in held[n]]
    for split in splits(hidden, [len(held[n]) for n in others]):
        hands = [dict(zip(others, split, strict=True)).get(n, held[n]) for n in range(4)]
        order = [c for n in range(4) for c in [*hands[n], *(c for c in dealt[n] if c in names)]]
        model = Model([order], **options)
        for name in names:
            if name not in model.legal():
                break
            model.play(name)
        else:
            yield tuple(map(frozenset, hands))


def assert_uniform(table, deal, seat, options):
    game, worlds = table.game, set(possible_worlds(table, deal, seat, options))
    batch = game.batch_from([table], repeats=60 * len(worlds))
    batch.resample(seat, seed=0)
    planes = batch.state()[:, game.state_layout["hands"]].reshape(len(batch), -1, 32)
    hands = np.roll(planes, table.player, axis=1)[:, :4].astype(bool)
    # As bytes, because sorting whole rows is slow.
    keys = np.packbits(hands).view("S16")
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    names = np.array(game.action_names[:32])
    drawn = {tuple(frozenset(names[hand].tolist()) for hand in row) for row in hands[firsts]}
    assert drawn == worlds
    freedom = len(worlds) - 1
    assert ((counts - 60) ** 2 / 60).sum() <= freedom + 6 * (2 * freedom) ** 0.5
    return len(worlds)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"contracts": ["sauspiel"], "all_pass": "ramsch"},
        {"contracts": ["sauspiel", "wenz", "solo"], "tout": False, "all_pass": "ramsch"},
        {"contracts": ["sauspiel"], "players": 5, "all_pass": "ramsch"},
    ],
)
def test_endgames_against_enumeration(options):
    game, rng, sizes = cardenvs.load("schafkopf", **options), random.Random(0), Counter()
    for _ in range(25):
        deal, seat = rng.sample(DECK, 32), rng.randrange(game.num_players)
        table, left = game.table(0, deals=[deal]), rng.randint(6, 8 if seat == 4 else 10)
        while sum(move.action < 32 for move in table.history) < 32 - left:
            table.play(rng.choice(table.legal_actions()))
        sizes[assert_uniform(table, deal, seat, options) > 10] += 1
    assert sizes[True] > 5


@pytest.mark.parametrize("ranks", ["ATO", "AK9", "TU9"])
def test_openings_of_a_small_deck_against_enumeration(ranks):
    options = {"ranks": ranks, "tout": False, "all_pass": "ramsch"}
    game, rng, sizes = cardenvs.load("schafkopf", **options), random.Random(0), []
    for moves in [2, 6, 9, 10, 11, 12, 13]:
        deal = rng.sample(deck_of(options), 12)
        table = game.table(0, deals=[deal])
        for _ in range(moves):
            legal = [game.action_names[action] for action in table.legal_actions()]
            # Random bidders would hardly ever leave a Sauspiel standing.
            wish = "bid sauspiel" if "bid sauspiel" in legal else "pass"
            table.play(wish if wish in legal and rng.random() < 0.8 else rng.choice(legal))
        sizes.append(assert_uniform(table, deal, rng.randrange(4), options))
    assert max(sizes) > 500


def hands_drawn(script, seat):
    batch = script.game.batch_from([script.table], repeats=3000)
    batch.resample(seat, seed=0)
    planes = batch.state()[:, script.game.state_layout["hands"]].reshape(-1, 4, 32)
    return np.roll(planes, script.player, axis=1)


def holds(planes, cards):
    return planes[:, [script_card(card) for card in cards.split()]].sum(axis=1)


def script_card(name):
    return cardenvs.load("schafkopf").deck.index(name)


def test_a_seat_that_ran_away_holds_the_sau_and_two_more():
    hands = "EA ET EK E7 G7 G8 G9 S7", "EO GO HU HA H9 H8 E9 SA", "E8 GA GT GK ST SK S9 S8"
    script = Script(*hands, kontra=False).declare("sauspiel", "E", 1).play("E7")
    leader = hands_drawn(script, seat=3)[:, 0]
    has_sau = holds(leader, "EA") == 1
    assert 0 < has_sau.mean() < 1
    assert holds(leader[has_sau], "ET EK E9 E8").min() == 2


def test_an_outbid_sauspiel_still_needs_a_sau_to_call():
    script = Script("E7", "EO GO HO SO EU GU HU SU").play("bid sauspiel, bid wenz")
    bidder = hands_drawn(script, seat=1)[:, 0]
    may_call = [
        (holds(bidder, f"{s}A") == 0) & (holds(bidder, f"{s}T {s}K {s}9 {s}8 {s}7") > 0)
        for s in "EGS"
    ]
    assert np.any(may_call, axis=0).all()
