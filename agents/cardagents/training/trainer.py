"""`train`, the one place that chooses a method."""

from __future__ import annotations

from pathlib import Path

from cardagents.agent.protocols import AgentLike
from cardagents.training.methods.phased import InPhases
from cardagents.training.opening import open_run
from cardagents.training.recipe import Recipe
from cardagents.training.sources import ModelLike, Pool, Sources
from cardagents.training.tracking import Callback
from cardenvs import Game
from cardenvs.support.files import PathLike


def train(
    game: Game,
    out: PathLike,
    recipe: Recipe | None = None,
    *,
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
    """Train a policy network, by imitating the search and then by PPO with action masks.

    The recipe may add a phase of learning from playouts before PPO, and one for the heads after it.
    It needs the extra `train`. A folder that holds a checkpoint is always resumed, and if its run
    is finished, nothing is trained. What you do not name is then taken from the checkpoint. It is
    refused if a named setting differs, or the weights or the code behind `against`, `start`,
    `pool` or `model`.

    Args:
        game: The game, from `cardenvs.load`.
        out: The run's folder. Each report writes a checkpoint, the weights, a snapshot,
            `log.csv` and `curve.png` there. No file that the run did not write is replaced.
        recipe: The hyperparameters. The default is `Recipe.for_game(game)`.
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
            other, the device cannot be used, or training diverges.
        TypeError: If `recipe` is no `Recipe`, or `model` or `callback` is no function.
        OSError: If the folder cannot be written, or a new run's `start` does not exist.
    """
    recipe = recipe or Recipe.for_game(game)
    if not isinstance(recipe, Recipe):
        raise TypeError(f"recipe must be a Recipe, not {recipe!r}")
    sources = Sources(game, against, start, model, pool)
    device, batch_device = str(device), str(batch_device)  # they may be PyTorch's own
    if batch_device not in ("cpu", "cuda", device):
        raise ValueError(
            f"batch_device accepts cpu, or cuda for the GPU that device names, not {batch_device!r}"
        )
    if batch_device != "cpu" and not device.startswith("cuda"):
        raise ValueError("batch_device cuda needs the device cuda")
    with open_run(
        InPhases,
        recipe,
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
    ) as method:
        method.train()
    return method.run.folder.weights
