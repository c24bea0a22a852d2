"""`cardenvs arena` and `cardenvs league`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import cardagents
from cardagents.cli.common import (
    AGENT_HELP,
    AsJson,
    GameName,
    Rules,
    check_output,
    input_errors,
    load_game,
    unused_path,
)
from cardagents.evaluation.exports import figure_format
from cardenvs.support.threads import usable_cores

Deals = Annotated[int, typer.Option(help="Each is played once for every seat.")]
Seed = Annotated[int, typer.Option(help="Fixes the deals and the agents' chance.")]
Threads = Annotated[
    int | None,
    typer.Option(help="Cores for the built-in agents. It changes no result.", show_default="all"),
]
Ray = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="Share the deals out over a Ray cluster, or with `local` over processes here.",
    ),
]


def arena(
    game: GameName,
    agent: Annotated[str, typer.Argument(help=f"The agent to measure: {AGENT_HELP}.")],
    opponents: Annotated[
        list[str], typer.Argument(help="The agent in all other seats, or one for each.")
    ],
    deals: Deals = 10_000,
    seed: Seed = 0,
    rules: Rules = None,
    as_json: AsJson = False,
    ray: Ray = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Keep some games here, as saved games.")
    ] = None,
    keep: Annotated[int | None, typer.Option(help="How many to keep.", show_default="10")] = None,
    pick: Annotated[
        str | None,
        typer.Option(help="Which: the agent's worst or best, or the first.", show_default="worst"),
    ] = None,
    threads: Threads = None,
) -> None:
    """Measure an agent's reward per round against a field of others."""
    with input_errors():
        loaded = load_game(game, rules)
        kept: dict[str, Any] = {}
        if save:
            save.mkdir(parents=True, exist_ok=True)
            check_output(unused_path(save / "game.json"))
            kept = {"keep": 10 if keep is None else keep, "pick": pick or "worst"}
        elif keep is not None or pick:
            raise ValueError("--keep and --pick need --save FOLDER")
        result = cardagents.arena(
            loaded, agent, opponents, deals, seed, progress=True, **_cores(threads, ray), **kept
        )
        typer.echo(json.dumps(result.to_dict()) if as_json else result)
        if save:
            digits = len(str(len(result.tables)))
            for rank, ((deal, seat), table) in enumerate(result.tables.items(), 1):
                name = f"{kept['pick']}-{rank:0{digits}}-deal-{deal}-seat-{seat}.json"
                table.save(unused_path(save / name))
            typer.echo(f"Saved {len(result.tables)} game(s) in {save}", err=True)


def league(
    game: GameName,
    agents: Annotated[list[str], typer.Argument(help=f"Two or more of: {AGENT_HELP}.")],
    deals: Deals = 10_000,
    seed: Seed = 0,
    rules: Rules = None,
    as_json: AsJson = False,
    csv: Annotated[Path | None, typer.Option(help="Write a row for each pairing.")] = None,
    heatmap: Annotated[Path | None, typer.Option(help="Draw a .png, .svg or .pdf.")] = None,
    ray: Ray = None,
    threads: Threads = None,
) -> None:
    """Measure each agent alone against a field of each other one, on the same deals."""
    with input_errors():
        for path in filter(None, (csv, heatmap)):
            check_output(path)
        if heatmap:
            figure_format(heatmap)
            if csv and csv.resolve() == heatmap.resolve():
                raise ValueError(f"--csv and --heatmap both name {csv}")
        loaded = load_game(game, rules)
        result = cardagents.league(
            loaded, agents, deals, seed, progress=True, **_cores(threads, ray)
        )
        typer.echo(json.dumps(result.to_dict()) if as_json else result)
        if csv:
            result.save_csv(csv)
        if heatmap:
            result.save_heatmap(heatmap)


def _cores(threads: int | None, ray: str | None) -> dict[str, Any]:
    default = usable_cores() if ray is None else 1
    return {"threads": default if threads is None else threads, "ray": ray}
