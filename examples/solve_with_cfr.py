"""Solve a tiny President with OpenSpiel's CFR, and see how exploitable our agents are there."""

from typing import Any

import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import cfr, exploitability

import cardagents
import cardenvs.interfaces.openspiel  # noqa: F401 (registers the games)

# Q K K A A: two cards each, and one that nobody sees.
game = pyspiel.load_game(
    "cardenvs_president", {"players": 2, "rounds": 1, "deck": "1+2+2", "surplus": "remove_hidden"}
)

solver = cfr.CFRPlusSolver(game)
for iteration in range(1, 33):
    solver.evaluate_and_update_policy()
    if iteration in (1, 2, 4, 8, 16, 32):
        value = exploitability.exploitability(game, solver.average_policy())
        print(f"CFR+ after {iteration:2} iterations: {value:.4f}")

heuristic = cardagents.make("heuristic", game.game)


def heuristics_choice(state: Any) -> dict[int, float]:
    return {heuristic.act(state.table): 1.0}


# Our random agent is uniform over the legal actions, and our heuristic uses no chance.
policies = {
    "random": policy.UniformRandomPolicy(game),
    "heuristic": policy.tabular_policy_from_callable(game, heuristics_choice),
}
for name, agents_policy in policies.items():
    print(f"{name}: {exploitability.exploitability(game, agents_policy):.4f}")
