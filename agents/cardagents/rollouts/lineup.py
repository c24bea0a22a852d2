"""Agents that play a batch's tables on until an episode ends or the learner is to act."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cardagents.agent import answers as answering
from cardagents.agent.base import Agent, act_fairly, actor_of, decide
from cardagents.agent.compiled import (
    BY_POLICY,
    IN_PYTHON,
    MOVES_A_CALL,
    Policy,
    chance_of_move,
    compiled_ways,
)
from cardagents.agent.needs import needs_of
from cardagents.agent.stopping import check_not_stopped
from cardagents.rollouts.claims import Claim
from cardenvs import Batch, Game, IllegalAction, Table
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import flow, journal
from cardenvs.engine.contract import NOBODY, usual
from cardenvs.engine.journal import Books
from cardenvs.engine.spec import GameSpec
from cardenvs.play import access
from cardenvs.support.arrays import Bools, Ints, Records

LEARNER = 0
_IF_FORCED = BY_POLICY + 1


class Forfeit(NamedTuple):
    row: int
    seat: int
    reason: str


class Lineup:
    """The agents are numbered from 1. The built-in fast ones play in one compiled loop.

    `skip_forced` spares the learner a move that is the only legal one, and `spares_agents` the
    others. With `forfeits`, a bad answer ends its game, and not the run. Only with `peek` does
    `turn.state` have the true cards.
    """

    def __init__(
        self,
        game: Game,
        agents: Sequence[Agent],
        skip_forced: bool = False,
        *,
        spares_agents: bool = False,
        forfeits: bool = False,
        peek: bool = False,
        names: Sequence[str] = (),
    ) -> None:
        self.agents = dict(enumerate(agents, LEARNER + 1))
        self._names = dict(enumerate(names or [agent.name for agent in agents], LEARNER + 1))
        self._forfeits, asked = forfeits, _IF_FORCED if spares_agents else IN_PYTHON
        self._policy, ways, keys = compiled_ways(agents, game)
        learner = _IF_FORCED if skip_forced else IN_PYTHON
        self._ways = np.array([learner, *(asked if way == IN_PYTHON else way for way in ways)])
        self._keys = np.array([0, *keys], np.int64)
        self._peek, self._claims = peek, dict[int, Claim]()

    def claim_rows(self, count: int) -> None:
        """Beyond one call of `play`, unless it has them. An actor has the same in all its seats."""
        by_actor = {id(claim.actor): claim for claim in self._claims.values()}
        for number, agent in self.agents.items():
            if not needs_of(agent).is_shareable:
                if id(actor := actor_of(agent)) not in by_actor:
                    by_actor[id(actor)] = Claim(actor, count)
                self._claims[number] = by_actor[id(actor)]

    def give_up_rows(self) -> None:
        self._claims.clear()

    def act(self, number: int, table: Table) -> int:
        """That agent's choice at a single table."""
        try:
            return act_fairly(self.agents[number], table, self._first_row(number))
        except IndexError as error:
            self._explain_rows(error)
            raise

    def asks(self, number: int) -> bool:
        """Whether this agent plays outside the compiled loop."""
        return bool(self._ways[number] in (IN_PYTHON, _IF_FORCED))

    def play(self, batch: Batch, seated: Ints, answers: list[Ints] | None = None) -> list[Forfeit]:
        """`seated` has the number of the agent in each seat of each table, or LEARNER.

        `answers` gets the rows and actions of the agents that are asked.
        """
        in_python, forfeits = list(filter(self.asks, self.agents)), list[Forfeit]()
        if is_passing := bool(in_python and not self._claims):
            self.claim_rows(len(batch))
        try:
            while True:
                check_not_stopped()
                self._play_compiled(batch, seated)
                if not (in_python and self._ask(batch, seated, in_python, answers, forfeits)):
                    return forfeits
        except IndexError as error:
            self._explain_rows(error)
            raise
        finally:
            if is_passing:
                self.give_up_rows()

    def compile(self, game: Game) -> None:
        """Call each driver that `play` needs, for a move at most."""
        for number in self.agents:
            batch = game.batch(1, seed=0)
            self._play_compiled(batch, np.full((1, game.num_players), LEARNER))
            if self.asks(number):
                self._ask(batch, np.full((1, game.num_players), number), [number], None, [])

    def _explain_rows(self, error: IndexError) -> None:
        for number, claim in self._claims.items():
            if claim.first:
                error.add_note(
                    f"Agent {self._names[number]!r} gets turn.row from {claim.first} to "
                    f"{claim.end - 1} here, as it also plays in another environment or collector. "
                    "Close or delete that first, give each an agent of its own, or keep the "
                    "memories in a dict."
                )

    def _first_row(self, number: int) -> int:
        return self._claims[number].first if number in self._claims else 0

    def _play_compiled(self, batch: Batch, seated: Ints) -> None:
        game, row = batch.game, 0
        while row < len(batch) and self._ways.any():
            check_not_stopped()
            cast, books = (seated, self._ways, self._keys), access.journal_of(batch).for_a_run()
            row = _driver(access.spec_of(game), self._policy)(
                row, access.states_of(batch), access.rules_of(game), cast, books
            )

    def _ask(
        self,
        batch: Batch,
        seated: Ints,
        numbers: list[int],
        answers: list[Ints] | None,
        forfeits: list[Forfeit],
    ) -> bool:
        """One move at each table where one of these agents is to act. Returns if there was any."""
        players = access.players(batch)
        to_act = np.where(players == NOBODY, LEARNER, seated[np.arange(len(batch)), players])
        actions, active = np.zeros(len(batch), np.int64), to_act != LEARNER
        for number in numbers:
            if len(rows := np.flatnonzero(to_act == number)):
                turn = batch.turn(rows) if self._peek else access.veiled(batch.turn(rows))
                turn.row = rows + self._first_row(number)
                nonsense = dict[int, str]() if self._forfeits else None
                actions[rows] = decide(self.agents[number], turn, nonsense)[0]
                if nonsense is not None:
                    forfeits += self._forfeit(batch, actions, to_act == number, nonsense, number)
        active &= players != NOBODY
        try:
            access.advance(batch, actions, active)
        except IllegalAction as error:
            culprit = self._names[to_act[access.refused(batch, actions, active).argmax()]]
            raise answering.blamed(error, culprit) from None
        if answers is not None:
            answers.append(np.stack([np.flatnonzero(active), actions[active]]))
        return bool(active.any())

    def _forfeit(
        self, batch: Batch, actions: Ints, asked: Bools, nonsense: dict[int, str], number: int
    ) -> list[Forfeit]:
        """End the games in which this agent's answer is refused."""
        refused, forfeits = access.refused(batch, actions, asked), []
        turn, indices = batch.turn(refused), np.flatnonzero(refused[asked]).tolist()
        for place, (row, index) in enumerate(zip(turn.row.tolist(), indices, strict=True)):
            error = nonsense.get(index) or answering.refusal(turn, place, int(actions[row]))
            forfeits.append(Forfeit(row, int(turn.seat[place]), f"{self._names[number]}: {error}"))
        access.abandon(batch, refused)
        return forfeits


