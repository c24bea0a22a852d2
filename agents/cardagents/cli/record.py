"""`cardenvs record`."""

from pathlib import Path
from typing import Annotated

import typer

import cardagents
from cardagents.cli.common import (
    GameName,
    Rules,
    SeatedAgents,
    Seed,
    SkipForced,
    load_game,
    unused_path,
)
from cardagents.rollouts.recording import USUAL_SEED


def record(
    game: GameName,
    agents: SeatedAgents,
    games: Annotated[int, typer.Option(help="How many episodes to play.")] = 10_000,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The file. A dataset there is replaced.", show_default="a new GAME.parquet"
        ),
    ] = None,
    seed: Seed = USUAL_SEED,
    rules: Rules = None,
    skip_forced: SkipForced = False,
) -> None:
    """Let agents play, and keep their games as a Parquet dataset."""
    loaded, path = load_game(game, rules), out or unused_path(Path(f"{game}.parquet"))
    cardagents.record(loaded, agents, games, path, seed, progress=True, skip_forced=skip_forced)
    typer.echo(f"Wrote {games:,} games of {loaded.id} to {path} ({path.stat().st_size:,} bytes)")
