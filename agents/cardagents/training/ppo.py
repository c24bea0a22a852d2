"""The trainer, from top to bottom: imitate the search for a start, and then run masked PPO."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from cardagents.policies.agent import AgentLike, Decisions
from cardagents.rollouts.collector import Collector
from cardagents.rollouts.lineup import events_needed
from cardagents.rollouts.opponents import as_list
from cardagents.rollouts.transitions import Transitions
from cardagents.searching.lookahead import look_ahead
from cardagents.training.learning import Lessons, learn, learn_predictions, minibatches
from cardagents.training.log import PHASES
from cardagents.training.losses import RAMP as RAMP
from cardagents.training.losses import Diverged, legal_sample
from cardagents.training.losses import entropy as entropy
from cardagents.training.losses import mean as mean
from cardagents.training.losses import of_actions as of_actions
from cardagents.training.losses import sample as sample
from cardagents.training.losses import schedule as schedule
from cardagents.training.own_model import ModelLike, seen_in
from cardagents.training.playouts import improve
from cardagents.training.recipe import Recipe
from cardagents.training.run import Additions, Run, open_run
from cardagents.training.selfplay import SelfPlay
from cardagents.training.tracking import Callback
from cardenvs import Game, Turn
from cardenvs.support.files import PathLike

FIRST_OBEDIENCE = 1.0
DOUBT = 0.02  # the share of the heuristic's vote that is spread over all legal actions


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

    It needs the extra `train`. A folder that holds a checkpoint is always resumed, and if its run
    is finished, nothing is trained. So give each experiment a folder of its own.

    Args:
        game: The game, from `cardenvs.load`.
        out: The run's folder. Each report writes a checkpoint, the weights, a snapshot,
            `log.csv` and `curve.png` there.
        recipe: The hyperparameters. The default is `Recipe.for_game(game)`.
        against: An agent to learn a best response to, which then takes all seats but one. By
            default all seats share the network.
        start: A weights file, `"pretrained"` or `"pretrained-v1"`, to begin with in place of
            imitation. It fixes the actor's shape, so the recipe's `width` and `depth` apply to
            the critic only.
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
        batch_device: With `"cuda"`, PPO's tables and data lie on the GPU too. That takes plain
            self-play, a model without events, and `device="cuda"`.

    Returns:
        The path of the last weights, which need not be the best. It works as an agent.

    Raises:
        ValueError: If the folder holds a run with other settings or is in use, the starting
            weights or the model do not fit the game, two arguments exclude each other, the device
            cannot be used, or training diverges.
        TypeError: If `recipe` is no `Recipe`, or `model` or `callback` is no function.
        OSError: If the folder cannot be written, or `start` does not exist.
    """
    recipe = recipe or Recipe.for_game(game)
    additions = Additions(
        model=model,
        pool=as_list(pool),
        callback=callback,
        tensorboard=tensorboard,
        exploitability=exploitability,
        batch_device=batch_device,
    )
    if isinstance(recipe, Recipe):
        _check_all_is_used(recipe, against, 0 if start else recipe.imitation, device, additions)
    with open_run(game, out, recipe, against, start, device, progress, additions) as run:
        imitated, improved, reinforced = _ends_of_phases(run, 0 if start else recipe.imitation)
        imitate(run, imitated)
        improve(run, imitated, improved)
        reinforce(run, improved, against, reinforced)
        predict(run, reinforced, against)
        return run.weights


def _ends_of_phases(run: Run, imitation: float) -> list[int]:
    """Of all but the last. A run that was made longer does not go back to an earlier phase."""
    shares = imitation, imitation + run.recipe.playouts, 1 - run.recipe.predictions
    ends = [round(round(share, 9) * run.recipe.decisions) for share in shares]
    past = PHASES.index(run.phase) if run.phase else 0
    return [min(end, run.decisions) for end in ends[:past]] + ends[past:]


def _check_all_is_used(
    recipe: Recipe, against: AgentLike | None, imitation: float, device: str, additions: Additions
) -> None:
    has_pool, is_on_gpu = additions.pool or recipe.past_selves, additions.batch_device != "cpu"
    without_ppo = imitation + recipe.playouts + recipe.predictions
    if without_ppo > 1 + 1e-9:
        raise ValueError(
            f"imitation ({imitation:g}), playouts ({recipe.playouts:g}) and predictions "
            f"({recipe.predictions:g}) are shares of the decisions, and must not add up to more "
            "than 1"
        )
    if against is not None and (has_pool or recipe.playouts):
        raise ValueError("against takes all other seats, so it goes with no pool and no playouts")
    if recipe.pool_share != Recipe.pool_share and not has_pool:
        raise ValueError("pool_share has no effect without a pool or past_selves")
    if imitation + recipe.playouts > 1 - 1e-9 and (has_pool or is_on_gpu):
        raise ValueError("a pool and batch_device are for PPO, which gets no decisions")
    if recipe.magnet and imitation + recipe.predictions > 1 - 1e-9 and imitation < 1:
        raise ValueError("the magnet is for playouts and PPO, which get no decisions")
    if imitation == 1 and (recipe.magnet or recipe.value_coef or recipe.belief_coef):
        raise ValueError("the magnet and the heads begin after imitation, so it must be below 1")
    if additions.batch_device not in ("cpu", "cuda"):
        raise ValueError(f"batch_device accepts cpu or cuda, not {additions.batch_device!r}")
    if is_on_gpu and (has_pool or against is not None or not str(device).startswith("cuda")):
        raise ValueError("batch_device cuda needs the device cuda, and self-play without a pool")


def imitate(run: Run, end: int) -> None:
    """Follow the heuristic at first, and then more and more what looking ahead finds better."""
    recipe, tensor, events = run.recipe, run.processes.tensor, run.actor.events
    tables = SelfPlay(run.game.batch(recipe.imitation_tables, run.fresh_seed(), events=events))
    while run.decisions < end:
        done, turn = run.share_done(0, end, recipe.imitation_tables), tables.turn()
        heuristic_choice, rewards = map(tensor, look_ahead(turn))
        seen = seen_in(turn, events, run.processes)
        with run.training():
            legal, log_probs = seen.action_mask, run.actor.policy(seen)

        gain = (log_probs.softmax(1) * rewards).sum(1) / run.scale
        breadth = (log_probs * legal).sum(1) / legal.sum(1)
        agreement = (1 - DOUBT) * of_actions(log_probs, heuristic_choice) + DOUBT * breadth
        obedience = FIRST_OBEDIENCE ** (1 - done) * recipe.obedience**done
        loss = -(gain + obedience * agreement).mean()
        run.actor_optimiser.descend(loss, recipe.imitation_rate * schedule(done))

        tables.play(legal_sample(log_probs.detach(), legal, run.chance).cpu().numpy())
        run.note(entropy=entropy(log_probs.detach()).mean())
        run.advance(recipe.imitation_tables, "imitation")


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
    if run.phase != "predictions":
        run.predictor.load_state_dict(run.actor.state_dict())
    for data, lessons, done in _updates(run, "predictions", begin, run.recipe.decisions, against):
        for rows in minibatches(run, len(data)):
            learn_predictions(run, lessons.take(rows), done)


def _updates(
    run: Run, phase: str, begin: int, end: int, against: AgentLike | None
) -> Iterator[tuple[Transitions, Lessons, float]]:
    """Each with the share of the phase that is done. It is counted once it has been learnt from."""
    recipe, tensor, collector = run.recipe, run.processes.tensor, _collector(run, against)
    each_update = recipe.tables * recipe.steps
    while run.decisions < end:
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
    run.note(kl=mean(ratio - 1 - change))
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
