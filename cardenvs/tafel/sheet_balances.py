"""Sheets that keep each player's running total in a second column."""

import re
from itertools import chain, takewhile

from cardenvs.tafel import words
from cardenvs.tafel.amounts import is_a_name
from cardenvs.tafel.payouts import FEWEST_PLAYERS, mostly
from cardenvs.tafel.sheet_columns import Column


def without_balances(columns: list[Column], remarks: list[str]) -> list[Column]:
    """The players among them get their `balance`, and their bare names."""
    if len(columns) < 2 * FEWEST_PLAYERS:
        return columns
    pairs = _by_their_amounts(columns) or _by_their_headings(columns)
    names = _without_shared_words([player.name or balance.name for player, balance in pairs])
    for (player, balance), name in zip(pairs, names, strict=True):
        player.name, player.balance = name, balance
        remarks.append(f"Left out column {balance.number}, which has {name}'s running totals.")
    balances = [balance for _, balance in pairs]
    return [column for column in columns if column not in balances]


def _by_their_amounts(columns: list[Column]) -> list[tuple[Column, Column]]:
    """Each is as far from its player as the others are."""
    distances = chain.from_iterable((n, -n) for n in range(1, len(columns) - FEWEST_PLAYERS + 1))
    pairs = max((_pairs_at(distance, columns) for distance in distances), key=_agreement)
    # Right but for a few slips. After one game, a player's balance looks like a partner.
    is_kept_up = _agreement(pairs) >= 0.8 * sum(len(_agreements(*pair)) for pair in pairs)
    starts_at_0 = mostly(player.amounts[:1] == balance.amounts[:1] for player, balance in pairs)
    differs = any(player.amounts != balance.amounts for player, balance in pairs)
    return pairs if is_kept_up and starts_at_0 and differs else []


def _pairs_at(distance: int, columns: list[Column]) -> list[tuple[Column, Column]]:
    pairs, taken = [], set[Column]()
    for left, right in zip(columns, columns[abs(distance) :], strict=False):
        player, balance = (left, right) if distance > 0 else (right, left)
        facts = _agreements(player, balance)
        if left not in taken and (mostly(facts) or (not facts and any(balance.cells))):
            pairs.append((player, balance))
            taken.add(right)
    return pairs if sum(any(p.amounts) for p, _ in pairs) >= FEWEST_PLAYERS else []


def _agreement(pairs: list[tuple[Column, Column]]) -> int:
    return sum(sum(_agreements(*pair)) for pair in pairs)


def _agreements(player: Column, balance: Column) -> list[bool]:
    """For each game that moves either."""
    return [a == b for a, b in zip(player.amounts, balance.changes, strict=True) if a or b]


def _by_their_headings(columns: list[Column]) -> list[tuple[Column, Column]]:
    balances = [column for column in columns if words.BALANCES.search(column.name)]
    players = [c for c in columns if c not in balances and not words.NO_PLAYER.fullmatch(c.name)]
    return list(zip(players, balances, strict=True)) if len(players) == len(balances) > 2 else []


def _without_shared_words(headings: list[str]) -> list[str]:
    """The players of "Nord Gewinn" and "Ost Gewinn" are Nord and Ost."""
    parts = [re.split(r"(?<=[ _:/-])|(?=[ _:/-])", heading) for heading in headings]
    before, after = _shared_start(parts), _shared_start([part[::-1] for part in parts])
    names = ["".join(part[before : len(part) - after]) for part in parts]
    return names if all(map(is_a_name, names)) else headings


def _shared_start(parts: list[list[str]]) -> int:
    return len(list(takewhile(lambda each: len(set(each)) == 1, zip(*parts, strict=False))))
