"""People and agents at one table, game after game. All that changes it is an entry of its log."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from string import ascii_uppercase
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardenvs import Game, Table
from cardenvs.engine.reading import reader_of
from cardenvs.support.arrays import Floats

HUMAN, YOU = "human", "You"
LONGEST_NAME = 20
_JOINERS = dict.fromkeys((0x200C, 0x200D))  # which Persian needs, though they are not "printable"
_BLANKS = " \u115f\u1160\u2800\u3164\uffa0"  # letters and signs that show nothing

# One of {"move", "seat", "seconds"}, {"hint", "seat"}, {"ready"} and {"name", "member"}.
Entry: TypeAlias = Mapping[str, Any]


class Played(NamedTuple):
    """A move, for the records."""

    game: int  # like the round, from 1
    round: int
    seat: int
    member: int
    move: str
    seconds: float | None
    is_hinted: bool


class Round(NamedTuple):
    game: int
    number: int
    rewards: Floats  # by member


class Sitting:
    """Its `members` are HUMAN or an agent's name, clockwise. Each game moves them on by a seat."""

    def __init__(self, game: Game, members: Sequence[str], seed: int, number: int) -> None:
        self.game, self.members, self.number = game, members, number
        self.people = [member for member, kind in enumerate(members) if kind == HUMAN]
        agents = [member for member, kind in enumerate(members) if kind != HUMAN]
        # People do not learn which agents they meet, as a name may be a path or an address.
        self.names = {m: f"Person {n}" for n, m in enumerate(self.people, 1)}
        self.names |= {m: f"Agent {n}" for n, m in zip(ascii_uppercase, agents, strict=False)}
        self.games = [game.table(seed, row=number)]
        self.moves: list[Played] = []
        self.rounds: list[Round] = []
        self.step = 0  # counts the moves and the deals, so that a late message shows as one
        self.hint: str | None = None  # for the move to come
        self.waiting: set[int] = set()  # the people who have yet to ask for the next deal

    @property
    def table(self) -> Table:
        return self.games[-1]

    @property
    def to_act(self) -> int | None:
        """The member, unless a round has just ended."""
        return None if self.waiting else self.seating()[self.table.player]

    @property
    def totals(self) -> Floats:
        return sum((each.rewards for each in self.rounds), np.zeros(len(self.members)))

    def seating(self, game: int | None = None) -> list[int]:
        """The member in each seat, in that game or the present one. Tables begin in turn."""
        shift, count = (game or len(self.games)) - 1 + self.number, len(self.members)
        return [(seat + shift) % count for seat in range(count)]

    def record(self, game: int) -> Table:
        """With a note of the hints, and names by which no person passes for anyone else."""
        table, mark = self.games[game - 1].copy(), f" ({HUMAN} at table {self.number})"
        table.names = [
            self.true_name(member)[-250:] + mark * (member in self.people)
            for member in self.seating(game)
        ]
        own = [each for each in self.moves if each.game == game]
        actions = (len(reader_of(self.game).parts(each.move)) for each in own)
        numbers = accumulate(actions, initial=1)
        hinted = [str(number) for each, number in zip(own, numbers, strict=False) if each.is_hinted]
        hints = f" Hints were used for the moves: {', '.join(hinted)[:9000]}." * bool(hinted)
        table.note = f"Table {self.number}, game {game}.{hints}"
        return table

    def true_name(self, member: int) -> str:
        return self.names[member] if member in self.people else self.members[member]

    def apply(self, entry: Entry) -> None:
        match entry:
            case {"move": str(move), "seat": seat} if (
                not self.waiting and seat == self.table.player
            ):
                self._play(move, seat, entry.get("seconds"))
            case {"hint": str(move)}:
                self.hint = move
            case {"ready": int(member)} if member in self.waiting:
                self._let_go_on(member)
            case {"name": name, "member": int(member)} if member in self.people:
                self.names[member] = checked_name(name)
            case _:
                raise ValueError("this cannot happen here")

    def _play(self, move: str, seat: int, seconds: float | None) -> None:
        table, game, seating = self.table, len(self.games), self.seating()
        number = table.rounds_over + 1
        table.play(move)
        self.moves.append(Played(game, number, seat, seating[seat], move, seconds, bool(self.hint)))
        self.step, self.hint = self.step + 1, None
        if table.rounds_over == number:
            self.rounds.append(Round(game, number, table.outcome["reward"][np.argsort(seating)]))
            self.waiting = set(self.people)

    def _let_go_on(self, member: int) -> None:
        self.waiting.remove(member)
        if not self.waiting:
            self.step += 1
            if self.table.done:
                self.games.append(self.table.next_episode())


def checked_name(name: object) -> str:
    text = " ".join(name.split()) if isinstance(name, str) else ""
    shown = text.translate(_JOINERS).strip(_BLANKS)
    if not (shown and len(text) <= LONGEST_NAME and shown.isprintable()):
        raise ValueError(f"A name must have 1 to {LONGEST_NAME} letters, digits or signs.")
    if shown.casefold() == YOU.casefold():
        raise ValueError(f"Each page calls its own seat {YOU}, so please choose another name.")
    return text
