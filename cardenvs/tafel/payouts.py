"""What a game of Schafkopf can pay, which tells games from totals and players from the rest."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TypeAlias

AT_A_TABLE = 4
FEWEST_PLAYERS = 3  # or a title with a comma would pass for the header

Amounts: TypeAlias = tuple[Decimal, ...]


def is_a_payout(amounts: Sequence[Decimal]) -> bool:
    """All four at the table win or lose, and those on one side the same; or all passed."""
    paid = [each for each in amounts if each]
    return len(paid) in (0, min(len(amounts), AT_A_TABLE)) and len(set(paid)) <= 2


def mostly(facts: Iterable[object]) -> bool:
    truths = list(map(bool, facts))
    return 2 * sum(truths) > len(truths)


def plus(one: Amounts, other: Amounts) -> Amounts:
    return tuple(a + b for a, b in zip(one, other, strict=True))


def minus(one: Amounts, other: Amounts) -> Amounts:
    return tuple(a - b for a, b in zip(one, other, strict=True))
