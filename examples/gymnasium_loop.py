"""One seat at 1,024 tables against heuristics, through Gymnasium."""

import gymnasium
import numpy as np

envs = gymnasium.make_vec("cardenvs:cardenvs/President-v0", 1024, opponents="heuristic")
rng = np.random.default_rng(0)
observations, infos = envs.reset(seed=0)
returns, finished = np.zeros(envs.num_envs), []
for _ in range(200):
    masks = infos["action_mask"]
    actions = (rng.random(masks.shape) * masks).argmax(axis=1)
    observations, rewards, terminated, truncated, infos = envs.step(actions)
    returns += rewards
    finished += returns[terminated].tolist()
    returns[terminated] = 0
print(f"Random play earned {np.mean(finished):+.2f} in each of {len(finished):,} episodes")
