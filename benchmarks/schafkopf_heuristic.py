"""How the Schafkopf heuristic plays, beside how people do.

python -m benchmarks.schafkopf_heuristic [RECORDED_GAMES]
"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

import cardagents
import cardenvs
from benchmarks import recorded_games


def self_play(deals: int) -> None:
    game = cardenvs.load("schafkopf")
    agent = cardagents.make("heuristic", game, seed=0)
    played: Counter[str] = Counter()
    won: Counter[str] = Counter()
    for seed in range(deals):
        table = game.table(seed)
        while not table.done:
            table.play(agent.act(table))
        said = [(move.seat, game.action_names[move.action]) for move in table.history]
        bids = [(seat, name) for seat, name in said if name.startswith("bid")]
        if not bids:
            played["thrown in"] += 1
            continue
        declarer, bid = bids[-1]
        kind = "Sauspiel" if bid == "bid sauspiel" else "Solo or Wenz"
        played[kind] += 1
        won[kind] += bool(table.returns[declarer] > 0)
        for seat, name in said:
            if name in ("kontra", "re") or name.endswith("tout"):
                kind = f"with {name.split()[-1].title()}"
                played[kind] += 1
                won[kind] += bool(table.returns[seat] > 0)

    print(f"Self-play, default rules, {deals:,} deals")
    for kind, count in played.most_common():
        wins = f", won by who said it {won[kind] / count:.1%}" if kind in won else ""
        print(f"  {kind}: {count / deals:.2%} of deals{wins}")


def agreement(path: Path) -> None:
    choices = same = 0
    by_chance = 0.0
    for record in recorded_games.read(path):
        if not record["human"]:
            continue
        game = cardenvs.load("schafkopf", **record["rules"])
        agent = cardagents.make("heuristic", game, seed=0)
        table = game.table(0, deals=[record["deal"]])
        for action in recorded_games.actions(record, table):
            options = len(table.legal_actions())
            if action in game.deck and options > 1:
                choices += 1
                same += game.action_names[agent.act(table)] == action
                by_chance += 1 / options
            table.play(action)
    print(
        f"Same card as the person in {same / choices:.1%} of {choices:,} choices "
        f"(a random card: {by_chance / choices:.1%})"
    )


def main(
    recorded: Annotated[Path | None, typer.Argument(exists=True, dir_okay=False)] = None,
    deals: Annotated[int, typer.Option(min=1)] = 20_000,
) -> None:
    self_play(deals)
    if recorded:
        agreement(recorded)


if __name__ == "__main__":
    typer.run(main)
