"""An episode that is being played: its record, its deals and its moves."""

from __future__ import annotations

import copy
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Protocol, Self, SupportsIndex, cast

import numpy as np

from cardenvs.compiler.records import as_plain, copied
from cardenvs.engine import chance
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.drivers import ILLEGAL
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.reading import reader_of
from cardenvs.engine.rolls import Rolls, check_room, dictate
from cardenvs.engine.scene import Scene
from cardenvs.engine.whole_plays import check_play
from cardenvs.episodes.deals import checked_deals
from cardenvs.episodes.history import History
from cardenvs.errors import IllegalAction, illegal_action
from cardenvs.support.arrays import Floats, Records
from cardenvs.support.checks import integer, plain_text, whole_number
from cardenvs.support.guards import fixed

# A move takes a few microseconds, so these shortcuts show.
_PLAIN_IDS = (np.int64, int)
_INT8 = np.dtype(np.int8)


class Guesses(Protocol):
    """At the cards that a typed game leaves open."""

    def twins(self, table: Episode) -> list[Any]:
        """The table's moves under each of some other guesses."""

    def strays(self, table: Episode) -> list[Any]:
        """Each guess that allows the typed moves but not the table's later ones, where it stops."""

    def is_open(self, table: Episode) -> bool:
        """Whether any card is still a guess, in spite of the typed moves."""


