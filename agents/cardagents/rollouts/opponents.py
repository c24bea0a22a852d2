"""Who sits where, in each episode, around a learner."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardagents.agent.base import Agent, actor_of
from cardagents.agent.catalog import make
from cardagents.agent.protocols import AgentLike
from cardagents.drivers import call
from cardagents.rollouts.lineup import LEARNER, Lineup
from cardenvs import Batch, Game, Table
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import row_at, state_at
from cardenvs.engine.contract import BaseState
from cardenvs.engine.drivers import seating_ticket
from cardenvs.support.arrays import Bools, Ints, Records
from cardenvs.support.checks import whole_number

# None is the learner, and a list a pool to draw from in each episode.
Entry: TypeAlias = AgentLike | Sequence[AgentLike | None] | None
OpponentsLike: TypeAlias = AgentLike | Sequence[Entry] | Mapping[int, Entry]

MOST_SKIPPED = 200


class SeatingPlan(NamedTuple):
    entries: Ints  # a row to draw for each episode, with an entry for each seat
    pools: Ints  # by entry: the numbers of the agents to draw from
    sizes: Ints  # by entry: how many those are


@jitable
def draw_seats(state: BaseState, plan: SeatingPlan, seated: Ints) -> None:
    entries = row_at(plan.entries, seating_ticket(state, len(seated)) % len(plan.entries))
    for seat in range(len(seated)):
        place = seating_ticket(state, seat) % row_at(plan.sizes, 0)[entries[seat]]
        seated[seat] = row_at(plan.pools, entries[seat])[place]


def _draw_all_seats(states: Records, plan: SeatingPlan, seated: Ints) -> None:
    for row in range(len(states)):
        draw_seats(state_at(states, row), plan, row_at(seated, row))


def seating(players: int, entries: int) -> Ints:
    """For each seat of one agent, 0 in that seat and the number of an entry, from 1, elsewhere."""
    seats = np.arange(players)
    clockwise = (seats - seats[:, None]) % players
    if entries == 1:
        return np.minimum(clockwise, 1)
    if entries == players - 1:
        return clockwise
    if entries == players:
        return np.where(clockwise == 0, 0, seats + 1)
    raise ValueError(
        f"opponents must be one agent, or a list of {players - 1} or {players}, not of {entries}"
    )


def as_list(agents: Any) -> list[Any]:
    is_many = isinstance(agents, Sequence) and not isinstance(agents, str)
    return list(agents) if is_many else [agents]


def for_all_seats(
    game: Game, agents: AgentLike | Sequence[AgentLike], seed: int
) -> tuple[list[Agent], Ints]:
    """From one for all seats or one for each: the agents, and by seat the number of its own."""
    made = [make(agent, game, seed) for agent in as_list(agents)]
    players = game.num_players
    if len(made) not in (1, players):
        raise ValueError(f"the seats need one agent, or a list of {players}, not of {len(made)}")
    return made, np.arange(players) % len(made) + 1


class Opponents(Lineup):
    """If no entry is None, the learner takes one seat: `seat`, or else one drawn each episode.

    The draws depend on the table's seed, number and episode alone.
    """

    def __init__(
        self,
        game: Game,
        opponents: OpponentsLike | None,
        seed: int,
        seat: int | None = None,
        skip_forced: bool = False,
    ) -> None:
        players = game.num_players
        self._seat = None if seat is None else whole_number("seat", seat, 0, players - 1)
        pools = [as_list(entry) for entry in _entries(opponents, players)]
        if not all(pools):
            raise ValueError("a pool of opponents must hold at least one agent")
        self.places_learner = any(agent is None for pool in pools for agent in pool)
        if self.places_learner and len(pools) != players:
            raise ValueError(
                f"opponents with None for the learner must have an entry for each of the "
                f"{players} seats, not {len(pools)}"
            )
        entries = seating(players, len(pools))
        if self.places_learner:
            entries = np.arange(1, players + 1)[None]
        elif self._seat is not None:
            entries = entries[[self._seat]]

        sizes = np.array([1, *map(len, pools)], np.int64)
        members = np.full((len(sizes), sizes.max()), LEARNER, np.int64)
        self.plan = SeatingPlan(np.ascontiguousarray(entries, np.int64), members, sizes)
        agents = dict[int, Agent]()  # by identity, so that one is asked once for all its seats
        for entry, pool in enumerate(pools, 1):
            for place, agent in enumerate(pool):
                if agent is not None:
                    made = make(agent, game, seed)
                    agents[id(made)] = made
                    members[entry, place] = list(agents).index(id(made)) + 1
        super().__init__(game, list(agents.values()), skip_forced)

    @staticmethod
    def play_all_seats(batch: Batch, agents: Any, seed: int) -> None:
        """For `Batch.evaluate`, which plays in worlds that are drawn already."""
        made, seated = for_all_seats(batch.game, agents, seed)
        Lineup(batch.game, made, peek=True).play(batch, np.tile(seated, (len(batch), 1)))

    def seat(self, states: Records) -> Ints:
        """(tables, seats): the number of the agent that plays each seat, or LEARNER."""
        seated = np.empty((len(states), self.game.num_players), np.int64)
        call(_draw_all_seats, self.game.spec, states, self.plan, seated)
        return seated

    def shares(self) -> list[Fraction]:
        """By number, each agent's share of all seats in the long run."""
        (entries, pools, sizes), shares = self.plan, [Fraction(0)] * len(self.ways)
        for entry in entries.flat:
            for number in pools[entry, : sizes[entry]]:
                shares[number] += Fraction(1, entries.size * int(sizes[entry]))
        return shares

    def unite_twins(self) -> None:
        """Seat an object or a function that was given several times under one number."""
        firsts = dict[int, int]()
        for number in self.asked:
            first = firsts.setdefault(id(actor_of(self.agents[number])), number)
            self.plan.pools[self.plan.pools == number] = first

    def begin(
        self, batch: Batch, seated: Ints, rows: Bools, decks: Sequence[Sequence[int]] = ()
    ) -> Ints:
        """Seat the agents at these rows, and play on to the learner's first decision.

        Returns how many episodes each row passed over, as they ended without one. A row with
        one of the `decks` is dealt that in each of them, and in the one that begins.
        """
        self.claim_rows(len(batch))
        skipped = np.zeros(len(batch), np.int64)
        for _ in range(MOST_SKIPPED):
            for row, deck in enumerate(decks):
                if deck and rows[row]:
                    batch.raw.deal_in_order(row, deck)
            seated[rows] = self.seat(batch.records.compress(rows))
            self.play(batch, seated)
            rows = rows & batch.done
            if not rows.any():
                return skipped
            skipped += rows
            batch.raw.deal_anew(rows)
        raise self.never_acts()

    def begin_table(self, table: Table) -> tuple[Table, Ints, int]:
        """As `begin`: the table of the first episode that needs the learner, and its seating."""
        self.claim_rows(1)
        for skipped in range(MOST_SKIPPED):
            (seated,) = self.seat(table.records)
            self.play_table(table, seated)
            if not table.done:
                return table, seated, skipped
            table = table.next_episode(same_deals=True)
        raise self.never_acts()

    def never_acts(self) -> ValueError:
        who = "the learner" if self._seat is None else f"seat {self._seat}"
        return ValueError(
            f"{who} never gets to act in {self.game!r}: "
            f"{MOST_SKIPPED} episodes in a row ended without it"
        )


def _entries(opponents: OpponentsLike | None, players: int) -> Sequence[object]:
    if opponents is None:
        return [None] * players
    if isinstance(opponents, Mapping):
        for seat in opponents:
            whole_number("a seat of opponents", seat, 0, players - 1)
        return [opponents.get(seat) for seat in range(players)]
    return as_list(opponents)
