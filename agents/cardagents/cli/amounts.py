"""Amounts, as people write them on a score sheet."""

import re
from decimal import Decimal

_NUMBER = re.compile(r"[+-]?(\d{1,12}([.,]\d{1,2})?|\d{1,3}([.,']\d{3})+[.,]\d{1,2})")
_DASHES = dict.fromkeys(map(ord, "\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}\N{HYPHEN}"), "-")


def amount(cell: str) -> Decimal:
    if is_amount(cell):
        return Decimal(re.sub(r"[.,'](?=\d{3})", "", _plain(cell)).replace(",", "."))
    cause = "is not an amount such as 20, -20 or 0,20"
    if re.fullmatch(r"[+-]?\d+[.,]\d{3}", _plain(cell)):
        cause = "could be thousands or a fraction: write it without a separator for thousands"
    raise ValueError(f"{cell[:40]!r} {cause}")


def is_amount(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_plain(cell)))


def looks_like_an_amount(cell: str) -> bool:
    """Also if it is mistyped, but not if it is empty."""
    return bool(re.match(r"[+-]?\d", _plain(cell))) and any(map(str.isdigit, cell))


def is_nothing(cell: str) -> bool:
    """The mark of a player who sat out."""
    return cell.translate(_DASHES).casefold() in ("-", "x")


def _plain(cell: str) -> str:
    text = re.sub(r"[.,]-+$", "", re.sub(r"\s|€|\$|^'|EUR", "", cell).translate(_DASHES))
    text = re.sub(r"^\((.*)\)$|^([\d.,]+)-$", r"-\1\2", text)  # as accountants write a loss
    return "0" if not text or is_nothing(text) else text
