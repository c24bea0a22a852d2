"""Two PPOs as people usually run them, on our vector environments against the heuristic."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeAlias

import gymnasium
import numpy as np
import torch
from gymnasium.vector import AutoresetMode
from torch import nn

import cardenvs

Policy: TypeAlias = Callable[[Any, Any], Any]


class Knobs(NamedTuple):
    """What was tuned. Both have separate networks of two layers for the actor and the critic."""

    rate: float = 1e-3
    width: int = 64
    tables: int = 512
    steps: int = 32
    batch: int = 2048
    epochs: int = 2
    entropy: float = 0.05
    gae_lambda: float = 0.9


def maskable_ppo(game: cardenvs.Game, knobs: Knobs, seed: int) -> Iterator[Policy]:
    """The greedy policy after each update, for ever."""
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecNormalize

    from cardenvs.interfaces.sb3 import CardVecEnv

    env = CardVecEnv(game.id, num_envs=knobs.tables, opponents="heuristic")
    model = MaskablePPO(
        "MlpPolicy",
        VecNormalize(env, norm_obs=False, gamma=1.0),
        learning_rate=knobs.rate,
        n_steps=knobs.steps,
        batch_size=knobs.batch,
        n_epochs=knobs.epochs,
        gamma=1.0,
        gae_lambda=knobs.gae_lambda,
        ent_coef=knobs.entropy,
        policy_kwargs={"net_arch": [knobs.width] * 2, "activation_fn": nn.ReLU},
        seed=seed,
        device="cpu",
    )
    while True:
        model.learn(knobs.tables * knobs.steps, reset_num_timesteps=False)
        yield lambda seen, masks: model.predict(seen, action_masks=masks, deterministic=True)[0]


def plain_ppo(game: cardenvs.Game, knobs: Knobs, seed: int) -> Iterator[Policy]:
    """In the manner of CleanRL: Adam, advantages normalised by minibatch, and clipped gradients."""
    torch.manual_seed(seed)
    name, mode = f"cardenvs:cardenvs/{game.id.capitalize()}", AutoresetMode.SAME_STEP
    envs = gymnasium.make_vec(name, knobs.tables, opponents="heuristic", autoreset_mode=mode)
    actor, critic = _network(game, knobs, game.num_actions, 0.01), _network(game, knobs, 1, 1)
    parameters = [*actor.parameters(), *critic.parameters()]
    optimiser = torch.optim.Adam(parameters, knobs.rate, eps=1e-5)

    def log_probs(seen: Any, masks: Any) -> Any:
        logits = actor(torch.as_tensor(seen).float())
        return logits.masked_fill(torch.as_tensor(masks) == 0, -1e9).log_softmax(1)

    observations, infos = envs.reset(seed=seed)
    while True:
        steps = []
        with torch.no_grad():
            for _ in range(knobs.steps):
                seen, masks = torch.tensor(observations).float(), torch.tensor(infos["action_mask"])
                chances = log_probs(seen, masks)
                actions = torch.multinomial(chances.softmax(1), 1)
                observations, rewards, over, _, infos = envs.step(actions[:, 0].numpy())
                outcome = torch.tensor(rewards).float(), torch.tensor(np.logical_not(over))
                chosen = chances.gather(1, actions)[:, 0]
                steps.append((seen, masks, actions, chosen, critic(seen)[:, 0], *outcome))
            seen, masks, actions, before, values, paid, goes_on = map(
                torch.stack, zip(*steps, strict=True)
            )
            later, ahead = critic(torch.tensor(observations).float())[:, 0], 0.0
            advantages = torch.empty_like(values)
            for step in reversed(range(knobs.steps)):
                error = paid[step] + goes_on[step] * later - values[step]
                ahead = advantages[step] = error + knobs.gae_lambda * goes_on[step] * ahead
                later = values[step]
        kept = seen, masks, actions, before, advantages, advantages + values
        for _ in range(knobs.epochs):
            for rows in torch.randperm(values.numel()).split(knobs.batch):
                view, legal, action, old, gain, target = (each.flatten(0, 1)[rows] for each in kept)
                chances, gain = log_probs(view, legal), (gain - gain.mean()) / (gain.std() + 1e-8)
                ratio = (chances.gather(1, action)[:, 0] - old).exp()
                loss = -torch.min(ratio * gain, ratio.clamp(0.8, 1.2) * gain).mean()
                loss += knobs.entropy * (chances.softmax(1) * chances).sum(1).mean()
                optimiser.zero_grad()
                (loss + 0.5 * (critic(view)[:, 0] - target).square().mean()).backward()
                nn.utils.clip_grad_norm_(parameters, 0.5)
                optimiser.step()
        yield torch.no_grad()(lambda seen, masks: log_probs(seen, masks).argmax(1).numpy())


def _network(game: cardenvs.Game, knobs: Knobs, outputs: int, last_gain: float) -> Any:
    first, second = (nn.Linear(size, knobs.width) for size in (game.observation_size, knobs.width))
    last = nn.Linear(knobs.width, outputs)
    for layer, gain in ((first, 2**0.5), (second, 2**0.5), (last, last_gain)):
        nn.init.orthogonal_(layer.weight, gain)
        nn.init.zeros_(layer.bias)
    return nn.Sequential(first, nn.ReLU(), second, nn.ReLU(), last)
