"""`cardenvs exploit` and `cardenvs solve`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import cardagents
from cardagents.cli.common import (
    AsJson,
    GameName,
    Rules,
    SeatedAgents,
    Threads,
    cores,
    load_game,
    unused_path,
)
from cardagents.evaluation.exact.solve import solved
from cardagents.networks.tabular import POLICY_FILE


def exploit(
    game: GameName,
    agents: SeatedAgents,
    rules: Rules = None,
    seed: Annotated[int, typer.Option(help="Fixes the chance of a search, and its deals.")] = 0,
    as_json: AsJson = False,
    threads: Threads = None,
    deals: Annotated[
        int | None,
        typer.Option(help="In a game of any size: let a search that knows the agent play so many."),
    ] = None,
) -> None:
    """Compute what a best response gains against an agent: exactly, or a lower bound by search."""
    loaded, threads = load_game(game, rules), cores(threads)
    found: cardagents.Exploitability | cardagents.ArenaResult
    if deals is None:
        found = cardagents.exploitability(loaded, agents, seed, progress=True, threads=threads)
    elif len(agents) > 1:
        raise ValueError(f"--deals takes one agent for all seats, not {len(agents)}")
    else:
        response = cardagents.best_response(loaded, agents[0], seed)
        partner = agents[0] if loaded.teams else None  # as only one seat may depart
        found = cardagents.arena(
            loaded, response, agents, deals, seed, progress=True, threads=threads, partner=partner
        )
    typer.echo(json.dumps(found.to_dict()) if as_json else found)


def solve(
    game: GameName,
    rules: Rules = None,
    method: Annotated[
        str, typer.Option(help="cfr, or mccfr for a game whose tree does not fit in memory.")
    ] = "cfr",
    iterations: Annotated[
        int | None,
        typer.Option(help="The most to run.", show_default="1000; 50 million moves of mccfr"),
    ] = None,
    seed: Annotated[int, typer.Option(help="Fixes the samples of mccfr.")] = 0,
    target: Annotated[
        float | None, typer.Option(help="An exploitability at which to stop early.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The file. A policy there is replaced.", show_default="a new GAME.safetensors"
        ),
    ] = None,
) -> None:
    """Solve a small game by CFR, and save the result as an agent."""
    loaded, path = load_game(game, rules), out or unused_path(Path(f"{game}.safetensors"))
    POLICY_FILE.check_output(path)
    agent = solved(loaded, iterations, seed, method, target, progress=True, is_for_a_file=True)
    agent.save(path)
    exact = "" if agent.exploitability is None else f": exploitability {agent.exploitability:.6f}"
    typer.echo(f"Wrote {path}{exact} after {agent.iterations:,} iterations")
