"""Trying actions in worlds: agents play on from each, to the round's end or to a horizon."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cardagents.policies.agent import Agent, users_code
from cardagents.policies.answers import blamed, refusal
from cardagents.policies.compiled import (
    MOVES_A_CALL,
    CompiledAgent,
    Policy,
    chance_of_move,
    play_at_random,
)
from cardagents.policies.rounded_network import RoundedNetwork, Workspace, run
from cardagents.policies.sampling import least_temperature, picked
from cardagents.policies.stopping import check_not_stopped
from cardagents.policies.weights import Layer
from cardagents.searching.parts import Value, checked_answer
from cardagents.searching.rounded_agents import RoundedPolicy
from cardenvs import Batch, Game, IllegalAction
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import flow, journal
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.journal import Books
from cardenvs.engine.spec import GameSpec
from cardenvs.play import access
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records
from cardenvs.support.threads import split

_IN_PYTHON, _AT_RANDOM, _BY_POLICY, _BY_NETWORK = range(4)
# The columns of a trial's row in `progress`.
_PENDING, _CHOICES = range(2)
_NONE = -1
_PARTS_A_THREAD = 2


class _Player(NamedTuple):
    way: int
    network: RoundedNetwork
    temperature: float
    overtime_from: int


class _Horizon(NamedTuple):
    """A trial stops at the seat's first choice after so many, or in a later round."""

    seat: int
    choices: int  # 0 if it stops with the round instead
    round: int


