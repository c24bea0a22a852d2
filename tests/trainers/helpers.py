import numpy as np


def decisions_of(table):
    """(seat, its observation, its mask, the action, what it earned from then on) for each move."""
    game, again, moves = table.game, table.game.table(table._seed), []
    for _ in range(table._episode):
        again = again._next_episode()
    for _, seat, action in table.history:
        mask = np.isin(np.arange(game.num_actions), again.legal_actions())
        moves.append(
            (seat, again.observe(seat), mask, action, (table.returns - again.returns)[seat])
        )
        again.play(action)
    return moves
