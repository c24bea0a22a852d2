"""A table in a drawn world. Drawing takes a microsecond, and making up its past a millisecond.

So that past is made up only when somebody asks for it, and most searches and agents never do.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, SupportsIndex

import numpy as np

from cardenvs.compiler.records import copied
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.drivers import ILLEGAL
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.rolls import rolls_of
from cardenvs.engine.scene import RetoldWithRolls
from cardenvs.episodes.episode import Episode
from cardenvs.episodes.history import History
from cardenvs.support.arrays import Records
from cardenvs.support.lazy import lazy


@dataclass
class Draw:
    """A record that a seat cannot tell from the true table. A world's copies share it."""

    true_table: Callable[[], Any]  # which nobody changes
    seat: int
    record: Records
    # Of the coming deals. Not the caller's seed, from which the true deals may well come.
    seed: int
    row: int = 0

    @lazy
    def told(self) -> Any:
        """A table whose deal and moves lead to the record."""
        true = self.true_table()
        twin, history = true.copy(), true._history
        twin._other_guesses = None  # a world is made up from end to end
        if not history.is_whole:
            return twin._moved_to(self.record, self.seed, self.row)
        past = history.round_so_far(true._round)
        told = true.game.spec.retell(past, history.scene(self.record, true._round), self.seat)
        deck, actions = told[:2]
        rolls = told.rolls if isinstance(told, RetoldWithRolls) else {}
        twin._set_seed(self.seed)
        twin._redeal(deck, self.row)
        scenes = zip(range(len(actions)), past[1:], strict=True)
        twin._follow(actions, {n: rolls.get(n, rolls_of(scene.state)) for n, scene in scenes})
        return twin


class _Past(NamedTuple):
    draw: Draw
    since: list[int]  # the actions


class Untold(Episode):
    """It plays on the drawn record. Once its history is read, it turns into a plain table.

    Another thread that only reads it may do that at any moment, so `_past` is read just once.
    """

    def __init__(self, game: LoadedGame, draw: Draw, rounds_over: int) -> None:
        self._game, self._past = game, _Past(draw, [])
        self._states, self._player = copied(draw.record), int(draw.record["player"][0])
        self._round, self._row, self._episode = rounds_over, draw.row, 0
        self._set_seed(draw.seed)
        game._kernel.drivers.number_tables(0, 1, self._states, self._key, draw.row)

    @lazy
    def _history(self) -> History:
        return self._tell()._history

    @lazy
    def _deals(self) -> list[Sequence[int]]:
        return self._tell()._deals

    @lazy
    def _names(self) -> tuple[str, ...]:
        past = _past_of(self)
        return tuple(past.draw.true_table()._names) if past else vars(self)["_names"]

    def play(self, action: SupportsIndex | str) -> None:
        if not is_untold(self):
            return self.play(action)
        action, kernel = self._action_id(action), self._game._kernel
        try:
            if 0 <= action < self._game._num_actions:
                player = kernel.drivers.play_table(self._states, kernel.rules, action)
                if player != ILLEGAL:
                    self._past.since.append(action)
                    self._player = player
                    if player == NOBODY:
                        self._end_round()
                    return
        except BaseException:
            self._tell()  # which goes by the moves that were noted
            raise
        raise self._illegal(action)

    def __copy__(self) -> Self:
        twin, members = object.__new__(type(self)), vars(self).copy()
        if "_history" in members:
            return self.copy()
        draw, since = members["_past"]
        vars(twin).update(members, _states=copied(self._states), _past=_Past(draw, since.copy()))
        return twin

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """Or the true table would go along."""
        return self._tell().__reduce_ex__(protocol)

    def _deal(self) -> None:
        deck, kernel = np.empty(len(self._game.deck), np.int8), self._game._kernel
        self._player = kernel.drivers.deal_table(self._states, kernel.rules, deck, True)

    def _next_episode(self, deals: Sequence[Sequence[int]] = ()) -> Self:
        return self._tell()._next_episode(deals)

    def _alike_for(self, seat: int) -> Callable[[], Episode]:
        return truth_for(self, seat) or self._tell()._alike_for(seat)

    def _tell(self) -> Self:
        if not (past := _past_of(self)):
            return self
        told = past.draw.told.copy()
        told._follow(past.since)
        # In place, as the caller may have taken the array before it asked for the history.
        self._states[:], self._names = told._states, self._names
        self._player, self._round = told._player, told._round
        # In one statement without a call, which Ctrl-C cannot part.
        self.__class__, self._history, self._deals = type(told), told._history, told._deals
        vars(self).pop("_past", None)
        return self


def _past_of(table: Episode) -> _Past | None:
    return vars(table).get("_past") if is_untold(table) else None


def is_untold(table: Episode) -> bool:
    """Its public methods must ask, as `table.play(f(table.history))` tells it in between."""
    return isinstance(table, Untold)


def truth_for(table: Episode, seat: int) -> Callable[[], Any] | None:
    """What gives the true table, as long as this is still the world that was drawn for the seat."""
    if (past := _past_of(table)) and seat == past.draw.seat and not past.since:
        return past.draw.true_table
    return None
