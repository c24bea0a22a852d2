"""The `cardenvs` command."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table

import cardagents
import cardenvs

app = typer.Typer(
    help="Card games for reinforcement learning.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A name from `cardenvs games`.")]


class _CompilingNotice(logging.Handler):
    """Says once for each game what would otherwise look like a hang."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()) not in self._said:
            self._said.add(text)
            typer.echo(f"{text}, which takes some seconds on the first run...", err=True)


@app.callback()
def _announce_compiling(context: typer.Context) -> None:
    log, notice = logging.getLogger("cardenvs.compiling"), _CompilingNotice()
    log.setLevel(logging.INFO)
    log.addHandler(notice)
    context.call_on_close(lambda: log.removeHandler(notice))


@app.command()
def arena(
    game: GameName,
    agent: Annotated[str, typer.Argument(help="The agent to measure, such as heuristic.")],
    opponents: Annotated[
        list[str], typer.Argument(help="The agent in all other seats, or one for each.")
    ],
    deals: Annotated[int, typer.Option(help="Each is played once for every seat.")] = 10_000,
    seed: Annotated[int, typer.Option(help="Fixes the deals and the agents' chance.")] = 0,
    rule: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="An option from `cardenvs rules`. Repeatable."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")] = False,
) -> None:
    """Measure an agent's reward per round against a field of others."""
    with _input_errors():
        options = cardenvs.load(game).rules.parse(rule or [])
        loaded = cardenvs.load(game, **options)
        result = cardagents.arena(loaded, agent, opponents, deals, seed, progress=True)
    typer.echo(json.dumps(result.to_dict()) if as_json else result)


@app.command()
def games() -> None:
    """List the games."""
    table = _table("game", "id", "about")
    for game_id in cardenvs.game_ids():
        spec = cardenvs.registry.find(game_id)
        table.add_row(spec.name if spec.version == 0 else spec.id, spec.id, spec.summary)
    Console(markup=False).print(table)


@app.command()
def rules(game: GameName) -> None:
    """List a game's options, as `--rule NAME=VALUE` sets them."""
    with _input_errors():
        options = cardenvs.load(game).rules
    table = _table("option", "default", "accepts", "meaning")
    for info in options.describe():
        table.add_row(info.name, info.default, info.kind.accepts, info.meaning)
    Console(markup=False).print(table)


def _table(name: str, *columns: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(name, no_wrap=True, style="bold")
    for column in columns:
        table.add_column(column, overflow="fold")
    return table


@contextmanager
def _input_errors() -> Iterator[None]:
    try:
        yield
    except (MemoryError, TypeError, ValueError) as error:
        typer.echo(f"Error: {error}", err=True)
        raise typer.Exit(2) from None
