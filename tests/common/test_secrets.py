"""Changing cards that a seat cannot see changes nothing that it is shown."""

import random

import numpy as np

import cardagents
import cardenvs
from cardagents.policies.catalog import baseline
from tests.catalog import traits


def twins(game, attempts):
    """Pairs of tables with the same history that differ only in cards that a seat cannot see."""
    rng, known = random.Random(0), traits(game.id)
    heuristic = cardagents.make(baseline(game), game, seed=0)
    for _ in range(attempts):
        deal = rng.sample(game.deck, len(game.deck))
        table, sensible = game.table(0, deals=[deal]), rng.choice((0, 0.9))
        for _ in range(rng.randrange(rng.choice((10, 40, 100)))):
            trial = table.copy()
            by_chance = rng.random() >= sensible
            trial.play(rng.choice(table.legal_actions()) if by_chance else heuristic.act(table))
            if trial._round:  # a payout tells of the hidden cards
                break
            table = trial
        seat = rng.choice((table.player, rng.randrange(game.num_players)))
        hidden = known.unseen(table, deal, seat)
        places = rng.sample(hidden, min(len(hidden), rng.choice((2, 4, len(hidden)))))
        other = deal.copy()
        for place, source in zip(places, places[1:] + places[:1], strict=True):
            other[place] = deal[source]
        twin = game.table(0, deals=[other])
        if (
            other != deal
            and replays(twin, table)
            and known.announced(twin, other) == known.announced(table, deal)
        ):
            yield table, twin, seat


def replays(twin, table):
    for move in table.history:
        if move.action not in twin.legal_actions() or twin._round:
            return False
        twin.play(move.action)
    return not twin._round


def test_hidden_cards_change_nothing_that_a_seat_is_shown(game):
    heuristic = cardagents.make(baseline(game), game, seed=0)
    compared = states_differ = 0
    for table, twin, seat in twins(game, attempts=500):
        assert twin.history == table.history
        assert twin.player == table.player
        assert np.array_equal(twin.observe(seat), table.observe(seat))
        assert twin.render(seat) == table.render(seat)
        assert compared % 8 or twin.picture(seat).svg() == table.picture(seat).svg()
        if seat == table.player:
            assert twin.legal_actions() == table.legal_actions()
            assert heuristic.act(twin) == heuristic.act(table)
        compared += 1
        states_differ += not np.array_equal(twin.state(), table.state())
    assert compared > 50
    assert states_differ > 25


def test_coming_deals_change_nothing(game):
    deal = list(game.deck)
    one, other = game.table(1, deals=[deal]), game.table(2, deals=[deal])
    assert np.array_equal(one.state(), other.state())
    assert one.render() == other.render()


def test_the_environment_renders_the_view_of_the_seat_to_act(default_game):
    env = cardenvs.env(default_game.id, render_mode="ansi")
    env.reset(seed=3)
    table = env.unwrapped.table
    assert env.render() == table.render(table.player) != table.render(None)
