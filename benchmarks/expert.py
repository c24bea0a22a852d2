"""The expert's strength and time, by its budget and with single parts changed.

python -m benchmarks.expert GAME [VARIANT ...] --against AGENT --deals N --budget N
"""

import time
from collections.abc import Iterator
from itertools import count, islice
from typing import Annotated, Any

import numpy as np
import typer

import cardagents
import cardenvs
from cardagents.agent.kit import kit_of
from cardagents.games.schafkopf.open_cards import solved
from cardagents.intervals import margin
from cardagents.searching.evidence import Evidence
from cardagents.searching.expert import parts_of_expert
from cardenvs.games.schafkopf.cards import RAMSCH
from cardenvs.play import access
from cardenvs.support.arrays import Floats, Ints

_LATE = 5  # cards in each hand
_LIMIT = 30  # milliseconds, which the default budgets aim at
_SMALL_TABLE = 9  # bits


class Timed(cardagents.GuidedSearch):
    seconds: list[float]

    def _try(self, turn: cardenvs.Turn) -> Evidence:
        start, evidence = time.thread_time(), super()._try(turn)
        self.seconds.append(time.thread_time() - start)
        return evidence


class OpenCards:
    """As a value: what the round pays if all cards are known from here on."""

    def value(self, turn: cardenvs.Turn) -> Floats:
        states, rules = access.states_of(turn), access.rules_of(turn.game)
        legal: Iterator[Ints] = map(np.flatnonzero, turn.action_mask)
        return np.array(
            [
                max(solved(states[row:], rules, cards.tolist(), _SMALL_TABLE).values())
                for row, cards in enumerate(legal)
            ]
        )


def variant(
    game: cardenvs.Game, name: str, field: str, budget: int | None, seed: int
) -> cardagents.Agent:
    given: dict[str, Any] = {} if budget is None else {"budget": budget}
    if name == "response":
        return cardagents.best_response(game, field, seed, **given)
    if name in cardagents.agent_names() and name != "expert":
        return cardagents.make(name, game, seed)
    network = cardagents.make(kit_of(game).tuning.network, game, seed)
    changes: dict[str, dict[str, Any]] = {
        "expert": {},
        "no-prior": {},
        "uniform": {"belief": None},
        "critic": {"value": network, "depth": 8},
        "no-critic": {"value": None, "depth": None},
        "open-cards": {"value": OpenCards(), "depth": 1},
    }
    if name not in changes:
        raise typer.BadParameter(f"a variant is response, an agent, or one of {', '.join(changes)}")
    search = Timed(game, **parts_of_expert(game, network) | changes[name] | given, seed=seed)
    if name == "no-prior":
        search._prior = cardagents.make("random", game, seed)
    search.seconds = []
    return search


def late_positions(game: cardenvs.Game, field: str, seed: int) -> Iterator[cardenvs.Table]:
    """Of Schafkopf, where the solver is quick enough for a search."""
    agent = cardagents.make(field, game, seed)
    for table in map(game.table, count(seed)):
        while not table.done and table.observe(table.player)[game.layout["hand"]].sum() > _LATE:
            table.play(agent.act(table))
        if not table.done and access.states_of(table)["contract"][0] != RAMSCH:
            yield table


def main(
    name: str,
    variants: Annotated[list[str] | None, typer.Argument()] = None,
    against: str = "pretrained",
    deals: int = 1000,
    budget: int | None = None,
    seed: int = 0,
    late: Annotated[bool, typer.Option(help="Play only Schafkopf's last five tricks.")] = False,
) -> None:
    game, first = cardenvs.load(name), None
    starts = list(islice(late_positions(game, against, seed), deals)) if late else None
    for each in variants or ["expert"]:
        agent = variant(game, each, against, budget, 2 * seed)  # as the arena seeds a name
        result = cardagents.arena(
            game, agent, against, deals, seed, starts=starts, reduce_variance=True
        )
        assert result.luck is not None
        rewards = result.rewards.mean(axis=1) - result.luck
        cells = [name, each, against, f"budget {budget or 'as usual'}", f"{deals:,} deals"]
        cells += [f"{result.mean:+.3f} ±{margin(rewards):.3f}", f"{result.deals_saved:,.0f} saved"]
        if first is None:
            first = rewards
        else:
            cells.append(
                f"{(rewards - first).mean():+.3f} ±{margin(rewards - first):.3f} to the first"
            )
        if isinstance(agent, Timed):
            times = 1000 * np.array(agent.seconds[1:])  # the first compiles
            cells.append(
                f"{times.mean():.1f} ms, {np.percentile(times, 99):.1f} at the 99th percentile"
            )
            cells.append(f"{(times > _LIMIT).mean():.1%} over {_LIMIT} ms")
        print(" | ".join(cells), flush=True)


if __name__ == "__main__":
    typer.run(main)
