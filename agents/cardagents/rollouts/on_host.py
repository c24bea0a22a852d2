"""A batch on the CPU, as the collector plays it."""

import numpy as np

from cardagents.agent.base import Agent, decide
from cardagents.agent.needs import needs_of
from cardagents.agent.protocols import Extras
from cardagents.drivers import call
from cardagents.rollouts import loops
from cardagents.rollouts.memory import Memory
from cardagents.rollouts.opponents import MOST_SKIPPED, Opponents
from cardagents.rollouts.tables import Tables
from cardenvs import Batch
from cardenvs.support.arrays import Bytes, Ints

_NO_ACTIONS = np.empty(0, np.int64)


class HostTables(Tables):
    """Opponents are asked for their own tables, until all wait for the policy."""

    def __init__(self, batch: Batch, policy: Agent, opponents: Opponents) -> None:
        needs, journal = needs_of(policy), batch.raw.journal
        events = max(needs.events, opponents.events_needed)
        if events and not (journal.window or journal.is_unplayed(batch.records).all()):
            raise ValueError(
                "an agent needs events, but the batch is in mid-game and has kept none: "
                "make it with `events`, or reset it first"
            )
        self._has_events = journal.window > 0  # and not only for the agents' sake
        if events or needs.tables or opponents.needs_history:
            batch.raw.keep_history(events)
        super().__init__(batch, policy, opponents, Memory())

    def position(self) -> Ints:
        return np.stack([self._batch.records[name] for name in ("key", "episode", "moves")])

    def begin(self, steps: int) -> None:
        self.buffer.make_room(steps)
        self.play(_NO_ACTIONS)

    def ask(self) -> tuple[Ints, Extras]:
        raw, made = self._batch.raw, self.buffer.made
        records = self.buffer.storage.records[made : made + len(self._batch)]
        turn = raw.turn_of_snapshot(records, self._coming.seat)
        vars(turn).update(self._coming._asdict())
        if self._has_events:
            self.buffer.write({"events": turn.events})  # now, as a policy may change them
        actions, extras = decide(self._policy, turn)
        return raw.checked_actions(actions), extras

    def play(self, actions: Ints) -> None:
        batch, opponents = self._batch, self._opponents
        self._coming, rows = self.buffer.blank_turn(), np.arange(len(batch), dtype=np.int64)
        # New episodes wait until the agents have ended all old ones, and until the journal has
        # forgotten a first deal that it was given.
        deals = 0 if opponents.asked or batch.raw.journal.first_decks else MOST_SKIPPED
        while len(rows := self._play_compiled(rows, actions, deals)):
            opponents.play(batch, self._by_table[0])
            self.check()
            batch.raw.journal.for_a_restart(batch.done)
            actions, deals = _NO_ACTIONS, 1

    def _play_compiled(self, rows: Ints, actions: Ints, deals: int) -> Ints:
        """Returns the rows that do not wait for the policy afterwards."""
        states, options, arrays = self._batch.raw.arrays_for_a_run()
        tables, buffer = (arrays, self.buffer.storage, self._cast()), self.buffer
        driver, given = loops.playing(self._opponents.policy), (rows, actions, buffer.made, deals)
        left = call(driver, self._batch.game.spec, states, options, tables, given, self._coming)
        buffer.made += len(actions)
        return rows[:left]

    def _record_bytes(self) -> Bytes:
        own: Bytes = self._batch.raw.record_bytes
        return own
