"""Worlds from a belief head, and from the likelihood of the others' moves."""

from itertools import permutations

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.networks.heads import hidden_cards
from cardagents.searching import beliefs
from tests.common.helpers import positions, sensible_move

pytestmark = pytest.mark.slow

LEDUC = cardenvs.load("leduc")


def after(moves, game, seed):
    """Or the last decision, in a game that is over by then."""
    table = game.table(seed)
    for _ in range(moves):
        (later := table.copy()).play(sensible_move(table))
        table = table if later.done else later
    return table


def shares(batch):
    """Of each count of each hidden entry."""
    field = hidden_cards(batch.game)
    return (batch.state()[:, field.slice, None] == np.arange(field.high + 1)).mean(axis=0)


@pytest.mark.parametrize("moves", [7, 18])
def test_drawn_cards_lie_where_the_head_expects_them(default_game, moves):
    network = cardagents.make("pretrained-v2", default_game)
    turn = after(moves, default_game, 3).turn()
    worlds = beliefs.source_of(network)(turn, 0)(3000).batch
    wanted = network.belief(turn).reshape(shares(worlds).shape)
    assert (worlds.turn().observation == turn.observation).all()
    uniform = abs(shares(turn.worlds(3000, 0)) - wanted).mean()
    assert abs(shares(worlds) - wanted).mean() < min(0.02, 0.7 * uniform)


class AsUniform:
    def belief(self, turn):
        return shares(turn.worlds(4000, 1)).reshape(1, *hidden_cards(turn.game).shape, -1)


def test_a_walk_owes_nothing_to_the_true_cards_and_reaches_the_others(game):
    search = cardagents.GuidedSearch(game, "random", belief=AsUniform())
    for table in [each.copy() for each in positions(game.table(2), 2)][1:40:9]:
        if not table.done:
            twin = table.resample(table.player, 9)
            one, other = (search._begin(each.turn(), 0)[1](1500).batch for each in (table, twin))
            assert np.array_equal(one.state(), other.state())
            assert (one.turn().observation == table.observe(table.player)).all()
            assert abs(shares(one) - shares(table.turn().worlds(4000, 2))).max() < 0.12


class RaisesWithHighCards:
    def probabilities(self, turn):
        card = turn.observation[:, LEDUC.layout["hand"]].argmax(axis=1)
        chances = turn.action_mask * np.column_stack([0 * card + 1, 6 - card, 0.2 + card**2])
        return chances / chances.sum(axis=1, keepdims=True)


def test_inferred_worlds_are_the_exact_posterior():
    model, moves = (
        cardagents.make(RaisesWithHighCards(), LEDUC),
        ["call", "raise", "call", "call", "raise"],
    )
    own, board, *others = LEDUC.deck
    exact = np.zeros(6)
    for card in others:
        table, chance = LEDUC.table(0, deals=[[own, card, board, *sorted({*others} - {card})]]), 1
        for move in moves:
            if table.player == 1:
                chance *= model.probabilities(table.turn())[0, LEDUC.action_names.index(move)]
            table.play(move)
        exact[LEDUC.deck.index(card)] = chance
    worlds = beliefs.inferred(model, 64, table.turn(), 0)(6000).batch
    assert shares(worlds)[:6, 1] == pytest.approx(exact / exact.sum(), abs=0.03)
    assert exact.max() > 3 * exact[exact > 0].min()
    assert (worlds.events(0)[:, -5:] == table.events(0)[-5:]).all()


def test_inferred_worlds_count_the_deals_behind_an_exchange():
    game = cardenvs.load("president", players=3, deck=(2, 2, 2), rounds=1, offices=(0, 1, 2))
    table, model = game.table(1), cardagents.make("random", game)
    tables = [game.table(0, deals=[list(deck)]) for deck in set(permutations(game.deck))]
    known = table.information_state(table.player)
    alike = [each for each in tables if each.information_state(table.player) == known]
    worlds = beliefs.inferred(model, 0, table.turn(), 0)(4000).batch
    assert shares(worlds) == pytest.approx(shares(game.batch_from(alike)), abs=0.04)


def test_inferred_worlds_fit_the_seats_view_and_owe_nothing_to_the_true_cards(game):
    model, moved = cardagents.make("random", game), 0
    for table in [each.copy() for each in positions(game.table(4), 4)][1:90:22]:
        if not table.done:
            twin = table.resample(table.player, 9)
            one, other = (beliefs.inferred(model, 0, t.turn(), 0)(40).batch for t in (table, twin))
            assert np.array_equal(one.state(), other.state())
            assert (one.turn().observation == table.observe(table.player)).all()
            assert (one.turn().action_mask == table.turn().action_mask).all()
            moved += len(np.unique(one.state(), axis=0)) > 1
    assert moved
