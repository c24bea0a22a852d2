"""Action ids, the same under all options. A card's action is its own id."""

import numpy as np

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.lookup import tabulated
from cardenvs.games.schafkopf.cards import CARD_NAMES, CONTRACT_NAMES, FARBGEIER, SUIT_NAMES

# A bid is an index into these: first the contracts, then the Touts.
BID_NAMES = (*CONTRACT_NAMES, *(f"{name} tout" for name in CONTRACT_NAMES[FARBGEIER:]))
FIRST_TOUT = len(CONTRACT_NAMES)

ACTION_NAMES = (
    *CARD_NAMES,
    "pass",
    *(f"bid {name}" for name in BID_NAMES),
    *(f"suit {name}" for name in SUIT_NAMES),
    "kontra",
    "re",
)
PASS, FIRST_BID, FIRST_SUIT, KONTRA, RE = map(
    ACTION_NAMES.index, ("pass", "bid sauspiel", "suit E", "kontra", "re")
)

_CALLS = ("pass", "bid", "suit", "kontra", "re")


@tabulated(np.uint8, len(ACTION_NAMES))
def kind_of_call(action: int) -> int:
    """As a set, which is empty for a card."""
    return 0 if action < PASS else 1 << _CALLS.index(ACTION_NAMES[action].split()[0])


@jitable
def contract_of(bid: int) -> int:
    return bid if bid < FIRST_TOUT else bid - FIRST_TOUT + FARBGEIER
