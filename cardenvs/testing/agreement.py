"""A table, a batch's row 0 and the environment are the same game."""

import numpy as np

from cardenvs.interfaces.pettingzoo import CardEnv
from cardenvs.play.batch import Batch
from cardenvs.play.step import Step
from cardenvs.play.table import Table
from cardenvs.testing.comparing import (
    difference,
    observations,
    observed,
    position,
    require_same,
    shown_by,
)
from cardenvs.testing.faults import Fault
from cardenvs.testing.trial import LONGEST_EPISODE, Trial, legal_actions

_BATCH, _ENVIRONMENT = "a table and a batch part ways", "a table and the environment part ways"


def agreement(trial: Trial) -> int:
    """A table, a batch and the environment play the same game."""
    seeds = [2**70 if seed == 2 else 7 * seed for seed in trial.seeds(3)]
    return sum(_one_episode(trial, seed) for seed in seeds)


def _one_episode(trial: Trial, seed: int) -> int:
    game = trial.game
    table, batch, env = game.table(seed), game.batch(3, seed), CardEnv(game)
    step, moves = batch.reset(), 0
    env.reset(seed=seed)
    while not table.done and moves < LONGEST_EPISODE:
        _compare_turn(table, batch, step, env)
        actions, before = batch.random_actions(), table.returns
        step = batch.step(actions)
        table.play(actions[0])
        env.step(actions[0])
        moves += 1
        if step.last_action[0] not in (actions[0], -1):
            raise Fault(f"play must return its action or SECRET, not {step.last_action[0]}", table)
        own = {"the score": table.returns.tolist(), "the end of the episode": {table.done}}
        for what, rewards, ends in (
            (_BATCH, step.rewards[0], step.terminated[:1].tolist()),
            (_ENVIRONMENT, list(env.rewards.values()), env.terminations.values()),
        ):
            theirs = {"the score": (before + rewards).tolist(), "the end of the episode": {*ends}}
            require_same(what, own, theirs, table)
    if table.done:
        env.reset()
        _compare_turn(env.table, batch, step, env, " in the episode after a finished one")
    return moves


def _compare_turn(table: Table, batch: Batch, step: Step, env: CardEnv, when: str = "") -> None:
    legal_actions(table)  # for the faults that it finds
    game, own = table.game, position(table) | observations(table)
    seen = [batch.observe([seat, 0, 0])[0] for seat in range(game.num_players)]
    theirs = shown_by(game, step.player[0], batch.state()[0], step.action_mask[0], seen)
    require_same(_BATCH + when, own, theirs, table)
    if how := difference(observed(game, seen[table.player]), observed(game, step.observation[0])):
        raise Fault(f"{_BATCH}{when}: the step's observation differs {how}", table)
    views = [env.observe(agent) for agent in env.agents]
    player, seen = env.agents.index(env.agent_selection), [each["observation"] for each in views]
    theirs = shown_by(game, player, env.state(), views.pop(player)["action_mask"], seen)
    require_same(_ENVIRONMENT + when, own, theirs, table)
    if np.any([each["action_mask"] for each in views]):
        raise Fault(f"{_ENVIRONMENT}{when}: a seat that is not to act has a legal action", table)
