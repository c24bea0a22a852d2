"""The simple fields that the heuristics have to beat, written against the public interface.

python -m benchmarks.baselines
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

import cardagents
import cardenvs
from cardenvs.support.arrays import Bytes, Ints

Baseline: TypeAlias = Callable[[Bytes, Bytes], Ints]


def preferring(game: cardenvs.Game, order: Callable[[str], tuple[int, ...]]) -> Baseline:
    """The agent that takes the legal action whose name comes first in this order."""
    ranked = np.array(sorted(range(game.num_actions), key=lambda a: order(game.action_names[a])))

    def simple(observations: Bytes, action_masks: Bytes) -> Ints:
        actions: Ints = ranked[action_masks[:, ranked].argmax(axis=1)]
        return actions

    return simple


def president(game: cardenvs.Game) -> Baseline:
    """Always plays its lowest legal rank, and leads all the cards that it has of it."""

    def order(name: str) -> tuple[int, ...]:
        rank, is_play, count = name.partition("x")
        return (0, game.deck.index(rank), -int(count)) if is_play else (1,)

    return preferring(game, order)


def shithead(game: cardenvs.Game) -> Baseline:
    """Lays its best cards face up, and plays all of its lowest rank: 3s, 2s and tens last."""
    cheapest_first = "456789JQKA32T"

    def order(name: str) -> tuple[int, ...]:
        rank, is_play, count = name.partition("x")
        if is_play:
            return 0, cheapest_first.index(rank), -int(count)
        if name.startswith("up"):
            return 0, -cheapest_first.index(name[-1])
        return (1,) if name == "blind" else (2,)

    return preferring(game, order)


def durak(game: cardenvs.Game) -> Baseline:
    """Always plays its lowest fitting card, where the trumps count as the highest."""
    cards, suits = len(game.deck), np.arange(len(game.deck)) % 4

    def simple(observations: Bytes, action_masks: Bytes) -> Ints:
        costs = np.tile(np.arange(game.num_actions), (len(observations), 1))
        costs[:, :cards] += cards * observations[:, game.layout["trump_suit"]][:, suits]
        costs[:, cards:] += cards
        actions: Ints = np.where(action_masks, costs, 1000).argmin(axis=1)
        return actions

    return simple


def dalmuti(game: cardenvs.Game) -> Baseline:
    """Plays and gives away its worst rank, leads all cards of it, and keeps its jesters longest."""

    def order(name: str) -> tuple[int, ...]:
        rank, _, counts = name.removeprefix("pick ").partition("x")
        count, _, jesters = counts.partition("+")
        if rank not in game.deck:
            return 2, name != "pass"
        return (1,) if rank == "X" else (0, -int(rank), int(jesters or 0), -int(count or 0))

    return preferring(game, order)


def maumau(game: cardenvs.Game) -> Baseline:
    """Always plays its lowest fitting card, and names the suit of which it has most."""
    first_suit = game.action_names.index("suit C")

    def simple(observations: Bytes, action_masks: Bytes) -> Ints:
        held = observations[:, game.layout["hand"]].reshape(len(observations), -1, 4).sum(axis=1)
        lowest = action_masks.argmax(axis=1)
        actions: Ints = np.where(lowest == first_suit, first_suit + held.argmax(axis=1), lowest)
        return actions

    return simple


def share_decided_by_count(game: cardenvs.Game, deals: int) -> float:
    """Of the games of Shithead that the heuristic plays against itself."""
    batch, agent = game.batch(deals, seed=0), cardagents.make("heuristic", game, seed=0)
    reached = 0
    while True:
        turn = batch.turn()
        digits = turn.observation[:, game.layout["turns_left"]]
        reached += int(np.sum((digits[:, 0] == 1) & ~digits[:, 1:].any(axis=1)))
        playing = ~batch.step(agent.act_batch(turn)).terminated
        if not playing.any():
            return reached / deals
        batch = batch.take(playing)


BASELINES = {each.__name__: each for each in (president, shithead, durak, dalmuti, maumau)}

if __name__ == "__main__":
    for name, baseline in BASELINES.items():
        game = cardenvs.load(name)
        print(cardagents.arena(game, "heuristic", baseline(game)))
    share = share_decided_by_count(cardenvs.load("shithead"), 100_000)
    print(f"{share:.3%} of 100,000 games of Shithead between heuristics reach max_turns")
