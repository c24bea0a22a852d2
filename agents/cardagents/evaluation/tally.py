"""A match's shards, gathered into its result in whatever order they come."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import cardenvs
from cardagents.evaluation.arena_result import ArenaResult
from cardagents.evaluation.luck import weighed
from cardagents.evaluation.match import BY_AGENT, BY_FIELD, Candidate, Match, Outcome
from cardenvs.engine.outcomes import named_outcomes
from cardenvs.support.arrays import Floats


class Tally:
    def __init__(self, match: Match, deals: int) -> None:
        game, self._match = match.game, match
        self._rewards = np.empty((deals, game.num_players))
        self._blame = np.zeros((deals, game.num_players), np.int8)
        self._first_forfeit: tuple[int, str] | None = None
        self._luck: dict[int, Floats] = {}  # by a shard's first deal
        self._kept: list[Candidate] = []
        self._outcomes: dict[str, NDArray[Any]] = {}

    def add(self, shard: range, outcome: Outcome) -> None:
        rows = slice(shard.start, shard.stop)
        self._rewards[rows] = outcome.rewards
        self._kept = sorted(self._kept + outcome.candidates)[: self._match.keep]
        if outcome.luck is not None:
            self._luck[shard.start] = outcome.luck
        if outcome.forfeits is not None:
            self._blame[rows] = outcome.forfeits
            self._first_forfeit = min(filter(None, (self._first_forfeit, outcome.first_forfeit)))
        if outcome.sheets is not None:
            for name, values in named_outcomes(
                self._match.game.outcome_fields, outcome.sheets
            ).items():
                if name not in self._outcomes:
                    shape = len(self._rewards), *values.shape[1:]
                    self._outcomes[name] = np.empty(shape, values.dtype)
                self._outcomes[name][rows] = values

    def result(self) -> ArenaResult:
        match, terms = self._match, self._match.terms
        forfeits = [int(np.count_nonzero(self._blame == side)) for side in (BY_AGENT, BY_FIELD)]
        return ArenaResult(
            game=match.game.id,
            rules=match.game.rules.to_dict(),
            agent=match.names[0],
            opponents=match.names[1:],
            seed=match.seed,
            version=cardenvs.__version__,
            rewards=self._rewards,
            tables={(each.deal, each.seat): match.table_of(each) for each in self._kept},
            outcomes=self._rounds_played() if terms.keeps_outcomes else {},
            starts=len(terms.starts or ()),
            illegal=terms.illegal,
            forfeits=forfeits[0],
            opponent_forfeits=forfeits[1],
            first_forfeit=self._first_forfeit[1] if self._first_forfeit else "",
            reduced_by=terms.control.name if terms.control else "",
            luck=self._weighed_luck() if terms.control else None,
            peek=terms.peek,
            is_mirrored=match.is_mirrored and not any(forfeits),
        )

    def _weighed_luck(self) -> Floats:
        kinds = np.concatenate([self._luck[start] for start in sorted(self._luck)])
        return weighed(kinds, self._rewards.mean(axis=1))

    def _rounds_played(self) -> dict[str, NDArray[Any]]:
        terms, (deals, rounds, seats) = self._match.terms, self._outcomes["reward"].shape
        outcomes = dict(self._outcomes)
        if terms.illegal == "forfeit":
            outcomes["forfeit"] = self._blame[:, None].repeat(rounds, axis=1)
            is_void = outcomes["forfeit"] != 0
            for name, values in self._outcomes.items():
                np.copyto(values, self._rewards[:, None] if name == "reward" else -1, where=is_void)
        is_played = np.arange(rounds) >= terms.first_rounds(range(deals))[:, None]
        played = {
            name: values[is_played] if terms.starts else values.reshape(-1, seats)
            for name, values in outcomes.items()
        }
        deal, round_number = (numbers[:, None] for numbers in np.nonzero(is_played))
        places = np.broadcast_arrays(deal, round_number, np.arange(seats))
        for place in places:
            place.flags.writeable = False
        return played | dict(zip(("deal", "round", "seat"), places, strict=True))
