"""Where the hidden cards lie in a decision's worlds, by the parts of the table that people see."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from cardagents.searching.parts import Tried
from cardenvs import Table
from cardenvs.engine.display import Cards, Tableau


def whereabouts(table: Table, tried: Tried) -> dict[str, dict[str, float]]:
    """For each part that hides cards from the seat to act: the mean number of each card in it."""
    tableau = table.game.spec.display.tableau
    seen = list(_parts(tableau(table.scene(table.player))))
    hiding = {
        at: defaultdict[Cards, float](float) for at, part in enumerate(seen) if None in part[1]
    }
    weights = (tried.weights / tried.weights.sum()).tolist()
    for weight, scene in zip(
        weights,
        (table.scene(world=tried.worlds[row:]) for row in range(len(tried.worlds))),
        strict=True,
    ):
        parts = list(_parts(tableau(scene)))
        for at, shares in hiding.items():
            shares[tuple(parts[at][1])] += weight
    order = table.game.card_names
    means = {seen[at][0]: _means(shares, seen[at][1], order) for at, shares in hiding.items()}
    return {part: cards for part, cards in means.items() if cards}


def _means(shares: Mapping[Cards, float], known: Cards, order: Sequence[str]) -> dict[str, float]:
    means = defaultdict[str | None, float](float)
    for cards, share in (*shares.items(), (known, -1)):
        for card in cards:
            means[card] += share
    return {card: mean for card in order if (mean := round(means[card], 4))}


def _parts(tableau: Tableau) -> Iterator[tuple[str, Cards]]:
    for seat, place in enumerate(tableau.places):
        yield f"Seat {seat}", place.hand
        yield f"Seat {seat} face down", place.face_down
    for label, cards in tableau.piles:
        yield label.partition(":")[0], cards  # without a count, which changes from move to move
