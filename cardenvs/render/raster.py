"""Shapes as pixels, by Matplotlib's renderer and with the font that comes with it."""

import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from cardenvs.render.seating import HEIGHT, WIDTH
from cardenvs.render.shapes import Group, Part, Shape

_CODES = {"M": Path.MOVETO, "L": Path.LINETO, "Q": Path.CURVE3, "C": Path.CURVE4}
_SHARE_LEFT_OF_ANCHOR = {"start": 0, "middle": 0.5, "end": 1}
_DPI = 72  # a point is then a pixel


def as_pixels(parts: Iterable[Part]) -> NDArray[np.uint8]:
    renderer = RendererAgg(WIDTH, HEIGHT, _DPI)
    pen = renderer.new_gc()
    pen.set_joinstyle("round")
    pen.set_capstyle("round")
    pen.set_snap(False)
    _paint(renderer, pen, parts, 0, 0, 1)
    return np.asarray(renderer.buffer_rgba())[..., :3].copy()


def _paint(renderer: Any, pen: Any, parts: Iterable[Part], x: float, y: float, zoom: float) -> None:
    for part in parts:
        if isinstance(part, Group):
            _paint(
                renderer, pen, part.parts, x + zoom * part.x, y + zoom * part.y, zoom * part.scale
            )
        elif isinstance(part, Shape):
            pen.set_foreground(part.stroke or "none")
            pen.set_linewidth(zoom * part.width if part.stroke else 0)
            place = Affine2D.from_values(zoom, 0, 0, -zoom, x, HEIGHT - y)
            renderer.draw_path(pen, _outline(part.outline), place, part.fill and to_rgba(part.fill))
        elif part.text.strip():
            letters, width = _letters(part.text, part.is_bold)
            size = zoom * part.size
            left = x + zoom * part.x - size * width * _SHARE_LEFT_OF_ANCHOR[part.anchor]
            place = Affine2D.from_values(size, 0, 0, size, left, HEIGHT - y - zoom * part.y)
            pen.set_linewidth(0)
            renderer.draw_path(pen, letters, place, to_rgba(part.fill))


@lru_cache(4096)
def _outline(data: str) -> Path:
    numbers, codes, code = [], [], Path.MOVETO
    for word in data.split():
        if word == "Z":
            numbers += [0.0, 0.0]
            codes += [Path.CLOSEPOLY] * 2
        elif word in _CODES:
            code = _CODES[word]
        else:
            numbers.append(float(word))
            codes.append(code)
    return Path(np.reshape(numbers, (-1, 2)), codes[::2])


@lru_cache(4096)
def _letters(text: str, is_bold: bool) -> tuple[Path, float]:
    """At size 1, with their width."""
    font = FontProperties(family="DejaVu Sans", weight="bold" if is_bold else "normal", size=1)
    with warnings.catch_warnings(action="ignore"):  # a letter that the font lacks shows as a box
        points, codes = text_to_path.get_text_path(font, text)
        width, _, _ = text_to_path.get_text_width_height_descent(text, font, False)
    return Path(np.reshape(points, (-1, 2)) / text_to_path.FONT_SCALE, codes), width
