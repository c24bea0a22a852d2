"""`cardenvs play`: a person against agents."""

from pathlib import Path
from typing import Annotated

import typer

import cardagents
import cardenvs
from cardagents.cli.common import AGENT_HELP, GameName, Rules, input_errors, load_game
from cardagents.cli.evening import YOU, Evening
from cardagents.searching.expert import strongest
from cardenvs.play import access
from cardenvs.support.checks import whole_number

_ROUNDS_WITH_A_STOCK = 32  # the most that `stock_doubles` allows


def play(
    game: GameName,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help=f"In all other seats, or repeated for each, clockwise: {AGENT_HELP}.",
            show_default="expert; under other rules search",
        ),
    ] = None,
    seat: Annotated[
        int | None, typer.Option(help="Yours in the first game.", show_default="0")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the deals.")] = None,
    rules: Rules = None,
    resume: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Go on with a saved game."),
    ] = None,
) -> None:
    """Play against agents in the terminal."""
    with input_errors():
        loaded = load_game(game, rules)
        table = _resumed(resume, loaded, rules, seed) if resume else _dealt(loaded, seed)
        loaded, others = table.game, table.game.num_players - 1
        if seat is None:
            seat = table.names.index(YOU) if YOU in table.names else table.player * bool(resume)
        seat = whole_number("seat", seat, 0, others)
        names = against or [strongest(loaded)]
        if len(names) not in (1, others):
            raise ValueError(f"give --against once or {others} times, not {len(names)}")
        agents = [cardagents.make(name, loaded, access.seed_of(table)) for name in names]
        Evening(table, seat, agents * (others // len(agents))).play()


def _dealt(game: cardenvs.Game, seed: int | None) -> cardenvs.Table:
    if game.rules.get("stock") and game.num_rounds == 1:  # in which nobody could ever win it
        game = cardenvs.load(game.id, **{**game.rules, "rounds": _ROUNDS_WITH_A_STOCK})
    return game.table(seed)


def _resumed(
    path: Path, game: cardenvs.Game, rules: list[str] | None, seed: int | None
) -> cardenvs.Table:
    if rules or seed is not None:
        raise ValueError("a saved game has its own rules and seed: leave out --rule and --seed")
    table = cardenvs.replay(path)
    if table.game.id != game.id:
        raise ValueError(f"{path} is a game of {table.game.id}, not of {game.id}")
    if table.done:
        raise ValueError(f"the game in {path} is over; `cardenvs replay` shows it")
    return table
