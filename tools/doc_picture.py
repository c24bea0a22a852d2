"""Draw the table that the README and the docs show."""

from pathlib import Path

import cardagents
import cardenvs

if __name__ == "__main__":
    game = cardenvs.load("schafkopf")
    table, agent = game.table(seed=1), cardagents.make("heuristic", game)
    for _ in range(15):
        table.play(agent.act(table))
    table.picture(table.player).save(Path(__file__).parents[1] / "docs" / "table.png")
