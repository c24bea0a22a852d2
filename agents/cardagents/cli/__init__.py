"""The `cardenvs` command: its arguments and its printing, and no work of its own."""

import io
import logging
import os
import sys
from typing import Annotated

import typer

import cardenvs
from cardagents.cli import (
    compare,
    exact,
    listings,
    play,
    record,
    review,
    serve,
    study,
    tafel,
    train,
)
from cardagents.cli.common import input_errors

app = typer.Typer(
    help="Card games for reinforcement learning.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for _command in (
    *(compare.arena, compare.league, compare.rate, record.record),
    *(train.train, study.study),
    *(exact.exploit, exact.solve),
    *(play.play, serve.serve, serve.results, review.advise, review.replay, tafel.tafel),
    *(listings.games, listings.rules),
):
    app.command()(input_errors()(_command))


class _CompilingNotice(logging.Handler):
    """Says once for each game what would otherwise look like a hang."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (text := record.getMessage()) not in self._said:
            self._said.add(text)
            print(f"{text}, which takes some seconds on the first run...", file=sys.stderr)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"cardenvs {cardenvs.__version__}")
        raise typer.Exit


@app.callback()
def _prepare(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    log, notice = logging.getLogger("cardenvs.compiling"), _CompilingNotice()
    log.setLevel(logging.INFO)
    log.addHandler(notice)
    context.call_on_close(lambda: log.removeHandler(notice))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe's encoding may lack a name's letters
    # For agents named module:function. Last, so that a stray file here shadows no library.
    sys.path.append(here := os.getcwd())
    context.call_on_close(lambda: sys.path.remove(here))
