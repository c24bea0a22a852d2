"""A few steps of Q-learning for each seat, on whole episodes. Needs the `tianshou` extra.

python examples/trainers/with_tianshou.py [GAME]
"""

from typing import Annotated, Any

import typer
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.multiagent.marl import MultiAgentOffPolicyAlgorithm
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv, PettingZooEnv
from tianshou.utils.net.common import Net
from tianshou.utils.torch_utils import policy_within_training_step

import cardenvs

# Tianshou's "next" step is the next seat's. A shorter horizon would drop the rewards that come on
# later turns of others, and take its estimate from another seat's view.
LONGEST_EPISODE = 1024
TABLES = 4


def make_learner(game: cardenvs.Game, env: Any) -> Any:
    network = Net(
        state_shape=game.observation_size, action_shape=game.num_actions, hidden_sizes=[64]
    )
    return DQN(
        policy=DiscreteQLearningPolicy(
            model=network, action_space=env.action_space, eps_training=0.3
        ),
        optim=AdamOptimizerFactory(lr=1e-3),
        gamma=1.0,
        n_step_return_horizon=LONGEST_EPISODE,
    )


def set_up(game: str) -> tuple[Any, Any]:
    """The algorithm and its collector."""
    env = PettingZooEnv(cardenvs.env(game))
    learners = [make_learner(env.env.game, env) for _ in env.agents]
    algorithm = MultiAgentOffPolicyAlgorithm(algorithms=learners, env=env)
    envs = DummyVectorEnv([lambda: PettingZooEnv(cardenvs.env(game))] * TABLES)
    envs.seed(0)
    buffer = VectorReplayBuffer(4 * TABLES * LONGEST_EPISODE, TABLES)
    return algorithm, Collector(algorithm, envs, buffer, exploration_noise=True)


def main(game: Annotated[str, typer.Argument()] = "president", updates: int = 3) -> list[float]:
    (algorithm, collector), losses = set_up(game), []
    for update in range(updates):
        with policy_within_training_step(algorithm.policy):
            played = collector.collect(n_episode=TABLES, reset_before_collect=update == 0)
            stats = algorithm.update(collector.buffer, sample_size=256)
        losses.append(sum(stats.get_loss_stats_dict().values()))
        print(f"update {update}: {played.n_collected_steps} decisions, loss {losses[-1]:.3f}")
    return losses


if __name__ == "__main__":
    typer.run(main)
