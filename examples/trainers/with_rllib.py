"""A few steps of masked PPO in self-play, one network for all seats. Needs the `rllib` extra.

python examples/trainers/with_rllib.py [GAME]
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from unittest.mock import patch

# Ray reads these when it is imported: report nothing, and stay on loopback.
os.environ |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}

import ray
import typer
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule
from ray.tune.registry import register_env

from cardenvs.interfaces import rllib


@contextmanager
def local_ray() -> Iterator[None]:
    """Even with its statistics off, Ray asks the clouds' metadata addresses where it runs, unless
    it finds this file in the home folder. So its processes get a home of their own."""
    # The switch is for a program that imported Ray before the variables above were set.
    switch = "ray._private.ray_constants.ENABLE_RAY_CLUSTER"
    with TemporaryDirectory() as home, patch(switch, False):
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        with patch.dict(os.environ, HOME=home, USERPROFILE=home):
            ray.init("local", num_cpus=2, include_dashboard=False, _node_ip_address="127.0.0.1")
        try:
            yield
        finally:
            ray.shutdown()


def configure(game: str, **options: Any) -> Any:
    register_env("cards", lambda settings: rllib.env(game, **settings))
    return (
        PPOConfig()
        .environment("cards", env_config=options)
        .env_runners(num_env_runners=0, batch_mode="complete_episodes")
        .multi_agent(policies={"shared"}, policy_mapping_fn=lambda *_, **__: "shared")
        .rl_module(rl_module_spec=RLModuleSpec(module_class=ActionMaskingTorchRLModule))
        .training(gamma=1.0, train_batch_size_per_learner=500, minibatch_size=128, num_epochs=2)
        .debugging(seed=0)
    )


def main(game: Annotated[str, typer.Argument()] = "president", updates: int = 3) -> list[float]:
    algorithm, losses = configure(game).build_algo(), []
    for update in range(updates):
        result = algorithm.train()
        losses.append(float(result["learners"]["shared"]["total_loss"]))
        episodes = result["env_runners"]["num_episodes"]
        print(f"update {update}: {episodes:.0f} episodes, loss {losses[-1]:.3f}")
    algorithm.stop()
    return losses


if __name__ == "__main__":
    with local_ray():
        typer.run(main)
