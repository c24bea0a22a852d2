"""One agent against a field. Each deal is replayed with that agent in every seat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cardagents.agent import Agent
from cardagents.lineup import Lineup
from cardagents.opponents import seating
from cardenvs import Batch, Game
from cardenvs.core.struct import Floats


@dataclass(frozen=True)
class Match:
    game: Game
    agents: Sequence[Agent]  # the one that plays alone, and then the field
    seed: int

    def __post_init__(self) -> None:
        seating(self.game.num_players, len(self.agents) - 1)  # refuses a field of the wrong size

    def play(self, deals: range) -> Batch:
        """The finished tables: for each deal, one with the agent in each seat."""
        players, count = self.game.num_players, len(deals)
        dealt = Batch(self.game, count, self.seed, first_table=deals.start)
        batch = dealt.take(np.arange(count).repeat(players))
        seated = np.tile(seating(players, len(self.agents) - 1) + 1, (count, 1))
        Lineup(self.game, self.agents).play(batch, seated)
        return batch

    def rewards(self, deals: range) -> Floats:
        """The agent's reward per round, as (deals, seats)."""
        players = self.game.num_players
        returns = self.play(deals)._returns().reshape(-1, players, players)
        return returns.diagonal(axis1=1, axis2=2) / self.game.num_rounds


def shards(deals: int, size: int) -> Iterator[range]:
    return (range(start, min(start + size, deals)) for start in range(0, deals, size))
