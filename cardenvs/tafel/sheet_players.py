"""Which columns of a score sheet are players."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import combinations

from cardenvs.tafel import words
from cardenvs.tafel.amounts import is_a_name
from cardenvs.tafel.payouts import AT_A_TABLE, FEWEST_PLAYERS, Amounts, is_a_payout, mostly
from cardenvs.tafel.sheet_balances import without_balances
from cardenvs.tafel.sheet_columns import Column, Grid
from cardenvs.tafel.sheet_lines import Line, no_such_players
from cardenvs.tafel.words import name_key, words_in

_MOST_IN_DOUBT = 6  # columns, of which every choice is tried
_NAME_THEM = "--players says which columns they have"


def chosen_players(players: list[Column], names: Sequence[str]) -> list[Column]:
    """Those with these names, or all if there are none."""
    found = {name_key(column.name) for column in players}
    if missing := [name for name in names if name_key(name) not in found]:
        raise no_such_players(missing)
    return [c for c in players if not names or name_key(c.name) in map(name_key, names)]


def named_players(grid: Grid, names: Sequence[str], remarks: list[str]) -> list[Column]:
    _check_named(grid.columns[len(grid.header.cells) :], grid.lines)
    named = chosen_players(grid.columns, names)
    return without_balances(named, remarks) if len(named) > len(names) else named


def likely_players(grid: Grid, remarks: list[str]) -> list[Column]:
    columns = grid.columns
    numeric = without_balances([c for c in columns if not c.holds_words], remarks)
    titled = [column for column in numeric if words.NO_PLAYER.fullmatch(column.name)]
    players = [column for column in numeric if column not in titled]
    for column in [column for column in players if column.counts_up]:
        # A player can win 1, 2 and 3 as well, but then the rows need that column to balance.
        others = [each for each in players if each is not column]
        if _balances(others) or not (_balances(players) or len(others) < AT_A_TABLE):
            players = others
    if len(playing := [column for column in players if not column.is_idle]) >= FEWEST_PLAYERS:
        players = playing
    players = sorted(players + _players_after_all(titled, players), key=columns.index)
    for column in columns:
        is_left_out = column.holds_words or (column in numeric and column not in players)
        if is_left_out and (column.name or any(column.cells)):
            remarks.append(_left_out(column))
    players = _without_counts(players, remarks)
    _check_named(players, grid.lines)
    players = [column for column in players if column.name]
    _check_likely(players, columns, grid.header)
    return players


def _check_named(columns: list[Column], lines: list[Line]) -> None:
    for column in columns:
        if not column.name and any(column.cells) and not column.holds_words:
            line = next(filter(column.cell_in, lines))
            raise ValueError(
                f"line {line.number} has an amount in column {column.number}, which has no name in "
                "the header (with a decimal comma, columns need semicolons or tabs between them)"
            )


def _check_likely(players: list[Column], columns: list[Column], header: Line) -> None:
    """Refuse the layouts that would add up to something, but not to the players' totals."""
    if len(players) < FEWEST_PLAYERS:
        cause = f"line {header.number} names fewer than {FEWEST_PLAYERS} players"
        raise ValueError(f"{cause}; {_NAME_THEM}, and each needs one")
    if _has_two_columns_each(players, columns):
        raise ValueError(
            f"line {header.number} has several columns for each player: each needs one with all "
            "gains and losses, and --players says which it is"
        )
    if _has_a_name_beside_each(players, columns):
        raise ValueError(
            "a name stands beside each amount: if those are the players, head each column of "
            f"amounts with 'Amount'; otherwise {_NAME_THEM}"
        )
    if _is_transposed(players):
        raise ValueError(
            "its columns sum to zero, and its rows do not: if the players have a row each, "
            f"transpose it; otherwise {_NAME_THEM}"
        )


def _left_out(column: Column) -> str:
    said = f"Left out column {column.number}" + f", {column.name!r}" * bool(column.name)
    if words.POT.fullmatch(column.name) and any(column.amounts):
        return f"{said}: a pot, as with --stock. If it is a player, name all with --players."
    return f"{said}: {'not a player' if any(column.cells) else 'it is empty'}."


def _players_after_all(titled: list[Column], players: list[Column]) -> list[Column]:
    """Those who are called Stock or Tag: the rows need them to balance, and they sit at a table."""

    def fit(chosen: list[Column]) -> tuple[int, int]:
        table = chosen + seated
        readings = _rows(table), list(zip(*(column.changes for column in table), strict=True))
        fits = [
            (sum(not sum(row) for row in rows), sum(_movers(row) == AT_A_TABLE for row in rows))
            for rows in readings
            if all(_plays(column, n, rows) for n, column in enumerate(chosen))
        ]
        return max(fits, default=(0, 0))

    seated = [
        c for c in players if min(c.amounts, default=0) < 0 or not words.EXTRAS.fullmatch(c.name)
    ]
    uses = Counter(column.name for column in titled)
    in_doubt = [c for c in titled if any(c.amounts) and not c.counts_up and uses[c.name] == 1]
    return max(_choices(in_doubt), key=fit)


