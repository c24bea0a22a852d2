"""Trying actions in worlds: agents play on from each, to the round's end or to a horizon."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cardagents.agent.answers import blamed, refusal
from cardagents.agent.base import Agent, decide, users_code
from cardagents.agent.compiled import (
    BY_POLICY,
    IN_PYTHON,
    MOVES_A_CALL,
    Policy,
    chance_of_move,
    compiled_ways,
    legal_or_first,
)
from cardagents.agent.needs import needs_of
from cardagents.agent.sampling import Sampling, least_temperature
from cardagents.agent.stopping import check_not_stopped
from cardagents.networks.encoder import Encode, encoder_of
from cardagents.networks.rounded_network import RoundedNetwork
from cardagents.networks.weights import Layer
from cardagents.searching.memory import Memory, recall, sampled
from cardagents.searching.parts import Value, checked_answer
from cardenvs import Batch, Game, IllegalAction
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import contract, flow, journal
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.journal import JournalArrays
from cardenvs.engine.spec import GameSpec
from cardenvs.support.arrays import Bools, Floats, Ints, Records

_BY_NETWORK = BY_POLICY + 1
# The columns of a trial's row in `progress`.
_PENDING, _CHOICES, _FIELD = range(3)
# The players of the trials. One of the last two is a trial's field, which plays the other seats.
_OWN, _OTHERS, _STAND_IN = range(3)
_NONE = -1
_MOVES_A_STEP = 16  # one step of a network takes as long as so many moves


class _Player(NamedTuple):
    way: int
    network: RoundedNetwork
    has_features: bool
    temperature: float
    sample_after: int


class _Horizon(NamedTuple):
    """A trial stops at the seat's first choice after so many, or in a later round.

    The actions of one play count as one choice.
    """

    seat: int
    choices: int  # 0 if it stops with the round instead
    round: int


class StandIn(NamedTuple):
    """An agent that plays the other seats in a share of the worlds."""

    agent: Agent
    share: float


class OutOfSteps(Exception):
    """The trials in hand were given up."""


class Trials:
    """For one decision. `own` plays the searching seat, and `others` the rest.

    `steps` counts the work so far: one for each time that an agent or the value was asked, and a
    little for each move. Unlike a clock, it is the same on every machine. Rather than pass
    `most_steps`, the trials raise `OutOfSteps`.
    """

    def __init__(
        self,
        game: Game,
        own: Agent,
        others: Agent,
        value: Value | None = None,
        depth: int = 0,
        stand_in: StandIn | None = None,
    ) -> None:
        third, self._share = stand_in or StandIn(others, 0)
        self._game, self._agents, self._value = game, (own, others, third), value
        self._depth, self.steps, self.most_steps = 0 if value is None else depth, 0.0, math.inf
        self._policy, ways, _ = compiled_ways(self._agents, game)
        self._players = tuple(map(_player, self._agents, ways))
        self._memory = Memory.of(game, *(each.network for each in self._players))

    def spend(self, steps: float) -> None:
        if self.steps + steps > self.most_steps:
            raise OutOfSteps
        self.steps += steps

    def outcomes(self, worlds: Batch, actions: Ints) -> Floats:
        """(worlds, actions): what each earns the seat to act."""
        games = worlds.take(np.arange(len(worlds)).repeat(len(actions)))
        states = games.records
        seat, round_number = states[["player", "round"]][0].item()
        horizon = _Horizon(seat, self._depth, round_number)
        progress = np.zeros((len(games), 3), np.int64)
        progress[:, _PENDING] = np.tile(actions, len(worlds))
        # Evenly spread, as drawing them would only add noise.
        stands_in = np.diff(np.floor(self._share * np.arange(len(worlds) + 1) + 0.5))
        progress[:, _FIELD] = np.where(stands_in, _STAND_IN, _OTHERS).repeat(len(actions))
        before = states["returns"][:, seat].copy()
        self._play_compiled(games, horizon, progress)
        while self._ask(games, horizon, progress):
            self._play_compiled(games, horizon, progress)
        earned = states["returns"][:, seat] - before
        if self._value is not None and len(rows := np.flatnonzero(states["player"] != NOBODY)):
            self.spend(len(rows))
            with users_code("value of a search"):
                values = self._value.value(games.turn(rows))
            earned[rows] += checked_answer("value", values, rows.shape)
        return np.asarray(earned.reshape(len(worlds), -1))

    def _play_compiled(self, games: Batch, horizon: _Horizon, progress: Ints) -> None:
        game, row = self._game, 0
        driver = _driver(game.spec, self._policy, encoder_of(game).encode)
        tables = games.records, game.kernel.rules
        while row < len(games):
            check_not_stopped()
            arrays = games.raw.journal.for_a_run()
            most = int(min((self.most_steps - self.steps) * _MOVES_A_STEP, MOVES_A_CALL))
            trials = arrays, self._players, horizon, progress, self._memory
            row, work = driver(row, most, *tables, *trials)
            self.spend(work / _MOVES_A_STEP)

    def _ask(self, games: Batch, horizon: _Horizon, progress: Ints) -> bool:
        """For a move in each trial that waits for Python. Returns whether there was any."""
        if all(player.way != IN_PYTHON for player in self._players):
            return False
        states = games.records
        is_own = states["player"] == horizon.seat
        is_new = np.empty(len(games), bool)
        self._game.spec.compiled(_mark_new_plays)(states, self._game.kernel.rules, is_new)
        has_arrived = is_own & is_new & _is_due(horizon, progress[:, _CHOICES], states["round"])
        waits = (states["player"] != NOBODY) & ~has_arrived
        self.spend(int(waits.sum()))
        numbers = np.where(is_own, _OWN, progress[:, _FIELD])
        for number, agent in enumerate(self._agents):
            if (asked := waits & (numbers == number)).any():
                progress[asked, _PENDING] = decide(agent, games.turn(asked))[0]
                _check_legal(games, progress[:, _PENDING], asked, agent)
        progress[waits & is_new, _CHOICES] += 1
        return bool(waits.any())


def _player(agent: Any, way: int) -> _Player:
    if needs_of(agent).python or not hasattr(agent, "rounded_network"):
        return _Player(way, _no_network(), False, *Sampling())
    return _Player(_BY_NETWORK, agent.rounded_network, bool(agent.encoder), *agent.sampling)


def _check_legal(games: Batch, actions: Ints, asked: Bools, agent: Agent) -> None:
    for row in np.flatnonzero(games.raw.refused(actions, asked))[:1]:
        error = refusal(games.turn([row]), 0, int(actions[row]))
        raise blamed(IllegalAction(f"in a search's trial, {error}"), agent.name)


def _mark_new_plays(states: Records, options: Records, out: Bools) -> None:
    for row in range(len(states)):
        out[row] = not contract.is_mid_play(state_at(states, row), rules_at(options, 0))


@cache
def _no_network() -> RoundedNetwork:
    return RoundedNetwork.of([Layer(np.zeros((1, 1), np.float32), np.zeros(1, np.float32))])


@jitable
def _is_due(horizon: _Horizon, choices: Any, round_number: Any) -> Any:
    """For one trial or an array of them."""
    has_passed = (choices >= horizon.choices) | (round_number > horizon.round)
    return has_passed & (horizon.choices > 0)


@cache
def _driver(spec: GameSpec[Any], policy: Policy, encode: Encode) -> Any:
    def play_trials(
        first: int,
        most_work: int,
        states: Records,
        options: Records,
        arrays: JournalArrays,
        players: Sequence[_Player],
        horizon: _Horizon,
        progress: Ints,
        memory: Memory,
    ) -> tuple[int, int]:
        """Returns the row at which to go on, and the work done, in moves."""
        rules, work = rules_at(options, 0), 0
        for row in range(first, len(states)):
            state, now = state_at(states, row), row_at(progress, row)
            while state.player != NOBODY:
                if work > most_work or journal.is_full(arrays, row):
                    return row, work
                action, now[_PENDING] = now[_PENDING], _NONE
                if action == _NONE and flow.count_legal(state) == 1:
                    action = flow.random_action(state, 0)
                if action == _NONE:
                    is_own = state.player == horizon.seat
                    player = players[_OWN if is_own else now[_FIELD]]
                    is_new = not contract.is_mid_play(state, rules)
                    if is_own and is_new and _is_due(horizon, now[_CHOICES], state.round):
                        break
                    if player.way == IN_PYTHON:
                        break
                    if player.way == _BY_NETWORK:
                        overtime = state.moves - player.sample_after
                        heat = max(player.temperature, least_temperature(overtime))
                        has_run = recall(state, rules, player, int(is_own), memory, encode)
                        action = sampled(memory, heat, chance_of_move(state, 0))
                        work += _MOVES_A_STEP * has_run
                    elif player.way == BY_POLICY:
                        action = legal_or_first(
                            state, policy(state, rules, chance_of_move(state, 0))
                        )
                    else:
                        action = flow.random_action(state, chance_of_move(state, 0))
                    now[_CHOICES] += is_new
                journal.move(state, rules, action, arrays, row)
                if state.player != NOBODY or horizon.choices:
                    journal.carry_on(state, rules, False, arrays, row)
                work += 1
        return len(states), work

    return specialise(play_trials, spec.id, *spec.sources, policy, encode, vectorise=True)