class Trials:
    """`own` plays the searching seat, and `others` the rest. With a `value`, it needs a `depth`."""

    def __init__(
        self, game: Game, own: Agent, others: Agent, value: Value | None, depth: int, threads: int
    ) -> None:
        self._threads = threads
        self._game, self._agents, self._value, self._depth = game, (own, others), value, depth
        compiled = [each._policy for each in self._agents if type(each) is CompiledAgent]
        self._policy = next((p for p in compiled if p is not play_at_random), play_at_random)
        self._players = tuple(map(self._player, self._agents))

    def outcomes(self, worlds: Batch, actions: Ints) -> tuple[Floats, int]:
        """(worlds, actions): what each earns the seat to act. Also the choices that this took."""
        games = worlds.take(np.arange(len(worlds)).repeat(len(actions)))
        states = access.states_of(games)
        seat, round_number = states[["player", "round"]][0].item()
        horizon = _Horizon(seat, 0 if self._value is None else self._depth, round_number)
        progress = np.zeros((len(games), 2), np.int64)
        progress[:, _PENDING] = np.tile(actions, len(worlds))
        before = states["returns"][:, seat].copy()
        while self._play_on(games, horizon, progress):
            pass
        earned = states["returns"][:, seat] - before
        if self._value is not None and len(rows := np.flatnonzero(states["player"] != NOBODY)):
            with users_code("value of a search"):
                values = self._value.value(games.turn(rows))
            earned[rows] += checked_answer("value", values, rows.shape)
        return earned.reshape(len(worlds), -1), int(progress[:, _CHOICES].sum()) + len(games)

    def to_the_end(self) -> "Trials":
        """The same, without the value."""
        return Trials(self._game, *self._agents, None, 0, self._threads)

    def _play_on(self, games: Batch, horizon: _Horizon, progress: Ints) -> bool:
        """As far as compiled code can, and then a move more. Returns whether that was needed."""
        states, rows = access.states_of(games), len(games)
        part = max(rows // (_PARTS_A_THREAD * self._threads), 1) if self._threads > 1 else rows
        split(self._play_compiled, rows, self._threads, part, games, horizon, progress)
        if all(player.way != _IN_PYTHON for player in self._players):
            return False
        is_own = states["player"] == horizon.seat
        is_due = (progress[:, _CHOICES] >= horizon.choices) | (states["round"] > horizon.round)
        is_asked = (states["player"] != NOBODY) & ~(is_own & is_due & (horizon.choices > 0))
        for agent, is_its in zip(self._agents, (is_own, ~is_own), strict=True):
            if (asked := is_asked & is_its).any():
                progress[asked, _PENDING] = agent._decide(games.turn(asked))[0]
                progress[asked, _CHOICES] += 1
                _check_legal(games, progress[:, _PENDING], asked, agent)
        return bool(is_asked.any())

    def _play_compiled(
        self, row: int, end: int, games: Batch, horizon: _Horizon, progress: Ints
    ) -> None:
        game, networks = self._game, (each.network for each in self._players)
        tables = access.states_of(games), access.rules_of(game), access.journal_of(games).books
        spares = Workspace.of(*networks), np.empty(game.num_actions, np.int8)
        while row < end:
            check_not_stopped()
            driver = _driver(access.spec_of(game), self._policy)
            row = driver(row, end, *tables, self._players, horizon, progress, *spares)

    def _player(self, agent: Agent) -> _Player:
        if isinstance(agent, RoundedPolicy):
            sampling = agent._sampling
            return _Player(
                _BY_NETWORK, agent.network, float(sampling.temperature), sampling.overtime_from
            )
        ways = {self._policy: _BY_POLICY, play_at_random: _AT_RANDOM}
        way = ways.get(agent._policy, _IN_PYTHON) if type(agent) is CompiledAgent else _IN_PYTHON
        return _Player(way, _no_network(), 0.0, 0)


def _check_legal(games: Batch, actions: Ints, asked: Bools, agent: Agent) -> None:
    for row in np.flatnonzero(access.refused(games, actions, asked))[:1]:
        error = refusal(games.turn([row]), 0, int(actions[row]))
        raise blamed(IllegalAction(f"in a search's playout, {error}"), agent.name)


@cache
def _no_network() -> RoundedNetwork:
    return RoundedNetwork.of([Layer(np.zeros((1, 1), np.float32), np.zeros(1, np.float32))])


@jitable
def _network_move(state: Any, rules: Any, player: _Player, space: Workspace, mask: Bytes) -> int:
    legal = row_at(mask, 0)
    flow.write_turn(state, rules, row_at(space.inputs, 0), legal)
    run(player.network, space)
    temperature = max(player.temperature, least_temperature(state.moves - player.overtime_from))
    return picked(row_at(space.outputs, 0), legal, temperature, chance_of_move(state, 0))


@cache
def _driver(spec: GameSpec[Any], policy: Policy) -> Any:
    def play_trials(
        first: int,
        end: int,
        states: Records,
        options: Records,
        books: Books,
        players: Sequence[_Player],
        horizon: _Horizon,
        progress: Ints,
        space: Workspace,
        mask: Bytes,
    ) -> int:
        """Returns the row at which to go on."""
        rules, moves = rules_at(options, 0), 0
        for row in range(first, end):
            state, now = state_at(states, row), row_at(progress, row)
            while state.player != NOBODY:
                action, now[_PENDING] = now[_PENDING], _NONE
                if action == _NONE and flow.count_legal(state) == 1:
                    action = flow.random_action(state, 0)
                if action == _NONE:
                    is_own = state.player == horizon.seat
                    is_due = now[_CHOICES] >= horizon.choices or state.round > horizon.round
                    player = players[0 if is_own else 1]
                    if player.way == _IN_PYTHON or (horizon.choices and is_own and is_due):
                        break
                    if moves > MOVES_A_CALL // 10:
                        return row
                    if player.way == _BY_NETWORK:
                        action = _network_move(state, rules, player, space, mask)
                    elif player.way == _BY_POLICY:
                        action = policy(state, rules, chance_of_move(state, 0))
                    else:
                        action = flow.random_action(state, chance_of_move(state, 0))
                    now[_CHOICES], moves = now[_CHOICES] + 1, moves + 1
                journal.move(state, rules, action, books, row)
                if state.player != NOBODY or horizon.choices:
                    journal.carry_on(state, rules, False, books, row)
        return end

    return specialise(play_trials, spec.id, *spec.sources, policy, vectorise=True)
