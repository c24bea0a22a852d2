"""The log-loss of the true hidden cards under each kind of belief.

python -m benchmarks.beliefs GAME [--recorded FILE]
"""

import warnings
from collections.abc import Iterator
from functools import cache, partial
from itertools import count, islice
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

import cardagents
import cardenvs
from benchmarks import recorded_games
from cardagents.intervals import margin
from cardagents.networks.heads import hidden_cards
from cardagents.searching import beliefs
from cardagents.searching.parts import rounded
from cardenvs import Table
from cardenvs.support.arrays import Floats

NETWORK = "pretrained-v1"
_WALKS, _WORLDS_A_WALK = 4, 64


def in_self_play(game: cardenvs.Game) -> Iterator[list[Table]]:
    """The positions of each game."""
    agent = cardagents.make(NETWORK, game, 0)
    for table in map(game.table, count()):
        positions = []
        while not table.done:
            positions.append(table.copy())
            table.play(agent.act(table))
        yield positions


def of_people(path: Path) -> Iterator[list[Table]]:
    """From the first card on, as the auctions were not recorded."""
    records = [record for record in recorded_games.read(path) if record["human"]]
    for number in np.random.default_rng(0).permutation(len(records)):
        record, positions = records[number], []
        table = cardenvs.load("schafkopf", **record["rules"]).table(0, deals=[record["deal"]])
        for action in recorded_games.actions(record, table):
            if action in record["plays"]:
                positions.append(table.copy())
            table.play(action)
        yield positions


@cache
def network_for(game: cardenvs.Game) -> cardagents.Agent:
    with warnings.catch_warnings(action="ignore"):  # of the people's house rules
        return cardagents.make(NETWORK, game, 0, temperature=1, strict=False)


def losses(table: Table, seed: int) -> Floats:
    """For uniform, learned and inferred worlds: the sum over the entries of the hidden field."""
    game, turn, field = table.game, table.turn(), hidden_cards(table.game)
    network = network_for(game)
    inferred = partial(beliefs.inferred, rounded(network, game), 0)
    true, found = turn.state[0, field.slice], []
    for source in beliefs.source_of(None), beliefs.source_of(network), inferred:
        walks = (source(turn, _WALKS * seed + n)(_WORLDS_A_WALK).batch for n in range(_WALKS))
        drawn = np.concatenate([batch.state()[:, field.slice] for batch in walks])
        # Half a world more for each count, so that one that was never drawn has a finite loss.
        chances = ((drawn == true).sum(axis=0) + 0.5) / (len(drawn) + 0.5 * (field.high + 1))
        found.append(-np.log(chances).sum())
    return np.array(found)


def main(
    name: str,
    games: int = 300,
    recorded: Annotated[
        Path | None, typer.Option(help="Schafkopf games that people played.")
    ] = None,
) -> None:
    played = of_people(recorded) if recorded else in_self_play(cardenvs.load(name))
    chance, rows = np.random.default_rng(0), []
    for seed, positions in enumerate(islice(played, games)):
        choices = [table for table in positions if len(table.legal_actions()) > 1]
        rows.append(losses(choices[chance.integers(len(choices))], seed))
    uniform, *others = np.transpose(rows)
    gains = [f"{(each - uniform).mean():+.2f} ±{margin(each - uniform):.2f}" for each in others]
    print(f"| {name} | {len(rows)} | {uniform.mean():.2f} | {' | '.join(gains)} |")


if __name__ == "__main__":
    typer.run(main)
