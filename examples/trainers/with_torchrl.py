"""A few steps of PPO in self-play, one network for all seats. Needs the `torchrl` extra.

python examples/trainers/with_torchrl.py [GAME]
"""

from typing import Annotated, Any

import torch
import typer
from tensordict import TensorDict
from tensordict.nn import TensorDictModule
from torchrl.envs import PettingZooWrapper, set_exploration_type
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss

import cardenvs


def make_actor(game: cardenvs.Game) -> Any:
    network = MLP(game.observation_size, game.num_actions, num_cells=[64])
    return ProbabilisticActor(
        TensorDictModule(network, ["observation"], ["logits"]),
        in_keys=["logits", "mask"],
        distribution_class=MaskedCategorical,
        return_log_prob=True,
    )


def inputs_of(seat: Any) -> Any:
    observation = seat["observation", "observation"].float()
    return TensorDict(observation=observation, mask=seat["action_mask"], batch_size=seat.batch_size)


def play_episode(env: Any, actor: Any) -> Any:
    """The decisions that were really made, each with all that its seat earned from then on.

    TorchRL has an entry for every seat at every step: "mask" tells whose turn it was, and a
    reward can come at any step.
    """

    def policy(tensordict: Any) -> Any:
        for agent in env.possible_agents:
            seat = tensordict[agent]
            seat.update(actor(inputs_of(seat)).select("action", "action_log_prob"))
        return tensordict

    with torch.no_grad(), set_exploration_type("random"):
        episode = env.rollout(max_steps=100_000, policy=policy)
    decisions = []
    for agent in env.possible_agents:
        seat = episode[agent]
        data = inputs_of(seat).update(seat.select("action", "action_log_prob"))
        data["value_target"] = episode["next", agent, "reward"].flip(0).cumsum(0).flip(0)
        decisions.append(data[seat["mask"]])
    return torch.cat(decisions)


def main(game: Annotated[str, typer.Argument()] = "president", updates: int = 3) -> list[float]:
    torch.manual_seed(0)
    env = PettingZooWrapper(cardenvs.env(game), use_mask=True, seed=0)
    actor = make_actor(env.game)
    critic = ValueOperator(MLP(env.game.observation_size, 1, num_cells=[64]))
    ppo = ClipPPOLoss(actor, critic, normalize_advantage=True)
    optimiser, losses = torch.optim.Adam(ppo.parameters(), 1e-3), []
    for update in range(updates):
        data = play_episode(env, actor)
        data["advantage"] = data["value_target"] - critic(data.copy())["state_value"].detach()
        terms = ppo(data)
        loss = terms["loss_objective"] + terms["loss_critic"] + terms["loss_entropy"]
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
        print(f"update {update}: {len(data)} decisions, loss {losses[-1]:.3f}")
    return losses


if __name__ == "__main__":
    typer.run(main)
