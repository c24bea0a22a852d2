"""Fast, exact reinforcement-learning environments for hidden-information card games."""

from importlib.metadata import version as _version

from cardenvs.errors import IllegalAction
from cardenvs.games import dalmuti as _dalmuti
from cardenvs.games import durak as _durak
from cardenvs.games import leduc as _leduc
from cardenvs.games import maumau as _maumau
from cardenvs.games import president as _president
from cardenvs.games import schafkopf as _schafkopf
from cardenvs.games import shithead as _shithead
from cardenvs.games import tichu as _tichu
from cardenvs.interfaces.pettingzoo import CardEnv, env
from cardenvs.interfaces.registration import register
from cardenvs.play.batch import Batch
from cardenvs.play.game import Game, load, replay
from cardenvs.play.registry import game_ids
from cardenvs.play.step import Step
from cardenvs.play.table import Table
from cardenvs.play.turn import Turn
from cardenvs.render.picture import Picture
from cardenvs.tafel.scores import Tafel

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
register(_leduc.SPEC)
register(_durak.SPEC)
register(_dalmuti.SPEC)
register(_maumau.SPEC)
register(_tichu.SPEC)
