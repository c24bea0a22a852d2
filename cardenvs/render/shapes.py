"""What a picture is made of. Both SVG and pixels are drawn from these, with y pointing down."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

_ARC = 0.5523  # of the radius: the handles of a Bézier curve that makes a quarter circle


class Shape(NamedTuple):
    outline: str  # SVG path data with the absolute commands M, L, Q, C and Z
    fill: str | None
    stroke: str | None = None
    width: float = 1


class Text(NamedTuple):
    text: str
    x: float
    y: float  # of the baseline
    size: float
    fill: str
    anchor: Literal["start", "middle", "end"] = "start"
    is_bold: bool = False


class Group(NamedTuple):
    parts: Sequence["Part"]
    x: float = 0
    y: float = 0
    scale: float = 1
    name: str = ""  # groups of one name have the same parts, which SVG then holds once


Part: TypeAlias = Shape | Text | Group


def box(left: float, top: float, width: float, height: float, radius: float = 0) -> str:
    right, bottom, near = left + width, top + height, radius * (1 - _ARC)
    points = (
        *("M", left + radius, top, "L", right - radius, top),
        *("C", right - near, top, right, top + near, right, top + radius),
        *("L", right, bottom - radius),
        *("C", right, bottom - near, right - near, bottom, right - radius, bottom),
        *("L", left + radius, bottom),
        *("C", left + near, bottom, left, bottom - near, left, bottom - radius),
        *("L", left, top + radius),
        *("C", left, top + near, left + near, top, left + radius, top, "Z"),
    )
    return " ".join(each if isinstance(each, str) else f"{round(each, 1):g}" for each in points)


def disc(x: float, y: float, radius: float) -> str:
    return box(x - radius, y - radius, 2 * radius, 2 * radius, radius)
