"""The trainer's phases in their order, and the two that learn from the collector's data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from cardagents.agent.protocols import AgentLike, Decisions
from cardagents.rollouts.collector import Collector
from cardagents.rollouts.lineup import events_needed
from cardagents.rollouts.opponents import as_list
from cardagents.rollouts.transitions import Transitions
from cardagents.training.imitation import DOUBT as DOUBT
from cardagents.training.imitation import FIRST_OBEDIENCE as FIRST_OBEDIENCE
from cardagents.training.imitation import imitate
from cardagents.training.learning import Lessons, learn, learn_predictions, minibatches
from cardagents.training.losses import RAMP as RAMP
from cardagents.training.losses import Diverged, legal_sample
from cardagents.training.losses import entropy as entropy
from cardagents.training.losses import mean as mean
from cardagents.training.losses import of_actions as of_actions
from cardagents.training.losses import sample as sample
from cardagents.training.losses import schedule as schedule
from cardagents.training.own_model import ModelLike, seen_in
from cardagents.training.plan import check_all_is_used, ends_of_phases
from cardagents.training.playouts import improve
from cardagents.training.recipe import Recipe
from cardagents.training.run import Additions, Run, open_run
from cardagents.training.tracking import Callback
from cardenvs import Game, Turn
from cardenvs.support.files import PathLike


def train(
    game: Game,
    out: PathLike,
    recipe: Recipe | None = None,
    *,
    against: AgentLike | None = None,
    start: PathLike | None = None,
    device: str = "cpu",
    progress: bool = False,
    model: ModelLike | None = None,
    pool: Sequence[AgentLike] = (),
    callback: Callback | None = None,
    tensorboard: bool = False,
    exploitability: bool | None = None,
    batch_device: str = "cpu",
) -> Path:
    """Train a policy network, by imitating the search and then by PPO with action masks.

    The recipe may add a phase of learning from playouts before PPO, and one for the heads after it.
    It needs the extra `train`. A folder that holds a checkpoint is always resumed, and if its run
    is finished, nothing is trained. It is refused if the settings differ, or the weights or the
    code behind `against`, `start`, `pool` or `model`.

    Args:
        game: The game, from `cardenvs.load`.
        out: The run's folder. Each report writes a checkpoint, the weights, a snapshot,
            `log.csv` and `curve.png` there. No file that the run did not write is replaced.
        recipe: The hyperparameters. The default is `Recipe.for_game(game)`.
        against: An agent to learn a best response to, which then takes all seats but one. By
            default all seats share the network.
        start: A weights file, `"pretrained"` or `"pretrained-v1"`, to begin with in place of
            imitation. It fixes the actor's shape, so the recipe's `width` and `depth` apply to
            the critic only. The name may end in `:strict=false`, as an agent's.
        device: PyTorch's device for the networks.
        progress: Whether to show a bar, and a line for each report, on standard error.
        model: The actor, in place of a perceptron: `"events"` for an `EventModel`, or a function
            of the game that makes a torch module, or `"module:function"`. The module's
            `forward(observation, events, action_mask)` gives a logit for each action. The weights
            are then an ONNX file, which needs the extra `onnx`.
        pool: Fixed opponents, which share the recipe's `pool_share` of the seats in PPO with its
            `past_selves`.
        callback: A function that gets each report once it is saved, as a dict like a row of the
            log.
        tensorboard: Whether to write the reports for TensorBoard too, into `tensorboard` in `out`.
        exploitability: Whether each report computes the exact exploitability. By default it does
            in a game of up to 5 million histories.
        batch_device: With `"cuda"`, PPO's tables and data lie on the GPU that `device` names.
            That takes plain self-play, and a model without events.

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
    additions = Additions(
        model=model,
        pool=as_list(pool),
        callback=callback,
        tensorboard=tensorboard,
        exploitability=exploitability,
        batch_device=str(batch_device),
    )
    if isinstance(recipe, Recipe):
        check_all_is_used(recipe, against, 0 if start else recipe.imitation, device, additions)
    with open_run(game, out, recipe, against, start, device, progress, additions) as run:
        imitated, improved, reinforced = ends_of_phases(run, 0 if start else recipe.imitation)
        imitate(run, imitated)
        improve(run, imitated, improved)
        reinforce(run, improved, run.sources.against, reinforced)
        predict(run, reinforced, run.sources.against)
        return run.weights


