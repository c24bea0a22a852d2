"""What agents would do in a layer's information states."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardagents.evaluation.exact import layers
from cardagents.evaluation.exact.layers import Decisions
from cardagents.evaluation.exact.tree import Level, Tree
from cardagents.policies.agent import Agent
from cardagents.policies.answers import blamed, check_probabilities, refusal
from cardagents.policies.tabular import TabularAgent
from cardenvs import Table, Turn
from cardenvs.engine.journal import ACTION_BITS
from cardenvs.play import access
from cardenvs.support.arrays import Bytes, Floats, Ints, Records

_MOST_AT_ONCE = 2**14
_STRAY = 1e-6  # the probability that illegal actions may have, by rounding


@dataclass(frozen=True)
class _Past(access.Past):
    """Nothing is played again until the agent asks for it."""

    _tree: Tree
    _level: Level
    _rows: Ints
    _decks: Bytes
    _window: int

    @property
    def window(self) -> int:
        return self._window

    def events(self) -> Bytes:
        game, paths = self._tree.game, self._level.paths(self._rows)
        if not self._window:
            return super().events()
        books = access.Journal(game, 1, self._window, keeps_moves=False).books
        out = np.empty((len(paths), self._window), np.int32)
        table = access.blank_states(game, 1), access.rules_of(game)
        self._tree.run(layers.retrace_events, *table, paths, self._decks, books, out)
        return out.view(np.int8).reshape(len(paths), self._window, game.event_size)

    def part(self, begin: int, end: int) -> access.Past:
        return replace(self, _rows=self._rows[begin:end])

    def table(self, index: int, states: Records) -> Table:
        game, (path,) = self._tree.game, self._level.paths(self._rows[index : index + 1]).tolist()
        names = access.card_names(game)
        deals = [[names[card] for card in self._decks[-1 - move]] for move in path if move < 0]
        table = game.table(0, deals=deals)
        for move in path:
            if move >= 0:
                roll = move >> layers.ROLL_AT
                access.play_with_rolls(table, move & ACTION_BITS, [roll - 1] * bool(roll))
        return table


@dataclass(frozen=True)
class Panel:
    """`agents` has one for all seats, or one for each."""

    tree: Tree
    agents: Sequence[Agent]
    decks: Bytes
    window: int

    def chances(self, level: Level, decisions: Decisions) -> Floats:
        """Of each choice. Nobody is asked where the move is forced, or the answer cannot matter."""
        counts = np.diff(decisions.choice_ends)
        chances, is_open = np.ones(decisions.choice_ends[-1]), decisions.matters & (counts > 1)
        for seat, agent in enumerate(self.agents):
            is_asked = is_open & (decisions.seats == seat) if len(self.agents) > 1 else is_open
            asked = np.flatnonzero(is_asked)
            answers = [
                self._answers(agent, level, decisions, asked[start : start + _MOST_AT_ONCE])
                for start in range(0, len(asked), _MOST_AT_ONCE)
            ]
            if answers:
                chances[is_asked.repeat(counts)] = np.concatenate(answers)
        return chances

    def _answers(self, agent: Agent, level: Level, decisions: Decisions, asked: Ints) -> Floats:
        """The chances of the legal actions, one information state after the other."""
        game, rows = self.tree.game, decisions.examples[asked].astype(np.int64)
        if isinstance(agent, TabularAgent):  # whose keys the walk has already
            return agent._chances_at(game, level.layer.keys[rows, decisions.seats[asked]])
        past = _Past(self.tree, level, rows, self.decks, self.window)
        turn = Turn(game, level.layer.states, rows.copy(), past)
        is_legal = turn.action_mask != 0  # a copy, as the agent may change what it is given
        answers = np.asarray(agent.probabilities(turn), np.float64)
        if "state" in vars(turn):
            warnings.warn(
                f"agent {agent.name!r} reads turn.state, but is asked only once in each "
                "information state: the result is wrong if its play depends on hidden cards",
                stacklevel=1,
            )
        if answers.shape != is_legal.shape:
            check_probabilities(agent.name, answers, turn)
        chances = answers[is_legal]
        counts = decisions.choice_ends[asked + 1] - decisions.choice_ends[asked]
        sums = np.add.reduceat(chances, counts.cumsum() - counts)
        if not (chances.min() >= 0 and np.abs(sums - 1).max() <= _STRAY):
            turn.action_mask = is_legal.astype(np.int8)
            _check_closely(agent, turn, answers)
        return np.asarray(chances / sums.repeat(counts))


def _check_closely(agent: Agent, turn: Turn, answers: Floats) -> None:
    strays = np.where(turn.action_mask, 0, answers)
    for index in np.flatnonzero(strays.sum(axis=1) > _STRAY)[:1].tolist():
        raise blamed(refusal(turn, index, int(strays[index].argmax())), agent.name)
    check_probabilities(agent.name, answers, turn)
