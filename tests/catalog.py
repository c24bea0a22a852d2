"""What the common tests need to know of each game."""

import importlib

import cardenvs


def traits(game_id):
    """The module `tests.<game>.traits`, which has:

    - `VARIANTS`: sets of options that between them reach every rule, the default first;
    - `unseen(table, deal, seat)`: positions of the deck order whose cards the seat cannot know;
    - `announced(table, deal)`: whatever the table has made public that its actions do not show;
    - `has_every_card(game, fields)` and `pays_by_the_rules(...)`, for `tests/soak.py`.
    """
    return importlib.import_module(f"tests.{game_id.partition('-')[0]}.traits")


def strategies(game_id):
    """The module whose `options()` is a Hypothesis strategy of the game's valid options."""
    return importlib.import_module(f"tests.{game_id.partition('-')[0]}.strategies")


GAMES = {
    f"{game_id}-{number}": cardenvs.load(game_id, **options)
    for game_id in cardenvs.game_ids()
    for number, options in enumerate(traits(game_id).VARIANTS)
}
