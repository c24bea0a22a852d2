"""A table, a batch's row 0 and the environment are the same game."""

import numpy as np

from cardenvs.interfaces.pettingzoo import CardEnv
from cardenvs.play.batch import Batch
from cardenvs.play.step import Step
from cardenvs.play.table import Table
from cardenvs.testing.faults import Fault, array_difference, first_of, value_difference
from cardenvs.testing.trial import LONGEST_EPISODE, Trial, legal_actions


def agreement(trial: Trial) -> int:
    """A table, a batch and the environment play the same game."""
    seeds = [2**70 if seed == 2 else 7 * seed for seed in trial.seeds(3)]
    return sum(_one_episode(trial, seed) for seed in seeds)


def _one_episode(trial: Trial, seed: int) -> int:
    game = trial.game
    table, batch, env = game.table(seed), game.batch(3, seed), CardEnv(game)
    step, earned, moves = batch.reset(), np.zeros(game.num_players), 0
    env.reset(seed=seed)
    while not table.done and moves < LONGEST_EPISODE:
        _compare_turn(table, batch, step, env)
        actions = batch.random_actions()
        step = batch.step(actions)
        table.play(actions[0])
        env.step(actions[0])
        earned, moves = earned + step.rewards[0], moves + 1
        if step.last_action[0] not in (actions[0], -1):
            raise Fault(f"play must return its action or SECRET, not {step.last_action[0]}", table)
        ends = {*env.terminations.values(), bool(step.terminated[0])}
        _require_same(
            table,
            {
                "the batch's score": value_difference(earned.tolist(), table.returns.tolist()),
                "the environment's reward": value_difference(
                    list(env.rewards.values()), step.rewards[0].tolist()
                ),
                "the end of the episode": value_difference(ends, {table.done}),
            },
        )
    if table.done:
        env.reset()
        _compare_turn(env.table, batch, step, env, "in the episode after a finished one, ")
    return moves


def _compare_turn(table: Table, batch: Batch, step: Step, env: CardEnv, when: str = "") -> None:
    game, state, legal = table.game, table.state(), legal_actions(table)
    common = {
        "the batch's seat to act": value_difference(step.player[0], table.player),
        "the selected agent": value_difference(env.agent_selection, f"player_{table.player}"),
        "the batch's mask": value_difference(np.flatnonzero(step.action_mask[0]).tolist(), legal),
        "the step's observation": array_difference(
            game.layout, step.observation[0], table.observe(table.player)
        ),
        "the batch's state": array_difference(game.state_layout, batch.state()[0], state),
        "the environment's state": array_difference(game.state_layout, env.state(), state),
    }
    _require_same(table, common, when=when)
    for seat, agent in enumerate(env.agents):
        own, seen = table.observe(seat), env.observe(agent)
        of_seat = {
            "the batch's observation": array_difference(
                game.layout, batch.observe([seat, 0, 0])[0], own
            ),
            "the environment's observation": array_difference(
                game.layout, seen["observation"], own
            ),
            "the environment's mask": value_difference(
                seen["action_mask"].nonzero()[0].tolist(), legal * (seat == table.player)
            ),
        }
        _require_same(table, of_seat, seat, when)


def _require_same(
    table: Table, differences: dict[str, str | None], seat: int | None = None, when: str = ""
) -> None:
    if difference := first_of(differences):
        raise Fault(f"compared with a table, {when}{difference}", table, seat)
