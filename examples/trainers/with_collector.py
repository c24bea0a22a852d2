"""A loop of your own: PPO in self-play, with a critic that sees all cards. Needs PyTorch.

python examples/trainers/with_collector.py [GAME]
"""

from typing import Annotated, Any

import torch
import typer
from torch import nn

import cardagents
import cardenvs


class Policy:
    def __init__(self, game: cardenvs.Game) -> None:
        self.actor = _network(game.observation_size, game.num_actions)
        self.critic = _network(game.state_size, 1)

    def choices(self, observations: Any, action_masks: Any) -> Any:
        logits = self.actor(torch.as_tensor(observations).float())
        illegal = torch.as_tensor(action_masks) == 0
        return torch.distributions.Categorical(logits=logits.masked_fill(illegal, -1e9))

    def values(self, states: Any) -> Any:
        return self.critic(torch.as_tensor(states).float()).squeeze(1)

    def act_batch(self, turn: cardenvs.Turn) -> Any:
        with torch.no_grad():
            choices = self.choices(turn.observation, turn.action_mask)
            actions = choices.sample()
            return actions, {
                "log_prob": choices.log_prob(actions),
                "value": self.values(turn.state),
            }


def _network(inputs: int, outputs: int) -> Any:
    return nn.Sequential(nn.Linear(inputs, 128), nn.ReLU(), nn.Linear(128, outputs))


def main(
    name: Annotated[str, typer.Argument()] = "president", updates: int = 40
) -> cardagents.ArenaResult:
    torch.manual_seed(0)
    game = cardenvs.load(name)
    policy = Policy(game)
    collector = cardagents.Collector(game.batch(256, seed=0), policy, gae_lambda=0.9)
    optimiser = torch.optim.Adam([*policy.actor.parameters(), *policy.critic.parameters()], 2e-3)
    for _ in range(updates):
        data = collector.collect(steps=32)
        advantage = torch.as_tensor(data.advantage).float()
        target = advantage + torch.as_tensor(data.extras["value"])
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        for part in torch.randperm(len(data)).repeat(2).chunk(16):
            rows = part.numpy()
            choices = policy.choices(data.observation[rows], data.action_mask[rows])
            log_prob = choices.log_prob(torch.as_tensor(data.action[rows]))
            ratio = (log_prob - torch.as_tensor(data.extras["log_prob"][rows])).exp()
            gain = torch.min(ratio * advantage[part], ratio.clamp(0.8, 1.2) * advantage[part])
            error = policy.values(data.state[rows]) - target[part]
            optimiser.zero_grad()
            (error.square() - gain - 0.02 * choices.entropy()).mean().backward()
            optimiser.step()

    result = cardagents.arena(game, policy, "random", deals=1000, seed=1)
    print(result)
    return result


if __name__ == "__main__":
    typer.run(main)
