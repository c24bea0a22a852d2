"""One game, move by move."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from cardenvs.compiler.records import as_plain, copied
from cardenvs.engine import chance
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.display import marked_lines
from cardenvs.engine.drivers import ILLEGAL
from cardenvs.engine.events import USUAL_WINDOW, checked_window
from cardenvs.engine.reading import reader_of
from cardenvs.engine.rolls import Rolls, check_room, dictate, rolls_of
from cardenvs.engine.scene import Move, RetoldWithRolls, Scene
from cardenvs.errors import illegal_action
from cardenvs.play.deals import Guesses, checked_deals
from cardenvs.play.history import History
from cardenvs.play.hooks import hook
from cardenvs.play.pasts import TablePast
from cardenvs.play.turn import Turn
from cardenvs.support.arrays import Bytes, Floats, Records, Words
from cardenvs.support.checks import integer, plain_text, whole_number
from cardenvs.support.files import PathLike
from cardenvs.support.guards import fixed

if TYPE_CHECKING:
    from cardenvs.play.game import Game
    from cardenvs.render.picture import Picture

# A move takes a few microseconds, so these shortcuts show.
_PLAIN_IDS = (np.int64, int)
_INT8 = np.dtype(np.int8)


class Table:
    """One episode of a game, played move by move, with its history.

    Made by `Game.table` and `cardenvs.replay`. Use it to look at a game, to debug an agent or to
    set up a position. For many games at once, a `Batch` is far faster.

    Attributes:
        game: The game that is being played.
    """

    game: Game = fixed()
    _game: Game
    _history: History
    _player: int
    _paid: list[float]  # by the round that ended last
    _names: tuple[str, ...] = ()
    _note = ""
    # If some cards of a typed deal were left open: further guesses at them.
    _other_guesses: Guesses | None = None

    def __init__(
        self,
        game: Game,
        seed: int | None,
        deals: Iterable[Sequence[str]] | None = None,
        row: int = 0,
        episode: int = 0,
    ) -> None:
        self.game, self._row = game, row
        self._seed = chance.checked_seed(seed)
        self._key = chance.stream_key(self._seed, chance.TABLES)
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
    def history(self) -> list[Move]:
        """Every move so far as `(round, seat, action)`, secret ones included."""
        return [Move(*move) for move in self._history.moves[self._history.unknown :]]

    @property
    def outcome(self) -> dict[str, NDArray[Any]]:
        """What came of the round that ended last: by name, an array with a number for each seat.

        It is empty until a round is over. `game.outcome_fields` explains the names and values.
        """
        if not self._round:
            return {}
        latest = self._history.outcomes(range(self._round - 1, self._round))
        return {name: values[0] for name, values in latest.items()}

    @property
    def outcomes(self) -> dict[str, NDArray[Any]]:
        """As `outcome`, but each array has a row for every round that is over."""
        return self._history.outcomes(range(self._round))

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

    def legal_actions(self) -> list[int]:
        """Return the ids that the seat to act may play, sorted; none once the episode is over."""
        return self.game._legal_actions(self._states, 0)

    def play(self, action: SupportsIndex | str) -> None:
        """Make a move for the seat to act. If it ends a round, the next one is dealt at once.

        The move happens whole or not at all, even under Ctrl-C.

        Args:
            action: An action's id, or its name from `game.action_names`.

        Raises:
            IllegalAction: If the action is unknown or not allowed here, or the episode is over.
            TypeError: If it is neither an integer nor a name.
        """
        game = self._game
        action = int(action) if type(action) in _PLAIN_IDS else self._action_id(action)
        moves, round_number = self._history.moves, self._round
        number = len(moves)
        try:
            if 0 <= action < game._num_actions:
                player = game._engine.play_table(self._states, game._rules_record, action)
                if player != ILLEGAL:
                    moves.append((round_number, self._player, action))
                    self._player = player
                    if player == NOBODY:
                        self._end_round()
                    return
        except BaseException:
            self._go_back(round_number, number)
            raise
        raise illegal_action(game.action_names, self._player, action, self.legal_actions())

    def play_with_rolls(self, action: SupportsIndex | str, rolls: Rolls) -> None:
        """As `play` with this `action`, where chance in play has the outcomes `rolls`, if any."""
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

    def read_move(self, answer: SupportsIndex | str) -> int:
        """Read a move as a person or a language model gives it, without playing it.

        Args:
            answer: The move in any spelling that a saved game may have, alone or within a model's
                answer: after its thoughts, in Markdown, a box or JSON, or as its last sentence.
                An integer is taken as an id.

        Returns:
            The id of an action that `play` accepts here.

        Raises:
            IllegalAction: If the answer names no move or several, the move is not allowed here,
                or the episode is over.
            TypeError: If it is neither text nor an integer.
        """
        game = self._game
        if isinstance(answer, str):
            action = reader_of(game).action(answer, self._player, self.legal_actions)
        else:
            action = integer("answer", answer)
        if not 0 <= action < game._num_actions:
            raise illegal_action(game.action_names, self._player, action, self.legal_actions())
        self._after_trial(action, ())
        return action

    def observe(self, seat: int) -> Bytes:
        """Return what a seat knows.

        It is a summary of fixed size, which may forget the order of events. `events` and
        `information_state` forget nothing.

        Args:
            seat: Any seat, whether or not it is to act.

        Returns:
            A fresh int8 array, laid out as `game.layout`.

        Raises:
            ValueError: If there is no such seat. `player` is -1 once the episode is over.
        """
        return self._observe(self._checked_seat(seat))[0]

    def events(self, seat: int) -> Bytes:
        """Return all that a seat has seen in this episode, as small integers.

        Two tables of one game give a seat equal events exactly when they give it the same
        `information_state`.

        Args:
            seat: Any seat, whether or not it is to act.

        Returns:
            A fresh int8 array with a row for each event, the oldest first. `game.event_layout`
            names the columns.

        Raises:
            ValueError: If there is no such seat.
        """
        return self._history.events(self._checked_seat(seat))

    def state(self) -> Bytes:
        """Return all cards of this round, for a critic. A policy that looks at them cheats.

        Returns:
            A fresh int8 array, laid out as `game.state_layout`. Seats count from the seat to act,
            or from seat 0 once the episode is over.
        """
        out = np.empty((1, self.game.state_size), np.int8)
        self.game._engine.full_views(0, 1, self._states, self.game._rules_record, out)
        return out.reshape(-1)

    def turn(self, events: int = USUAL_WINDOW) -> Turn:
        """Return the pending decision, in the form that an agent's `act_batch` takes.

        Args:
            events: How many of the seat's latest events `Turn.events` is to hold.

        Raises:
            ValueError: If the episode is over, or `events` is not from 0 to 65,536.
        """
        past = TablePast(self.copy(), checked_window(events))
        return Turn(self.game, self._states, np.zeros(1, np.int64), past)

    def render(self, seat: int | None = None) -> str:
        """Describe the table in text.

        Args:
            seat: Whose view to give. `None` shows all cards.

        Returns:
            Several lines, for people to read. In a typed game, a line that rests on a card
            written as `?` ends in "(a guess)".

        Raises:
            ValueError: If there is no such seat.
        """
        lines = self._lines(seat)
        if self._other_guesses:
            twins = self._other_guesses.twins(self)
            twins += self._other_guesses.strays(self) if seat is None or self.done else []
            lines = marked_lines(lines, [twin._lines(seat) for twin in twins])
        return "\n".join(lines)

    def _lines(self, seat: int | None) -> list[str]:
        game, shown = self.game, len(self._history.openings) - 1
        lines = game._spec.view(self._scene(seat))
        title = f"{game._spec.title}, round {shown + 1} of {game.num_rounds}"
        if self._round:
            scores = (
                f"seat {n} {score:+.12g}" for n, score in enumerate(self.returns.round(2) + 0)
            )
            lines.append(f"Scores: {', '.join(scores)}")
        lines.append("The game is over." if self.done else f"Seat {self._player} to act.")
        return [title, *lines]

    def picture(self, seat: int | None = None) -> Picture:
        """Draw the table.

        Args:
            seat: Whose view to give. `None` shows all cards.

        Returns:
            A picture, which shows itself in a notebook and can be saved.

        Raises:
            ValueError: If there is no such seat.
        """
        from cardenvs.render.picture import picture_of

        return picture_of(self, seat)

    def save(self, path: PathLike) -> None:
        """Write the game so far as JSON, with all its hidden cards. `cardenvs.replay` reads it.

        Cards that a typed game left open stay open.

        Args:
            path: The file. A saved game that is there already is replaced.

        Raises:
            ValueError: If the game would take more than 8 MiB, or the file holds something else.
            OSError: If the file cannot be written.
        """
        from cardenvs.saved.json_file import save

        save(self, path)

    def save_html(self, path: PathLike, round: int | None = None, *, analyse: Any = None) -> None:
        """Write a page that steps through the game so far, in any seat's view or with all cards.

        Args:
            path: The file, which needs no other. A replay page that is there already is replaced.
            round: The one round to show, counted from 1, unlike those of `history`. By default it
                shows all.
            analyse: An agent, as `cardagents.make` takes it, whose opinion of each move the page
                is to show. `cardagents.analyse` has more settings.

        Raises:
            ValueError: If that round has not been dealt, there are more than 5,000 moves to show,
                or the file holds something else. Also as for `cardagents.analyse`.
            OSError: If the file cannot be written.
        """
        from cardenvs.render.page import check_page, save_page

        if analyse is None:
            return save_page(self, path, round)
        check_page(self, path, round)
        hook("analyse")(self, analyse, round).save_html(path)

    def information_state(self, seat: int) -> str:
        """Return all that a seat has seen, in order, as a key for tabular methods and searches.

        Args:
            seat: Any seat, whether or not it is to act.

        Returns:
            Text that is equal for two tables of one game exactly when the seat cannot tell them
            apart. Compare it, but do not parse it.

        Raises:
            ValueError: If there is no such seat.
        """
        text = self._history.recall(self._checked_seat(seat))
        return text if self.done else f"{text}\n{self._player} to act"

    def resample(self, seat: int, seed: int | None = None) -> Self:
        """Make a table that a seat cannot tell from this one, with the hidden cards drawn anew.

        The draw follows the rules, but has no model of how anybody plays, so it is not the
        posterior under the opponents' policies.

        Args:
            seat: The seat whose knowledge is kept.
            seed: Fixes the draw. `None` draws a seed.

        Returns:
            A new table, with a deal and a history of its own for this round, and new coming deals.
            Finished rounds stay, so a finished table is just copied.

        Raises:
            ValueError: If there is no such seat, or the game cannot resample.
        """
        game, seat = self.game, self._checked_seat(seat)
        key = chance.stream_key(chance.checked_seed(seed), chance.RESAMPLING)
        game._spec.require("resample", "retell")
        if self.done:
            return self.copy()
        world = copied(self._states)
        game._engine.resample(0, 1, world, game._rules_record, np.array([seat], np.int64), key)
        return self._retold(world, seat, key)

    def _retold(self, world: Records, seat: int, key: int) -> Self:
        """A table whose deal and moves lead to a record that the seat cannot tell from this one."""
        game, twin = self.game, self.copy()
        twin._other_guesses = None  # a world is made up from end to end
        if self._history.unknown:
            return twin._moved_to(world, key % 2**63)
        past = self._history.round_so_far(self._round)
        told = game._spec.retell(past, self._history.scene(world, self._round), seat)
        deck, actions, rolls = told if isinstance(told, RetoldWithRolls) else (*told, {})

        # Not the caller's seed, which may well be the one that the true deals come from.
        twin._seed = key % 2**63
        twin._key = chance.stream_key(twin._seed, chance.TABLES)
        twin._redeal(deck)
        for number, (action, scene) in enumerate(zip(actions, past[1:], strict=True)):
            twin._play_with_rolls(action, rolls.get(number, rolls_of(scene.state)))
        return twin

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

    def round_in_play(self) -> tuple[Records, Bytes, Words, Bytes]:
        """Return this round for a kernel to play again.

        Returns:
            Its record after the deal, its deck order, its moves as a journal packs them, and the
            outcomes of their rolls.
        """
        history, opening = self._history, self._history.openings[-1]
        numbers = range(int(opening["moves"][0]), len(history.moves))
        moves, rolls = history.packed(numbers, history.all_rolls())
        return copied(opening), history.decks[-1].copy(), moves, rolls

    def decisions(self) -> Iterator[tuple[Table, int]]:
        """Go through the game again, and yield the position before each move with its action.

        The position is one table, which moves on when the next is asked for.
        """
        names, rolls = self.game.card_names, self._history.all_rolls()
        deals = [[names[card] for card in deck] for deck in self._history.decks]
        again = Table(self.game, self._seed, deals, self._row, self._episode)
        again._names = self._names
        for number, (_, _, action) in enumerate(self._history.moves):
            yield again, action
            again.play_with_rolls(action, rolls.get(number, ()))

    def twins(self) -> list[Table]:
        """Return the same moves under other guesses at a typed game's open cards, if it has any.

        If it was played on with guessed cards, some stop at a move that they do not allow.
        """
        guesses = self._other_guesses
        return [*guesses.twins(self), *guesses.strays(self)] if guesses else []

    def is_view_guessed(self, twins: Sequence[Table]) -> bool:
        """Tell whether the seat to act has seen cards in which `twins` differ that got as far."""
        seat, moves = max(self.player, 0), len(self._history.moves)
        abreast = (twin for twin in twins if len(twin._history.moves) == moves)
        return any(twin.information_state(seat) != self.information_state(seat) for twin in abreast)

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

    def _repr_svg_(self) -> str:
        return self.picture().svg()

    def _scene(self, seat: int | None) -> Scene[Any]:
        seat = None if seat is None else self._checked_seat(seat)
        scene = self._history.scene(self._states, len(self._history.openings) - 1, seat)
        return replace(scene, names=self.names)

    def _latest_scene(self, seat: int | None) -> Scene[Any]:
        return replace(self._history.latest_scene(self._states, seat), names=self.names)

    def _action_id(self, action: SupportsIndex | str) -> int:
        game = self.game
        if not isinstance(action, str):
            return integer("action", action)
        if action not in game._action_ids:
            raise illegal_action(game.action_names, self._player, action, self.legal_actions())
        return game._action_ids[action]

    def _end_round(self) -> None:
        game = self._game
        rewards = np.empty(game.num_players)
        game._engine.rewards_table(self._states, game._rules_record, rewards)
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

    def _begin(self, episode: int) -> None:
        game, self._episode, self._round = self._game, episode, 0
        self._history = History(game, [], [], [], {}, {})
        self._states = states = np.ndarray(
            1, game._state_dtype, bytearray(game._state_dtype.itemsize)
        )
        game._engine.start_table(states, game._rules_record, self._key, self._row, episode)
        self._deal()

    def _deal(self) -> None:
        game = self._game
        given = self._round < len(self._deals)
        deck = (
            np.array(self._deals[self._round], _INT8) if given else np.empty(len(game.deck), _INT8)
        )
        self._player = game._engine.deal_table(self._states, game._rules_record, deck, not given)
        self._history.openings.append(copied(self._states))
        self._history.decks.append(deck)

    def _redeal(self, deck: Sequence[int]) -> None:
        """Start the present round again with this deck, and the later ones from the seed."""
        self._deals = [*(earlier.tolist() for earlier in self._history.decks[:-1]), deck]
        self._states, self._row, self._episode = copied(self._history.openings[-1]), 0, 0
        self.game._engine.number_tables(0, 1, self._states, self._key, 0)
        self._history.forget_round()
        self._deal()

    def _moved_to(self, states: Records, seed: int) -> Self:
        """This table at a position whose past is not known, with later rounds from this seed."""
        game, (moves, rounds) = self.game, states[["moves", "round"]].item()
        self._states, self._round, self._player = copied(states), rounds, int(states["player"][0])
        self._seed, self._key = seed, chance.stream_key(seed, chance.TABLES)
        self._row, self._episode, self._deals = 0, 0, []
        game._engine.number_tables(0, 1, self._states, self._key, 0)
        openings, deck = [copied(self._states)] * (rounds + 1), np.zeros(len(game.deck), _INT8)
        placeholders = [(rounds, NOBODY, NOBODY)] * moves
        self._history = History(game, openings, [deck] * (rounds + 1), placeholders, unknown=moves)
        return self

    def _replace_deal(self, deck: Sequence[int]) -> None:
        """Of a round that has a given deal and no move yet."""
        self._deals = [*self._deals[: self._round], deck, *self._deals[self._round + 1 :]]
        self._history.forget_round()
        self._deal()

    def _play_with_rolls(self, action: int | str, rolls: Rolls) -> None:
        """Make a legal move, whose chance in play has these outcomes if any are given."""
        if rolls:
            dictate(self._states, rolls)
            self._history.rolls[len(self._history.moves)] = rolls
        self.play(action)

    def _after_trial(self, action: int, rolls: Rolls) -> Any:
        """The state that this move would lead to if its first rolls were these."""
        game, states = self._game, copied(self._states)
        dictate(states, rolls)
        if game._engine.play_table(states, game._rules_record, action) == ILLEGAL:
            raise illegal_action(game.action_names, self._player, action, self.legal_actions())
        return as_plain(states[0])

    def _observe(self, seat: int) -> tuple[Bytes, Bytes]:
        """A checked seat's observation and action mask."""
        game = self._game
        observation = np.empty(game._observation_size, _INT8)
        mask = np.empty(game._num_actions, _INT8)
        game._engine.observe_table(self._states, game._rules_record, seat, observation, mask)
        return observation, mask

    def _checked_seat(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self.game.num_players - 1)
