"""What the common tests need to know of each game.

With CARDENVS_TEST_GAME set to the id of a game from another package, they test that one alone.
"""

import importlib
import os
from pathlib import Path

import cardenvs

OUTSIDER = os.environ.get("CARDENVS_TEST_GAME")
_BUILT_IN = ("schafkopf", "president", "shithead", "leduc", "durak", "dalmuti", "maumau", "tichu")
GAME_IDS = [OUTSIDER] if OUTSIDER else [f"{name}-v0" for name in _BUILT_IN]
SAMPLE_GAMES = [OUTSIDER] if OUTSIDER else ["schafkopf-v0", "maumau-v0"]  # hidden teams and chance
WITHOUT_PRETRAINED = [OUTSIDER] if OUTSIDER else ["leduc-v0", "dalmuti-v0", "maumau-v0", "tichu-v0"]


def name_of(game_id):
    return game_id.partition("-")[0]


def _module(game_id, name):
    game = name_of(game_id)
    return importlib.import_module(f"{game}_tests.{name}" if OUTSIDER else f"tests.{game}.{name}")


def traits(game_id):
    """The game's module `traits`, which has:

    - `VARIANTS`: sets of options that between them reach every rule, the default first;
    - `unseen(table, deal, seat)`: positions of the deck order whose cards the seat cannot know;
    - `announced(table, deal)`: whatever the table has made public that its actions do not show;
    - `has_every_card(game, fields)` and `pays_by_the_rules(...)`, for `tests/soak.py`.
    """
    return _module(game_id, "traits")


def strategies(game_id):
    """The module whose `options()` is a Hypothesis strategy of the game's valid options."""
    return _module(game_id, "strategies")


def golden_file(game_id):
    folder = Path(traits(game_id).__file__).parent
    return (folder if OUTSIDER else folder.parent / "golden") / f"{game_id}.txt"


GAMES = {
    f"{game_id}-{number}": cardenvs.load(game_id, **options)
    for game_id in GAME_IDS
    for number, options in enumerate(traits(game_id).VARIANTS)
}
