"""Determinized Monte Carlo search, for any game.

It draws worlds that the seat cannot tell from the true one, tries each action in each of them,
and lets the heuristic play the round out. All actions meet the same worlds, so what counts is an
action's gain over the heuristic's own choice, and that choice stands unless a gain is clear.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from cardagents.compiled import CompiledAgent, Policy, play_at_random
from cardagents.heuristics import HEURISTICS, PLAUSIBILITIES
from cardenvs import Game
from cardenvs.core import contract, flow
from cardenvs.core.cache import specialise
from cardenvs.core.chance import derive, fraction
from cardenvs.core.checks import whole_number
from cardenvs.core.contract import NOBODY, GameSpec
from cardenvs.core.intrinsics import copy_state
from cardenvs.core.jit import jitable
from cardenvs.core.struct import Bools, Floats, Ints, Records
from cardenvs.core.views import rules_at, state_at

# (state, rules, seat) -> from 0 to 1, how well the other hands fit what their seats have done
Plausibility: TypeAlias = Callable[[Any, Any, int], float]

DEFAULT_SIMULATIONS = 2000
MAX_SIMULATIONS = 1_000_000

_DRAWS_TO_FIND_THE_TOP = 200
_DRAWS_A_SIMULATION = 5  # at most, where plausible worlds are rare
_FEWEST_WORLDS = 6  # below which a standard error means little
_WORLDS_BETWEEN_CUTS = 16
_HOPELESS = 1.5  # standard errors by which an action must trail to be dropped
_CLEAR = 1.0  # and by which it must lead to be played
_SIMULATIONS_A_CALL = 8000  # so that Ctrl-C gets through


class SearchAgent(CompiledAgent):
    """Its choice depends on its seed and on what the seat knows, and on nothing else."""

    def __init__(self, game: Game, seed: int, simulations: int = DEFAULT_SIMULATIONS) -> None:
        self._simulations = whole_number("simulations", simulations, 1, MAX_SIMULATIONS)
        name = (
            "search" if simulations == DEFAULT_SIMULATIONS else f"search:simulations={simulations}"
        )
        super().__init__(name, HEURISTICS.get(game.id, play_at_random), game, seed)

    def _choose(self, game: Game, states: Records, actions: Ints) -> None:
        driver = _driver(game._spec, self._policy, PLAUSIBILITIES.get(game.id, always_plausible))
        tallies = *np.empty((2, game.num_actions)), np.empty(game.num_actions, np.bool_)
        scratch = game._blank_states(2), *tallies
        tables = max(_SIMULATIONS_A_CALL // self._simulations, 1)
        for start in range(0, len(states), tables):
            rows = slice(start, start + tables)
            arguments = game._rules_record, self._key, self._simulations
            driver(states[rows], *arguments, *scratch, actions[rows])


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
def _drop_hopeless(gains: Floats, squares: Floats, is_open: Bools, worlds: int) -> int:
    """Returns how many actions stay open."""
    candidates = 0
    for action in range(len(gains)):
        is_open[action] &= _bound(gains, squares, action, worlds, _HOPELESS) >= 0
        candidates += is_open[action]
    return candidates


@jitable
def _clearly_best(gains: Floats, squares: Floats, is_open: Bools, worlds: int, usual: int) -> int:
    best, best_gain = usual, 0.0
    for action in range(len(gains)):
        if worlds >= _FEWEST_WORLDS and is_open[action]:
            gain = _bound(gains, squares, action, worlds, -_CLEAR)
            if gain > best_gain:
                best, best_gain = action, gain
    return best


@cache
def _driver(spec: GameSpec[Any], policy: Policy, plausibility: Plausibility) -> Any:
    def search(
        states: Records,
        options: Records,
        agent_key: int,
        simulations: int,
        spares: Records,
        gains: Floats,
        squares: Floats,
        is_open: Bools,
        actions: Ints,
    ) -> None:
        rules, world, game = rules_at(options, 0), state_at(spares, 0), state_at(spares, 1)
        for row in range(len(states)):
            state, candidates = state_at(states, row), 0
            for action in range(len(gains)):
                gains[action] = squares[action] = 0.0
                is_open[action] = flow.is_legal(state, action)
                candidates += is_open[action]
            key = derive(agent_key, state.moves)
            usual = policy(state, rules, key)

            worlds = spent = 0
            draws_left, top = _DRAWS_A_SIMULATION * simulations, 0.0
            while candidates > 1 and spent + candidates <= simulations and draws_left > 0:
                key = derive(key, 0)
                draws, top = draw_world(state, rules, plausibility, key, world, top, draws_left)
                draws_left -= draws
                usual_reward = 0.0
                for step in range(len(gains)):
                    action = (usual + step) % len(gains)
                    if is_open[action]:
                        copy_state(game, world)
                        play_out(game, rules, policy, action)
                        reward = contract.reward(game, rules, state.player)
                        usual_reward = reward if action == usual else usual_reward
                        gains[action] += reward - usual_reward
                        squares[action] += (reward - usual_reward) ** 2
                worlds, spent = worlds + 1, spent + candidates
                if worlds % _WORLDS_BETWEEN_CUTS == 0:
                    candidates = _drop_hopeless(gains, squares, is_open, worlds)
            actions[row] = _clearly_best(gains, squares, is_open, worlds, usual)

    return specialise(search, spec.id, *spec.sources, policy, plausibility)
