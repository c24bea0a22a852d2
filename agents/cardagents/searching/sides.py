"""Whether a position has two sides, as told by the ends of the round that have been seen.

It has if each seat that still gets a choice is paid either more or less whenever the seat to act
is paid more. Some playouts give a first answer, and a search notes each end that it meets. Its
proof covers all that one side can do against the other's best play, so if the answer still holds
then, no seat gains by playing otherwise.
"""

from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from cardagents.agent.compiled import Policy
from cardagents.searching.playouts import playout_policy
from cardenvs import Game
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import copy_state
from cardenvs.compiler.views import row_at, rules_at, state_at
from cardenvs.engine import contract, flow
from cardenvs.engine.bits import members, only, set_of
from cardenvs.engine.chance import derive
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.spec import GameSpec
from cardenvs.support.arrays import Floats, Ints, Records

_PLAYOUTS, _MOST_MOVES = 64, 20_000
_MOST_ENDS = 1024
# The places in `tally`. The last two are sets of seats.
_ENDS, _CHOOSERS, _STRAYS = range(3)


class NoTwoSides(ValueError):
    pass


class Ends(NamedTuple):
    """A stray is a seat whose reward has differed between ends that paid `seat` the same."""

    seat: int
    is_duel: bool  # two seats in a zero-sum game, of which nothing needs to be noted
    rewards: Floats  # of all seats, with a row for each reward of `seat`
    tally: Ints

    @classmethod
    def sampled(cls, game: Game, records: Records) -> Self:
        """From the first of the `records`, for its seat to act."""
        is_duel = bool(game.num_players == 2 and game.setup.is_zero_sum)
        rewards, seat = np.empty((_MOST_ENDS, game.num_players)), int(records["player"][0])
        ends = cls(seat, is_duel, rewards, np.zeros(3, np.int64))
        if not is_duel:
            sample = _driver(game.spec, playout_policy(game))
            sample(records, game.kernel.blank_records(1), game.kernel.rules, ends)
        return ends

    def own_side(self, is_averaged: bool = False) -> int:
        """The set of `seat` and its partners. For means, the rewards must go together linearly."""
        if self.is_duel:
            return only(self.seat)
        count, choosers, strays = self.tally.tolist()
        if count == _MOST_ENDS:
            raise NoTwoSides(f"the round has too many payouts to find its sides: {count:,} or more")
        rewards = self.rewards[self.rewards[:count, self.seat].argsort()]
        steps = np.diff(rewards, axis=0)
        slopes, seats = steps / steps[:, [self.seat]], members(choosers | only(self.seat))
        is_against = np.asarray((slopes < 0).all(axis=0))
        is_tied = is_against | (slopes > 0).all(axis=0)
        if is_averaged:
            is_tied &= np.isclose(slopes, slopes[:1]).all(axis=0)
        if strays & choosers or not is_tied[seats].all():
            raise NoTwoSides(
                f"the round has no two sides: the seats {', '.join(map(str, seats))} are still in "
                "play, and their rewards do not rise and fall as those of two sides do"
            )
        return set_of(self.seat, *(seat for seat in seats if not is_against[seat]))


@jitable
def note_choice(ends: Ends, seat: int) -> None:
    row_at(ends.tally, 0)[_CHOOSERS] |= only(seat)


@jitable
def note_end(ends: Ends, state: Any, rules: Any) -> float:
    """Returns what it pays `ends.seat`."""
    own, tally, number = float(contract.reward(state, rules, ends.seat)), row_at(ends.tally, 0), 0
    if not ends.is_duel and tally[_ENDS] < _MOST_ENDS:
        while number < tally[_ENDS] and row_at(ends.rewards, number)[ends.seat] != own:
            number += 1
        rewards, is_new = row_at(ends.rewards, number), number == tally[_ENDS]
        tally[_ENDS] += is_new
        for seat in range(rules.players):
            paid = contract.reward(state, rules, seat)
            if is_new:
                rewards[seat] = paid
            tally[_STRAYS] |= (rewards[seat] != paid) << seat
    return own


@cache
def _driver(spec: GameSpec[Any], policy: Policy) -> Any:
    def sample_ends(states: Records, spare: Records, options: Records, ends: Ends) -> None:
        """One move in four is random. With more, some games would hardly ever end."""
        rules, state, moves = rules_at(options, 0), state_at(spare, 0), 0
        for _ in range(_PLAYOUTS):
            copy_state(state, state_at(states, 0))
            while state.player != NOBODY:
                if moves == _MOST_MOVES:
                    return
                if flow.count_legal(state) > 1:
                    note_choice(ends, state.player)
                random, moves = derive(0, moves), moves + 1
                if random >> 32 & 3:
                    action = policy(state, rules, random)
                else:
                    action = flow.random_action(state, random)
                flow.move(state, rules, action)
                flow.prepare_turn(state, rules)
            note_end(ends, state, rules)

    return specialise(sample_ends, spec.id, *spec.sources, policy)
