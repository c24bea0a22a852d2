"""The checksums of `cardenvs.testing`, with the agents. It runs compiled and as plain Python."""

import json
import sys
import warnings

import cardagents
import cardenvs
from cardagents.agent.catalog import baseline
from cardenvs.testing.checksums import checksums
from tests.catalog import WITHOUT_PRETRAINED


def agents(game):
    result = cardagents.arena(game, baseline(game), "random", deals=1, threads=2)
    batch = game.batch(1, seed=0)
    for _ in range(3):
        batch.step(batch.random_actions())
    names = ["search:simulations=12", *["pretrained"] * (game.id not in WITHOUT_PRETRAINED)]
    choices = [cardagents.make(name, game, 0).act_batch(batch.turn()).tolist() for name in names]
    return [result.rewards.tolist(), choices, batch.evaluate(0).tolist(), batch.playouts()]


def results(game_id, option_sets, moves, with_agents):
    games = [cardenvs.load(game_id, **options) for options in option_sets]
    found = [
        dict(checksums(game, seed, moves, cardagents.make(baseline(game), game, seed).act_batch))
        for seed, game in enumerate(games)
    ]
    return [*found, *(agents(game) for game in games[:with_agents])]


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)  # as NumPy says that something overflowed
    print(json.dumps(results(*json.load(sys.stdin))))
