"""Determinized Monte Carlo search, for any game.

It draws worlds that the seat cannot tell from the true one, tries each action in each of them,
and lets the heuristic play the round out. All actions meet the same worlds, so what counts is an
action's gain over the heuristic's own choice, and that choice stands unless a gain is clear.
With too few simulations for all actions, those that did best in the first worlds are tried on.
"""

from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from cardagents.agent.compiled import MOVES_A_CALL, Policy
from cardagents.agent.game_agent import RecordAgent
from cardagents.agent.kit import Plausibility
from cardagents.agent.needs import COMPILED
from cardagents.agent.stopping import check_not_stopped
from cardagents.searching.parts import Searched
from cardagents.searching.playouts import (
    draw_world,
    plausibility_of,
    playout_policy,
    try_actions,
)
from cardenvs import Game, Turn
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member, record_dtype
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import flow
from cardenvs.engine.chance import derive
from cardenvs.engine.spec import GameSpec
from cardenvs.play.turn import true_records
from cardenvs.support.arrays import Bools, Floats, Ints, Records
from cardenvs.support.checks import whole_number

# By action: the sum of its gains, the sum of their squares, and whether it is still tried.
Tallies: TypeAlias = tuple[Floats, Floats, Bools]

DEFAULT_SIMULATIONS = 2000
MAX_SIMULATIONS = 1_000_000

_DRAWS_A_SIMULATION = 5  # at most, where plausible worlds are rare; few get the default's
_FEWEST_WORLDS = 6  # below which a standard error means little
_WORLDS_BETWEEN_CUTS = 16
_HOPELESS = 1.5  # standard errors by which an action must trail to be dropped
_CLEAR = 1.0  # and by which it must lead to be played
_MOVES_A_DRAW = 20  # roughly, in time


class _Progress:
    """Of the decision in hand, between two calls."""

    worlds: int = member(np.int64)
    spent: int = member(np.int64)
    draws: int = member(np.int64)
    key: int = member(np.int64)
    top: float = member(np.float64)
    candidates: int = member(np.int64)  # 0 between decisions


_PROGRESS = record_dtype(_Progress, {})


class SearchAgent(RecordAgent):
    """Its choice depends on its seed and on what the seat knows, and on nothing else."""

    needs = replace(COMPILED, microseconds=5000)

    def __init__(self, game: Game, seed: int, simulations: int = DEFAULT_SIMULATIONS) -> None:
        game.spec.require("resample")
        self._simulations = whole_number("simulations", simulations, 1, MAX_SIMULATIONS)
        name = (
            "search" if simulations == DEFAULT_SIMULATIONS else f"search:simulations={simulations}"
        )
        super().__init__(name, game, seed)

    def search(self, turn: Turn) -> Searched:
        return self._search(self._checked(turn, "search").game, true_records(turn))

    def choose_on_records(self, game: Game, states: Records) -> Ints:
        return self._search(game, states).actions

    def _search(self, game: Game, states: Records) -> Searched:
        driver = _driver(game.spec, playout_policy(game), plausibility_of(game))
        tallies = *np.empty((2, game.num_actions)), np.empty(game.num_actions, np.bool_)
        scratch = game.kernel.blank_records(2), tallies, np.empty(game.num_actions)
        row, progress, found = 0, np.zeros(1, _PROGRESS), Searched.blank(len(states), game)
        while row < len(states):
            check_not_stopped()
            arguments = game.kernel.rules, self._key, self._simulations
            row = driver(row, states, *arguments, *scratch, progress, *found)
        return found


@jitable
def _bound(gains: Floats, squares: Floats, action: int, worlds: int, errors: float) -> float:
    """An action's mean gain, plus so many standard errors."""
    mean = gains[action] / worlds
    variance = max(squares[action] / worlds - mean * mean, 0.0)
    return float(mean + errors * (variance / max(worlds - 1, 1)) ** 0.5)


@jitable
def _drop_hopeless(tallies: Tallies, worlds: int) -> int:
    """Returns how many actions stay open."""
    gains, squares, is_open = tallies
    candidates = 0
    for action in range(len(gains)):
        is_open[action] &= _bound(gains, squares, action, worlds, _HOPELESS) >= 0
        candidates += is_open[action]
    return candidates


