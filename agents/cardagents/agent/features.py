"""What a game tells a network beyond the observation, so that it learns from fewer decisions."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

from cardenvs import Game
from cardenvs.compiler.jit import is_jitable, jitable
from cardenvs.support.arrays import Bytes
from cardenvs.support.checks import plain_text, whole_number

NO_TRAIT = -1


class Symmetry(NamedTuple):
    """Up to five groups of cards, such as suits, that can change places without changing the game.

    A network sees the groups sorted, and so learns once what holds for every order.

    Attributes:
        entries: For each group, its indices along the last axis of each field of the state that
            it touches. The fields that matter most for the order come first.
        actions: For each group, the ids of its actions.
        when: Pairs of a field and an index, with the value that the observation must have there.
            Of a game's symmetries, the first that applies is used.
    """

    entries: Sequence[Mapping[str, Sequence[int]]]
    actions: Sequence[Sequence[int]]
    when: Mapping[tuple[str, int], int] = {}


@jitable
def _no_survey(observation: Bytes, rules: Any, summary: Bytes) -> int:
    return 0


@jitable
def _no_traits(found: Any, observation: Bytes, rules: Any, action: int) -> tuple[int]:
    return (NO_TRAIT,)


@dataclass(frozen=True, eq=False)
class Features:
    """What a `Kit` derives from an observation for the trainer's networks.

    An action's *traits* are small numbers that say what it does, such as how many unseen cards
    beat it. The network has an output for each action, and one for each combination of values in
    each of the `crosses`. An action's logit adds up its own and those that fit its traits, so
    what is learnt of one card holds for all like it.

    Attributes:
        name: What weights files call these features. They mean nothing with any others, so a
            change needs a new name.
        symmetries: A function of the game that gives a list of `Symmetry`.
        summary: A class with a `feature` of a fixed shape for each further input.
        thresholds: For fields of the state or the summary, the numbers with which each entry is
            compared. Whether it is greater is a further input.
        survey: A `jitable` function `(observation, rules, summary)`. It fills in the zeroed
            summary, and returns what `traits` needs to know of the whole decision.
        traits: A `jitable` function `(surveyed, observation, rules, action)` that gives a legal
            action's traits, as a named tuple of integers. If the first is -1, it has none.
        levels: That named tuple, with the number of values of each trait. A greater value
            counts as the greatest.
        crosses: The lists of traits that are combined, by their names.

    Raises:
        TypeError: If `survey` or `traits` is not `jitable`.
        ValueError: If a cross names a trait that `levels` lacks.
    """

    name: str
    _: KW_ONLY
    symmetries: Callable[[Game], Sequence[Symmetry]] | None = None
    summary: type | None = None
    thresholds: Mapping[str, Sequence[int]] = field(default_factory=dict)
    survey: Callable[[Bytes, Any, Bytes], Any] = _no_survey
    traits: Callable[[Any, Bytes, Any, int], tuple[int, ...]] = _no_traits
    levels: tuple[int, ...] = (1,)
    crosses: Sequence[Sequence[str]] = ()

    def __post_init__(self) -> None:
        plain_text("name", self.name, 200)
        if not (is_jitable(self.survey) and is_jitable(self.traits)):
            raise TypeError("survey and traits must be @jitable functions")
        for level in self.levels:
            whole_number("a trait's levels", level, 1, 128)
        named = {name for cross in self.crosses for name in cross}
        if unknown := named - {*getattr(self.levels, "_fields", ())}:
            raise ValueError(f"a cross names the trait {min(unknown)!r}, which levels lacks")


PLAIN = Features("none")
