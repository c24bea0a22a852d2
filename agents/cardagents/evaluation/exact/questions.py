"""Asking one agent about some histories, with its memory brought there first if it has one."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cardagents.agent.answers import blamed, check_probabilities, refusal
from cardagents.agent.base import Agent, decide
from cardagents.evaluation.exact import layers
from cardagents.evaluation.exact.tree import Level, Tree
from cardagents.rollouts.replaying import replayed
from cardenvs import Table, Turn
from cardenvs.engine.journal import ACTION_BITS
from cardenvs.episodes.journal import Journal
from cardenvs.play.turn import true_records
from cardenvs.play.turn_sources import TurnSource
from cardenvs.support.arrays import Bytes, Floats, Ints, Records

MOST_AT_ONCE = 4096  # as in the arena, so an array of memories that serves there serves here

_STRAY = 1e-6  # the probability that illegal actions may have, by rounding


@dataclass(frozen=True)
class _Paths(TurnSource):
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
        arrays = Journal(game, 1, self._window, keeps_moves=False).arrays
        out = np.empty((len(paths), self._window), np.int32)
        table = game.kernel.blank_records(1), game.kernel.rules
        self._tree.run(layers.retrace_events, *table, paths, self._decks, arrays, out)
        return out.view(np.int8).reshape(len(paths), self._window, game.event_size)

    def part(self, begin: int, end: int) -> TurnSource:
        return replace(self, _rows=self._rows[begin:end])

    def table(self, index: int, states: Records) -> Table:
        (path,) = self._level.paths(self._rows[index : index + 1])
        decks, moves = self._decks[-1 - path[path < 0]], path[path >= 0]
        rolls = [[roll - 1] if roll else [] for roll in (moves >> layers.ROLL_AT).tolist()]
        return replayed(self._tree.game, decks, (moves & ACTION_BITS).tolist(), rolls)


class _Question(Turn):
    """It notes what the agent reads. An error in its place could be caught."""

    has_read_state = has_read_row = False

    @property
    def state(self) -> Bytes:
        self.has_read_state = True
        return np.zeros((len(self), self.game.state_size), np.int8)

    @property
    def row(self) -> Ints:
        self.has_read_row = True
        return self._rows

    @row.setter
    def row(self, rows: Ints) -> None:
        self._rows = rows


@dataclass
class Asker:
    """An agent that reads `turn.row` may keep a memory under it, unless it `is_known` not to."""

    agent: Agent
    is_known: bool
    tree: Tree
    decks: Bytes
    window: int
    _may_remember: bool = False
    _random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def chances(
        self, level: Level, histories: Ints, rows: Ints, *, in_order: bool = False
    ) -> Floats:
        """Those of the legal actions, one history after the other, at tables with these `rows`.

        With `in_order`, the agent first meets its seat's earlier decisions in any case.
        """
        # Built-in lots, and the worlds for `act(table)`, come from a table's key.
        keys = self._random.integers(2**63, size=len(rows))
        if is_reminded := in_order or self._may_remember:
            self._remind(level, histories, rows, keys)
        turn = self._question(level, histories, rows, keys)
        is_legal = turn.action_mask != 0  # a copy, as the agent may change what it is given
        try:
            answers = np.asarray(self.agent.probabilities(turn), np.float64)
        except Exception:
            if is_reminded or self.is_known or not turn.has_read_row:
                raise
        finally:
            self._note_what_it_read(turn)
        if self._may_remember and not is_reminded:
            return self.chances(level, histories, rows)

        if answers.shape != is_legal.shape:
            check_probabilities(self.agent.name, answers, turn)
        chances, counts = answers[is_legal], is_legal.sum(axis=1)
        sums = np.add.reduceat(chances, counts.cumsum() - counts)
        if not (chances.min() >= 0 and np.abs(sums - 1).max() <= _STRAY):
            turn.action_mask = is_legal.astype(np.int8)
            _check_closely(self.agent, turn, answers)
        return np.asarray(chances / sums.repeat(counts))

    def _remind(self, level: Level, histories: Ints, rows: Ints, keys: Ints) -> None:
        """Let it make the earlier decisions of each history's seat, forced ones too, as in play."""
        seats, earlier = level.layer.states["player"][histories], []
        while level.above is not None:
            level, histories = level.above, level.layer.parents[histories].astype(np.int64)
            if (own := level.layer.states["player"][histories] == seats).any():
                earlier.append((level, histories[own], rows[own], keys[own]))
        for decisions in reversed(earlier):
            turn = self._question(*decisions)
            try:
                decide(self.agent, turn)
            except Exception:
                # A subclass that is only measured may have a stub there. Others raise again.
                self.agent.probabilities(turn)
            finally:
                self._note_what_it_read(turn)

    def _question(self, level: Level, histories: Ints, rows: Ints, keys: Ints) -> _Question:
        source = _Paths(self.tree, level, histories, self.decks, self.window)
        turn = _Question(self.tree.game, level.layer.states, histories, source)
        turn.row, true_records(turn)["key"] = rows.copy(), keys
        return turn

    def _note_what_it_read(self, turn: _Question) -> None:
        self._may_remember |= turn.has_read_row and not self.is_known
        if turn.has_read_state:
            raise ValueError(
                f"agent {self.agent.name!r} reads turn.state, which has the hidden cards, so it "
                "has no exact exploitability: let it choose from what its seat knows"
            ) from None


class MixtureAsker(Asker):
    """By Kuhn's theorem, each member counts as much as it was likely to make the seat's moves."""

    agent: Any

    def chances(
        self, level: Level, histories: Ints, rows: Ints, *, in_order: bool = False
    ) -> Floats:
        seats, now = level.layer.states["player"][histories], self._turn(level, histories)
        odds = self.agent.shares[seats]
        while level.above is not None:
            actions = level.layer.moves[histories] & ACTION_BITS
            level, histories = level.above, level.layer.parents[histories].astype(np.int64)
            if len(own := np.flatnonzero(level.layer.states["player"][histories] == seats)):
                turn, taken = self._turn(level, histories[own]), (np.arange(len(own)), actions[own])
                for number, member in enumerate(self.agent.members):
                    odds[own, number] *= member.probabilities(turn)[taken]
        odds[~odds.any(axis=1)] = 1  # where no member ever gets
        members = zip(odds.T / odds.sum(axis=1), self.agent.members, strict=True)
        chances = sum(share[:, None] * member.probabilities(now) for share, member in members)
        return np.extract(now.action_mask, chances)

    def _turn(self, level: Level, histories: Ints) -> Turn:
        return Turn(self.tree.game, level.layer.states, histories)


def _check_closely(agent: Agent, turn: Turn, answers: Floats) -> None:
    strays = np.where(turn.action_mask, 0, answers)
    for index in np.flatnonzero(strays.sum(axis=1) > _STRAY)[:1].tolist():
        raise blamed(refusal(turn, index, int(strays[index].argmax())), agent.name)
    check_probabilities(agent.name, answers, turn)
