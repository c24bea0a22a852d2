"""Networks that give probabilities in place of logits.

A softmax comes in too many forms to be told by layers or names, so it is told by its numbers.
"""

from collections.abc import Callable

import numpy as np

from cardenvs import Game, Turn
from cardenvs.support.arrays import Bytes, Singles

_ROUNDING = 0.01  # enough for floats of 16 bits
_TABLES, _MOVES = 16, 8


def gives_chances(
    run: Callable[[Turn, Bytes], Singles], game: Game, events: int, operations: set[str]
) -> bool:
    """Whether `run(turn, mask)` gives probabilities at all of some positions.

    Logits that hardly change may add up to 1 by accident. Then the names of the network's
    `operations` decide, which `run` may still add to.
    """
    batch, found = game.batch(_TABLES, seed=0, events=events), []
    for _ in range(_MOVES):
        turn = batch.turn()
        mask = turn.action_mask
        chances = run(turn, mask)
        legal = np.where(mask, chances, 0)
        if not (_add_up(chances) or _add_up(legal)):
            # A mask behind the softmax takes a part of the sum away.
            is_a_part = (legal >= 0).all() and (legal.sum(axis=1) < 1 + _ROUNDING).all()
            if not (is_a_part and _add_up(chances := run(turn, np.ones_like(mask)))):
                return False
        found.append(chances)
        batch.step(batch.random_actions())
    changes = np.ptp(np.concatenate(found).clip(0), axis=0).max() > _ROUNDING
    return bool(changes or {"softmax", "exp"} & {name.lower() for name in operations})


def _add_up(chances: Singles) -> bool:
    return bool((chances >= 0).all() and (np.abs(chances.sum(axis=1) - 1) < _ROUNDING).all())


def as_logits(chances: Singles, mask: Bytes) -> Singles:
    """Where the chances of all legal actions were rounded to 0, they are equally likely."""
    is_lost = ~np.where(mask, chances, 0).any(axis=1, keepdims=True)
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.where(is_lost, 1, chances.clip(0))), np.float32)
