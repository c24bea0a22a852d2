"""What has happened at a table: enough to replay any round, and to tell it to a seat."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardenvs.compiler.records import as_plain, copied
from cardenvs.engine.contract import NOBODY, SECRET
from cardenvs.engine.journal import ROLLS_AT, SEAT_AT
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.outcomes import named_outcomes
from cardenvs.engine.rolls import Rolls, rolls_of
from cardenvs.engine.scene import Move, Scene
from cardenvs.episodes.retracing import Retracing
from cardenvs.support.arrays import Bytes, Floats, Records, Words
from cardenvs.support.checks import whole_number

_FIRST_CAPACITY = 128


class _Recalled(NamedTuple):
    """How far a seat's information state has been told."""

    text: str
    round: int
    states: Records
    facts: dict[str, str]


@dataclass
class History:
    """One table's deals and moves, all of them. A batch keeps a `Journal` instead."""

    game: LoadedGame
    openings: list[Records] = field(default_factory=list)  # each round's record after the deal
    decks: list[Bytes] = field(default_factory=list)  # each round's deck order
    moves: list[tuple[int, int, int]] = field(default_factory=list)
    # By the number of the move: the outcomes of chance in play that do not come from the seed.
    rolls: dict[int, Rolls] = field(default_factory=dict)
    _recalled: dict[int, _Recalled] = field(default_factory=dict)
    _retraced: Retracing | None = None
    prompted: dict[int | None, Any] = field(default_factory=dict)  # how far, by seat
    # So many moves at the front are mere placeholders, as are the rounds up to theirs.
    unknown: int = 0
    is_whole: bool = True  # even before the first move, the deal may be unknown

    @property
    def actions(self) -> list[int]:
        return [action for _, _, action in self.moves]

    def copy(self) -> "History":
        lists = self.openings.copy(), self.decks.copy(), self.moves.copy()
        if retraced := self._retraced:
            retraced.is_shared = True
        caches = self._recalled.copy(), retraced, self.prompted.copy()
        return History(self.game, *lists, self.rolls.copy(), *caches, self.unknown, self.is_whole)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_retraced": None}

    def require_whole(self) -> None:
        if not self.is_whole:
            raise ValueError(
                "this table has no past, as it comes from a batch that kept no history: "
                "game.batch(..., events=64) keeps one, for as long as it is not resampled"
            )

    def forget_round(self) -> None:
        start = int(self.openings.pop()["moves"][0])
        del self.moves[start:], self.decks[-1]
        self._forget_rolls(start)
        self.forget_what_was_told()

    def rewind(self, round_number: int, moves: int) -> Records:
        """Forget all later rounds and moves. Returns the record as it was then."""
        del self.openings[round_number + 1 :], self.decks[round_number + 1 :], self.moves[moves:]
        self._forget_rolls(moves)
        self.forget_what_was_told()
        return self._ending(len(self.openings) - 1)

    def forget_what_was_told(self) -> None:
        self._recalled, self._retraced, self.prompted = {}, None, {}

    def _forget_rolls(self, start: int) -> None:
        self.rolls = {number: rolls for number, rolls in self.rolls.items() if number < start}

    def scene(
        self, states: Records, round_number: int, seat: int | None = None, before: Any = None
    ) -> Scene[Any]:
        """A record of that round, with the moves that led to it. `before` saves a replay."""
        game, state = self.game, as_plain(states[0])
        start = int(self.openings[round_number]["moves"][0])
        moves = _Moves(
            self.moves, range(start, start if 0 < self.unknown == start else state.moves)
        )
        names = game.action_names, game.card_names
        recall = partial(self._state_after, round_number, len(moves) - 1, before)
        return Scene(
            game.rules, game._plain_rules, *names, state, moves, seat, game._seat_names, recall
        )

    def _state_after(self, round_number: int, moves: int, known: Any) -> Any:
        if known or moves < 0:
            return known
        states = copied(self.openings[round_number])
        deque(islice(self._play_on(states, round_number), moves), 0)
        return as_plain(self._with_latest_key(states)[0])

    def _with_latest_key(self, states: Records) -> Records:
        """The earlier rounds of a world have the true key, from which the true deals follow."""
        states["key"], states["episode"] = self.openings[-1][["key", "episode"]].item()
        return states

    def all_rolls(self) -> dict[int, Rolls]:
        """As `rolls`, but also with those that came from the seed."""
        return {number: rolls_of(state) for number, state in self.after_rolls()}

    def after_rolls(self) -> Iterator[tuple[int, Any]]:
        """The number of each move that involved chance, and the state after it."""
        self.require_whole()
        for round_number, opening in enumerate(self.openings):
            made = (states := copied(opening))["rolls_made"]
            yield from (
                (n, as_plain(states[0])) for n in self._play_on(states, round_number) if made[0]
            )

    def packed(self, numbers: range, rolls: Mapping[int, Rolls]) -> tuple[Words, Bytes]:
        """These moves as a journal keeps them, and the outcomes of their `rolls`."""
        words = [
            action | seat << SEAT_AT | len(rolls.get(number, ())) << ROLLS_AT
            for number, (_, seat, action) in zip(numbers, self.moves[numbers.start :], strict=False)
        ]
        outcomes = [outcome for number in numbers for outcome in rolls.get(number, ())]
        return np.array(words, np.int32), np.array(outcomes, np.int8)

    def chosen_rounds(self, number: int | None) -> range:
        """All that were dealt, or the one that people call `number`, counting from 1."""
        self.require_whole()
        if number is None:
            return range(len(self.openings))
        return range(whole_number("round", number, 1, len(self.openings)) - 1, number)

    def payouts(self, states: Records) -> Floats:
        """(rounds, seats), with zeros for a round that is still in play."""
        self.require_whole()
        returns = [each["returns"][0, : self.game.num_players] for each in (*self.openings, states)]
        return np.diff(returns, axis=0)

    def latest_scene(self, states: Records, seat: int | None) -> Scene[Any]:
        """Straight after the last move, even if `states` has been dealt a new round since."""
        round_number = self.moves[-1][0] if self.moves else 0
        if round_number + 1 < len(self.openings):
            states = self._with_latest_key(self._ending(round_number))
        return self.scene(states, round_number, seat)

    def outcomes(self, rounds: range) -> dict[str, NDArray[Any]]:
        """Of these finished rounds, each as (rounds, seats)."""
        self.require_whole()
        game = self.game
        sheets = np.empty((len(rounds), game.num_players, len(game.outcome_fields)))
        for sheet, number in zip(sheets, rounds, strict=True):
            game.kernel.drivers.outcomes_table(
                self._ending(number), game.kernel.rules, sheet.reshape(-1)
            )
            sheet[:, -1] -= self.openings[number]["moves"]
        return named_outcomes(game.outcome_fields, sheets)

    def events(self, seat: int, window: int | None = None) -> Bytes:
        """All of them, or the latest in a window of this size. Each move is retraced only once."""
        self.require_whole()
        # Taken out meanwhile, so that neither another thread nor Ctrl-C meets it half done.
        known, self._retraced = self._retraced, None
        if known is None or known.capacity < (window or 0):
            known = Retracing(self.game, window or _FIRST_CAPACITY)
        elif known.is_shared:
            known = known.twin()
        count = known.count(self, seat) if window is None else window
        if count > known.capacity:
            known = Retracing(self.game, 2 * count)
        events, self._retraced = known.latest(self, seat, count), known
        return events

    def _ending(self, round_number: int) -> Records:
        states = copied(self.openings[round_number])
        deque(self._play_on(states, round_number), 0)
        return states

    def _play_on(self, states: Records, round_number: int) -> Iterator[int]:
        """Make the round's further moves on this record, and yield the number of each."""
        play = self.game.kernel.play
        for number in range(int(states["moves"][0]), len(self.moves)):
            if self.moves[number][0] != round_number:
                return
            play(states, self.moves[number][2], self.rolls.get(number, ()))
            yield number

    def round_so_far(self, round_number: int) -> list[Scene[Any]]:
        """The scenes after the deal and after each move."""
        states = copied(self.openings[round_number])
        dealt = self.scene(states, round_number)
        return [dealt, *self.latest_scenes(states, round_number, None, len(self.moves))]

    def latest_scenes(
        self, states: Records, round_number: int, seat: int | None, most: int
    ) -> Iterator[Scene[Any]]:
        """Play this record on to the round's last move, and give the scenes after the last few."""
        later = self.openings[round_number + 1 : round_number + 2]
        end = int(later[0]["moves"][0]) if later else len(self.moves)
        moves = self._play_on(states, round_number)
        deque(islice(moves, max(end - most - int(states["moves"][0]), 0)), 0)
        before = as_plain(states[0])
        for _ in moves:
            yield (scene := self.scene(states, round_number, seat, before))
            before = scene.state

    def recall(self, seat: int) -> str:
        """All that the seat has seen, a line for each deal and move. It is told only once."""
        self.require_whole()
        known = self._recalled.get(seat) or self._open_round(f"Seat {seat}", 0, seat)
        while True:
            lines, states, facts = [known.text], copied(known.states), known.facts
            for _ in self._play_on(states, known.round):
                scene = self.scene(states, known.round)
                shown, move = scene.state.shown, scene.moves[-1]
                is_secret = shown == SECRET and move.seat != seat
                action = "?" if is_secret else self.game.action_names[move.action]
                before, facts = facts, self.game.spec.facts(scene, seat)
                lines.append(f"{move.seat}: {action}{_news(before, facts)}")
                if scene.state.player == NOBODY:
                    scores = np.array(scene.state.returns[: self.game.num_players]).round(3) + 0
                    lines.append(f"Scores: {' '.join(f'{score:+.15g}' for score in scores)}")
            known = _Recalled("\n".join(lines), known.round, states, facts)
            if known.round + 1 == len(self.openings):
                self._recalled[seat] = known
                return known.text
            known = self._open_round(known.text, known.round + 1, seat)

    def _open_round(self, text: str, round_number: int, seat: int) -> _Recalled:
        states = self.openings[round_number]
        facts = self.game.spec.facts(self.scene(states, round_number), seat)
        text = f"{text}\nRound {round_number + 1}{_news({}, facts)}"
        return _Recalled(text, round_number, states, facts)


class _Moves(Sequence[Move]):
    """Some of the moves, without copying them: a round of Shithead can have 100,000."""

    def __init__(self, moves: list[tuple[int, int, int]], numbers: range) -> None:
        self._moves, self._numbers = moves, numbers

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [Move(*self._moves[number]) for number in self._numbers[index]]
        return Move(*self._moves[self._numbers[index]])


def _news(before: dict[str, str], now: dict[str, str]) -> str:
    news = [f"{name} {fact}" for name, fact in now.items() if before.get(name) != fact]
    return f" ({'; '.join(news)})" if news else ""
