"""`cardenvs play`: a person against agents."""

from pathlib import Path
from typing import Annotated

import typer

import cardagents
import cardenvs
from cardagents.cli.common import AGENT_HELP, GameName, Rules, load_game
from cardagents.cli.dialogue import Dialogue
from cardagents.rollouts.evening import YOU, Evening, first_table
from cardagents.searching.expert import strongest
from cardenvs.support.checks import whole_number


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
        Path | None, typer.Option(metavar="FILE", help="Go on with a saved game.")
    ] = None,
) -> None:
    """Play against agents in the terminal."""
    loaded = load_game(game, rules)
    table = _resumed(resume, loaded, rules, seed) if resume else first_table(loaded, seed)
    loaded, others = table.game, table.game.num_players - 1
    if seat is None:
        seat = table.names.index(YOU) if YOU in table.names else table.player * bool(resume)
    seat = whole_number("seat", seat, 0, others)
    names = against or [strongest(loaded)]
    if len(names) not in (1, others):
        raise ValueError(f"give --against once or {others} times, not {len(names)}")
    agents = [cardagents.make(name, loaded, table.seed) for name in names]
    Dialogue(Evening(table, seat, agents * (others // len(agents)))).run()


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
