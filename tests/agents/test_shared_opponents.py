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


class InAnArray:
    def __init__(self, rows, answer=lambda masks: masks.argmax(axis=1)):
        self.memory, self.answer = np.zeros(rows), answer

    def act_batch(self, turn):
        self.memory[turn.row] += 1
        return self.answer(turn.action_mask)


def test_an_arenas_rows_stay_below_its_batch_size_and_end_with_it():
    game, agent = cardenvs.load("schafkopf"), InAnArray(16, lambda masks: 1 / 0)
    with pytest.raises(ZeroDivisionError) as _kept_with_its_frames:
        cardagents.arena(game, agent, "random", 4, batch_size=16)
    agent.answer = lambda masks: masks.argmax(axis=1)
    alone = cardagents.arena(game, agent, "random", 8, batch_size=16)
    (env := gymnasium.make_vec(ID, 3, opponents=agent)).reset(seed=0)
    assert cardagents.arena(game, agent, "random", 8, batch_size=16).mean == alone.mean
    with pytest.raises(IndexError, match=r"turn.row from 3 to 18 .* another environment"):
        gymnasium.make_vec(ID, 16, opponents=agent).reset(seed=0)
    env.close()


def test_copied_environments_keep_their_rows():
    env = gymnasium.make_vec(ID, 3, opponents=Remembering(), vectorization_mode="sync")
    env.reset(seed=0)
    step(env)
    twin = copy.deepcopy(env)
    twin.envs[1].reset(seed=7)
    for _ in range(12):
        step(twin)
    assert twin.envs[0].unwrapped._choices[0].rows == {0, 1, 2}
