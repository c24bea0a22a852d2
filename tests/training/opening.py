from cardagents.training.methods.phased import InPhases
from cardagents.training.opening import open_run
from cardagents.training.sources import Sources
from tests.training.common import GAME


def opened(folder, recipe, game=GAME, callback=None, **sources):
    """The method of `train`, before it trains."""
    return open_run(InPhases, recipe, Sources(game, **sources), folder, callback=callback)
