"""What an environment does about an illegal action."""

import warnings
from typing import Literal, TypeAlias

from cardenvs.errors import IllegalAction
from cardenvs.play.game import Game

OnIllegal: TypeAlias = Literal["raise", "forfeit"]


class Forfeits:
    def __init__(self, game: Game, illegal: OnIllegal) -> None:
        if illegal not in ("raise", "forfeit"):
            raise ValueError(f"illegal accepts raise or forfeit, not {illegal!r}")
        self.apply = illegal == "forfeit"
        self.penalty = game.num_rounds * game.reward_range[0]  # no legal play earns less
        self._has_warned = False

    def warn(self, error: IllegalAction) -> None:
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(f"{error}. The episode is forfeited (said only once).", stacklevel=4)
