"""The collector for a batch on the CPU."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from cardagents.agent.base import Agent, decide
from cardagents.agent.needs import needs_of
from cardagents.rollouts.extras import Forms, check_not_tuples, checked_forms, played_outside
from cardagents.rollouts.ledger import Columns, Ledger
from cardagents.rollouts.lineup import LEARNER, events_needed
from cardagents.rollouts.opponents import Opponents
from cardagents.rollouts.transitions import Transitions
from cardenvs import Batch
from cardenvs.engine.contract import NOBODY
from cardenvs.play import access
from cardenvs.support.arrays import Floats, Ints
from cardenvs.support.memory import check_fits


class HostCollector:
    def __init__(
        self, batch: Batch, policy: Agent, opponents: Opponents, skip_forced: bool
    ) -> None:
        self._batch, self._policy, self._opponents = batch, policy, opponents
        self._ledger = Ledger(batch, skip_forced)
        needed = max(events_needed([policy]), opponents.events_needed)
        if needed:
            _check_events_are_known(batch)
        if needed or needs_of(policy).tables or opponents.needs_history:
            access.keep_history(batch, needed)
        access.states_of(batch)["acted"] = 0  # so that `Turn.first` begins the opponents' memories
        self._seated = np.zeros((len(batch), batch.game.num_players), np.int64)
        opponents.begin(batch, self._seated, np.ones(len(batch), np.bool_))
        self._is_asked = self._seated == LEARNER
        self._forms: Forms | None = None
        self._position: Ints | None = self._where_the_batch_is()  # or None in mid-move

    def collect(
        self, steps: int, shaped: Callable[[Transitions], Floats], *decay: float
    ) -> Transitions:
        batch, game = self._batch, self._batch.game
        size = game.observation_size + game.num_actions + game.state_size + 64
        size += access.journal_of(batch).window * game.event_size + access.states_of(batch).itemsize
        check_fits(f"{steps:,} steps of {len(batch):,} tables", 2 * size * steps * len(batch))
        if self._position is None or not np.array_equal(self._position, self._where_the_batch_is()):
            raise played_outside()
        self._ledger.make_room(steps)
        self._ledger.open(np.arange(len(batch), dtype=np.int64), self._is_asked)
        try:
            for _ in range(steps):
                self._step()
        finally:
            if self._position is not None:
                self._position = self._where_the_batch_is()
        return self._ledger.closed(shaped, *decay)

    def rewards(self, values: ArrayLike) -> Floats:
        return np.array(values, np.float64)

    def _step(self) -> None:
        batch, (actions, extras) = self._batch, self._decide()
        position, self._position = self._position, None
        if len(left := self._ledger.play(actions, extras, self._is_asked)):
            self._opponents.play(batch, self._seated)
            if len(finished := left[access.players(batch)[left] == NOBODY]):
                self._deal_anew(finished)
            self._ledger.open(left, self._is_asked)
        self._position = position

    def _deal_anew(self, rows: Ints) -> None:
        self._ledger.close(rows)
        over = np.zeros(len(self._batch), np.bool_)
        over[rows] = True
        access.deal_anew(self._batch, over)
        if not self._opponents.is_absent:
            self._opponents.begin(self._batch, self._seated, over)
            self._is_asked = self._seated == LEARNER

    def _decide(self) -> tuple[Ints, Columns]:
        turn = self._ledger.turn()
        actions, given = decide(self._policy, turn)
        check_not_tuples(given)
        extras = {name: np.asarray(values) for name, values in given.items()}
        forms = checked_forms(extras, len(turn), self._forms)
        actions, self._forms = access.checked_actions(self._batch, actions), forms
        return actions, extras

    def _where_the_batch_is(self) -> Ints:
        states = access.states_of(self._batch)
        return np.stack([states["key"], states["episode"], states["moves"]])


def _check_events_are_known(batch: Batch) -> None:
    journal = access.journal_of(batch)
    if not (journal.window or journal.is_unplayed(access.states_of(batch)).all()):
        raise ValueError(
            "an agent needs events, but the batch is in mid-game and has kept none: "
            "make it with `events`, or reset it first"
        )