def _movers(row: Amounts) -> int:
    return sum(map(bool, row))


def _plays(column: Column, at: int, rows: list[Amounts]) -> bool:
    """A pot does not: it moves with a whole table at once, and rests while that plays."""
    games = [(row[at], row[:at] + row[at + 1 :]) for row in rows if any(row)]
    if len(rows[0]) <= AT_A_TABLE:
        has_rested = any(not own and is_a_payout(others) for own, others in games)
        return mostly(own for own, _ in games) and not has_rested
    if words.POT.fullmatch(column.name) and all(own for own, _ in games):
        return not mostly(is_a_payout(others) for _, others in games)
    moving = [1 + _movers(others) for own, others in games if own]
    return 2 * moving.count(AT_A_TABLE) >= len(moving)


def _without_counts(players: list[Column], remarks: list[str]) -> list[Column]:
    """A count, as of doublings, never loses, and no row needs it to balance."""

    def fit(chosen: list[Column]) -> tuple[int, int]:
        others = [column for column in players if column not in chosen]
        fits = [not sum(r) and (len(r) >= AT_A_TABLE or is_a_payout(r)) for r in _rows(others)]
        explains = mostly(fit for fit, own in zip(fits, _sums(chosen), strict=False) if own)
        extras = sum(bool(words.EXTRAS.fullmatch(column.name)) for column in chosen)
        return (sum(fits), extras) if explains and len(others) >= FEWEST_PLAYERS else (0, 0)

    sums, counts = _sums(players), []
    for column in players if len(players) > FEWEST_PLAYERS else []:
        pairs = [pair for pair in zip(column.amounts, sums, strict=True) if pair[0]]
        if pairs and all(own > 0 and total for own, total in pairs):
            counts.append(column)
    if not counts:
        return players
    best, second, *_ = sorted(_choices(counts), key=fit, reverse=True)
    if fit(best) > fit(second):
        remarks.append(
            f"Left out {_listed(best)}: the rows balance without {'them' if best[1:] else 'it'}. "
            "To count such a column, name all players with --players."
        )
        return [column for column in players if column not in best]
    remarks.append(
        f"Counted {_listed(counts)} among the players, though with no loss, and only in rows that "
        "are off. To leave a column out, name the players with --players."
    )
    return players


def _listed(columns: list[Column]) -> str:
    return " and ".join(repr(column.name or column.number) for column in columns)


def _choices(columns: list[Column]) -> Iterator[list[Column]]:
    """From the smallest."""
    for size in range(_MOST_IN_DOUBT + 1):
        yield from map(list, combinations(columns[:_MOST_IN_DOUBT], size))


def _has_two_columns_each(players: list[Column], columns: list[Column]) -> bool:
    """As "Nord Punkte", "Nord Euro", "Ost Punkte" and so on."""
    headings = [set(words_in(c.name)) for c in columns if c in players or c.is_idle]
    uses = Counter(word for heading in headings for word in heading)
    shared = [any(1 < uses[w] < len(headings) for w in words_in(c.name)) for c in players]
    is_repeated = max(Counter(column.name for column in players).values()) >= FEWEST_PLAYERS
    return is_repeated or (all(shared) and sum(n == 2 for n in uses.values()) >= FEWEST_PLAYERS)


def _has_a_name_beside_each(players: list[Column], columns: list[Column]) -> bool:
    beside = [columns[column.number - 2] for column in players if column.number > 1]
    rows = list(zip(*(c.cells for c in beside if not words.ROLES.search(c.name)), strict=True))
    return mostly(len(set(filter(is_a_name, row))) == len(players) for row in rows)


def _is_transposed(players: list[Column]) -> bool:
    sums = [sum(column.amounts) for column in players]
    has_games = len(players[0].cells) >= FEWEST_PLAYERS
    return has_games and mostly(not total for total in sums) and mostly(_sums(players))


def _rows(columns: list[Column]) -> list[Amounts]:
    return list(zip(*(column.amounts for column in columns), strict=True))


def _sums(columns: list[Column]) -> list[Decimal]:
    return [sum(row, Decimal()) for row in _rows(columns)]


def _balances(columns: list[Column]) -> bool:
    return mostly(not total for total in _sums(columns))
