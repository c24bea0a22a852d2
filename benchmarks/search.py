"""The search's strength against a field of heuristics, by its budget.

python -m benchmarks.search GAME [SIMULATIONS ...]
"""

import time
from typing import Annotated

import typer

import cardagents
import cardenvs
from benchmarks.ismcts import Ismcts
from benchmarks.timing import title
from cardenvs.support.arrays import Ints


class Timed(cardagents.Agent):
    """Times an agent's decisions, leaving out those with one legal action."""

    def __init__(self, agent: cardagents.Agent) -> None:
        self.agent, self.seconds, self.decisions = agent, 0.0, 0

    def act_batch(self, turn: cardenvs.Turn) -> Ints:
        start = time.process_time()
        actions = self.agent.act_batch(turn)
        self.seconds += time.process_time() - start
        self.decisions += int((turn.action_mask.sum(axis=1) > 1).sum())
        return actions


def main(
    name: str,
    budgets: Annotated[list[int] | None, typer.Argument()] = None,
    deals: int = 400,
    seed: int = 1,
    ismcts: Annotated[bool, typer.Option(help="Measure the other kind of search.")] = False,
) -> None:
    game = cardenvs.load(name)
    for simulations in budgets or [50, 300, 2000]:
        agent = cardagents.make("search", game, seed, simulations=simulations)
        if ismcts:
            agent = Ismcts(game, simulations)
        agent.act(game.table(0))  # compiles
        timed = Timed(agent)
        result = cardagents.arena(game, timed, "heuristic", deals, seed)
        low, high = result.interval
        milliseconds = 1000 * timed.seconds / timed.decisions
        print(
            f"| {title(name)} | {simulations:,} | {deals:,} | {result.mean:+.3f} "
            f"| {low:+.3f} to {high:+.3f} | {milliseconds:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