def blamed(error: IllegalAction, agent: Agent) -> Exception:
    return answering.blamed(error, agent.name)


def events_needed(agents: Iterable[Agent]) -> int:
    return max((needs_of(agent).events for agent in agents), default=0)


def journal_for(
    game: Game,
    size: int,
    agents: Sequence[Agent],
    events: int,
    starts: access.Starts | None = None,
    *,
    outcomes: bool = False,
    moves: bool = False,
) -> access.Journal | None:
    """With what is asked for, and as much of the past as these agents can read."""
    at_tables = [needs_of(agent).tables for agent in agents]
    window = max(events * any(needs_of(agent).history for agent in agents), events_needed(agents))
    if not (window or any(at_tables) or starts or outcomes or moves):
        return None
    return access.Journal(
        game,
        size,
        window,
        starts,
        keeps_moves=moves or window > 0 or any(at_tables),
        keeps_outcomes=outcomes,
    )


@jitable
def _play_on(
    first: int,
    states: Records,
    rules: Any,
    cast: tuple[Ints, Ints, Ints],
    books: Books,
    policy: Policy,
) -> int:
    """Returns the row at which to go on."""
    moves, ways, keys = 0, row_at(cast[1], 0), row_at(cast[2], 0)
    for row in range(first, len(states)):
        state, seated = state_at(states, row), row_at(cast[0], row)
        while state.player != NOBODY and ways[seated[state.player]] != IN_PYTHON:
            if moves == MOVES_A_CALL or journal.is_full(books, row):
                return row
            agent, acted = seated[state.player], state.acted
            if ways[agent] == BY_POLICY:
                action = policy(state, rules, chance_of_move(state, keys[agent]))
            elif ways[agent] == _IF_FORCED and flow.count_legal(state) > 1:
                break
            else:
                action = flow.random_action(state, chance_of_move(state, keys[agent]))
            journal.move(state, rules, action, books, row)
            if ways[agent] == _IF_FORCED and agent != LEARNER:
                state.acted = acted  # so that `Turn.first` marks the first time that it is asked
            journal.carry_on(state, rules, False, books, row)
            moves += 1
    return len(states)


@cache
def _driver(spec: GameSpec[Any], policy: Policy) -> Any:
    def play_on(
        first: int, states: Records, options: Records, cast: tuple[Ints, Ints, Ints], books: Books
    ) -> int:
        rules = rules_at(options, 0)
        if rules.is_usual:
            return _play_on(first, states, usual(rules), cast, books, policy)
        return _play_on(first, states, rules, cast, books, policy)

    return specialise(play_on, spec.id, *spec.sources, policy)