def reinforce(run: Run, begin: int, against: AgentLike | None, end: int | None = None) -> None:
    """PPO, with advantages from a critic that sees all cards."""
    tensor, end = run.processes.tensor, run.recipe.decisions if end is None else end
    for data, lessons, done in _updates(run, "ppo", begin, end, against):
        advantages = tensor(data.advantage)
        advantages = advantages / (mean(advantages.square()).sqrt() + 1e-8)
        played = tensor(data.action), tensor(data.extras["log_prob"]), advantages
        for rows in minibatches(run, len(data)):
            gain = partial(_clipped_gain, run, *(each.index_select(0, rows) for each in played))
            learn(run, lessons.take(rows), gain, done)


def predict(run: Run, begin: int, against: AgentLike | None) -> None:
    """The policy stays as it is, and a copy of the actor gives all its capacity to the heads."""
    if not run.predictor:
        return
    if not run.has_predicted:
        run.predictor.load_state_dict(run.actor.state_dict())
    for data, lessons, done in _updates(run, "predictions", begin, run.recipe.decisions, against):
        for rows in minibatches(run, len(data)):
            learn_predictions(run, lessons.take(rows), done)


def _updates(
    run: Run, phase: str, begin: int, end: int, against: AgentLike | None
) -> Iterator[tuple[Transitions, Lessons, float]]:
    """Each with the share of the phase that is done. It is counted once it has been learnt from."""
    recipe, tensor, collector = run.recipe, run.processes.tensor, _collector(run, against)
    each_update, places = recipe.tables * recipe.steps, run.places_of_past_selves
    while run.decisions < end:
        if run.places_of_past_selves != places:  # a collector keeps its pool
            collector, places = _collector(run, against), run.places_of_past_selves
        done = run.share_done(begin, end, each_update)
        try:
            data = collector.collect(recipe.steps)
        except Diverged:
            raise Diverged from None  # without the note that blames an agent's code
        returns = (tensor(data.extras["value"]) + tensor(data.advantage)) / run.scale
        seen = seen_in(data, run.actor.events, run.processes)
        yield data, Lessons(seen, tensor(data.state), returns), done
        run.advance(each_update, phase)


def _collector(run: Run, against: AgentLike | None) -> Collector:
    recipe, seed, pool = run.recipe, run.fresh_seed(), run.pool()
    events = max(run.actor.events, events_needed(filter(None, pool)))
    return Collector(
        run.game.batch(recipe.tables, seed, device=run.batch_device, events=events),
        Learner(run, run.scale),
        [pool] * run.game.num_players if pool else against,
        gae_lambda=recipe.gae_lambda,
        seed=seed,
        skip_forced=True,
    )


def _clipped_gain(
    run: Run, actions: Tensor, old_log_probs: Tensor, advantages: Tensor, log_probs: Tensor
) -> Tensor:
    change = of_actions(log_probs, actions) - old_log_probs
    ratio, clip = change.exp(), run.recipe.clip
    run.note(len(actions), kl=mean(ratio - 1 - change))
    return mean(torch.min(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages))


@dataclass
class Learner:
    """The collector's policy."""

    run: Run
    scale: float  # the critic's unit of reward

    @torch.no_grad()
    def act_batch(self, turn: Turn) -> Decisions:
        run = self.run
        seen = seen_in(turn, run.actor.events, run.processes)
        log_probs = run.actor.policy(seen)
        actions = legal_sample(log_probs, seen.action_mask, run.chance)
        values = run.critic(run.processes.tensor(turn.state)).squeeze(1) * self.scale
        extras = {"log_prob": of_actions(log_probs, actions), "value": values}
        if run.batch_device != "cpu":
            return actions, extras
        return actions.cpu(), {name: each.cpu() for name, each in extras.items()}
