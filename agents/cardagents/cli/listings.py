"""`cardenvs games` and `cardenvs rules`."""

from rich.console import Console

import cardenvs
from cardagents.cli.common import GameName, input_errors, plain_table
from cardenvs.play import access


def games() -> None:
    """List the games."""
    table = plain_table("game", "id", "about")
    for game_id in cardenvs.game_ids():
        spec = access.spec_of(cardenvs.load(game_id))
        table.add_row(spec.name if spec.version == 0 else spec.id, spec.id, spec.summary)
    Console(markup=False).print(table)


def rules(game: GameName) -> None:
    """List a game's options, as `--rule NAME=VALUE` sets them."""
    with input_errors():
        options = cardenvs.load(game).rules
    table = plain_table("option", "default", "accepts", "meaning")
    for info in options.describe():
        table.add_row(info.name, info.default, info.kind.accepts, info.meaning)
    Console(markup=False).print(table)
