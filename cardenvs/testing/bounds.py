"""All stays within the bounds that the game states."""

from collections.abc import Iterator

import numpy as np

from cardenvs.engine.layout import Layout
from cardenvs.play.batch import Batch
from cardenvs.play.game import Game
from cardenvs.play.step import Step
from cardenvs.play.table import Table
from cardenvs.support.arrays import Bytes, Floats, Ints
from cardenvs.testing.faults import Fault, field_at
from cardenvs.testing.trial import Trial, last, positions

_TABLES, _SEED = 64, 1
# Each with the row at which it shows.
_Faults = Iterator[tuple[int, str]]


def bounds(trial: Trial) -> int:
    """Fields, rewards and the length of a round stay in bounds, and a seat can always move."""
    looked = 0
    # First what a random batch does not reach: the policy's positions, and a finished table.
    for seed in trial.seeds(1):
        for table, _ in trial.some_positions(seed, share=0.2):
            looked += _look_at(table)
        looked += _look_at(last(positions(table, seed)))
    return looked + _of_a_batch(trial)


def _look_at(table: Table) -> int:
    game = table.game
    seen = np.array([table.observe(seat) for seat in range(game.num_players)])
    for seat, what in _outside("observation", game.layout, seen):
        raise Fault(what, table, seat)
    for _, what in _outside("state", game.state_layout, table.state()[None]):
        raise Fault(what, table)
    if table.rounds_over:
        for _, what in _wrong_rewards(game, np.array([table._paid])):
            raise Fault(what, table)
    return 1


def _of_a_batch(trial: Trial) -> int:
    game, steps = trial.game, max(trial.scaled(400), 10 if trial.is_short else 100)
    batch, moves = game.batch(_TABLES, _SEED), np.zeros(_TABLES, np.int64)
    step, paid = batch.reset(), np.zeros(_TABLES, np.bool_)
    for number in range(steps):
        for row, what in _faults_of(batch, step, moves, paid, number):
            place = f"row {row} of game.batch({_TABLES}, seed={_SEED})"
            raise Fault(f"{what}\n  at: {place}, after {number} steps of random_actions()")
        rounds = batch.records["round"].copy()
        step = batch.step(batch.random_actions())
        paid = step.terminated | (batch.records["round"] != rounds)
        moves = np.where(paid, 0, moves + 1)
    return steps * _TABLES


def _faults_of(batch: Batch, step: Step, moves: Ints, paid: np.ndarray, number: int) -> _Faults:
    game, most = batch.game, batch.game.setup.most_moves
    for row in np.flatnonzero((step.player < 0) | (step.player >= game.num_players)).tolist():
        yield row, f"state.player is {step.player[row]}, which is no seat"
    for row in np.flatnonzero(~step.action_mask.any(axis=1)).tolist():
        yield row, f"find_legal allows seat {step.player[row]} no action"
    for row in np.flatnonzero(moves >= most).tolist():
        yield row, f"a round goes on after most_moves={most} moves"
    if paid.any():
        for index, what in _wrong_rewards(game, step.rewards[paid]):
            yield int(np.flatnonzero(paid)[index]), what
    seats = (np.arange(_TABLES) + number) % game.num_players
    for row, what in _outside("observation", game.layout, batch.observe(seats)):
        yield row, f"for seat {seats[row]}, {what}"
    yield from _outside("state", game.state_layout, batch.state())


def _outside(name: str, layout: Layout, arrays: Bytes) -> _Faults:
    if (wrong := (arrays < layout.low) | (arrays > layout.high)).any():
        row, index = np.argwhere(wrong)[0].tolist()
        stated = f"its feature states {layout.low[index]} to {layout.high[index]}"
        yield row, f"the {name} has {arrays[row, index]} in the {field_at(layout, index)}; {stated}"


def _wrong_rewards(game: Game, rewards: Floats) -> _Faults:
    low, high = game.reward_range
    for row, seat in np.argwhere(~((low <= rewards) & (rewards <= high))).tolist():
        yield row, f"seat {seat} is paid {rewards[row, seat]}, outside reward_range={low, high}"
    if game.setup.is_zero_sum:
        is_off = np.abs(rewards.sum(axis=1)) > 1e-9 * np.abs(rewards).max(axis=1, initial=1)
        for row in np.flatnonzero(is_off).tolist():
            yield row, f"is_zero_sum is set, but a round pays {rewards[row].tolist()}"
