"""The cards and the actions. Rank 0 is the 1, the best card. Sets are numbered by their size."""

import numpy as np

from cardenvs.cards.counts import counts_of, one

JESTER = 12
RANK_NAMES = [*map(str, range(1, JESTER + 1)), "X"]
DECK = [rank for rank in range(JESTER) for _ in range(rank + 1)] + [JESTER] * 2
RANKS, ALL_CARDS = len(RANK_NAMES), counts_of(DECK)

# As (rank, cards of that rank, jesters that join them). Passing comes first, as a set of none.
_BY_RANK = [(r, n, j) for j in range(3) for n in range(1, 13) for r in range(n - 1, JESTER)]
SETS = [(0, 0, 0), (JESTER, 1, 0), (JESTER, 2, 0), *sorted(_BY_RANK, key=lambda s: s[1] + s[2])]
PASS, JESTERS_ALONE, REVOLUTION, FIRST_PICK = 0, 1, len(SETS), len(SETS) + 1
_PLAYS = [f"{RANK_NAMES[r]}x{n}" + f"+{j}" * bool(j) for r, n, j in SETS[1:]]
ACTION_NAMES = ["pass", *_PLAYS, "revolution", *(f"pick {rank}" for rank in RANK_NAMES)]

# By a set's id.
RANK_OF, SIZE_OF = np.array([(r, n + j) for r, n, j in SETS]).T.copy()
CARDS_OF = np.array([n * one(r) + j * one(JESTER) for r, n, j in SETS])
# By the cards of one rank and the jesters: the id of the best such set. The other ranks follow.
FIRST_SET = np.zeros((15, 3), np.int64)
FIRST_SET[1:13] = [[SETS.index((n - 1, n, j)) for j in range(3)] for n in range(1, 13)]
