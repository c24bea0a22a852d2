"""What a cell of a score sheet holds: an amount as people write one, a mark or a name."""

import re
from decimal import Decimal
from functools import lru_cache

from cardenvs.tafel.words import DASHES

_NUMBER = re.compile(r"[+-]?(\d{1,12}([.,]\d{1,2})?|\d{1,3}([.,']\d{3})+[.,]\d{1,2})")
# What a spreadsheet's arithmetic leaves, such as 0.6000000000000001 or 5.55E-17.
_FLOAT = re.compile(r"[+-]?\d{1,12}([.,]\d{4,30}|([.,]\d{1,30})?[eE](-\d{1,3}|\+0?\d))")
_NOISE = Decimal("0.0001")
_DASHES = dict.fromkeys(map(ord, DASHES), "-")


def amount(cell: str) -> Decimal:
    if is_amount(cell):
        return Decimal(re.sub(r"[.,'](?=\d{3})", "", _plain(cell)).replace(",", "."))
    cause = "is not an amount such as 20, -20 or 0,20"
    if re.fullmatch(r"[+-]?\d+[.,]\d{3}", _plain(cell)):
        cause = "could be thousands or a fraction: write it without a separator for thousands"
    raise ValueError(f"{cell[:40]!r} {cause}")


@lru_cache(1024)
def value(cell: str) -> Decimal | None:
    """`None` if a player sat out, or it is no amount."""
    return amount(cell) if cell and is_amount(cell) and not is_nothing(cell) else None


def is_amount(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell)))


def looks_like_an_amount(cell: str) -> bool:
    """Also if it is mistyped, but not if it is empty."""
    return bool(re.match(r"[+-]?\d", _plain(cell))) and any(map(str.isdigit, cell))


def is_nothing(cell: str) -> bool:
    """The mark of a player who sat out."""
    return bool(re.fullmatch("-+|x", cell.translate(_DASHES), re.IGNORECASE))


def is_a_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not looks_like_an_amount(cell) and not is_nothing(cell)


@lru_cache(1024)  # a sheet has few different amounts, and each is looked at many times
def _plain(cell: str) -> str:
    text = re.sub(r"[.,]-+$", "", re.sub(r"\s|€|\$|^'|EUR", "", cell).translate(_DASHES))
    text = re.sub(r"^\((.*)\)$|^([\d.,]+)-$", r"-\1\2", text)  # as accountants write a loss
    if _FLOAT.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        if abs(number - round(number, 2)) < _NOISE:
            return f"{round(number, 2).normalize():f}"
    return "0" if not text or is_nothing(text) else text
