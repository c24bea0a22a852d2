"""An opponent with a memory, which several environments share."""

import copy

import gymnasium
import numpy as np
import pytest

import cardagents
import cardenvs

ID = "cardenvs/Schafkopf-v0"
HAND = cardenvs.load("schafkopf").layout["hand"]


class Remembering:
    """Keeps each seat's first hand, which all its later ones must be a part of."""

    def __init__(self):
        self.hands = {}

    def act_batch(self, turn):
        for row, seat, first, hand in zip(
            turn.row.tolist(),
            turn.seat.tolist(),
            turn.first,
            turn.observation[:, HAND],
            strict=True,
        ):
            if first:
                self.hands[row, seat] = hand
            assert (hand <= self.hands[row, seat]).all()
        return turn.action_mask.argmax(axis=1)

    @property
    def rows(self):
        return {row for row, _ in self.hands}


def step(env):
    masks = np.array(env.call("action_masks"))
    env.step(masks.argmax(axis=1))


def test_each_environment_has_rows_of_its_own():
    shared = Remembering()
    envs = [
        gymnasium.make_vec(ID, 2, opponents=shared, vectorization_mode=mode)
        for mode in ("sync", None, None)
    ]
    for seed, env in enumerate(envs):
        env.reset(seed=10 * seed)
    for number in range(20):
        for env in envs:
            step(env)
        if number == 3:
            cardagents.arena(cardenvs.load("schafkopf"), shared, shared, 1, seed=99)
    assert shared.rows == set(range(10))


@pytest.mark.parametrize("mode", ["sync", None])
def test_rows_begin_at_0_where_no_open_environment_has_them(mode):
    shared, other = Remembering(), Remembering()
    (kept := gymnasium.make_vec(ID, 2, opponents=other, vectorization_mode=mode)).reset(seed=0)
    (closed := gymnasium.make_vec(ID, 2, opponents=shared, vectorization_mode=mode)).reset(seed=0)
    closed.close()
    for seed in range(3):
        gymnasium.make_vec(ID, 2, opponents=shared, vectorization_mode=mode).reset(seed=seed)
        kept.reset(seed=seed)
        step(kept)
    assert shared.rows | other.rows == {0, 1}


def test_copied_environments_keep_their_rows():
    env = gymnasium.make_vec(ID, 3, opponents=Remembering(), vectorization_mode="sync")
    env.reset(seed=0)
    step(env)
    twin = copy.deepcopy(env)
    twin.envs[1].reset(seed=7)
    for _ in range(12):
        step(twin)
    assert twin.envs[0].unwrapped._choices[0].rows == {0, 1, 2}
