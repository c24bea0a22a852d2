"""A table as plain Python, for the parts of a game that are not compiled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from cardenvs.engine.options import Options


class Move(NamedTuple):
    """One move of a table's history.

    Attributes:
        round: The round in which it was made, counted from 0.
        seat: The seat that made it.
        action: The action's id.
    """

    round: int
    seat: int
    action: int


class Retold(NamedTuple):
    """A round from its deal on, as `GameSpec.retell` gives it. Its rolls stay the true ones.

    Attributes:
        deck: The deck order, as indices into `Setup.card_names`.
        actions: The id of each move.
    """

    deck: Sequence[int]
    actions: Sequence[int]


class RetoldWithRolls(NamedTuple):
    """As `Retold`, for a game whose chance in play is hidden.

    Attributes:
        deck: The deck order, as indices into `Setup.card_names`.
        actions: The id of each move.
        rolls: The outcomes, by the move's index in `actions`. A shuffle's are its cards in their
            new order. A move that is left out keeps its true outcomes, so the seat must know those.
    """

    deck: Sequence[int]
    actions: Sequence[int]
    rolls: Mapping[int, Sequence[int]]


AnyRetold: TypeAlias = Retold | RetoldWithRolls


GameOptions = TypeVar("GameOptions", bound=Options)


@dataclass(frozen=True)
class Scene(Generic[GameOptions]):
    """A table for Python to read, with its records as plain numbers and lists.

    Attributes:
        options: The game's options.
        rules: The rules record.
        action_names: As in the `Setup`.
        card_names: As in the `Setup`.
        state: The state record, with all its hidden cards.
        moves: Those of the round in play, or of the last one.
        seat: Whose view it is: what is made of the scene must hide all that this seat cannot
            see. `None` shows all cards.
        names: What the seats are called.
        before: Gives the state record as it was before the last of `moves`, if there is one. It
            may have to play the round again, so ask only when you need it.
    """

    options: GameOptions
    rules: Any
    action_names: Sequence[str]
    card_names: Sequence[str]
    state: Any
    moves: Sequence[Move]
    seat: int | None
    names: Sequence[str]
    before: Callable[[], Any] = field(default=lambda: None, repr=False, compare=False)
