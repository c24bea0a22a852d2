"""A match's shards, gathered into its result in whatever order they come."""

import numpy as np

import cardenvs
from cardagents.agent.transcripts import Transcript
from cardagents.evaluation.arena_result import ArenaResult
from cardagents.evaluation.luck import weighed
from cardagents.evaluation.match import BY_AGENT, BY_FIELD, ByDeal, Match, Outcome


class Tally:
    def __init__(self, match: Match, deals: int) -> None:
        self._match, self._deals, self._all = match, deals, Outcome({}, {}, [], [], [])

    def add(self, shard: range, outcome: Outcome) -> None:
        arrays, rounds, candidates, forfeits, transcripts = self._all
        for whole, part in (arrays, outcome.arrays), (rounds, outcome.rounds):
            for name, values in part.items():
                if name not in whole:
                    whole[name] = np.empty((self._deals, *values.shape[1:]), values.dtype)
                whole[name][shard.start : shard.stop] = values
        candidates[:] = sorted(candidates + outcome.candidates)[: self._match.keep]
        forfeits[:] = sorted(forfeits + outcome.forfeits)[:1]
        transcripts += outcome.transcripts

    def result(self) -> ArenaResult:
        match, (arrays, rounds, candidates, first, transcripts) = self._match, self._all
        blame = arrays["blame"][:, match.replays.seats]  # a team's game counts once
        forfeits = [int(np.count_nonzero(blame == by)) for by in (BY_AGENT, BY_FIELD)]
        return ArenaResult(
            game=match.game.id,
            rules=match.game.rules.to_dict(),
            agent=match.names[0],
            opponents=match.names[match.field],
            partner=match.names[-1] if match.has_partner else "",
            seed=match.seed,
            version=cardenvs.__version__,
            rewards=arrays["rewards"],
            tables={(each.deal, each.seat): match.table_of(each) for each in candidates},
            outcomes=rounds and self._rounds_played(arrays, rounds),
            starts=len(match.starts or ()),
            illegal=match.illegal,
            forfeits=forfeits[0],
            opponent_forfeits=forfeits[1],
            first_forfeit=first[0][1] if first else "",
            reduced_by=match.control.name if match.control else "",
            luck=weighed(arrays["luck"], arrays["rewards"].mean(axis=1)) if match.control else None,
            peek=match.peek,
            is_mirrored=match.is_mirrored and not first,
            transcripts=tuple(sorted(transcripts, key=_game_of)),
            games=blame.size,
        )

    def _rounds_played(self, arrays: ByDeal, outcomes: ByDeal) -> ByDeal:
        match, (deals, rounds, seats) = self._match, outcomes["reward"].shape
        if match.illegal == "forfeit":
            blame, paid = arrays["blame"][:, None], arrays["rewards"][:, None]
            for name, values in outcomes.items():
                np.copyto(values, paid if name == "reward" else -1, where=blame != 0)
            outcomes["forfeit"] = blame.repeat(rounds, axis=1)
        is_played = np.arange(rounds) >= match.first_rounds(range(deals))
        played = {
            name: values[is_played] if match.starts else values.reshape(-1, seats)
            for name, values in outcomes.items()
        }
        deal, round_number = (numbers[:, None] for numbers in np.nonzero(is_played))
        places = {"deal": deal, "round": round_number, "seat": np.arange(seats)}
        return played | {
            name: np.broadcast_to(it, (len(deal), seats)) for name, it in places.items()
        }


def _game_of(transcript: Transcript) -> tuple[int, int]:
    return transcript.deal or 0, transcript.measured_seat or 0
