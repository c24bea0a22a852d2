"""One game under test, and the positions at which the checks look at it."""

import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import SupportsIndex, TypeAlias

from cardenvs.engine.setup import DERIVED
from cardenvs.play.game import Game
from cardenvs.play.table import Table
from cardenvs.testing.faults import Fault, Skipped

Policy: TypeAlias = Callable[[Table], SupportsIndex | str]
Unseen: TypeAlias = Callable[[Table, list[str], int], Sequence[int]]
Announced: TypeAlias = Callable[[Table, list[str]], object]

LONGEST_EPISODE = 5000  # moves; a check looks no further
_SHORT_ROUND = 16  # moves


@dataclass(frozen=True)
class Trial:
    """A game under one set of options, with the keywords that `check_game` describes."""

    game: Game
    policy: Policy | None = None
    unseen: Unseen | None = None
    announced: Announced | None = None
    effort: float = 1

    @property
    def can_resample(self) -> bool:
        spec = self.game.spec
        return spec.resample is not DERIVED and spec.retell is not DERIVED

    def require_resampling(self) -> None:
        if not self.can_resample:
            raise Skipped("the GameSpec has neither has_seen, nor resample and retell")

    def scaled(self, amount: int) -> int:
        return max(round(amount * self.effort), 1)

    def seeds(self, amount: int) -> range:
        """A short game gets more episodes, since each has few positions."""
        return range(self.scaled(amount * (8 if self.is_short else 1)))

    @cached_property
    def is_short(self) -> bool:
        tables = (last(positions(self.game.table(n), n), _SHORT_ROUND) for n in range(3))
        return all(table.rounds_over for table in tables)

    def choose(self, table: Table, rng: random.Random, whim: float) -> SupportsIndex | str:
        """The policy's action, or with the chance `whim` a random one."""
        legal = legal_actions(table)
        return rng.choice(legal) if rng.random() < whim or not self.policy else self.policy(table)

    def sample(self, episodes: int, share: float) -> Iterator[tuple[Table, int, int]]:
        """`some_positions` with their seeds, of further episodes while there are too few."""
        seeds, wanted = self.seeds(episodes), max(self.scaled(40), 6)
        for seed in count():
            if seed not in seeds and wanted <= 0:
                return
            for table, seat in self.some_positions(seed, share):
                wanted -= 1
                yield table, seat, seed

    def some_positions(self, seed: int, share: float) -> Iterator[tuple[Table, int]]:
        """Each deal and this share of the other positions, each with a seat to look from.

        The policy plays with whims, and fouls where the rules let it.
        """
        game, rng = self.game, random.Random(seed)
        table, whim = game.table(seed), rng.choice((0.05, 0.5, 1))
        if table.done:
            raise Fault("deal must set state.player to a seat, not to NOBODY", table)
        share = max(share, 0.5) if self.is_short else share * min(self.effort, 1)
        while not table.done and len(table._history.moves) < 400:
            if rng.random() < share or not moves_in_round(table):
                yield table, rng.randrange(game.num_players)
            action = self.choose(table, rng, whim)
            if table.records["fouls_below"] and rng.random() < 0.1:
                action = rng.randrange(int(table.records["fouls_below"][0]))
            table.play(action)


def positions(table: Table, seed: int = 0) -> Iterator[Table]:
    """Play at random, and yield the table before each move and after the last."""
    rng = random.Random(seed)
    while not table.done:
        yield table
        table.play(rng.choice(legal_actions(table)))
    yield table


def last(tables: Iterator[Table], most_moves: int = LONGEST_EPISODE) -> Table:
    return deque(islice(tables, most_moves + 1), 1)[0]


def moves_in_round(table: Table) -> int:
    return len(table._history.moves) - int(table._history.openings[-1]["moves"][0])


def legal_actions(table: Table) -> list[int]:
    """Of a table in play, with the faults that would leave a check stuck or in a loop."""
    game, legal = table.game, table.legal_actions()
    if not 0 <= table.player < game.num_players:
        raise Fault(f"state.player is {table.player}, which is no seat", table)
    if not legal:
        raise Fault("find_legal allows no action", table, table.player)
    if legal[-1] >= game.num_actions:
        raise Fault(f"find_legal allows the action {legal[-1]}, which has no name", table)
    if table.records["rolls_made"][0] > game.spec.max_rolls:
        raise Fault(f"the last move made more rolls than max_rolls={game.spec.max_rolls}", table)
    most = game.setup.most_moves
    if len(table._history.moves) >= most and moves_in_round(table) >= most:
        raise Fault(f"a round goes on after most_moves={most} moves", table)
    return legal
