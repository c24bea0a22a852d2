"""Fast, exact reinforcement-learning environments for hidden-information card games."""

from importlib.metadata import version as _version

from cardenvs.batch import Batch
from cardenvs.errors import IllegalAction
from cardenvs.game import Game, load
from cardenvs.games import president as _president
from cardenvs.games import schafkopf as _schafkopf
from cardenvs.games import shithead as _shithead
from cardenvs.interfaces.pettingzoo import CardEnv, env
from cardenvs.records import replay
from cardenvs.registry import game_ids, register
from cardenvs.render.picture import Picture
from cardenvs.step import Step
from cardenvs.table import Table
from cardenvs.tafel import Tafel
from cardenvs.turn import Turn

__version__ = _version("cardenvs")
__all__ = [
    "Batch",
    "CardEnv",
    "Game",
    "IllegalAction",
    "Picture",
    "Step",
    "Table",
    "Tafel",
    "Turn",
    "env",
    "game_ids",
    "load",
    "register",
    "replay",
]

register(_schafkopf.SPEC)
register(_president.SPEC)
register(_shithead.SPEC)
