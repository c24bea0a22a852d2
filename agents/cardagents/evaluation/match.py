"""One agent against a field. Each deal is replayed with that agent in every seat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cardagents.policies.agent import Agent
from cardagents.policies.compiled import CompiledAgent
from cardagents.rollouts.lineup import Lineup
from cardagents.rollouts.opponents import seating
from cardenvs import Batch, Game, Table
from cardenvs.play import access
from cardenvs.render.narration import signed
from cardenvs.support.arrays import Floats, Ints

Pick: TypeAlias = Literal["worst", "best", "first"]

_DIRECTIONS = {"worst": 1, "best": -1, "first": 0}


class Candidate(NamedTuple):
    """A game that may be kept. They sort from the most wanted."""

    rank: float
    deal: int
    seat: int
    # Of the agents that were asked from Python: a user's might choose otherwise a second time.
    answers: list[int]


class Outcome(NamedTuple):
    rewards: Floats  # the agent's, per round, as (deals, seats)
    candidates: list[Candidate]


@dataclass(frozen=True)
class Match:
    game: Game
    agents: Sequence[Agent]  # the one that plays alone, and then the field
    seed: int
    keep: int = 0
    pick: Pick = "worst"

    def __post_init__(self) -> None:
        self._seating()  # refuses a field of the wrong size
        if self.pick not in _DIRECTIONS:
            raise ValueError(f"pick accepts {', '.join(_DIRECTIONS)}, not {self.pick!r}")

    @property
    def is_built_in(self) -> bool:
        """Whether its outcome is sure to be the same however the deals are cut into shards."""
        return all(isinstance(agent, CompiledAgent) for agent in self.agents)

    def compile(self) -> None:
        Lineup(self.game, self.agents).compile(self.game)

    def play(self, deals: range) -> Outcome:
        players, count = self.game.num_players, len(deals)
        dealt = Batch(self.game, count, self.seed, first_table=deals.start)
        batch, answers = dealt.take(np.arange(count).repeat(players)), list[Ints]()
        seated = np.tile(self._seating(), (count, 1))
        Lineup(self.game, self.agents).play(batch, seated, answers if self.keep else None)
        returns = access.returns(batch).reshape(-1, players, players).diagonal(axis1=1, axis2=2)
        rewards = returns / self.game.num_rounds
        return Outcome(rewards, self._candidates(deals, rewards, answers) if self.keep else [])

    def table_of(self, candidate: Candidate) -> Table:
        """That game again, with its history."""
        _, deal, seat, answers = candidate
        lineup, seated, asked = Lineup(self.game, self.agents), self._seating()[seat], iter(answers)
        table = Table(self.game, self.seed, row=deal)
        while not table.done:
            number = seated[table.player]
            table.play(next(asked) if lineup.asks(number) else lineup.agents[number].act(table))
        table.names = [
            f"{lineup.agents[number].name[-200:]} #{n}" for n, number in enumerate(seated)
        ]
        earned = signed(table.returns[seat])
        table.note = f"Arena deal {deal} of seed {self.seed}. Seat {seat} played alone: {earned}."
        return table

    def _seating(self) -> Ints:
        return seating(self.game.num_players, len(self.agents) - 1) + 1

    def _candidates(self, deals: range, rewards: Floats, answers: list[Ints]) -> list[Candidate]:
        ranks, players = _DIRECTIONS[self.pick] * rewards.ravel(), self.game.num_players
        rows, actions = np.concatenate([np.empty((2, 0), np.int64), *answers], axis=1)
        return [
            Candidate(
                ranks[row], deals[row // players], row % players, actions[rows == row].tolist()
            )
            for row in ranks.argsort(kind="stable")[: self.keep].tolist()
        ]


def shards(deals: int, size: int) -> Iterator[range]:
    return (range(start, min(start + size, deals)) for start in range(0, deals, size))
