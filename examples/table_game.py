"""Four heuristics play one deal, and we look at all cards."""

import cardagents
import cardenvs

game = cardenvs.load("schafkopf", all_pass="ramsch")
agent = cardagents.make("heuristic", game, seed=0)

table = game.table(seed=5)
print(table.render(), end="\n\n")
while not table.done:
    table.play(agent.act(table))
print(table.render())
