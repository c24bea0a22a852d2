"""`cardenvs study`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cardagents import training
from cardagents.cli.common import GameName, Rules, load_game
from cardagents.cli.train import named_settings
from cardagents.training.stored import METHODS


def study(
    game: GameName,
    methods: Annotated[
        list[str], typer.Argument(help=f"Any of {', '.join(METHODS)}, or files of your own.")
    ],
    seeds: Annotated[int, typer.Option(help="Runs of each method.")] = 3,
    minutes: Annotated[float | None, typer.Option(help="The length of each run.")] = None,
    decisions: Annotated[int | None, typer.Option(help="Or its length in decisions.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The folder. What is there resumes.", show_default="runs/GAME-study"),
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="[METHOD.]NAME=VALUE", help="For all methods, or for one. Repeatable."
        ),
    ] = None,
    field: Annotated[
        str | None,
        typer.Option(metavar="AGENT", help="The last agents meet it.", show_default="heuristic"),
    ] = None,
    deals: Annotated[int, typer.Option(help="For that arena.")] = 10_000,
    rules: Rules = None,
    threads: Annotated[
        int | None, typer.Option(help="Cores for each run.", show_default="all, or 1 over Ray")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Share the runs out over a Ray cluster.")
    ] = None,
) -> None:
    """Train several methods with several seeds, and give a table and curves with intervals."""
    settings: dict[str, Any] = {} if decisions is None else {"decisions": decisions}
    folder = out or Path("runs", f"{game}-study")
    try:
        result = training.study(
            load_game(game, rules),
            folder,
            methods,
            seeds,
            minutes=minutes,
            settings=settings | named_settings(changes),
            field=field,
            deals=deals,
            threads=threads,
            ray=ray,
            progress=True,
        )
    except KeyboardInterrupt:
        typer.echo("Stopped. The same command resumes from the last report.", err=True)
        raise
    typer.echo(result)
    typer.echo(f"Wrote results.csv and curves.png in {folder}", err=True)
