"""One agent against a field. Each deal is replayed with that agent in every seat."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from cardagents.agent.base import Agent
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import Digested
from cardagents.evaluation.luck import REDRAWS, Control, Luck
from cardagents.rollouts.lineup import Forfeit, Lineup, journal_for
from cardagents.rollouts.opponents import seating
from cardenvs import Batch, Game, Table
from cardenvs.engine.chance import EVALUATION, stream_key
from cardenvs.play import access
from cardenvs.render.narration import signed
from cardenvs.support.arrays import Bytes, Floats, Ints, Records

Pick: TypeAlias = Literal["worst", "best", "first"]
OnIllegal: TypeAlias = Literal["raise", "forfeit"]

NO_FORFEIT, BY_AGENT, BY_FIELD = range(3)

_DIRECTIONS = {"worst": 1, "best": -1, "first": 0}


class Candidate(NamedTuple):
    """A game that may be kept. They sort from the most wanted."""

    rank: float
    deal: int
    seat: int
    # Of the agents that were asked from Python: a user's might choose otherwise a second time.
    answers: list[int]
    forfeit: str = ""


class Outcome(NamedTuple):
    """Of a shard. The arrays go by deal and by the seat of the agent that plays alone."""

    rewards: Floats  # per round
    candidates: list[Candidate]
    sheets: Floats | None = None  # (deals, rounds, seats, `game.outcome_fields`)
    forfeits: Bytes | None = None  # NO_FORFEIT, BY_AGENT or BY_FIELD
    first_forfeit: tuple[int, str] | None = None  # the deal, and the reason
    luck: Floats | None = None  # by deal and kind


@dataclass(frozen=True)
class Terms:
    """What holds for all matches of a run."""

    starts: access.Starts | None = None
    illegal: OnIllegal = "raise"
    skip_forced: bool = False
    events: int = 0
    keeps_outcomes: bool = False
    peek: bool = False
    control: Control | None = None

    def first_rounds(self, deals: range) -> Ints:
        """The round in which each deal begins."""
        if not self.starts:
            return np.zeros(len(deals), np.int64)
        rounds = self.starts.states["round"].astype(np.int64)
        return np.asarray(rounds[np.arange(deals.start, deals.stop) % len(rounds)])


@dataclass(frozen=True)
class Match:
    game: Game
    agents: Sequence[Agent]  # the one that plays alone, and then the field
    seed: int
    keep: int = 0
    pick: Pick = "worst"
    terms: Terms = Terms()
    aliases: Sequence[str] = ()  # in place of the agents' own names
    proxies: Sequence[Agent] = ()  # which the line-up asks in their place

    def __post_init__(self) -> None:
        self._seating()  # refuses a field of the wrong size
        if self.pick not in _DIRECTIONS:
            raise ValueError(f"pick accepts {', '.join(_DIRECTIONS)}, not {self.pick!r}")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.aliases or (agent.name for agent in self.agents))

    @property
    def is_built_in(self) -> bool:
        """Whether its outcome is sure to be the same however the deals are cut into shards."""
        control = self.terms.control
        is_users = bool(control and control.is_users)
        return all(needs_of(each).is_shareable for each in self.agents) and not is_users

    @property
    def is_mirrored(self) -> bool:
        """Whether a deal's replays are sure to be one and the same game, whose rewards cancel."""
        are_fixed = all(  # a search goes by its seed
            not (needs.python or needs.is_slow) and needs.lots == "none"
            for needs in map(needs_of, self.agents)
        )
        is_zero_sum = access.setup_of(self.game).is_zero_sum
        return is_zero_sum and are_fixed and all(_are_alike(a, self.agents[0]) for a in self.agents)

    def compile(self) -> None:
        self._dealt(range(1))
        self._lineup().compile(self.game)

    def play(self, deals: range) -> Outcome:
        game, count, answers = self.game, len(deals), list[Ints]()
        players = game.num_players
        batch = self._dealt(deals).take(np.arange(count).repeat(players))
        seated = np.tile(self._seating(), (count, 1))
        starts = access.states_of(batch).copy() if self.terms.control else None
        forfeits = sorted(self._lineup().play(batch, seated, answers if self.keep else None))
        earned = access.earned(batch).reshape(-1, players, players).diagonal(axis1=1, axis2=2)
        rewards = earned / (game.num_rounds - self.terms.first_rounds(deals)[:, None])

        blame = np.zeros(rewards.shape, np.int8)
        for row, seat, _ in forfeits:
            blame.flat[row] = BY_AGENT if seat == row % players else BY_FIELD
        if forfeits:  # as in the environments: no legal play earns less
            rewards[blame == BY_AGENT] = game.reward_range[0]
            rewards[blame == BY_FIELD] = -game.reward_range[0] / (players - 1)
        return Outcome(
            rewards,
            self._candidates(deals, rewards, answers, forfeits) if self.keep else [],
            access.journal_of(batch).outcomes(in_turn=True) if self.terms.keeps_outcomes else None,
            blame if forfeits else None,
            (deals[forfeits[0].row // players], forfeits[0].reason) if forfeits else None,
            None if starts is None else self._luck(deals, starts, batch, seated),
        )

    def table_of(self, candidate: Candidate) -> Table:
        """That game again, with its history."""
        _, deal, seat, answers, forfeit = candidate
        lineup, seated, asked = self._lineup(), self._seating()[seat], iter(answers)
        table = access.first_table(self.game, self.seed, deal, self.terms.starts)
        before = table.returns[seat]
        while not table.done:
            number = seated[table.player]
            if self.terms.skip_forced and len(legal := table.legal_actions()) == 1:
                table.play(legal[0])
            elif not lineup.asks(number):
                table.play(lineup.agents[number].act(table))
            elif (action := next(asked, None)) is not None:
                table.play(action)
            else:
                break
        table.names = [f"{self.names[number - 1][-200:]} #{n}" for n, number in enumerate(seated)]
        end = f"forfeited by {forfeit[:5000]}" if forfeit else signed(table.returns[seat] - before)
        table.note = (
            f"Arena deal {deal} of seed {self.seed}. The measured agent had seat {seat}: {end}."
        )
        return table

    def _luck(self, deals: range, starts: Records, played: Batch, seated: Ints) -> Floats:
        game, control = self.game, self.terms.control
        assert control
        luck = Luck(game, control.value, self.agents, stream_key(self.seed, EVALUATION))
        totals = luck.of_games(starts, seated, access.journal_of(played))
        kinds = totals.reshape(len(deals), game.num_players, -1).mean(axis=1)
        kinds /= game.num_rounds - self.terms.first_rounds(deals)[:, None]
        return np.column_stack([kinds, self._luck_of_stand_in(deals, control.stand_in)])

    def _luck_of_stand_in(self, deals: range, stand_in: Agent | None) -> Floats:
        """How much more it earns in the agent's place on these deals than on fresh ones."""
        field = self.agents[1:]
        if not stand_in or not all(
            each.is_shareable and not each.is_slow for each in map(needs_of, field)
        ):
            return np.zeros(len(deals))
        match = Match(self.game, [stand_in, *field], self.seed, terms=Terms(self.terms.starts))
        seeds = np.random.SeedSequence(self.seed, spawn_key=(EVALUATION,)).generate_state(
            REDRAWS, np.uint64
        )
        same, *fresh = (
            replace(match, seed=seed).play(deals).rewards.mean(axis=1)
            for seed in (self.seed, *seeds.tolist())
        )
        return np.asarray(same - sum(fresh) / REDRAWS)

    def _dealt(self, deals: range) -> Batch:
        game, terms = self.game, self.terms
        kept = {"outcomes": terms.keeps_outcomes, "moves": terms.control is not None}
        journal = journal_for(game, len(deals), self.agents, terms.events, terms.starts, **kept)
        return Batch(game, len(deals), self.seed, first_table=deals.start, journal=journal)

    def _lineup(self) -> Lineup:
        spares, forfeits = self.terms.skip_forced, self.terms.illegal == "forfeit"
        return Lineup(
            self.game,
            self.proxies or self.agents,
            spares_agents=spares,
            forfeits=forfeits,
            peek=self.terms.peek,
            names=self.names,
        )

    def _seating(self) -> Ints:
        return seating(self.game.num_players, len(self.agents) - 1) + 1

    def _candidates(
        self, deals: range, rewards: Floats, answers: list[Ints], forfeits: list[Forfeit]
    ) -> list[Candidate]:
        ranks, players = _DIRECTIONS[self.pick] * rewards.ravel(), self.game.num_players
        rows, actions = np.concatenate([np.empty((2, 0), np.int64), *answers], axis=1)
        reasons = {forfeit.row: forfeit.reason for forfeit in forfeits}
        return [
            Candidate(
                ranks[row],
                deals[row // players],
                row % players,
                actions[rows == row].tolist(),
                reasons.get(row, ""),
            )
            for row in ranks.argsort(kind="stable")[: self.keep].tolist()
        ]


def _are_alike(one: Agent, other: Agent) -> bool:
    """A file may hold other weights by the time that it is read again."""
    if one is not other and isinstance(one, Digested) and isinstance(other, Digested):
        return one.digest() == other.digest()
    return one.name == other.name


def shards(deals: int, size: int) -> Iterator[range]:
    return (range(start, min(start + size, deals)) for start in range(0, deals, size))
