"""What a game's options come to, and the limits within which the engine can play it."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from cardenvs.support.checks import real_number, whole_number

# Each is as much as some field of the records holds, or for seats a word with a byte for each.
MAX_PLAYERS = 8
MAX_ACTIONS = 2**15 - 1
MAX_ROUNDS = 2**16 - 1
MAX_CARD_NAMES = 128
MAX_CARDS = 2**15 - 1
MAX_ROLLS = 126


class _Placeholder(str):
    def __repr__(self) -> str:
        return f"<{self}>"


# Defaults for the fields of `Setup` and `GameSpec`, whose order callers may rely on.
REQUIRED: Any = _Placeholder("required")
DERIVED: Any = _Placeholder("derived")


def check_required(declaration: Any) -> None:
    if missing := [f.name for f in fields(declaration) if getattr(declaration, f.name) is REQUIRED]:
        raise TypeError(f"{type(declaration).__name__} needs {', '.join(missing)}")


@dataclass(frozen=True)
class Setup:
    """The sizes and names that follow from a game's options. `GameSpec.setup` returns one.

    Attributes:
        players: The number of seats, from 2 to 8.
        rounds: The deals in an episode, from 1 to 65,535.
        action_names: A different name for each action id; at most 32,767.
        card_names: A different name for each kind of card; at most 128.
        deck: An index into `card_names` for each card. By default there is one of each kind.
        reward_range: Bounds on what one round pays a seat.
        is_zero_sum: Whether each round's rewards add up to zero.
        most_moves: A bound on the moves of one round.
        sizes: The numbers that the observation's fields name. `"seats"` is always there.
        rules: Values for the game's own fields of the rules record.
        piles: The sizes of the parts of a deck order, such as hands, within which the order makes
            no difference. Exact answers then need each deal only once. Any further card is a pile.
        teams: The seats of each side, if these never change and a side's seats all earn the same.

    Raises:
        TypeError: If a required field is missing, or is of the wrong kind.
        ValueError: If a field is past its limit.
    """

    players: int = REQUIRED
    rounds: int = 1
    action_names: Sequence[str] = REQUIRED
    card_names: Sequence[str] = REQUIRED
    deck: Sequence[int] = DERIVED
    reward_range: tuple[float, float] = REQUIRED
    is_zero_sum: bool = REQUIRED
    most_moves: int = REQUIRED
    sizes: Mapping[str, int] = field(default_factory=dict)
    rules: Mapping[str, Any] = field(default_factory=dict)
    piles: Sequence[int] = ()
    teams: Sequence[Sequence[int]] | None = None

    def __post_init__(self) -> None:
        check_required(self)
        whole_number("players", self.players, 2, MAX_PLAYERS)
        whole_number("rounds", self.rounds, 1, MAX_ROUNDS)
        real_number("most_moves", self.most_moves, 1)
        _check_names("action_names", self.action_names, MAX_ACTIONS)
        _check_names("card_names", self.card_names, MAX_CARD_NAMES)
        if self.deck is DERIVED:
            vars(self)["deck"] = range(len(self.card_names))
        whole_number("the number of cards in deck", len(self.deck), 1, MAX_CARDS)
        for card in set(self.deck):
            whole_number("a card of deck", card, 0, len(self.card_names) - 1)
        piled = sum(whole_number("a pile's size", size, 0) for size in self.piles)
        if piled > len(self.deck):
            raise ValueError(f"piles has {piled} cards, but the deck only {len(self.deck)}")
        if len(self.reward_range) != 2 or not self.reward_range[0] <= self.reward_range[1]:
            raise ValueError(f"reward_range must be (lowest, highest), not {self.reward_range}")
        if self.teams is not None:
            _check_teams(self.teams, self.players)
        vars(self)["sizes"] = {"seats": self.players, **self.sizes}


def all_piles(setup: Setup) -> list[int]:
    return [*filter(None, setup.piles), *[1] * (len(setup.deck) - sum(setup.piles))]


def _check_teams(teams: Sequence[Sequence[int]], players: int) -> None:
    seats = sorted(seat for team in teams for seat in team)
    if seats != list(range(players)) or len(teams) < 2 or not all(map(len, teams)):
        raise ValueError(f"teams must part the {players} seats into two or more, not {teams!r}")


def _check_names(what: str, names: Sequence[str], most: int) -> None:
    whole_number(f"the number of {what}", len(names), 1, most)
    seen = set()
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"{what} must be text, not {name!r}")
        if name in seen:
            warnings.warn(
                f"{name!r} stands twice in {what}, so saved games will go wrong", stacklevel=4
            )
        seen.add(name)
