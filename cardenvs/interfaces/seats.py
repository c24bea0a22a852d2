"""One learning seat at each of many tables: what Gymnasium's and SB3's vectors are built on."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from cardenvs.engine.chance import checked_seed
from cardenvs.interfaces.common import Forfeits, OnIllegal, Seen, needs_reset
from cardenvs.play.game import Game, StartsLike
from cardenvs.play.hooks import hook
from cardenvs.support import checks
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints
from cardenvs.support.guards import exclusive, fixed

# The methods of a vector that answer with a row for each table.
BY_TABLE = ("action_masks", "state")


def find_opponents(game: Game, opponents: Any, seed: int, seat: int | None) -> Any:
    """A `cardagents.rollouts.opponents.Opponents`, which leaves one seat at each table free."""
    found = hook("opponents")(game, opponents, seed, seat)
    if found.places_learner:
        raise ValueError(
            "opponents must be an agent or a list of them, with no dict and no None: "
            "the learner's place is set by `seat`"
        )
    return found


def only_deck(deals: Sequence[Sequence[int]]) -> Sequence[int]:
    """A batch deals its later rounds in compiled code, from the seed."""
    if len(deals) > 1:
        raise ValueError(
            f"tables in one batch take a deal for the first round only, not for {len(deals)}: "
            "use single environments, as with vectorization_mode='sync' or a DummyVecEnv"
        )
    return deals[0] if deals else ()


class Seats:
    """A table whose episode has ended stays as it is until `_deal_anew`."""

    game: Game = fixed()

    def _set_up(
        self,
        game: Game,
        size: int,
        opponents: Any,
        seat: int | None,
        illegal: OnIllegal,
        events: int,
        starts: StartsLike | None,
    ) -> None:
        size = checks.whole_number("num_envs", size, 1)
        self.game, self.num_envs, self._forfeits = game, size, Forfeits(game, illegal)
        self._choices = opponents, seat
        self._opponents = find_opponents(game, opponents, 0, seat)
        self._batch = game.batch(size, events=events, starts=starts)
        self._raw = self._batch.raw
        self._events = self._raw.journal.window
        if self._opponents.reads_history:
            self._raw.keep_history(self._opponents.events_needed)
        self._seated = np.zeros((size, game.num_players), np.int64)
        self._paid = np.zeros(size)
        self._is_reset = self._is_seeded = False
        self._seat = np.zeros(size, np.int64)
        self._is_over = np.zeros(size, np.bool_)

    @exclusive
    def _begin_all(self, seed: int | None, decks: Sequence[Sequence[int]]) -> Ints:
        """Returns how many episodes each table passed over, as does `_deal_anew`.

        `decks` has one for each table, which is empty if the seed is to deal.
        """
        if any(decks) and self._raw.journal.starts:
            raise ValueError("these tables begin at their starts, so reset takes no deals")
        everywhere = np.ones(self.num_envs, np.bool_)
        if seed is None and self._is_seeded:
            self._is_reset = False
            self._raw.deal_anew(everywhere)
        else:
            seed, (opponents, seat) = checked_seed(seed), self._choices
            self._opponents = find_opponents(self.game, opponents, seed, seat)
            self._is_reset = False
            self._batch._start(seed, 0)
            self._is_seeded = True
        return self._begin(everywhere, decks)

    @exclusive
    def _deal_anew(self, rows: Bools) -> Ints:
        if not rows.any():
            return np.zeros(len(rows), np.int64)
        self._raw.deal_anew(rows)
        return self._begin(rows)

    @exclusive
    def _play(self, actions: ArrayLike) -> tuple[Floats, Bools, Bools]:
        """Play the learner's actions, and then the opponents'. Ended tables ignore theirs.

        Returns the rewards, which episodes ended, and which of them by a forfeit.
        """
        self._check_reset()
        batch, raw, playing = self._batch, self._raw, ~self._is_over
        given = checks.integers("actions", actions, len(batch))
        forfeited = np.zeros(len(batch), np.bool_)
        if self._forfeits.apply:
            forfeited = raw.refused(given, playing)
            for row in np.flatnonzero(forfeited)[:1].tolist():
                self._forfeits.warn(batch._illegal(row, int(given[row])))
        raw.advance(given, playing & ~forfeited)
        self._is_reset = False  # if an opponent fails, the learner must not move in its place
        self._opponents.play(batch, self._seated)

        returns = raw.earned[np.arange(len(batch)), self._seat]
        rewards = returns - self._paid + np.where(forfeited, self._forfeits.penalty, 0)
        terminated = playing & (forfeited | batch.done)
        self._paid, self._is_over = returns, self._is_over | terminated
        self._is_reset = True
        return rewards, terminated, forfeited

    @exclusive
    def _observe(self) -> Seen:
        observations = self._batch.observe(self._seat)
        if not self._events:
            return observations
        return {"observation": observations, "events": self._batch.events(self._seat)}

    @exclusive
    def _final_observations(self) -> Sequence[Seen] | Bytes:
        """One for each table whose episode is over, and for those only."""
        rows, seats = np.flatnonzero(self._is_over), self._seat[self._is_over]
        views = self._raw.views(rows, seats)
        if not self._events:
            return views
        events = self._raw.journal.events(rows, seats, self._events)
        return [{"observation": o, "events": e} for o, e in zip(views, events, strict=True)]

    @exclusive
    def action_masks(self) -> Bytes:
        """Return 1 for each legal action at each table, as int8; all ones where it is over."""
        self._check_reset()
        masks = self._raw.masks()
        masks[self._is_over] = 1  # as samplers fail on an empty mask
        return masks

    @exclusive
    def state(self) -> Bytes:
        """Return all cards of each table, for a critic."""
        self._check_reset()
        return self._batch.state()

    def _begin(self, rows: Bools, decks: Sequence[Sequence[int]] = ()) -> Ints:
        self._is_reset = False
        skipped: Ints = self._opponents.begin(self._batch, self._seated, rows, decks)
        self._seat = np.where(rows, self._raw.players, self._seat)
        self._paid, self._is_over = np.where(rows, 0, self._paid), self._is_over & ~rows
        self._is_reset = True
        return skipped

    def _by_table(self, name: str, *args: Any, **kwargs: Any) -> Any:
        if name not in BY_TABLE:
            raise AttributeError(f"the tables offer {' and '.join(BY_TABLE)}, not {name!r}")
        return getattr(self, name)(*args, **kwargs)

    def _refuse_to_set(self, name: str) -> NoReturn:
        raise AttributeError(f"the tables lie in one batch, and have no {name!r} to set")

    def _check_reset(self) -> None:
        if not self._is_reset:
            raise needs_reset()
