"""`render()`, as PettingZoo and Gymnasium have it."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardenvs.play.table import Table
from cardenvs.render.seating import HEIGHT, WIDTH

RENDER_MODES = ("ansi", "human", "rgb_array")


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": 2}


def checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode accepts {', '.join(RENDER_MODES)} or None, not {mode!r}")
    return mode


class Screen:
    """In mode `human` it is a window, or the terminal if there is no desktop or it was closed."""

    def __init__(self) -> None:
        self._image: Any = None
        self._has_window = False

    def show(
        self, table: Table, seat: int, mode: str | None, fps: float
    ) -> str | NDArray[np.uint8] | None:
        if mode == "ansi":
            return table.render(seat)
        if mode == "rgb_array":
            return table.picture(seat).array()
        if mode is None:
            warnings.warn("render() needs a render_mode, such as 'ansi'", stacklevel=3)
        elif self._open():
            self._image.set_data(table.picture(seat).array())
            canvas = self._image.figure.canvas
            canvas.draw()
            canvas.start_event_loop(1 / fps)
        else:
            print(table.render(seat), end="\n\n")
        return None

    def close(self) -> None:
        if self._image is not None:
            from matplotlib import pyplot

            pyplot.close(self._image.figure)
            self._image, self._has_window = None, False

    def _open(self) -> bool:
        from matplotlib import pyplot

        if self._image is None:
            figure = pyplot.figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100, facecolor="black")
            axes = figure.add_axes((0, 0, 1, 1))
            axes.set_axis_off()
            self._image, canvas = axes.imshow(np.zeros((HEIGHT, WIDTH, 3), np.uint8)), figure.canvas
            if canvas.required_interactive_framework and canvas.manager:
                canvas.manager.set_window_title("cardenvs")
                canvas.mpl_connect("close_event", lambda _: setattr(self, "_has_window", False))
                self._has_window = True
                figure.show()
            else:
                pyplot.close(figure)
        return self._has_window

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy opens a window of its own."""
        return Screen, ()
