"""A search of your own in the arena: try each action in many worlds, and play those out."""

import numpy as np

import cardagents
import cardenvs


def best_action(table: cardenvs.Table, worlds: int = 256) -> int:
    seat, actions = table.player, table.legal_actions()
    drawn = table.turn().worlds(worlds, seed=0)
    trials = drawn.take(np.tile(np.arange(worlds), len(actions)))  # the same worlds for each
    step = trials.step(np.repeat(actions, worlds))
    values = (step.rewards + trials.evaluate(seed=0, agent="heuristic"))[:, seat]
    return actions[int(values.reshape(len(actions), worlds).mean(axis=1).argmax())]


class OwnSearch:
    def act(self, table: cardenvs.Table) -> int:
        return best_action(table)


game = cardenvs.load("president", rounds=1)
table = game.table(seed=0)
print(table.render(table.player))
print("The search plays", game.action_names[best_action(table)])
print(cardagents.arena(game, OwnSearch(), "heuristic", deals=50, skip_forced=True))
