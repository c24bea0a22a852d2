"""An environment with one table: what PettingZoo's and Gymnasium's are built on."""

from __future__ import annotations

import warnings
from typing import Any

from cardenvs.engine.events import checked_window
from cardenvs.interfaces.common import Forfeits, OnIllegal, box_of, needs_reset
from cardenvs.interfaces.window import Window
from cardenvs.play.game import Game
from cardenvs.play.table import Table
from cardenvs.support.arrays import Bytes
from cardenvs.support.guards import fixed

_RENDER_MODES = ("ansi", "human", "rgb_array")
_METADATA: dict[str, Any] = {"render_modes": list(_RENDER_MODES), "render_fps": 2}


class OneTable:
    game: Game = fixed()
    metadata = _METADATA

    def __init__(
        self, game: Game, render_mode: str | None, illegal: OnIllegal, events: int
    ) -> None:
        if render_mode not in (None, *_RENDER_MODES):
            accepted = ", ".join(_RENDER_MODES)
            raise ValueError(f"render_mode accepts {accepted} or None, not {render_mode!r}")
        self.game, self.render_mode, self.state_space = game, render_mode, box_of(game.state_layout)
        self._events, self._forfeits = checked_window(events), Forfeits(game, illegal)
        self._table: Table | None = None
        self._window = Window()

    @property
    def table(self) -> Table:
        """The episode in play. Play on a `copy()` of it, or the environment falls behind."""
        if self._table is None:
            raise needs_reset()
        return self._table

    def state(self) -> Bytes:
        """Return all cards, for a critic, as `Table.state` does."""
        return self.table.state()

    def render(self) -> Any:
        """Show the learner's or the selected agent's view: as text, as RGB or in a window.

        Which of them is set by `render_mode`. Without a window, `"human"` prints the text.
        """
        table, seat = self.table, self._viewer()
        if self.render_mode == "ansi":
            return table.render(seat)
        if self.render_mode == "rgb_array":
            return table.picture(seat).array()
        if self.render_mode is None:
            warnings.warn("render() needs a render_mode, such as 'ansi'", stacklevel=2)
        elif self._window.open():
            self._window.show(table.picture(seat), 1 / self.metadata["render_fps"])
        else:
            print(table.render(seat), end="\n\n")
        return None

    def close(self) -> None:
        """Close the window, if there is one."""
        self._window.close()

    def _viewer(self) -> int:
        raise NotImplementedError
