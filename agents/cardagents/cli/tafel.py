"""`cardenvs tafel`."""

import csv
import json
from pathlib import Path
from typing import Annotated

import typer

from cardagents.cli.common import AsJson
from cardagents.evaluation.exports import aligned
from cardenvs.tafel.scores import Amount, Tafel
from cardenvs.tafel.sheet import IN_THE_STOCK, RUNNING_TOTALS, STANDINGS, read_sheet


def tafel(
    file: Annotated[Path, typer.Argument(help="A CSV file: names in the header, a row per game.")],
    stock: Annotated[
        bool, typer.Option("--stock", help="Played with a Stock, so rows need not sum to zero.")
    ] = False,
    players: Annotated[
        list[str] | None,
        typer.Option(metavar="NAMES", help="The columns to add up, such as Anna,Ben,Cem,Dora."),
    ] = None,
    running: Annotated[
        bool | None,
        typer.Option(
            "--running/--no-running",
            help="Whether a row holds the totals so far, or what one game paid.",
            show_default=False,
        ),
    ] = None,
    as_json: AsJson = False,
    total: Annotated[
        bool | None,
        typer.Option(
            "--total/--no-total",
            help="Whether the last row is the total of the others, or a game.",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Add up an evening of Schafkopf, and check each row's sum and each written total."""
    names = [name for row in csv.reader(players or ()) for name in row or [""]]
    sheet = read_sheet(file, stock, names, running, total)
    kept = sheet.tafel
    for remark in sheet.remarks:
        typer.echo(remark, err=True)
    for line, name, written, right in sheet.wrong_totals:
        wrong = f"{name} has {written:+}, but the games add up to {right:+}"
        typer.echo(f"The total in line {line} is wrong: {wrong}.", err=True)
    if as_json:
        record = {
            "format": 1,
            "names": kept.names,
            "running_totals": kept.running_totals,
            "standings": [standing._asdict() for standing in kept.standings],
            "off": [{"game": n, "line": sheet.lines[n - 1], "sum": s} for n, s in kept.off.items()],
            "wrong_totals": [wrong._asdict() for wrong in sheet.wrong_totals],
        }
        typer.echo(json.dumps(record, default=float))
    else:
        typer.echo(f"{running_totals(kept)}\n\n{standings(kept)}")
        typer.echo("\n" * bool(kept.off), nl=False)
        for number, by in kept.off.items():
            how = f"{by} over zero" if by > 0 else f"{-by} short of zero"
            typer.echo(f"Game {number} (line {sheet.lines[number - 1]}) is off: {how}.")
    if kept.off or sheet.wrong_totals:
        raise typer.Exit(1)


def running_totals(tafel: Tafel) -> str:
    rows = [[str(n), *_written(row)] for n, row in enumerate(tafel.running_totals, 1)]
    return "\n".join([RUNNING_TOTALS, *aligned([["Game", *tafel.names], *rows])])


def standings(tafel: Tafel) -> str:
    totals = _written(tuple(standing.total for standing in tafel.standings))
    rows = [
        [f"{s.place}. {s.name}", total] for s, total in zip(tafel.standings, totals, strict=True)
    ]
    pot = [f"{IN_THE_STOCK} {-sum(tafel.totals.values())}"] * tafel.stock
    return "\n".join([STANDINGS, *aligned(rows), *pot])


def _written(amounts: tuple[Amount, ...]) -> list[str]:
    return [f"{amount:+}" if amount else "0" for amount in amounts]
