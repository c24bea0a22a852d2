"""An agent that looks its policy up by information state, and its file."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np

from cardagents.agent.game_agent import GameAgent
from cardagents.agent.lots import draw
from cardagents.agent.needs import COMPILED, Needs, derived
from cardagents.drivers import compiled
from cardagents.networks.file_format import MAX_BYTES, Format, LaterNote, digest_of
from cardenvs import Game, Turn
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.views import rest_of, row_at
from cardenvs.engine.chance import derive
from cardenvs.engine.events import MAX_WINDOW, most_in_a_round
from cardenvs.support.arrays import Bools, Floats, Ints, Words
from cardenvs.support.file_kinds import FileKind
from cardenvs.support.files import PathLike

POLICY = Format("policy", 2, ("keys", "counts"), (LaterNote("partial", 2, False),))
POLICY_FILE = FileKind("a solved policy", POLICY.is_kind_of)

_ROUNDING = 1e-6


@jitable
def with_events(key: int, events: Words, count: int) -> int:
    """An information state's key is 0, with each of the seat's events hashed in."""
    for number in range(count):
        key = derive(key, events[number])
    return key


class PolicyTable(NamedTuple):
    """For the information states with more than one legal action."""

    keys: Ints  # in rising order
    ends: Ints  # of each one's chances, after a 0
    chances: Floats  # of the legal actions, in the order of their ids

    @classmethod
    def of(cls, keys: Ints, counts: Ints, chances: Floats) -> PolicyTable:
        """From keys in any order."""
        order, starts = keys.argsort(), counts.cumsum() - counts
        ends = np.concatenate([[0], counts[order].cumsum()])
        return cls(keys[order], ends, chances[runs(starts[order], counts[order])])


def runs(starts: Ints, counts: Ints) -> Ints:
    """So many consecutive numbers from each start."""
    return np.asarray(np.arange(counts.sum()) + (starts - counts.cumsum() + counts).repeat(counts))


@runtime_checkable
class ByKeys(Protocol):
    """A policy that a walk through the tree can look up by the keys that it has already."""

    def check_game(self, game: Game) -> None: ...
    def chances_at(self, keys: Ints, counts: Ints, /) -> Floats: ...


class TabularAgent(GameAgent):
    """An agent with a table of its policy. Made by `solve`, or by `make` from a file.

    It knows an information state by the seat's events, so a turn from a batch of yours needs
    enough of them. It draws its lots as `random` does.

    Attributes:
        iterations (int): How many iterations the solver ran.
        exploitability (float | None): That of this policy, if the solver has found it.
        is_partial (bool): Whether it plays at random where its table ends, as after `mccfr`.
        events (int): A number of events that is enough in every position.
    """

    def __init__(
        self,
        name: str,
        table: PolicyTable,
        game: Game,
        seed: int,
        iterations: int,
        exploitability: float | None,
        is_partial: bool = False,
    ) -> None:
        super().__init__(name, game, seed)
        self._table, self.iterations, self.exploitability = table, iterations, exploitability
        most = game.num_rounds * most_in_a_round(game.setup, game.spec.events)
        self.events, self._most_events = min(most, MAX_WINDOW), most
        self.is_partial = bool(is_partial)

    @derived
    def needs(self) -> Needs:
        """Its `events`, and nothing else."""
        return replace(COMPILED, events=self.events, lots="stated")

    def digest(self) -> dict[str, str]:
        """Return a text that changes whenever its policy does."""
        return {"policy": digest_of(self._table)}

    def probabilities(self, turn: Turn) -> Floats:
        chances = self._checked(turn, "probabilities").action_mask.astype(np.float64)
        is_free = chances.sum(axis=1) > 1
        words = turn.events[is_free].view(np.int32)[..., 0]
        keys = np.empty(len(words), np.int64)
        compiled(_keys_of)(np.ascontiguousarray(words), keys)
        may_be_cut = (words[:, 0] != 0) & (words.shape[1] < self._most_events)
        if (may_be_cut & ~self._places(keys)[1]).any():
            raise ValueError(
                f"agent {self.name!r} does not know this information state, as the turn has only "
                f"its last {words.shape[1]} events: pass events={self.events}"
            )
        counts = chances[is_free].sum(axis=1).astype(np.int64)
        chances[(chances > 0) & is_free[:, None]] = self.chances_at(keys, counts)
        return chances

    def act_batch(self, turn: Turn) -> Ints:
        return draw(turn, self.probabilities(turn), self._key)

    def save(self, path: PathLike) -> None:
        """Write the policy to a safetensors file, whose path then works as an agent.

        Args:
            path: The file. A solved policy that is there already is replaced.

        Raises:
            ValueError: If it would be larger than 1 GiB, or the file holds something else.
            OSError: If it cannot be written.
        """
        POLICY_FILE.check_may_replace(path)
        keys, ends, chances = self._table
        check_fits_a_file(len(keys), len(chances))
        tensors = {"keys": keys, "counts": np.diff(ends), "chances": chances}
        notes = {"iterations": self.iterations, "exploitability": self.exploitability}
        POLICY.write(
            path, self._game, tensors, **notes, **({"partial": True} if self.is_partial else {})
        )

    def chances_at(self, keys: Ints, counts: Ints) -> Floats:
        """Give the chances of the legal actions in the information states with these `keys`.

        They come one after the other, and `counts` has their numbers. Unless the policy is
        partial, an unknown key raises `ValueError`.
        """
        (_, ends, chances), (places, is_known) = self._table, self._places(keys)
        is_known[is_known] = ends[places[is_known] + 1] - ends[places[is_known]] == counts[is_known]
        if is_known.all():
            return chances[runs(ends[places], counts)]
        if not self.is_partial:
            raise ValueError(f"agent {self.name!r} does not know this information state")
        found = np.repeat(1 / counts, counts)
        found[is_known.repeat(counts)] = chances[runs(ends[places[is_known]], counts[is_known])]
        return found

    def _places(self, keys: Ints) -> tuple[Ints, Bools]:
        """In its table, and whether they are there."""
        known = self._table.keys
        places = known.searchsorted(keys)
        is_known = places < len(known)
        is_known[is_known] = known[places[is_known]] == keys[is_known]
        return places, is_known


def fits_a_file(information_states: float, choices: float) -> bool:
    return 16 * information_states + 8 * choices <= MAX_BYTES - 2**20


def check_fits_a_file(information_states: float, choices: float) -> None:
    if not fits_a_file(information_states, choices):
        raise ValueError(
            f"a policy for {information_states:,.0f} information states or more is larger than "
            "1 GiB, which is the limit of its file"
        )


def tabular_agent(path: str, game: Game, seed: int) -> TabularAgent:
    tensors, notes = POLICY.read(path, game, "iterations", "exploitability", "partial")
    keys, counts, chances = (tensors.get(name) for name in ("keys", "counts", "chances"))
    if not (
        keys is not None
        and counts is not None
        and chances is not None
        and keys.ndim == chances.ndim == 1
        and keys.shape == counts.shape
        and ((counts > 1) & (counts <= game.num_actions)).all()
        and counts.sum() == len(chances)
    ):
        raise ValueError(f"cannot use {path}: its keys, counts and chances do not fit together")
    sums = np.add.reduceat(chances, counts.cumsum() - counts)
    if (chances < 0).any() or (np.abs(sums - 1) > _ROUNDING).any():
        raise ValueError(f"cannot use {path}: the chances of an information state must sum to 1")
    return TabularAgent(path, PolicyTable.of(keys, counts, chances), game, seed, *notes)


def _keys_of(windows: Words, out: Ints) -> None:
    for row in range(len(out)):
        window, zeros = row_at(windows, row), 0
        while zeros < windows.shape[1] - 1 and not window[zeros]:
            zeros += 1
        out[row] = with_events(0, rest_of(window, zeros), windows.shape[1] - zeros)
