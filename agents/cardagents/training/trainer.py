"""`train`, the one place that chooses a method."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from cardagents.agent.catalog import checked_game
from cardagents.agent.protocols import AgentLike
from cardagents.training.choosing import MethodLike, chosen_method
from cardagents.training.opening import open_run
from cardagents.training.settings import Settings, settings_for
from cardagents.training.sources import ModelLike, Pool, Sources
from cardagents.training.tracking import Callback
from cardenvs import Game
from cardenvs.support.files import PathLike

RecipeLike: TypeAlias = Settings | Mapping[str, Any] | None


def train(
    game: Game,
    out: PathLike,
    recipe: RecipeLike = None,
    *,
    method: MethodLike | None = None,
    minutes: float | None = None,
    threads: int | None = None,
    against: AgentLike | None = None,
    start: PathLike | None = None,
    device: str = "cpu",
    progress: bool = False,
    model: ModelLike | None = None,
    pool: Pool = (),
    callback: Callback | None = None,
    tensorboard: bool = False,
    exploitability: bool | None = None,
    batch_device: str = "cpu",
) -> Path:
    """Train a policy network, by default by imitating the search and then by PPO.

    It needs the extra `train`. A folder that holds a checkpoint is always resumed, and if its run
    is finished, nothing is trained. What you do not name is then taken from the checkpoint. It is
    refused if a named setting differs, or the weights or the code behind `against`, `start`,
    `pool`, `model` or `method`.

    Args:
        game: The game, from `cardenvs.load`.
        out: The run's folder. Each report writes a checkpoint, the weights, a snapshot,
            `log.csv` and `curve.png` there. No file that the run did not write is replaced.
        recipe: The hyperparameters. The default is `Recipe.for_game(game)`. It may be a dict of
            changes to the method's own settings. Of a `Recipe`, a method other than `"phased"` and
            `"ppo"` takes what you have named.
        method: `"phased"`, which is the default, `"ppo"`, `"mmd"`, `"nfsp"`, `"rnad"`, `"psro"` or
            `"dmc"`. One of your own is a file that ends in `.py`, `"module:Class"` or the class.
        minutes: How long to train, in place of the recipe's `decisions`. The schedules then follow
            the clock, and the sizes that the recipe does not name follow from the time and the
            cores. Starting up and the last report come on top.
        threads: The most cores to use. By default all with `minutes`, and else PyTorch decides.
        against: An agent to learn a best response to, which then takes all seats but one. By
            default all seats share the network.
        start: A weights file, a run's folder or a pretrained network's name, to begin with in place
            of imitation. It may be of other options of the game. It fixes the `features` and the
            actor's shape, so the recipe's `width` and `depth` apply to the critic only.
        device: PyTorch's device for the networks.
        progress: Whether to show a bar, and a line for each report, on standard error.
        model: The actor, in place of a perceptron: `"events"` for an `EventModel`, or a function
            of the game that makes a torch module, or `"module:function"`. The module's
            `forward(observation, events, action_mask)` gives a logit for each action. The weights
            are then an ONNX file, which needs the extra `onnx`.
        pool: A list of fixed opponents, which share the recipe's `pool_share` of the seats in PPO
            with its `past_selves`.
        callback: A function that gets each report once it is saved, as a dict like a row of the
            log.
        tensorboard: Whether to write the reports for TensorBoard too, into `tensorboard` in `out`.
        exploitability: Whether each report computes the exact exploitability. By default it does
            in a game of up to 5 million histories.
        batch_device: With `"cuda"`, PPO's tables and data lie on the GPU that `device` names.
            Opponents must then be `random`, `heuristic`, weights files or agents on tensors.

    Returns:
        The path of the last weights, which need not be the best. It works as an agent, which
        plays as the reports measured it. It samples its actions after self-play in a small game,
        with a `magnet` or with `exploitability=True`, and else plays its likeliest one.

    Raises:
        ValueError: If the folder holds another run or a file that would be lost, or is in use,
            the starting weights or the model do not fit the game, two arguments exclude each
            other, the method does not apply or lacks a setting, the device cannot be used, or
            training diverges.
        TypeError: If `recipe` is no `Recipe` or dict, or `model` or `callback` is no function.
        OSError: If the folder cannot be written, or a new run's `start` does not exist.
    """
    if not isinstance(recipe, Settings | Mapping | None):
        raise TypeError(f"recipe must be a Recipe or a dict of settings, not {recipe!r}")
    name, kind = chosen = chosen_method(method, out)
    settings = settings_for(kind.settings_class, name, checked_game(game), recipe or {})
    sources = Sources(game, against, start, model, pool, chosen)
    device, batch_device = str(device), str(batch_device)  # they may be PyTorch's own
    if batch_device not in ("cpu", "cuda", device):
        raise ValueError(
            f"batch_device accepts cpu, or cuda for the GPU that device names, not {batch_device!r}"
        )
    if batch_device != "cpu" and not device.startswith("cuda"):
        raise ValueError("batch_device cuda needs the device cuda")
    with open_run(
        kind,
        settings,
        sources,
        out,
        minutes=minutes,
        threads=threads,
        device=device,
        batch_device=batch_device,
        progress=progress,
        callback=callback,
        tensorboard=tensorboard,
        exploitability=exploitability,
    ) as learner:
        learner.run.carry_out()
    return learner.run.folder.weights
