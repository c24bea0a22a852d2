"""The window of `render_mode="human"`."""

from typing import Any

import numpy as np

from cardenvs.render.picture import Picture
from cardenvs.render.seating import HEIGHT, WIDTH


class Window:
    """It never opens where there is no desktop, and stays closed once a person has closed it."""

    def __init__(self) -> None:
        self._image: Any = None
        self._is_open = False

    def open(self) -> bool:
        """Returns whether it is open."""
        from matplotlib import pyplot

        if self._image is None:
            figure = pyplot.figure(figsize=(WIDTH / 100, HEIGHT / 100), dpi=100, facecolor="black")
            axes = figure.add_axes((0, 0, 1, 1))
            axes.set_axis_off()
            self._image, canvas = axes.imshow(np.zeros((HEIGHT, WIDTH, 3), np.uint8)), figure.canvas
            if canvas.required_interactive_framework and canvas.manager:
                canvas.manager.set_window_title("cardenvs")
                canvas.mpl_connect("close_event", lambda _: setattr(self, "_is_open", False))
                self._is_open = True
                figure.show()
            else:
                pyplot.close(figure)
        return self._is_open

    def show(self, picture: Picture, seconds: float) -> None:
        self._image.set_data(picture.array())
        self._image.figure.canvas.draw()
        self._image.figure.canvas.start_event_loop(seconds)

    def close(self) -> None:
        if self._image is not None:
            from matplotlib import pyplot

            pyplot.close(self._image.figure)
            self._image, self._is_open = None, False

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy opens a window of its own."""
        return Window, ()
