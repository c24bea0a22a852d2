"""Replay recorded Schafkopf games at a table.

The records were collected by phimuemue/openschafkopf (MIT licence, copyright 2019 phimuemue) and
Taschee/schafkopf (MIT licence, copyright 2018 Alexander Sedlmayr), and are not part of this
repository. The file holds one JSON object a line:

- ``rules``: options for ``cardenvs.load("schafkopf", **rules)``
- ``deal``: the deck order; seat 0 is forehand
- ``declarer``, ``bid``, ``suit``: who played what; null in a Ramsch
- ``doubles``: the seat that said Kontra, then the one that said Re
- ``plays``: all 32 cards in order
- ``payout``: the amounts by seat, or null
- ``human``: whether people played it
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol


class Turns(Protocol):
    """What a replay needs to know of a table."""

    @property
    def player(self) -> int: ...

    @property
    def done(self) -> bool: ...


def read(path: str | Path) -> list[dict[str, Any]]:
    """Return the records of a file."""
    with Path(path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def actions(record: dict[str, Any], table: Turns) -> Iterator[str]:
    """Yield the name of each action of a record; the caller plays it before asking for the next.

    ``table`` is freshly dealt from the record's ``rules`` and ``deal``. The auction was not
    recorded, so all but the declarer pass.
    """
    for seat in range(4):
        yield f"bid {record['bid']}" if seat == record["declarer"] else "pass"
    if record["suit"] is not None:
        yield f"suit {record['suit']}"
    first, *rest = record["plays"]
    yield first
    if record["bid"] is not None and record["rules"].get("kontra", True):
        yield from _doubles(record, table)
    for card in rest:
        if table.done:  # a lost Tout or Bettel ends before its recorded cards do
            return
        yield card


def _doubles(record: dict[str, Any], table: Turns) -> Iterator[str]:
    kontra, re = [*record["doubles"], None, None][:2]
    yield from _ask(table, "kontra", kontra, seats=3)
    if kontra is not None:
        yield from _ask(table, "re", re, seats=3 if record["bid"] == "sauspiel" else 1)


def _ask(table: Turns, word: str, speaker: int | None, seats: int) -> Iterator[str]:
    """Pass for up to ``seats`` seats, until the turn reaches the one that said the word."""
    for _ in range(seats):
        if table.player == speaker:
            yield word
            return
        yield "pass"
