"""What agents would do in a layer's information states."""

from collections.abc import Iterator, Sequence

import numpy as np

from cardagents.agent.base import Agent
from cardagents.agent.needs import needs_of
from cardagents.evaluation.exact.audit import Answered, Audit
from cardagents.evaluation.exact.layers import Decisions
from cardagents.evaluation.exact.questions import MOST_AT_ONCE, Asker, MixtureAsker
from cardagents.evaluation.exact.tree import Level, Tree
from cardagents.networks.mixture import Mixed
from cardagents.networks.tabular import ByKeys
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints


class Panel:
    """`agents` has one for all seats, or one for each."""

    def __init__(self, tree: Tree, agents: Sequence[Agent], decks: Bytes, window: int) -> None:
        self._askers = [
            MixtureAsker(agent, True, tree, decks, window)
            if isinstance(agent, Mixed)
            else Asker(agent, needs_of(agent).is_policy, tree, decks, window)
            for agent in agents
        ]
        self._audits = {
            seat: Audit(asker) for seat, asker in enumerate(self._askers) if not asker.is_known
        }

    def chances(self, level: Level, decisions: Decisions) -> Floats:
        """Of each choice."""
        counts, chances = np.diff(decisions.choice_ends), np.ones(decisions.choice_ends[-1])
        for seat, is_asked in self._questions(decisions):
            asker, asked = self._askers[seat], np.flatnonzero(is_asked)
            parts = np.split(asked, range(MOST_AT_ONCE, len(asked), MOST_AT_ONCE))
            answers = [_answers(asker, level, decisions, part) for part in parts]
            chances[is_asked.repeat(counts)] = np.concatenate(answers)
            if seat in self._audits:
                self._audits[seat].repeat_once(Answered(level, decisions, chances, is_asked))
        return chances

    def confirm(self, level: Level, decisions: Decisions, chances: Floats) -> None:
        """After all that lies below the level, so that a slow change of mind shows as well."""
        for seat, is_asked in self._questions(decisions) if self._audits else ():
            if seat in self._audits:
                self._audits[seat].repeat_often(Answered(level, decisions, chances, is_asked))

    def _questions(self, decisions: Decisions) -> Iterator[tuple[int, Bools]]:
        """By agent. Nobody is asked where the move is forced, or the answer cannot matter."""
        is_open = decisions.matters & (np.diff(decisions.choice_ends) > 1)
        for seat in range(len(self._askers)):
            is_asked = is_open & (decisions.seats == seat) if len(self._askers) > 1 else is_open
            if is_asked.any():
                yield seat, is_asked


def _answers(asker: Asker, level: Level, decisions: Decisions, asked: Ints) -> Floats:
    histories = decisions.examples[asked].astype(np.int64)
    if not needs_of(asker.agent).python and isinstance(asker.agent, ByKeys):
        asker.agent.check_game(asker.tree.game)
        keys = level.layer.keys[histories, decisions.seats[asked]]
        return asker.agent.chances_at(keys, np.diff(decisions.choice_ends)[asked])
    return asker.chances(level, histories, np.arange(len(asked)))
