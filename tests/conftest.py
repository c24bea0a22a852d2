import pytest

import cardenvs
from tests.catalog import GAMES


@pytest.fixture(params=GAMES)
def game(request):
    """Every registered game, under several sets of options."""
    return GAMES[request.param]


@pytest.fixture(params=cardenvs.game_ids())
def default_game(request):
    return cardenvs.load(request.param)
