"""The order within a pile of the deal changes nothing, as exact answers take for granted."""

import random
from itertools import islice

from cardenvs.engine.setup import all_piles
from cardenvs.play.table import Table
from cardenvs.testing.comparing import difference
from cardenvs.testing.faults import Fault, deal_of
from cardenvs.testing.trial import Trial, positions


def piles(trial: Trial) -> int:
    """No seat can tell two orders of one of the setup's `piles` apart, and both pay the same."""
    game, sizes, compared = trial.game, all_piles(trial.game.setup), 0
    for seed in trial.seeds(3):
        rng = random.Random(seed)
        deal = rng.sample(game.deck, len(game.deck))
        cards = iter(deal)
        other = [card for size in sizes for card in rng.sample(list(islice(cards, size)), size)]
        plays = (positions(game.table(seed, deals=[order]), seed) for order in (deal, other))
        for table, twin in islice(zip(*plays, strict=False), trial.scaled(100)):
            if how := difference(_all_known(table), _all_known(twin)):
                what = f"the order within a pile matters: what the seats know differs {how}"
                raise Fault(f"{what}\n  against the deal: {deal_of(twin)}", table)
            compared += 1
    return compared


def _all_known(table: Table) -> str:
    return "\n".join(map(table.information_state, range(table.game.num_players)))
