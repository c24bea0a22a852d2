"""Worlds fit what a seat knows of the tax and of a revolution, and vary in all else."""

import numpy as np
import pytest

import cardenvs

GAME = cardenvs.load("dalmuti", players=4, rounds=1)
BEST_FIRST = list(GAME.deck)


def hands_in_worlds(table, seat):
    """(worlds, seats from 0, ranks)"""
    batch = GAME.batch_from([table] * 300)
    batch.resample(seat, 0)
    hands = batch.state()[:, GAME.state_layout["hands"]].reshape(300, 4, 13)
    return np.roll(hands, table.player, axis=1)


def after(deal, *moves):
    table = GAME.table(deals=[deal])
    for move in moves:
        table.play(move)
    return table


@pytest.fixture
def taxed():
    """The last office is dealt seven 11s, eleven 12s and the jesters, so it gives two 11s."""
    deal = [*BEST_FIRST[:59], "12", *BEST_FIRST[59:66], *["12"] * 11, "X", "X"]
    return after(deal, *["pass"] * 4, "pick 1", "pick 2", "pick 6")


def test_the_first_office_knows_its_cards_and_that_no_better_ones_were_kept(taxed):
    last = hands_in_worlds(taxed, 0)[:, 3]
    assert (last[:, :10] == [1, 1] + [0] * 8).all()
    assert len(np.unique(last, axis=0)) > 5


def test_the_last_office_knows_its_cards(taxed):
    first = hands_in_worlds(taxed, 3)[:, 0]
    assert first[:, 10].min() == 2
    assert len(np.unique(first, axis=0)) > 250


def test_an_onlooker_knows_only_that_the_best_cards_went_up(taxed):
    hands = hands_in_worlds(taxed, 1)
    second_best, third_best = ((hands[:, s].cumsum(1) < n).sum(1) for s, n in [(0, 2), (3, 3)])
    assert (second_best <= third_best).all()
    assert 0 < hands[:, 3, 0].mean() < 1


def test_a_rebel_keeps_both_jesters():
    table = after(BEST_FIRST, "pass", "pass", "pass", "revolution")
    assert table.player == 3
    hands = np.roll(hands_in_worlds(table, 0), -3, axis=1)  # the first office comes first
    assert (hands[:, 0, 12] == 2).all()
    assert len(np.unique(hands[:, 0], axis=0)) > 250
