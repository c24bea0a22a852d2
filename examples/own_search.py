"""A search of your own: try each action in many worlds, and play those out at random."""

import numpy as np

import cardenvs


def best_action(table: cardenvs.Table, worlds: int = 256) -> int:
    seat, actions = table.player, table.legal_actions()
    drawn = table.game.batch_from([table], repeats=worlds, autoreset=False)
    drawn.resample(seat, seed=0)
    trials = drawn.take(np.tile(np.arange(worlds), len(actions)))  # the same worlds for each
    step = trials.step(np.repeat(actions, worlds))
    values = (step.rewards + trials.evaluate(seed=0))[:, seat]
    return actions[int(values.reshape(len(actions), worlds).mean(axis=1).argmax())]


game = cardenvs.load("president", rounds=1)
table = game.table(seed=0)
print(table.render(table.player))
print("The search plays", game.action_names[best_action(table)])