@jitable
def _narrow(tallies: Tallies, now: _Progress, left: int, heuristic_choice: int) -> None:
    """Drop the worst actions until the simulations that are `left` buy the others enough worlds.

    The first world may take half of them, so that many actions get a chance.
    """
    gains, is_open = tallies[0], tallies[2]
    width = max(left // max(_FEWEST_WORLDS - now.worlds if now.worlds else 2, 1), 2)
    while now.worlds < _FEWEST_WORLDS and now.candidates > width:
        worst, least = heuristic_choice, (np.inf, 0)
        for action in range(len(gains)):
            score = gains[action], derive(now.key, 1 + action)
            if is_open[action] and action != heuristic_choice and score < least:
                worst, least = action, score
        is_open[worst], now.candidates = False, now.candidates - 1


@jitable
def _clearly_best(tallies: Tallies, worlds: int, heuristic_choice: int) -> int:
    gains, squares, is_open = tallies
    best, best_gain = heuristic_choice, 0.0
    for action in range(len(gains)):
        if worlds and is_open[action]:
            gain = _bound(gains, squares, action, worlds, -_CLEAR)
            if gain > best_gain:
                best, best_gain = action, gain
    return best


@jitable
def _begin(state: Any, now: _Progress, key: int, tallies: Tallies) -> None:
    gains, squares, is_open = tallies
    now.key, now.top = key, 0.0
    now.worlds = now.spent = now.draws = 0
    for action in range(len(gains)):
        gains[action] = squares[action] = 0.0
        is_open[action] = flow.is_legal(state, action)
        now.candidates += is_open[action]


@jitable
def _add_gains(
    tallies: Tallies, rewards: Floats, heuristic_choice: int, worlds: int, means: Floats
) -> None:
    gains, squares, is_open = tallies
    for action in range(len(gains)):
        if is_open[action]:
            gain = rewards[action] - rewards[heuristic_choice]
            gains[action] += gain
            squares[action] += gain**2
            means[action] = gains[action] / worlds


@cache
def _driver(spec: GameSpec[Any], policy: Policy, plausibility: Plausibility) -> Any:
    def search(
        first: int,
        states: Records,
        options: Records,
        agent_key: int,
        simulations: int,
        spares: Records,
        tallies: Tallies,
        rewards: Floats,
        progress: Records,
        actions: Ints,
        means: Floats,
    ) -> int:
        """Returns the row at which to go on."""
        rules, world, game = rules_at(options, 0), state_at(spares, 0), state_at(spares, 1)
        now, moves = state_at(progress, 0), 0
        most_draws = _DRAWS_A_SIMULATION * max(simulations, DEFAULT_SIMULATIONS)
        for row in range(first, len(states)):
            state = state_at(states, row)
            key = derive(agent_key, state.moves)
            heuristic_choice = policy(state, rules, key)
            if not now.candidates:
                means[row, heuristic_choice] = 0
                _begin(state, now, key, tallies)
                _narrow(tallies, now, simulations, heuristic_choice)
            while 1 < now.candidates <= simulations - now.spent and now.draws < most_draws:
                if moves > MOVES_A_CALL:
                    return row
                now.key = derive(now.key, 0)
                draws, now.top = draw_world(
                    state, rules, plausibility, now.key, world, now.top, most_draws - now.draws
                )
                now.draws += draws
                moves += try_actions(world, game, rules, policy, tallies[2], rewards)
                moves += _MOVES_A_DRAW * draws
                now.worlds, now.spent = now.worlds + 1, now.spent + now.candidates
                _add_gains(tallies, rewards, heuristic_choice, now.worlds, row_at(means, row))
                _narrow(tallies, now, simulations - now.spent, heuristic_choice)
                if now.worlds % _WORLDS_BETWEEN_CUTS == 0:
                    now.candidates = _drop_hopeless(tallies, now.worlds)
            if now.draws >= most_draws and now.worlds < _FEWEST_WORLDS:
                now.worlds = 0  # as the last of them need not even be plausible
            actions[row], now.candidates = _clearly_best(tallies, now.worlds, heuristic_choice), 0
        return len(states)

    return specialise(search, spec.id, *spec.sources, policy, plausibility)
