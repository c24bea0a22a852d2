"""What came of a round for each seat, as named numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardenvs.compiler.jit import jitable
from cardenvs.engine import contract
from cardenvs.support.arrays import Floats

# Results and datasets put these beside a game's own outcomes.
_TAKEN = (
    *("reward", "length", "deal", "round", "seat", "forfeit"),
    *("deals", "moves", "seats", "rolls", "returns", "agents"),
)


@dataclass(frozen=True)
class OutcomeField:
    """One of the numbers that say what came of a round for a seat.

    Attributes:
        meaning: What it is, in words.
        names: What the values 0, 1 and so on stand for. It is empty for a plain amount.
        is_seat: Whether the value is a seat's number, with -1 for nobody.
    """

    meaning: str
    names: Sequence[str] = ()
    is_seat: bool = False


@dataclass(frozen=True)
class Outcomes:
    """A game's own outcomes. The engine adds `reward` and `length`.

    Attributes:
        fields: Each outcome, by its name.
        of_seat: Kernel `(state, rules, seat)`, called when a round has ended. It returns a tuple
            with an `int` for each of the fields, in their order.
    """

    fields: Mapping[str, OutcomeField]
    of_seat: Callable[[Any, Any, int], tuple[int, ...]]

    def __post_init__(self) -> None:
        if not self.fields:
            raise ValueError("Outcomes needs at least one field")
        if taken := [name for name in self.fields if name in _TAKEN]:
            raise ValueError(f"the library already uses the name {taken[0]!r} beside outcomes")


COMMON_FIELDS = {
    "reward": OutcomeField("what the round paid the seat"),
    "length": OutcomeField("how many moves all seats made in the round"),
}
PLACE_BY_REWARD = OutcomeField("1, plus the number of seats that the round paid more")


def named_outcomes(fields: Mapping[str, OutcomeField], sheets: Floats) -> dict[str, NDArray[Any]]:
    """From an array whose last dimension goes by these fields."""
    return {
        name: sheets[..., column].astype(np.float64 if name == "reward" else np.int32)
        for column, name in enumerate(fields)
    }


@jitable
def place_by_reward(state: Any, rules: Any, seat: int) -> int:
    own, place = contract.reward(state, rules, seat), 1
    for other in range(rules.players):
        place += contract.reward(state, rules, other) > own
    return place


@jitable
def _place_alone(state: Any, rules: Any, seat: int) -> tuple[int]:
    return (place_by_reward(state, rules, seat),)


PLACE_ALONE = Outcomes({"place": PLACE_BY_REWARD}, _place_alone)
