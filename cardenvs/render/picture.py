"""One view of a table."""

from __future__ import annotations

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardenvs.episodes.episode import Episode
from cardenvs.render.moments import present
from cardenvs.render.seating import draw
from cardenvs.render.shapes import Part
from cardenvs.render.svg import as_svg
from cardenvs.support.file_kinds import PICTURE
from cardenvs.support.files import PathLike, write_whole


class Picture:
    """A drawing of a table, which shows itself in a notebook. Made by `Table.picture`."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts

    def svg(self) -> str:
        """Return the picture as the text of an SVG document."""
        return as_svg(self._parts)

    def array(self) -> NDArray[np.uint8]:
        """Return the picture as RGB pixels, in a uint8 array of shape (768, 1088, 3)."""
        from cardenvs.render.raster import as_pixels

        return as_pixels(self._parts)

    def save(self, path: PathLike) -> None:
        """Write the picture to a file.

        Args:
            path: The file, whose ending picks the format: `.svg` or `.png`.

        Raises:
            ValueError: If it has another ending, or holds something other than a picture.
            OSError: If it cannot be written.
        """
        ending = Path(path).suffix.lower()
        if ending not in (".png", ".svg"):
            raise ValueError(f"a picture's name must end in .png or .svg, unlike {path}")
        PICTURE.check_may_replace(path)
        write_whole(path, self.svg() if ending == ".svg" else self._png())

    def _png(self) -> bytes:
        from matplotlib.image import imsave

        content = io.BytesIO()
        imsave(content, self.array(), format="png", metadata={"Software": "cardenvs"})
        return content.getvalue()

    def _repr_svg_(self) -> str:
        return self.svg()


def picture_of(table: Episode, seat: int | None) -> Picture:
    return Picture(draw(present(table, seat), is_guessed=table.has_guessed_cards))
