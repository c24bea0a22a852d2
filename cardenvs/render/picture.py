"""One view of a table."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cardenvs.play.table import Table
from cardenvs.render.seating import draw
from cardenvs.render.shapes import Part
from cardenvs.render.svg import as_svg
from cardenvs.support.files import PathLike, write_whole


class Picture:
    """Made by `Table.picture`. It shows itself in a notebook."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._parts = parts

    def svg(self) -> str:
        return as_svg(self._parts)

    def array(self) -> NDArray[np.uint8]:
        """RGB, as (height, width, 3)."""
        from cardenvs.render.raster import as_pixels

        return as_pixels(self._parts)

    def save(self, path: PathLike) -> None:
        """As SVG or PNG, by the file's ending."""
        ending = Path(path).suffix.lower()
        if ending not in (".png", ".svg"):
            raise ValueError(f"a picture's name must end in .png or .svg, unlike {path}")
        write_whole(path, self.svg() if ending == ".svg" else self._png())

    def _png(self) -> bytes:
        from matplotlib.image import imsave

        content = io.BytesIO()
        imsave(content, self.array(), format="png", metadata={"Software": "cardenvs"})
        return content.getvalue()

    def _repr_svg_(self) -> str:
        return self.svg()


def picture_of(table: Table, seat: int | None) -> Picture:
    return Picture(draw(table.game, table._scene(seat)))
