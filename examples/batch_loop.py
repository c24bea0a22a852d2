"""Step 4,096 tables at once, as a trainer would."""

import numpy as np

import cardenvs

game = cardenvs.load("schafkopf", tout=False)
batch = game.batch(4096, seed=0)
rng = np.random.default_rng(0)

step = batch.reset()
episodes, rewards = 0, np.zeros(game.num_players)
for _ in range(200):
    # A network would turn step.observation into these scores.
    scores = rng.random(step.action_mask.shape)
    step = batch.step(np.where(step.action_mask, scores, -np.inf).argmax(axis=1))
    episodes += int(step.terminated.sum())
    rewards += step.rewards.sum(axis=0)
print(f"{episodes:,} episodes; mean reward by seat: {(rewards / episodes).round(1)}")
