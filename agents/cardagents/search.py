"""Determinized Monte Carlo search, for any game.

It draws worlds that the seat cannot tell from the true one, tries each action in each of them,
and lets the heuristic play the round out. All actions meet the same worlds, so what counts is an
action's gain over the heuristic's own choice, and that choice stands unless a gain is clear.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from cardagents.compiled import MOVES_A_CALL, CompiledAgent, Policy, play_at_random
from cardagents.heuristics import HEURISTICS, PLAUSIBILITIES
from cardagents.stopping import check_not_stopped
from cardenvs import Game
from cardenvs.core import contract, flow
from cardenvs.core.cache import specialise
from cardenvs.core.chance import derive, fraction
from cardenvs.core.checks import whole_number
from cardenvs.core.contract import NOBODY, GameSpec
from cardenvs.core.jit import jitable
from cardenvs.core.struct import Bools, Floats, Ints, Records, member, record_dtype
from cardenvs.core.views import rules_at, state_at
from cardenvs.core.wide import copy_state

# (state, rules, seat) -> from 0 to 1, how well the other hands fit what their seats have done
Plausibility: TypeAlias = Callable[[Any, Any, int], float]

# By action: the sum of its gains, the sum of their squares, and whether it is still tried.
Tallies: TypeAlias = tuple[Floats, Floats, Bools]

DEFAULT_SIMULATIONS = 2000
MAX_SIMULATIONS = 1_000_000

_DRAWS_TO_FIND_THE_TOP = 200
_DRAWS_A_SIMULATION = 5  # at most, where plausible worlds are rare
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


class SearchAgent(CompiledAgent):
    """Its choice depends on its seed and on what the seat knows, and on nothing else."""

    def __init__(self, game: Game, seed: int, simulations: int = DEFAULT_SIMULATIONS) -> None:
        self._simulations = whole_number("simulations", simulations, 1, MAX_SIMULATIONS)
        name = (
            "search" if simulations == DEFAULT_SIMULATIONS else f"search:simulations={simulations}"
        )
        super().__init__(name, playout_policy(game), game, seed)

    def _choose(self, game: Game, states: Records, actions: Ints) -> None:
        driver = _driver(game._spec, self._policy, plausibility_of(game))
        tallies = *np.empty((2, game.num_actions)), np.empty(game.num_actions, np.bool_)
        scratch = game._blank_states(2), tallies
        row, progress = 0, np.zeros(1, _PROGRESS)
        while row < len(states):
            check_not_stopped()
            arguments = game._rules_record, self._key, self._simulations
            row = driver(row, states, *arguments, *scratch, progress, actions)


def playout_policy(game: Game) -> Policy:
    return HEURISTICS.get(game.id, play_at_random)


def plausibility_of(game: Game) -> Plausibility:
    return PLAUSIBILITIES.get(game.id, always_plausible)


@jitable
def always_plausible(state: Any, rules: Any, seat: int) -> float:
    return 1.0


@jitable
def _bound(gains: Floats, squares: Floats, action: int, worlds: int, errors: float) -> float:
    """An action's mean gain, plus so many standard errors."""
    mean = gains[action] / worlds
    variance = max(squares[action] / worlds - mean * mean, 0.0)
    return float(mean + errors * (variance / max(worlds - 1, 1)) ** 0.5)


@jitable
def draw_world(
    state: Any,
    rules: Any,
    plausibility: Plausibility,
    key: int,
    world: Any,
    top: float,
    most_draws: int,
) -> tuple[int, float]:
    """Draw until a world passes, by its weight against the `top` one so far, which starts at 0.

    Returns the number of draws and the new top weight. The last draw stands in any case.
    """
    warm_up = 0 if top else _DRAWS_TO_FIND_THE_TOP
    for draws in range(1, most_draws + 1):
        copy_state(world, state)
        flow.resample(world, rules, state.player, derive(key, 2 * draws))
        weight = plausibility(world, rules, state.player)
        top = max(top, weight)
        passes = fraction(derive(key, 2 * draws + 1)) * top <= weight
        if passes and (draws > warm_up or top == 1):
            return draws, top
    return most_draws, top


@jitable
def play_out(game: Any, rules: Any, policy: Policy, action: int) -> None:
    """The action, and then the policy's until the round ends."""
    while True:
        flow.move(game, rules, action)
        if game.player == NOBODY:
            return
        flow.prepare_turn(game, rules)
        action = policy(game, rules, derive(game.key, game.moves))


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
def _clearly_best(tallies: Tallies, worlds: int, usual: int) -> int:
    gains, squares, is_open = tallies
    best, best_gain = usual, 0.0
    for action in range(len(gains)):
        if worlds >= _FEWEST_WORLDS and is_open[action]:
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
def _try_actions(
    world: Any, game: Any, rules: Any, policy: Policy, usual: int, tallies: Tallies
) -> int:
    """Play each open action out in a copy of `world`. Returns the moves that this took."""
    gains, squares, is_open = tallies
    usual_reward, moves = 0.0, 0
    for step in range(len(gains)):
        action = (usual + step) % len(gains)
        if is_open[action]:
            copy_state(game, world)
            play_out(game, rules, policy, action)
            reward = contract.reward(game, rules, world.player)
            usual_reward = reward if action == usual else usual_reward
            gains[action] += reward - usual_reward
            squares[action] += (reward - usual_reward) ** 2
            moves += game.moves - world.moves
    return moves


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
        progress: Records,
        actions: Ints,
    ) -> int:
        """Returns the row at which to go on."""
        rules, world, game = rules_at(options, 0), state_at(spares, 0), state_at(spares, 1)
        now, moves, most_draws = state_at(progress, 0), 0, _DRAWS_A_SIMULATION * simulations
        for row in range(first, len(states)):
            state = state_at(states, row)
            key = derive(agent_key, state.moves)
            usual = policy(state, rules, key)
            if not now.candidates:
                _begin(state, now, key, tallies)
            while 1 < now.candidates <= simulations - now.spent and now.draws < most_draws:
                if moves > MOVES_A_CALL:
                    return row
                now.key = derive(now.key, 0)
                draws, now.top = draw_world(
                    state, rules, plausibility, now.key, world, now.top, most_draws - now.draws
                )
                now.draws += draws
                moves += (
                    _try_actions(world, game, rules, policy, usual, tallies) + _MOVES_A_DRAW * draws
                )
                now.worlds, now.spent = now.worlds + 1, now.spent + now.candidates
                if now.worlds % _WORLDS_BETWEEN_CUTS == 0:
                    now.candidates = _drop_hopeless(tallies, now.worlds)
            actions[row], now.candidates = _clearly_best(tallies, now.worlds, usual), 0
        return len(states)

    return specialise(search, spec.id, *spec.sources, policy, plausibility)
