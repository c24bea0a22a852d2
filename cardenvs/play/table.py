"""One game, move by move."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self, SupportsIndex, cast

import numpy as np
from numpy.typing import NDArray

from cardenvs.compiler.records import copied
from cardenvs.engine import chance
from cardenvs.engine.display import marked_lines
from cardenvs.engine.events import USUAL_WINDOW, checked_window
from cardenvs.engine.reading import reader_of
from cardenvs.engine.rolls import Rolls
from cardenvs.engine.scene import Move
from cardenvs.engine.whole_plays import check_play
from cardenvs.episodes.episode import Episode
from cardenvs.episodes.worlds import Draw, Untold, truth_for
from cardenvs.play.hooks import hook
from cardenvs.play.turn import Turn
from cardenvs.play.turn_sources import TableSource
from cardenvs.render.page import check_page, save_page
from cardenvs.render.picture import Picture, picture_of
from cardenvs.render.prompt import prompt_lines
from cardenvs.saved.json_file import save
from cardenvs.support.arrays import Bytes, Records, Words
from cardenvs.support.checks import integer
from cardenvs.support.files import PathLike

if TYPE_CHECKING:
    from cardenvs.play.game import Game

_INT8 = np.dtype(np.int8)  # a view takes a microsecond, so this shortcut shows


class Table(Episode):
    """One episode of a game, played move by move, with its history.

    Made by `Game.table` and `cardenvs.replay`. Use it to look at a game, to debug an agent or to
    set up a position. For many games at once, a `Batch` is far faster.

    Attributes:
        game: The game that is being played.
    """

    game: Game

    @property
    def history(self) -> list[Move]:
        """Every move so far as `(round, seat, action)`, secret ones included."""
        return [Move(*move) for move in self._history.moves[self._history.unknown :]]

    @property
    def deals(self) -> list[list[str]]:
        """The deck order of each round that has been dealt, as `Game.table` takes them."""
        self._history.require_whole()
        return [[self.game.card_names[card] for card in deck] for deck in self._history.decks]

    @property
    def rolls(self) -> dict[int, Rolls]:
        """The outcomes of chance in play, by the index of their move in `history`."""
        return self._history.all_rolls()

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
                or the episode is over. Also if it is a whole play, which `read_moves` reads.
            TypeError: If it is neither text nor an integer.
        """
        game = self._game
        if isinstance(answer, str):
            action = reader_of(game).action(answer, self._player, self.legal_actions)
        else:
            action = integer("answer", answer)
        if not 0 <= action < game._num_actions:
            raise self._illegal(action)
        self._after_trial(action, ())
        return action

    def read_moves(self, answer: SupportsIndex | str) -> list[int]:
        """As `read_move`, but the `answer` may also be a whole play that takes several actions.

        Returns:
            The ids to play in turn. For `"3S 3H"` in Tichu they are those of `3H`, `3S` and
            `play`, and for any answer that `read_move` takes, just its one id.
        """
        if not isinstance(answer, str):
            return [self.read_move(answer)]
        actions = reader_of(self._game).actions(answer, self._player, self.legal_actions)
        if len(actions) == 1:
            return [self.read_move(actions[0])]
        check_play(self._game, self._states, actions, answer)
        return actions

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
        self.game.kernel.drivers.full_views(0, 1, self._states, self.game.kernel.rules, out)
        return out.reshape(-1)

    def turn(self, events: int = USUAL_WINDOW) -> Turn:
        """Return the pending decision, in the form that an agent's `act_batch` takes.

        Args:
            events: How many of the seat's latest events `Turn.events` is to hold.

        Raises:
            ValueError: If the episode is over, or `events` is not from 0 to 65,536.
        """
        source = TableSource(self.copy(), checked_window(events))
        return Turn(self.game, self._states, np.zeros(1, np.int64), source)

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
        return self._text(Table._lines, seat)

    def prompt(self, seat: int | None = None) -> str:
        """Tell a seat what has happened, what it sees and what it may do, as for a language model.

        With `Game.rules_text`, it is all that one needs to play. It is the same at any two tables
        that the seat cannot tell apart, and tells at most the round's latest 64 moves.

        Args:
            seat: Any seat. By default it is the one to act.

        Returns:
            Several paragraphs. For the seat to act, the last line names its legal moves.

        Raises:
            ValueError: If there is no such seat, or the episode is over and none is given.
        """
        if seat is None and self.done:
            raise ValueError("the game is over, so nobody is to act: prompt(seat) tells its end")
        return self._text(prompt_lines, self._player if seat is None else self._checked_seat(seat))

    def _text(self, lines_of: Callable[[Table, Any], list[str]], seat: int | None) -> str:
        lines = lines_of(self, seat)
        if self._other_guesses:
            twins = self._other_guesses.twins(self)
            twins += self._other_guesses.strays(self) if seat is None or self.done else []
            lines = marked_lines(lines, [lines_of(twin, seat) for twin in twins])
        return "\n".join(lines)

    def _lines(self, seat: int | None) -> list[str]:
        game, shown = self.game, len(self._history.openings) - 1
        lines = game.spec.view(self.scene(seat))
        title = f"{game.spec.title}, round {shown + 1} of {game.num_rounds}"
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
        save(self, path)

    def save_html(
        self,
        path: PathLike,
        round: int | None = None,
        *,
        analyse: Any = None,
        seat: int | None = None,
    ) -> None:
        """Write a page that steps through the game so far, in any seat's view or with all cards.

        Args:
            path: The file, which needs no other. A replay page that is there already is replaced.
            round: The one round to show, counted from 1, unlike those of `history`. By default it
                shows all.
            analyse: An agent, as `cardagents.make` takes it, whose opinion of each move the page
                is to show. `cardagents.analyse` has more settings.
            seat: With one, the file holds only what that seat saw, and neither the `note` nor
                any opinion of the other seats' moves.

        Raises:
            ValueError: If that round or seat does not exist, there are more than 5,000 moves to
                show, or the file holds something else. Also as for `cardagents.analyse`.
            OSError: If the file cannot be written.
        """
        if analyse is None:
            return save_page(self, path, round, seat=seat)
        check_page(self, path, round, seat)
        hook("analyse")(self, analyse, round).save_html(path, seat=seat)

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
        game.spec.require("resample", "retell")
        if self.done:
            return self.copy()
        world = copied(self._states)
        game.kernel.drivers.resample(
            0, 1, world, game.kernel.rules, np.array([seat], np.int64), key
        )
        twin = _World(game, Draw(self._alike_for(seat), seat, world, key % 2**63), self._round)
        twin._names, twin._note = self._names, self._note
        return cast(Self, twin)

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
        """Go through the game again, and give the position before each move with its action.

        The position is one table, which moves on when the next is asked for.
        """
        again = Table(self.game, self._seed, self.deals, self._row, self._episode)
        again._names = self._names
        return ((again, action) for action in again._following(self._history.actions, self.rolls))

    def is_view_guessed(self, twins: Sequence[Table]) -> bool:
        """Tell whether the seat to act has seen cards in which `twins` differ that got as far."""
        seat, moves = max(self.player, 0), len(self._history.moves)
        abreast = (twin for twin in twins if len(twin._history.moves) == moves)
        return any(twin.information_state(seat) != self.information_state(seat) for twin in abreast)

    def _repr_svg_(self) -> str:
        return self.picture().svg()

    def _observe(self, seat: int) -> tuple[Bytes, Bytes]:
        """A checked seat's observation and action mask."""
        game, kernel = self._game, self._game._kernel
        observation = np.empty(game._observation_size, _INT8)
        mask = np.empty(game._num_actions, _INT8)
        kernel.drivers.observe_table(self._states, kernel.rules, seat, observation, mask)
        return observation, mask


class _World(Untold, Table):
    pass


class SeatsWorld(_World):
    """For an agent. What its own seat has seen is the same at the true table, which keeps it."""

    def events(self, seat: int) -> Bytes:
        return Table.events(_witness(self, seat), seat)

    def information_state(self, seat: int) -> str:
        return Table.information_state(_witness(self, seat), seat)

    def prompt(self, seat: int | None = None) -> str:
        own = self._player if seat is None else seat
        return Table.prompt(self if self.done else _witness(self, own), seat)


def _witness(world: Table, seat: int) -> Table:
    return true_table() if (true_table := truth_for(world, world._checked_seat(seat))) else world
