"""`cardenvs train`, with an option for each field of `Recipe`."""

import os
from contextlib import suppress
from dataclasses import fields
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from cardagents import training
from cardagents.agent.catalog import imported
from cardagents.agent.kit import kits
from cardagents.cli.common import AGENT_HELP, GameName, Rules, input_errors, load_game
from cardagents.training.recipe import TUNED, Recipe
from cardagents.training.stored import METHODS, USUAL_METHOD, label_of, stored_note
from cardenvs import Game, load

Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Any setting of the method. Repeatable."),
]


def train(
    game: GameName,
    out: Annotated[
        Path | None,
        typer.Option(
            help="The run's folder. A run that is there resumes.", show_default="runs/GAME"
        ),
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"{', '.join(METHODS)}, or a file of your own that ends in .py.",
            show_default=USUAL_METHOD,
        ),
    ] = None,
    changes: Changes = None,
    minutes: Annotated[
        float | None,
        typer.Option(help="How long to train on all cores, in place of --decisions."),
    ] = None,
    threads: Annotated[
        int | None, typer.Option(help="The cores to use.", show_default="all, with --minutes")
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="AGENT", help=f"Train a best response to {AGENT_HELP}.")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(
            "--start",
            "--from-weights",
            metavar="WEIGHTS",
            help="A file, a run or a pretrained network, of any rules, in place of imitation. "
            "Under torchrun, which takes --start for its own, write --from-weights.",
        ),
    ] = None,
    rules: Rules = None,
    device: Annotated[str, typer.Option(help="PyTorch's, such as cuda or cuda:1.")] = "cpu",
    batch_device: Annotated[
        str, typer.Option(help="With cuda, PPO's tables and data lie on --device too.")
    ] = "cpu",
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The actor: events, or a module:function that makes a torch module for the game.",
            show_default="a perceptron",
        ),
    ] = None,
    pool: Annotated[
        list[str] | None,
        typer.Option("--pool", metavar="AGENT", help="A fixed opponent for the pool. Repeatable."),
    ] = None,
    tensorboard: Annotated[
        bool, typer.Option("--tensorboard", help="Write the reports for TensorBoard too.")
    ] = False,
    callback: Annotated[
        str | None, typer.Option(metavar="MODULE:FUNCTION", help="It gets each report, as a dict.")
    ] = None,
    exploitability: Annotated[
        bool | None,
        typer.Option(help="Compute it exactly at each report.", show_default="in small games"),
    ] = None,
    **settings: Any,
) -> None:
    """Train a network in self-play or against one agent."""
    with input_errors():
        kind = [] if method in (None, USUAL_METHOD) else [label_of(str(method))]
        name = "-".join([game, *kind, *["best-response"] * (against is not None)])
        folder = out or Path("runs", name)
        loaded = _under_its_rules(load_game(game, rules), rules, folder)
        recipe = {name: value for name, value in settings.items() if value is not None}
        try:
            weights = training.train(
                loaded,
                folder,
                recipe | named_settings(changes),
                method=method,
                minutes=minutes,
                threads=threads,
                against=against,
                start=start,
                device=device,
                progress=True,
                model=model,
                pool=pool or (),
                tensorboard=tensorboard,
                exploitability=exploitability,
                callback=None if callback is None else imported("callback", callback),
                batch_device=batch_device,
            )
        except KeyboardInterrupt:
            typer.echo("Stopped. The same command resumes from the last report.", err=True)
            raise
    if os.environ.get("RANK", "0") == "0":
        typer.echo(weights)


def named_settings(changes: list[str] | None) -> dict[str, str]:
    pairs = [change.partition("=") for change in changes or ()]
    for name, equals, _ in pairs:
        if not equals:
            raise ValueError(f"--set takes NAME=VALUE, not {name!r}")
    return {name.strip(): value.strip() for name, _, value in pairs}


def _under_its_rules(game: Game, rules: list[str] | None, folder: Path) -> Game:
    """A run that resumes keeps its options, if the command names none."""
    if not rules and isinstance(stored := stored_note(folder, "rules"), dict):
        with suppress(TypeError, ValueError):  # the run says why it is of another game
            return load(game.id, **stored)
    return game


def _as_option(setting: Any) -> Parameter:
    tuned = [
        f"{kit.spec.name} {kit.recipe[setting.name]:,}"
        for kit in kits()
        if setting.name in kit.recipe
    ]
    defaults = "; ".join([f"{TUNED.get(setting.name, setting.default):,}", *tuned])
    meaning = setting.metadata["meaning"]
    option = typer.Option(help=meaning, show_default=defaults, rich_help_panel="Recipe")
    annotation = Annotated[setting.type | None, option]
    return Parameter(setting.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


*_named, _ = signature(train).parameters.values()
vars(train)["__signature__"] = signature(train).replace(
    parameters=[*_named, *map(_as_option, fields(Recipe))]
)
