"""The betting, in plain Python. It has only 85 nodes, so the kernel looks each one up.

The players go by position: 0 starts the round.
"""

from typing import NamedTuple

import numpy as np

FOLD, CALL, RAISE = range(3)
RAISE_BY_STREET, MOST_RAISES = (2, 4), 2
MOST_BETS = MOST_RAISES + 2  # in a street: a check, the raises and a call
NONE = -1


class Node(NamedTuple):
    turn: int = 0  # NONE once the betting is over
    street: int = 0  # the round of betting: 1 once the board is shown
    bets: int = 0  # made in this street
    raises: int = 0
    stakes: tuple[int, ...] = (1, 1)
    folded: int = NONE
    history: int = 0  # two bits for each bet of each street: call, raise


def legal_actions(node: Node) -> list[int]:
    actions = [FOLD] * (node.raises > 0) + [CALL] + [RAISE] * (node.raises < MOST_RAISES)
    return [] if node.turn == NONE else actions


def after(node: Node, action: int) -> Node:
    if action == FOLD:
        return node._replace(turn=NONE, folded=node.turn)
    stakes, raises = list(node.stakes), int(action == RAISE)
    stakes[node.turn] = max(stakes) + raises * RAISE_BY_STREET[node.street]
    history = node.history | 1 << 2 * (MOST_BETS * node.street + node.bets) + raises
    node = node._replace(stakes=tuple(stakes), history=history)
    if raises or not node.bets:
        return node._replace(turn=1 - node.turn, bets=node.bets + 1, raises=node.raises + raises)
    return node._replace(turn=NONE if node.street else 0, street=1, bets=0, raises=0)


NODES, NEXT = [Node()], np.zeros((85, 3), np.int64)
for _number, _node in enumerate(NODES):  # which grows on the way
    for _action in legal_actions(_node):
        NEXT[_number, _action] = len(NODES)
        NODES.append(after(_node, _action))
# By a node's number: each of its fields, and the set of its legal actions.
TURN, STREET, _, RAISES, STAKES, FOLDED, HISTORY = map(np.array, zip(*NODES, strict=True))
LEGAL = np.array([sum(1 << action for action in legal_actions(node)) for node in NODES])
HIGHEST_STAKE = int(STAKES.max())
