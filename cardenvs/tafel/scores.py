"""The Tafel: the score sheet of an evening of Schafkopf."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import accumulate
from numbers import Real
from typing import NamedTuple, TypeAlias

from cardenvs.play.table import Table
from cardenvs.support.checks import plain_text

Amount: TypeAlias = int | Decimal  # exact, so that a row of cents sums to zero
Row: TypeAlias = tuple[Amount, ...]


class Standing(NamedTuple):
    place: int  # from 1; equal totals share one
    name: str
    total: Amount


class Tafel:
    """The score sheet of an evening of Schafkopf: a row for each game, an amount for each player.

    Amounts are signed, and are kept exactly, as `int` or `Decimal`. A row that does not sum to
    zero raises no error: it is kept, and listed in `off`.

    Args:
        names: The players, at least two, all with different names.
        stock: Whether the table plays with a Stock, a pot that players pay into and win from.
            Rows then need not sum to zero.

    Attributes:
        names: The players, in the order of the columns.
        stock: Whether there is a Stock.

    Raises:
        ValueError: If there are fewer than two names, or one is repeated, is longer than 300
            characters or has control characters.
        TypeError: If a name is not text.
    """

    def __init__(self, names: Sequence[str], *, stock: bool = False) -> None:
        if isinstance(names, str) or len(names) < 2:
            raise ValueError(f"names must be a list of at least two players, not {names!r}")
        self.names = tuple(plain_text("a name", name, 300) for name in names)
        if len(set(self.names)) < len(self.names):
            twice = next(name for name in self.names if self.names.count(name) > 1)
            raise ValueError(f"two players are called {twice!r}")
        self.stock = bool(stock)
        self._rows: list[Row] = []
        self._is_closed = False

    def add(self, amounts: Sequence[object] | Mapping[str, object]) -> Amount:
        """Write a row.

        Args:
            amounts: What each player won or lost, as a list in the order of `names` or as a
                mapping by name. `None` and a missing name count as 0.

        Returns:
            The row's sum, which should be 0. With a Stock it is always given as 0.

        Raises:
            ValueError: If the sheet is closed, a name is unknown, the list has the wrong length
                or an amount is not finite.
            TypeError: If an amount is no number.
        """
        if self._is_closed:
            raise ValueError("the Tafel is closed, and admits no more rows")
        if isinstance(amounts, Mapping):
            if strangers := [name for name in amounts if name not in self.names]:
                raise ValueError(f"{strangers[0]!r} is not among {', '.join(self.names)}")
            amounts = [amounts.get(name) for name in self.names]
        if len(amounts) != len(self.names):
            raise ValueError(f"a row needs {len(self.names)} amounts, not {len(amounts)}")
        self._rows.append(tuple(map(_exact, amounts)))
        return 0 if self.stock else sum(self._rows[-1])

    def add_table(self, table: Table) -> None:
        """Write a row for each round of a finished table.

        Args:
            table: The table. Its seats are matched to the players by `table.names` if that was
                set, and otherwise in the order of `names`.

        Raises:
            ValueError: If the table is not finished, its seats do not match the players, it plays
                with a Stock and the sheet does not, its scores rest on a guess at a typed game's
                cards, or the sheet is closed.
        """
        if not table.done:
            raise ValueError("the table is not finished")
        if table.game.rules.get("stock") and not self.stock:
            raise ValueError("this table plays with a Stock, which needs Tafel(names, stock=True)")
        if len(set(table.names)) < len(table.names):
            raise ValueError(f"the table's seats need different names, unlike {table.names}")
        payouts = table._history.payouts(table.records).tolist()
        if any(twin._history.payouts(twin.records).tolist() != payouts for twin in table.twins()):
            raise ValueError("this table's scores rest on cards that are written as ?")
        for paid in payouts:
            self.add(dict(zip(table.names, paid, strict=True)) if table._names else paid)

    def close(self) -> list[Standing]:
        """Admit no more rows, and return the final standings."""
        self._is_closed = True
        return self.standings

    @property
    def closed(self) -> bool:
        """Whether `close` has been called."""
        return self._is_closed

    @property
    def rows(self) -> list[Row]:
        """A copy of the rows, each with its amounts in the order of `names`."""
        return self._rows.copy()

    @property
    def running_totals(self) -> list[Row]:
        """The players' totals after each row, in the order of `names`."""
        return list(zip(*map(accumulate, zip(*self._rows, strict=True)), strict=True))

    @property
    def totals(self) -> dict[str, Amount]:
        """Each player's total, by name."""
        return {name: sum(row[n] for row in self._rows) for n, name in enumerate(self.names)}

    @property
    def off(self) -> dict[int, Amount]:
        """The sum of each row that is not zero, by its number from 1. Empty with a Stock."""
        sums = enumerate(map(sum, self._rows), 1)
        return {number: total for number, total in sums if total and not self.stock}

    @property
    def standings(self) -> list[Standing]:
        """`(place, name, total)` for each player, from the best. Equal totals share a place."""
        totals = self.totals
        return [
            Standing(1 + sum(other > total for other in totals.values()), name, total)
            for name, total in sorted(totals.items(), key=lambda item: -item[1])
        ]


def _exact(amount: object) -> Amount:
    if amount is None:
        return 0
    if isinstance(amount, bool) or not isinstance(amount, Real | Decimal):
        raise TypeError(f"an amount must be a number or None, not {amount!r}")
    number = Decimal(str(amount))
    if not number.is_finite():
        raise ValueError(f"an amount must be finite, not {amount}")
    return int(number) if number == int(number) else number
