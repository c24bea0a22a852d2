"""MaskablePPO learns to beat random play. Needs the `sb3` extra.

python examples/trainers/with_sb3.py [GAME]
"""

from typing import Annotated, Any

import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecNormalize

import cardagents
from cardenvs.interfaces.sb3 import CardVecEnv


def main(
    game: Annotated[str, typer.Argument()] = "president", steps: int = 300_000
) -> cardagents.ArenaResult:
    env = CardVecEnv(game, num_envs=256, opponents="random")
    # Schafkopf pays in hundreds.
    scaled = VecNormalize(env, norm_obs=False, gamma=1.0)
    model = MaskablePPO(
        "MlpPolicy",
        scaled,
        n_steps=32,
        batch_size=512,
        n_epochs=4,
        learning_rate=1e-3,
        gamma=1.0,
        seed=0,
        device="cpu",
    )
    model.learn(steps)

    def learnt(observations: Any, action_masks: Any) -> Any:
        return model.predict(observations, action_masks=action_masks, deterministic=True)[0]

    result = cardagents.arena(env.game, learnt, "random", deals=1000, seed=1)
    print(result)
    return result


if __name__ == "__main__":
    typer.run(main)
