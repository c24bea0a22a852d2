"""What the tests of the collector share."""

from collections import defaultdict

import numpy as np

import cardagents
import cardenvs

TABLES = 6


def by_checksum(observations, masks):
    """A policy without chance whose choices vary."""
    choice = observations.sum(axis=1, dtype=int) % masks.sum(axis=1)
    return (masks.cumsum(axis=1) > choice[:, None]).argmax(axis=1)


def value_of(states):
    return states.sum(axis=-1, dtype=int) % 7 / 7


class Learner:
    """It reuses its array and spoils what it is given, as careless policies do."""

    def __init__(self):
        self.calls, self.memory = 0, np.zeros((TABLES, 2))

    def act_batch(self, turn):
        self.calls += 1
        self.memory[:] = np.stack([turn.seat, turn.first], axis=1)
        actions, values = by_checksum(turn.observation, turn.action_mask), value_of(turn.state)
        turn.observation[:] = turn.seat[:] = 0
        return actions, {"value": values, "memory": self.memory}


def collected(collector, episodes, windows):
    """By (row, episode, seat), each decision as (its window, its index)."""
    record, reached, rng = defaultdict(list), np.zeros(TABLES), np.random.default_rng(0)
    while reached.min() < episodes:
        data = collector.collect(rng.choice(windows))
        for n, key in enumerate(zip(data.row, data.episode, data.seat, strict=True)):
            record[key].append((data, n))
            reached[key[0]] = max(reached[key[0]], key[1])
    return {key: decisions for key, decisions in record.items() if key[1] < episodes}


def leduc_collector(**keywords):
    return cardagents.Collector(cardenvs.load("leduc").batch(TABLES, seed=1), Learner(), **keywords)
