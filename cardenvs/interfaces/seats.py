"""One learning seat at each table among other agents: what Gymnasium and SB3 are built on."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cardenvs.engine.chance import checked_seed
from cardenvs.interfaces.common import Seen, needs_reset
from cardenvs.interfaces.forfeits import Forfeits, OnIllegal
from cardenvs.play import access
from cardenvs.play.game import Game
from cardenvs.play.hooks import hook
from cardenvs.play.starts import StartsLike
from cardenvs.support import checks
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints
from cardenvs.support.guards import exclusive, fixed


def find_opponents(game: Game, opponents: Any, seed: int, seat: int | None) -> Any:
    """A `cardagents.rollouts.opponents.Opponents`, which leaves one seat at each table free."""
    found = hook("opponents")(game, opponents, seed, seat)
    if found.places_learner:
        raise ValueError(
            "opponents must be an agent or a list of them, with no dict and no None: "
            "the learner's place is set by `seat`"
        )
    return found


# The methods of a vector that answer with a row for each table.
BY_TABLE = ("action_masks", "state")


def only_deck(deals: Sequence[Sequence[int]]) -> Sequence[int]:
    """A batch deals its later rounds in compiled code, from the seed."""
    if len(deals) > 1:
        raise ValueError(
            f"tables in one batch take a deal for the first round only, not for {len(deals)}: "
            "use single environments, as with vectorization_mode='sync' or a DummyVecEnv"
        )
    return deals[0] if deals else ()


class Outcome(NamedTuple):
    rewards: Floats
    terminated: Bools
    forfeited: Bools


class Seats:
    """A table whose episode has ended stays as it is until `deal_anew`."""

    game: Game = fixed()

    def __init__(
        self,
        game: Game,
        size: int,
        opponents: Any,
        seat: int | None,
        illegal: OnIllegal,
        events: int = 0,
        starts: StartsLike | None = None,
    ) -> None:
        self.game, self._forfeits = game, Forfeits(game, illegal)
        self._choices = opponents, seat
        self._opponents = find_opponents(game, opponents, 0, seat)
        self._batch = game.batch(size, events=events, starts=starts)
        self.window = access.journal_of(self._batch).window
        if self._opponents.reads_history:
            access.keep_history(self._batch, self._opponents.events_needed)
        self._seated = np.zeros((size, game.num_players), np.int64)
        self._paid = np.zeros(size)
        self._is_reset = self.is_seeded = False
        self.seat = np.zeros(size, np.int64)
        self.is_over = np.zeros(size, np.bool_)

    @exclusive
    def reset(self, seed: int | None, decks: Sequence[Sequence[int]]) -> Ints:
        """Returns how many episodes each table passed over, as does `deal_anew`.

        `decks` has one for each table, which is empty if the seed is to deal.
        """
        if any(decks) and access.journal_of(self._batch).starts:
            raise ValueError("these tables begin at their starts, so reset takes no deals")
        everywhere = np.ones(len(self.seat), np.bool_)
        if seed is None and self.is_seeded:
            self._is_reset = False
            access.deal_anew(self._batch, everywhere)
        else:
            seed, (opponents, seat) = checked_seed(seed), self._choices
            self._opponents = find_opponents(self.game, opponents, seed, seat)
            self._is_reset = False
            self._batch._start(seed, 0)
            self.is_seeded = True
        return self._begin(everywhere, decks)

    @exclusive
    def deal_anew(self, rows: Bools) -> Ints:
        if not rows.any():
            return np.zeros(len(rows), np.int64)
        access.deal_anew(self._batch, rows)
        return self._begin(rows)

    @exclusive
    def step(self, actions: ArrayLike) -> Outcome:
        """Play the learner's actions, and then the opponents'. Ended tables ignore theirs."""
        self._check_reset()
        batch, playing = self._batch, ~self.is_over
        given = checks.integers("actions", actions, len(batch))
        forfeited = np.zeros(len(batch), np.bool_)
        if self._forfeits.apply:
            forfeited = access.refused(batch, given, playing)
            for row in np.flatnonzero(forfeited)[:1].tolist():
                self._forfeits.warn(batch._illegal(row, int(given[row])))
        access.advance(batch, given, playing & ~forfeited)
        self._is_reset = False  # if an opponent fails, the learner must not move in its place
        self._opponents.play(batch, self._seated)

        returns = access.earned(batch)[np.arange(len(batch)), self.seat]
        rewards = returns - self._paid + np.where(forfeited, self._forfeits.penalty, 0)
        terminated = playing & (forfeited | access.is_over(batch))
        self._paid, self.is_over = returns, self.is_over | terminated
        self._is_reset = True
        return Outcome(rewards, terminated, forfeited)

    @exclusive
    def observe(self) -> Seen:
        observations = self._batch.observe(self.seat)
        if not self.window:
            return observations
        return {"observation": observations, "events": self._batch.events(self.seat)}

    @exclusive
    def final_observations(self) -> Sequence[Seen] | Bytes:
        """One for each table whose episode is over, and for those only."""
        rows, seats = np.flatnonzero(self.is_over), self.seat[self.is_over]
        views = access.views(self._batch, rows, seats)
        if not self.window:
            return views
        events = access.journal_of(self._batch).events(rows, seats, self.window)
        return [{"observation": o, "events": e} for o, e in zip(views, events, strict=True)]

    @exclusive
    def action_masks(self) -> Bytes:
        """All ones where the episode is over, as samplers fail on an empty mask."""
        self._check_reset()
        masks = access.masks(self._batch)
        masks[self.is_over] = 1
        return masks

    @exclusive
    def state(self) -> Bytes:
        self._check_reset()
        return self._batch.state()

    def close(self) -> None:
        self._opponents.close()

    def _begin(self, rows: Bools, decks: Sequence[Sequence[int]] = ()) -> Ints:
        self._is_reset = False
        skipped: Ints = self._opponents.begin(self._batch, self._seated, rows, decks)
        self.seat = np.where(rows, access.players(self._batch), self.seat)
        self._paid, self.is_over = np.where(rows, 0, self._paid), self.is_over & ~rows
        self._is_reset = True
        return skipped

    def _check_reset(self) -> None:
        if not self._is_reset:
            raise needs_reset()
