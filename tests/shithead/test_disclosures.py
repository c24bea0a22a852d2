"""The list of disclosed cards fits into the deck order's free places, under any options."""

import random

import pytest

import cardenvs
from cardenvs.cards.counts import cards_in
from cardenvs.compiler.interpreter import opened
from cardenvs.games.shithead.disclosures import disclosure


@pytest.mark.parametrize(("players", "hand_size"), [(2, 5), (3, 3), (4, 5), (7, 3), (8, 5)])
def test_each_unknown_card_that_is_laid_down_is_listed(players, hand_size):
    game = cardenvs.load("shithead", players=players, hand_size=hand_size, decks=2)
    table, chance, expected = game.table(0), random.Random(0), []
    state, rules = opened(table._states, 0), opened(game.kernel.rules, 0)
    while not table.done:
        seat, drawn_to = table.player, state.drawn_to
        before = cards_in(state.hand[seat] - state.known[seat])
        # Picking up seldom, so that the whole pile is drawn.
        legal = table.legal_actions()
        table.play(chance.choice([a for a in legal if a != rules.pickup_action] or legal))
        after = cards_in(state.hand[seat] - state.known[seat])
        gone = len(before) + state.drawn_to - drawn_to - len(after)
        expected += [(seat, len(before) - n, state.last_rank[seat]) for n in range(gone)]
    assert len(expected) >= 104 - 6 * players - hand_size
    assert [disclosure(state, rules, n) for n in range(state.disclosures)] == expected
