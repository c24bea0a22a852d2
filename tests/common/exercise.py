"""Calls every driver on every variant of some games. Tests run it in a process of its own."""

import sys

import numpy as np
from numba.core import event

import cardagents
from cardagents.agent.catalog import baseline
from tests.catalog import GAMES
from tests.common.helpers import positions


def exercise(game):
    for table in positions(game.table(0)):
        table.observe(game.num_players - 1)
    batch = game.batch(256, seed=0, threads=2)
    batch.reset()
    agent = cardagents.make(baseline(game), game, seed=0)
    for number in range(300):
        turn = batch.turn()
        by_chance = np.arange(256) % 8 <= number % 3
        step = batch.step(np.where(by_chance, batch.random_actions(), agent.act_batch(turn)))
        batch.observe(number % game.num_players)
        batch.state()
        if number % 10 == 0:
            worlds = batch.take(range(32))
            worlds.resample(number % game.num_players, seed=0)
    batch.playouts()
    worlds.evaluate(seed=0)
    result = cardagents.arena(game, baseline(game), "random", deals=20)
    cardagents.arena(game, "random", lambda _, masks: masks.argmax(axis=1), deals=1)
    cardagents.Collector(game.batch(8, seed=0), baseline(game), "random").collect(5)
    assert batch.raw.refused(np.full(len(batch), -1), batch._all_rows).all()
    recalled = exercise_a_journal(game)
    searched = cardagents.make("search", game, seed=0, simulations=30).act_batch(
        batch.turn(range(8))
    )
    return (
        int(step.observation.sum() + turn.action_mask.sum()),
        result.mean,
        searched.tolist(),
        recalled,
    )


def exercise_a_journal(game):
    start = game.table(0)
    start.play(start.legal_actions()[0])
    batch = game.batch(8, seed=0, events=20, starts=[start, game.deck])
    for _ in range(150):
        batch.step(batch.random_actions())
    batch.playouts()
    data = cardagents.Collector(batch, "random").collect(5)
    *_, end = positions(start)
    return int(data.events.sum() + end.events(0).sum() + end.outcome["place"][0])


def catches_an_overrun(game):
    table, memory = game.table(0), np.zeros(game.observation_size, np.int8)
    mask = np.zeros(game.num_actions, np.int8)
    try:
        game.kernel.drivers.observe_table(table._states, game.kernel.rules, 0, memory[:8], mask)
    except IndexError:
        return True
    return False


if __name__ == "__main__":
    games = [game for game in GAMES.values() if game.id in sys.argv[1:]]
    with event.install_recorder("numba:compile") as compiled:
        print([exercise(game) for game in games])
    print("compiled:", bool(compiled.buffer))
    print("bounds checked:", catches_an_overrun(games[0]))
