"""One agent against a field. Each deal is replayed with that agent in every seat or team."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cardagents.agent.base import Agent
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import Digested
from cardagents.agent.transcripts import Transcript
from cardagents.evaluation.luck import REDRAWS, Control, Luck
from cardagents.evaluation.replays import Replays, replays_of
from cardagents.rollouts.lineup import Forfeit, Lineup
from cardenvs import Batch, Game, Table
from cardenvs.engine.chance import EVALUATION, stream_key
from cardenvs.engine.outcomes import named_outcomes
from cardenvs.episodes.starts import Starts
from cardenvs.render.narration import signed
from cardenvs.support.arrays import Floats, Ints

Pick: TypeAlias = Literal["worst", "best", "first"]
OnIllegal: TypeAlias = Literal["raise", "forfeit"]
ByDeal: TypeAlias = dict[str, NDArray[Any]]

NO_FORFEIT, BY_AGENT, BY_FIELD = range(3)

_DIRECTIONS = {"worst": 1, "best": -1, "first": 0}


class Candidate(NamedTuple):
    """A game that may be kept. They sort from the most wanted."""

    rank: float
    deal: int
    seat: int
    # Of the agents that were asked from Python: a user's might choose otherwise a second time.
    answers: list[int]
    forfeit: str


class Outcome(NamedTuple):
    """Of a shard. The arrays go by deal, and by the seat of the measured agent."""

    arrays: ByDeal  # `rewards` per round, who is to `blame` for a forfeit, and the `luck` by kind
    rounds: ByDeal  # (deals, rounds, seats) for each of the `game.outcome_fields`, if they are kept
    candidates: list[Candidate]
    forfeits: list[tuple[int, str]]  # the first, if there is any: its deal, and the reason
    transcripts: list[Transcript]


@dataclass(frozen=True)
class Match:
    """Its terms are those of `arena`."""

    game: Game
    agents: Sequence[Agent]  # the measured one, the field, and last any partner
    seed: int
    keep: int = 0
    pick: Pick = "worst"
    aliases: Sequence[str] = ()  # in place of the agents' own names
    starts: Starts | None = None
    illegal: OnIllegal = "raise"
    skip_forced: bool = False
    events: int = 0
    keeps_outcomes: bool = False
    peek: bool = False
    control: Control | None = None
    threads: int = 1  # for the turns of one shard
    has_partner: bool = False

    def __post_init__(self) -> None:
        _ = self.replays  # refuses a field of the wrong size
        if self.has_partner and not (self.game.teams or self.game.spec.has_partners):
            raise ValueError(f"partner is for a game with sides, and {self.game.id} has none")
        if self.pick not in _DIRECTIONS:
            raise ValueError(f"pick accepts {', '.join(_DIRECTIONS)}, not {self.pick!r}")
        if self.illegal not in ("raise", "forfeit"):
            raise ValueError(f"illegal accepts raise or forfeit, not {self.illegal!r}")

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.aliases or (agent.name for agent in self.agents))

    @property
    def field(self) -> slice:
        """Of the `agents` and their `names`."""
        return slice(1, len(self.agents) - self.has_partner)

    @cached_property
    def replays(self) -> Replays:
        return replays_of(self.game, len(self.agents[self.field]), self.has_partner)

    @property
    def is_shareable(self) -> bool:
        """Whether its outcome is sure to be the same however the deals are cut into shards."""
        has_users_value = self.control and not self.control.stand_in
        return all(needs_of(each).is_shareable for each in self.agents) and not has_users_value

    @property
    def is_mirrored(self) -> bool:
        """Whether a deal's replays are sure to be one and the same game, whose rewards cancel."""
        are_fixed = all(_is_fast(each) and needs_of(each).lots == "none" for each in self.agents)
        is_zero_sum = self.game.setup.is_zero_sum
        return is_zero_sum and are_fixed and all(_are_alike(a, self.agents[0]) for a in self.agents)

    def first_rounds(self, deals: range) -> Ints:
        """A column with the round in which each deal begins."""
        rounds = self.starts.states["round"] if self.starts else [0]
        return np.array(rounds, np.int64)[np.arange(deals.start, deals.stop) % len(rounds), None]

    def compile(self) -> None:
        lineup = self._lineup()
        lineup.compile(self._dealt(lineup, range(1)))

    def play(self, deals: range) -> Outcome:
        game, lineup, answers = self.game, self._lineup(), list[Ints]()
        players, (seating, seats, of_seat) = game.num_players, self.replays
        batch = self._dealt(lineup, deals).take(np.arange(len(deals)).repeat(len(seats)))
        seated = np.tile(seating + 1, (len(deals), 1))
        starts = batch.records.copy() if self.control else batch.records
        forfeits = sorted(lineup.play(batch, seated, answers if self.keep else None))
        earned = batch.raw.earned.reshape(len(deals), -1, players)[:, np.arange(len(seats)), seats]
        rounds = game.num_rounds - self.first_rounds(deals)
        rewards, blame = earned / rounds, np.zeros(earned.shape, np.int8)
        least = game.reward_range[0]  # as in the environments: no legal play earns less
        for row, offender, _ in forfeits:
            is_own = offender in (1, lineup.partner)
            blame.flat[row] = BY_AGENT if is_own else BY_FIELD
            rewards.flat[row] = least if is_own else -least / (players - 1)

        arrays, kept = ByDeal(rewards=rewards[:, of_seat], blame=blame[:, of_seat]), ByDeal()
        if self.control:
            luck = Luck(game, self.control.value, lineup, stream_key(self.seed, EVALUATION))
            totals = luck.of_games(starts, seated, batch.raw.journal)
            kinds = totals.reshape(len(deals), len(seats), -1)[:, of_seat].mean(axis=1) / rounds
            arrays["luck"] = np.c_[kinds, self._luck_of_stand_in(deals, self.control.stand_in)]
        if self.keeps_outcomes:
            kept = named_outcomes(game.outcome_fields, batch.raw.journal.outcomes(of_seat))
        candidates = self._candidates(deals, rewards, answers, forfeits) if self.keep else []
        first = [(deals[row // len(seats)], reason) for row, _, reason in forfeits[:1]]
        transcripts = [heard.placed(deals, seats.tolist()) for heard in lineup.heard]
        return Outcome(arrays, kept, candidates, first, transcripts)

    def table_of(self, candidate: Candidate) -> Table:
        """That game again, with its history."""
        _, deal, seat, answers, forfeit = candidate
        lineup, asked = self._lineup(), iter(answers)
        seated = self.replays.seated[self.replays.of_seat[seat]] + 1
        table = self.game.table(self.seed, row=deal, starts=self.starts)
        before = table.returns[seat]
        while not table.done:
            number = lineup.agents_to_act(table.records, seated[None])[0]
            if self.skip_forced and len(legal := table.legal_actions()) == 1:
                table.play(legal[0])
            elif number not in lineup.asked:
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
        if self.has_partner:
            table.note += f" Any partner of that seat was played by {self.names[-1][-200:]}."
        return table

    def _luck_of_stand_in(self, deals: range, stand_in: Agent | None) -> Floats:
        """How much more it earns in the agent's place on these deals than on fresh ones."""
        field = self.agents[self.field]
        if not (stand_in and all(map(_is_fast, field))):
            return np.zeros(len(deals))
        match = Match(self.game, [stand_in, *field], self.seed, starts=self.starts)
        chance = np.random.SeedSequence(self.seed, spawn_key=(EVALUATION,))
        same, *fresh = (
            replace(match, seed=seed).play(deals).arrays["rewards"].mean(axis=1)
            for seed in (self.seed, *chance.generate_state(REDRAWS, np.uint64).tolist())
        )
        return np.asarray(same - sum(fresh) / REDRAWS)

    def _dealt(self, lineup: Lineup, deals: range) -> Batch:
        kept = {"moves": self.control is not None, "outcomes": self.keeps_outcomes}
        return lineup.dealt(deals, self.seed, self.events, self.starts, **kept)

    def _lineup(self) -> Lineup:
        return Lineup(
            self.game,
            self.agents,
            spares_agents=self.skip_forced,
            forfeits=self.illegal == "forfeit",
            peek=self.peek,
            names=self.names,
            threads=self.threads,
            has_partner=self.has_partner,
            keeps_transcripts=True,
        )

    def _candidates(
        self, deals: range, rewards: Floats, answers: list[Ints], forfeits: list[Forfeit]
    ) -> list[Candidate]:
        ranks, seats = _DIRECTIONS[self.pick] * rewards.ravel(), self.replays.seats.tolist()
        rows, actions = np.concatenate([np.empty((2, 0), np.int64), *answers], axis=1)
        reasons, found = {forfeit.row: forfeit.reason for forfeit in forfeits}, []
        for row in ranks.argsort(kind="stable")[: self.keep].tolist():
            (place, replay), own = divmod(row, len(seats)), actions[rows == row].tolist()
            game = deals[place], seats[replay]
            found.append(Candidate(ranks[row], *game, own, reasons.get(row, "")))
        return found


def _is_fast(agent: Agent) -> bool:
    """Whether it is built in and no search, which also goes by its seed."""
    needs = needs_of(agent)
    return needs.is_shareable and not (needs.python or needs.is_slow)


def _are_alike(one: Agent, other: Agent) -> bool:
    """A file may hold other weights by the time that it is read again."""
    if one is not other and isinstance(one, Digested) and isinstance(other, Digested):
        return one.digest() == other.digest()
    return one.name == other.name


def shards(deals: int, size: int) -> Iterator[range]:
    return (range(start, min(start + size, deals)) for start in range(0, deals, size))
