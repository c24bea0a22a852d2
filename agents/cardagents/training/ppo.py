"""The trainer, from top to bottom: imitate the search for a start, and then run masked PPO."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from cardagents.policies.agent import AgentLike, Decisions
from cardagents.rollouts.collector import Collector
from cardagents.searching.lookahead import look_ahead
from cardagents.training.recipe import Recipe
from cardagents.training.run import Diverged, Run, open_run
from cardagents.training.selfplay import SelfPlay, reward_scale
from cardenvs import Game, Turn
from cardenvs.support.files import PathLike

RAMP = 0.05  # of a phase, over which the actor's rate rises: a new critic's advantages are noise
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
) -> Path:
    """Train a policy network, by imitating the search and then by PPO with action masks.

    It needs the extra `train`. A folder that holds a checkpoint is always resumed, and if its run
    is finished, nothing is trained. So give each experiment a folder of its own.

    Args:
        game: The game, from `cardenvs.load`.
        out: The run's folder. Each report writes a checkpoint, the weights, `log.csv` and
            `curve.png` there.
        recipe: The hyperparameters. The default is `Recipe.for_game(game)`.
        against: An agent to learn a best response to, which then takes all seats but one. By
            default all seats share the network.
        start: A weights file, or `"pretrained"`, to begin with in place of imitation. It fixes
            the actor's shape, so the recipe's `width` and `depth` apply to the critic only.
        device: PyTorch's device for the networks. The games stay on the CPU.
        progress: Whether to show a bar, and a line for each report, on standard error.

    Returns:
        The path of the last weights, which need not be the best. It works as an agent.

    Raises:
        ValueError: If the folder holds a run with other settings or is in use, the starting
            weights do not fit the game, the device cannot be used, or training diverges.
        TypeError: If `recipe` is no `Recipe`.
        OSError: If the folder cannot be written, or `start` does not exist.
    """
    recipe = recipe or Recipe.for_game(game)
    with open_run(game, out, recipe, against, start, device, progress) as run:
        imitated = 0 if start else round(recipe.imitation * recipe.decisions)
        if run.phase == "ppo":  # a run that was made longer does not go back
            imitated = min(imitated, run.decisions)
        imitate(run, imitated)
        reinforce(run, imitated, against)
        return run.weights


def imitate(run: Run, end: int) -> None:
    """Follow the heuristic at first, and then more and more what looking ahead finds better."""
    recipe, tensor, scale = run.recipe, run.processes.tensor, reward_scale(run.game)
    tables = SelfPlay(run.game.batch(recipe.imitation_tables, run.fresh_seed()))
    while run.decisions < end:
        done, turn = run.share_done(0, end, recipe.imitation_tables), tables.turn()
        heuristic_choice, rewards = map(tensor, look_ahead(turn))
        legal = tensor(turn.action_mask)
        log_probs = run.actor.log_probs(tensor(turn.observation), legal)

        gain = (log_probs.softmax(1) * rewards).sum(1) / scale
        breadth = (log_probs * legal).sum(1) / legal.sum(1)
        agreement = (1 - DOUBT) * of_actions(log_probs, heuristic_choice) + DOUBT * breadth
        obedience = FIRST_OBEDIENCE ** (1 - done) * recipe.obedience**done
        loss = -(gain + obedience * agreement).mean()
        run.actor_optimiser.descend(loss, recipe.imitation_rate * schedule(done))

        tables.play(legal_sample(log_probs.detach(), legal, run.chance).cpu().numpy())
        run.note(entropy=entropy(log_probs.detach()).mean())
        run.advance(recipe.imitation_tables, "imitation")


def reinforce(run: Run, begin: int, against: AgentLike | None) -> None:
    """PPO, with advantages from a critic that sees all cards."""
    recipe, tensor, scale = run.recipe, run.processes.tensor, reward_scale(run.game)
    seed, each_update = run.fresh_seed(), recipe.tables * recipe.steps
    collector = Collector(
        run.game.batch(recipe.tables, seed),
        Learner(run, scale),
        against,
        gae_lambda=recipe.gae_lambda,
        seed=seed,
        skip_forced=True,
    )
    while run.decisions < recipe.decisions:
        done = run.share_done(begin, recipe.decisions, each_update)
        try:
            data = collector.collect(recipe.steps)
        except Diverged:
            raise Diverged from None  # without the note that blames an agent's code
        advantages = tensor(data.advantage)
        targets = (tensor(data.extras["value"]) + advantages) / scale
        advantages = advantages / (mean(advantages.square()).sqrt() + 1e-8)
        columns = data.observation, data.action_mask, data.state, data.action
        samples = *map(tensor, (*columns, data.extras["log_prob"])), advantages, targets

        for _ in range(recipe.epochs):
            for rows in np.array_split(run.chance.permutation(len(data)), recipe.minibatches):
                part = (column.index_select(0, tensor(rows)) for column in samples)
                observation, legal, state, action, old_log_prob, advantage, target = part

                log_probs = run.actor.log_probs(observation, legal)
                change = of_actions(log_probs, action) - old_log_prob
                ratio = change.exp()
                clipped = ratio.clamp(1 - recipe.clip, 1 + recipe.clip)
                gain = mean(torch.min(ratio * advantage, clipped * advantage))
                spread = mean(entropy(log_probs))
                loss = -(gain + recipe.entropy * spread)
                run.actor_optimiser.descend(loss, recipe.actor_rate * schedule(done))

                value_loss = mean((run.critic(state).squeeze(1) - target).square())
                run.critic_optimiser.descend(value_loss, recipe.critic_rate * (1 - done))
                run.note(entropy=spread, value_loss=value_loss, kl=mean(ratio - 1 - change))
        run.advance(each_update, "ppo")


@dataclass
class Learner:
    """The collector's policy."""

    run: Run
    scale: float  # the critic's unit of reward

    @torch.no_grad()
    def act_batch(self, turn: Turn) -> Decisions:
        run, tensor = self.run, self.run.processes.tensor
        legal = tensor(turn.action_mask)
        log_probs = run.actor.log_probs(tensor(turn.observation), legal)
        actions = legal_sample(log_probs, legal, run.chance)
        values = run.critic(tensor(turn.state)).squeeze(1) * self.scale
        return actions.cpu(), {
            "log_prob": of_actions(log_probs, actions).cpu(),
            "value": values.cpu(),
        }


def schedule(done: float) -> float:
    return min(done / RAMP, 1 - done)


def sample(log_probs: Tensor, chance: np.random.Generator) -> Tensor:
    """With one random number a row, where `torch.multinomial` draws one for every action."""
    below = log_probs.softmax(1).cumsum(1)
    tickets = below.new_tensor(1 - chance.random((len(below), 1), np.float32))
    return (below < tickets * below[:, -1:]).sum(1)


def legal_sample(log_probs: Tensor, legal: Tensor, chance: np.random.Generator) -> Tensor:
    """Only logits that are not finite, or so large that they drown the mask, give illegal ones."""
    actions = sample(log_probs, chance)
    if not (of_actions(legal, actions).bool() & of_actions(log_probs, actions).isfinite()).all():
        raise Diverged
    return actions


def of_actions(log_probs: Tensor, actions: Tensor) -> Tensor:
    return log_probs.gather(1, actions[:, None]).squeeze(1)


def entropy(log_probs: Tensor) -> Tensor:
    return -(log_probs.softmax(1) * log_probs).sum(1)


def mean(values: Tensor) -> Tensor:
    """0 for no values: with few steps, an update can come before any outcome is known."""
    return values.sum() / max(len(values), 1)