class Episode:
    """A `Table` without its views, for the layers that draw and save one. `Table` describes it."""

    game: LoadedGame = fixed()
    _game: LoadedGame
    _history: History
    _player: int
    _paid: list[float]  # by the round that ended last
    _names: tuple[str, ...] = ()
    _note = ""
    # If some cards of a typed deal were left open: further guesses at them.
    _other_guesses: Guesses | None = None

    def __init__(
        self,
        game: LoadedGame,
        seed: int | None,
        deals: Iterable[Sequence[str]] | None = None,
        row: int = 0,
        episode: int = 0,
    ) -> None:
        self.game, self._row = game, row
        self._set_seed(chance.checked_seed(seed))
        self._deals: list[Sequence[int]] = [] if deals is None else checked_deals(game, deals)
        self._begin(episode)

    @property
    def player(self) -> int:
        """The seat to act, or -1 once the episode is over."""
        return self._player

    @property
    def done(self) -> bool:
        """Whether the episode is over."""
        return self._player == NOBODY

    @property
    def returns(self) -> Floats:
        """The sum of each seat's rewards so far. Rewards come when a round ends."""
        return np.array(self._states["returns"][0, : self.game.num_players])

    @property
    def names(self) -> tuple[str, ...]:
        """What pictures and saved games call the seats. Set it to a list with a name for each."""
        return self._names or self.game._seat_names

    @names.setter
    def names(self, names: Sequence[str]) -> None:
        if isinstance(names, str) or len(names) != self.game.num_players:
            raise ValueError(f"names must be a list with one for each of {len(self.names)} seats")
        self._names = tuple(plain_text("a name", name, 300) for name in names)

    @property
    def note(self) -> str:
        """Free text that is saved with the game. You may set it, to up to 10,000 characters."""
        return self._note

    @note.setter
    def note(self, text: str) -> None:
        plain_text("the note", re.sub(r"[\n\r\t]", " ", text), 10_000)
        self._note = text

    @property
    def seed(self) -> int:
        """The seed of its chance, which was drawn if none was given."""
        return self._seed

    @property
    def rounds_over(self) -> int:
        """How many rounds have ended."""
        return self._round

    @property
    def records(self) -> Records:
        """An array of its own state record, with all cards, for kernels to read."""
        return self._states

    @property
    def has_guessed_cards(self) -> bool:
        """Whether it comes from a typed game in which some cards were left open."""
        return self._other_guesses is not None

    @property
    def has_open_cards(self) -> bool:
        """Whether any of those is still a guess, in spite of the typed moves."""
        return bool(self._other_guesses and self._other_guesses.is_open(self))

    def legal_actions(self) -> list[int]:
        """Return the ids that the seat to act may play, sorted; none once the episode is over."""
        return self._game._kernel.legal_actions(self._states)

    def play(self, action: SupportsIndex | str) -> None:
        """Make a move for the seat to act. If it ends a round, the next one is dealt at once.

        The move happens whole or not at all, even under Ctrl-C.

        Args:
            action: An action's id, or its name from `game.action_names`. Where a play takes
                several actions, it may be all its cards, such as `"3H 3S"`. One card alone is
                still only its own action, so a whole single is `"7H play"`.

        Raises:
            IllegalAction: If the action is unknown or not allowed here, or the episode is over.
            TypeError: If it is neither an integer nor a name.
        """
        game, kernel = self._game, self._game._kernel
        if type(action) in _PLAIN_IDS:
            action = int(action)
        elif isinstance(action, str) and action not in game._action_ids:
            return self._play_whole(action)
        else:
            action = self._action_id(action)
        moves, round_number = self._history.moves, self._round
        number = len(moves)
        try:
            if 0 <= action < game._num_actions:
                player = kernel.drivers.play_table(self._states, kernel.rules, action)
                if player != ILLEGAL:
                    moves.append((round_number, self._player, action))
                    self._player = player
                    if player == NOBODY:
                        self._end_round()
                    return
        except BaseException:
            self._go_back(round_number, number)
            raise
        raise self._illegal(action)

    def play_with_rolls(self, action: SupportsIndex | str, rolls: Rolls) -> None:
        """As `play` with this `action`, where chance in play has the outcomes `rolls`, if any.

        They are not checked: an outcome that is not possible gives way to one that is.
        """
        if not rolls:
            return self.play(action)
        round_number, number = self._round, len(self._history.moves)
        check_room(len(rolls), self._game.spec.max_rolls)
        try:
            dictate(self._states, rolls)
            self._history.rolls[number] = tuple(rolls)
            self.play(action)
        except BaseException:
            self._go_back(round_number, number)
            raise

    def copy(self) -> Self:
        """Return an independent table with the same hidden cards and the same coming deals."""
        return copy.copy(self)

    def next_episode(self, *, same_deals: bool = False) -> Self:
        """Return a new table with the seed's next episode.

        With `same_deals`, it gets the deck orders that this one was given.
        """
        return self._next_episode(self._deals if same_deals else ())

    def scene(self, seat: int | None = None, world: Records | None = None) -> Scene[Any]:
        """Return the position for a game's `Display` to read.

        Args:
            seat: Whose view it is. `None` shows all cards.
            world: Records that were drawn for this position, of which to show the first instead.
        """
        seat = None if seat is None else self._checked_seat(seat)
        states = self._states if world is None else world
        scene = self._history.scene(states, len(self._history.openings) - 1, seat)
        return replace(scene, names=self.names)

    def last_scene(self, seat: int | None = None) -> Scene[Any]:
        """As `scene` for this `seat`, but straight after the last move, before any new deal."""
        seat = None if seat is None else self._checked_seat(seat)
        return replace(self._history.latest_scene(self._states, seat), names=self.names)

    def chosen_rounds(self, round: int | None) -> range:
        """Return the numbers from 0 of all rounds dealt, or of the one `round` counted from 1."""
        return self._history.chosen_rounds(round)

    def twins(self) -> list[Self]:
        """Return the same moves under other guesses at a typed game's open cards, if it has any.

        If it was played on with guessed cards, some stop at a move that they do not allow.
        """
        guesses = self._other_guesses
        return [*guesses.twins(self), *guesses.strays(self)] if guesses else []

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _states=copied(self._states), _history=self._history.copy())
        return twin

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Some picklers, such as Ray's, hand back arrays that are shared and read-only.
        vars(self).update(state, _states=state["_states"].copy())

    def __repr__(self) -> str:
        status = "over" if self.done else f"seat {self._player} to act"
        return f"<Table of {self.game.id} after {len(self._history.moves)} moves, {status}>"

    def _set_seed(self, seed: int) -> None:
        self._seed, self._key = seed, chance.stream_key(seed, chance.TABLES)

    def _action_id(self, action: SupportsIndex | str) -> int:
        if not isinstance(action, str):
            return integer("action", action)
        if action not in self._game._action_ids:
            raise self._illegal(action)
        return self._game._action_ids[action]

    def _play_whole(self, cards: str) -> None:
        game, reader = self._game, reader_of(self._game)
        if not (game.spec.notation.endings and (name := reader.whole_play(cards))):
            raise self._illegal(cards)
        actions = [game._action_ids[part] for part in reader.parts(name)]
        check_play(game, self._states, actions, cards)
        round_number, number = self._round, len(self._history.moves)
        try:
            self._follow(actions)
        except BaseException:
            self._go_back(round_number, number)
            raise

    def _following(self, actions: Iterable[int], rolls: Mapping[int, Rolls]) -> Iterator[int]:
        """Play these again, with the rolls at their indices, and yield each just before it."""
        for number, action in enumerate(actions):
            yield action
            self.play_with_rolls(action, rolls.get(number, ()))

    def _follow(self, actions: Iterable[int], rolls: Mapping[int, Rolls] | None = None) -> None:
        deque(self._following(actions, rolls or {}), 0)

    def _illegal(self, action: int | str) -> IllegalAction:
        return illegal_action(self.game.action_names, self._player, action, self.legal_actions())

    def _end_round(self) -> None:
        game, kernel = self._game, self._game._kernel
        rewards = np.empty(game.num_players)
        kernel.drivers.rewards_table(self._states, kernel.rules, rewards)
        self._paid = rewards.tolist()
        self._round += 1
        if self._round < game.num_rounds:
            self._deal()

    def _go_back(self, round_number: int, moves: int) -> None:
        """To that round after so many moves in all, from wherever a later move was broken off."""
        self._states = self._history.rewind(round_number, moves)
        self._round, self._player = round_number, int(self._states["player"][0])

    def _next_episode(self, deals: Sequence[Sequence[int]] = ()) -> Self:
        """A new table, with these checked deals and otherwise this one's seed."""
        table = object.__new__(type(self))
        # One by one, as touching `vars()` would slow every later use of an attribute.
        table._game, table._row, table._seed = self._game, self._row, self._seed
        table._key, table._deals = self._key, list(deals)
        table._names, table._note = self._names, self._note
        table._begin(self._episode + 1)
        return table

    def _with_deals(self, deals: list[Sequence[int]]) -> Self:
        """This table, which has not moved yet, dealt these checked deals."""
        if deals:
            self._deals = deals
            self._begin(self._episode)
        return self

    def _begun_at(self, start: Episode) -> Self:
        """A copy of the start, with the chance of this table, which has not moved yet."""
        table = cast(Self, start.copy())
        history = table._history
        if history.is_whole:
            history.rolls, dealt = history.all_rolls(), [deck.tolist() for deck in history.decks]
            table._deals = [*dealt, *table._deals[len(dealt) :]]
        history.openings = list(map(copied, history.openings))
        history.forget_what_was_told()  # as its records have the old key
        for states in (table._states, *history.openings):
            states["key"], states["episode"] = self._states["key"], self._states["episode"]
        table._seed, table._key = self._seed, self._key
        table._row, table._episode = self._row, self._episode
        return table

    def _begin(self, episode: int) -> None:
        game, self._episode, self._round = self._game, episode, 0
        self._history = History(game, [], [], [], {}, {})
        kernel, dtype = game._kernel, game._spec.state_dtype
        self._states = states = np.ndarray(1, dtype, bytearray(dtype.itemsize))
        kernel.drivers.start_table(states, kernel.rules, self._key, self._row, episode)
        self._deal()

    def _deal(self) -> None:
        game, kernel = self._game, self._game._kernel
        given = self._round < len(self._deals)
        deck = (
            np.array(self._deals[self._round], _INT8) if given else np.empty(len(game.deck), _INT8)
        )
        self._player = kernel.drivers.deal_table(self._states, kernel.rules, deck, not given)
        self._history.openings.append(copied(self._states))
        self._history.decks.append(deck)

    def _tell(self) -> Self:
        """Itself, with its history. A world makes that up only now."""
        return self

    def _alike_for(self, seat: int) -> Callable[[], Episode]:
        """What gives a table that the seat cannot tell from this one as it stands now."""
        twin = self.copy()
        return lambda: twin

    def _redeal(self, deck: Sequence[int], row: int = 0) -> None:
        """Start the present round again with this deck, and the later ones from the seed."""
        self._states, self._row, self._episode = copied(self._history.openings[-1]), row, 0
        self.game.kernel.drivers.number_tables(0, 1, self._states, self._key, row)
        self._deal_again([*(earlier.tolist() for earlier in self._history.decks[:-1]), deck])

    def _moved_to(self, states: Records, seed: int, row: int = 0) -> Self:
        """This table at a position whose past is not known, with later rounds from this seed."""
        game, (moves, rounds) = self.game, states[["moves", "round"]].item()
        self._states, self._round, self._player = copied(states), rounds, int(states["player"][0])
        self._set_seed(seed)
        self._row, self._episode, self._deals = row, 0, []
        game.kernel.drivers.number_tables(0, 1, self._states, self._key, row)
        dealt, deck = min(rounds + 1, game.num_rounds), np.zeros(len(game.deck), _INT8)
        openings, decks = [copied(self._states)] * dealt, [deck] * dealt
        placeholders = [(dealt - 1, NOBODY, NOBODY)] * moves
        self._history = History(game, openings, decks, placeholders, unknown=moves, is_whole=False)
        return self

    def _replace_deal(self, deck: Sequence[int]) -> None:
        """Of a round that has a given deal and no move yet."""
        self._deal_again([*self._deals[: self._round], deck, *self._deals[self._round + 1 :]])

    def _deal_again(self, deals: list[Sequence[int]]) -> None:
        self._deals = deals
        self._history.forget_round()
        self._deal()

    def _after_trial(self, action: int, rolls: Rolls) -> Any:
        """The state that this move would lead to if its first rolls were these."""
        if not self._game.kernel.play(states := copied(self._states), action, rolls):
            raise self._illegal(action)
        return as_plain(states[0])

    def _checked_seat(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self.game.num_players - 1)
