"""One episode through PettingZoo's AEC interface."""

import cardenvs

env = cardenvs.env("schafkopf", render_mode="ansi", rounds=2)
env.reset(seed=0)
for seat, agent in enumerate(env.agents):
    env.action_space(agent).seed(seat)
print(env.render())

earned = dict.fromkeys(env.agents, 0.0)
for agent in env.agent_iter():
    observation, reward, terminated, truncated, info = env.last()
    earned[agent] += reward
    if terminated or observation is None:
        env.step(None)
    else:
        env.step(env.action_space(agent).sample(observation["action_mask"]))

for agent, total in earned.items():
    print(f"{agent} earned {total:+g}")
