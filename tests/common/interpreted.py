"""All that some short games show, as checksums. It runs compiled and as plain Python."""

import json
import sys
import warnings
import zlib

import numpy as np

import cardagents
import cardenvs
from cardagents.policies.catalog import baseline


def checksums(game, seed, moves):
    def checksum(*arrays):
        return zlib.crc32(b"".join(np.ascontiguousarray(each).tobytes() for each in arrays))

    batch, agent = game.batch(2, seed, threads=2), cardagents.make(baseline(game), game, seed)
    found = {"reset": checksum(*vars(batch.reset()).values())}
    for number in range(moves):
        actions = [batch.random_actions()[0], *agent.act_batch(batch.turn([1]))]
        if batch._states["fouls_below"][0] and number % 17 == 16:
            actions[0] = number % game.num_actions
        found[f"step {number}"] = checksum(*vars(batch.step(actions)).values())
        if number % 23 == 5:
            worlds = batch.take([0, 1])
            worlds.resample(number % game.num_players, seed)
            found[f"worlds {number}"] = checksum(batch.state(), worlds.state(), batch.observe(1))
    table = game.table(seed)
    while len(table.history) < 20 and not table.done:
        table.play(agent.act(table))
    return found | {"table": table.resample(0, seed).render() + table.information_state(1)}


def agents(game):
    result = cardagents.arena(game, baseline(game), "random", deals=1, threads=2)
    batch = game.batch(1, seed=0)
    for _ in range(3):
        batch.step(batch.random_actions())
    names = ["search:simulations=12", *["pretrained"] * (game.id != "leduc-v0")]
    choices = [cardagents.make(name, game, 0).act_batch(batch.turn()).tolist() for name in names]
    return [result.rewards.tolist(), choices, batch.evaluate(0).tolist(), batch.playouts()]


def results(game_id, option_sets, moves, with_agents):
    games = [cardenvs.load(game_id, **options) for options in option_sets]
    found = [checksums(game, seed, moves) for seed, game in enumerate(games)]
    return [*found, *(agents(game) for game in games[:with_agents])]


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)  # as NumPy says that something overflowed
    print(json.dumps(results(*json.load(sys.stdin))))
