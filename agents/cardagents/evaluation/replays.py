"""Who sits where, each time that the arena plays a deal."""

from typing import NamedTuple

import numpy as np

from cardagents.rollouts.opponents import seating
from cardenvs import Game
from cardenvs.support.arrays import Bools, Ints

MEASURED = 0


class Replays(NamedTuple):
    """Seats that lead to the same seating share a replay, as those of a team do."""

    seated: Ints  # by replay and seat: MEASURED, the field's entries from 1, and last the partner
    seats: Ints  # by replay: the first seat that it is played for
    of_seat: Ints  # by seat: its replay


def allies_in(game: Game) -> Bools:
    """For two seats, whether they are the same or in one team."""
    is_ally = np.eye(game.num_players, dtype=bool)
    for team in game.teams or ():
        is_ally[np.ix_(team, team)] = True
    return is_ally


def replays_of(game: Game, entries: int, has_partner: bool) -> Replays:
    """For a field of so many `entries`."""
    players, is_ally = game.num_players, allies_in(game)
    if game.teams and entries > 1 and ((~is_ally).sum(axis=1) == entries).all():
        clockwise = seating(players, players - 1).argsort(axis=1)
        seated = np.zeros((players, players), np.int64)
        for seat, order in enumerate(clockwise):
            seated[seat, order] = (~is_ally[seat, order]).cumsum()
    elif game.teams and entries not in (1, players - 1, players):
        raise ValueError(
            "opponents must be one agent, or a list with one for each opponent or each seat, "
            f"not of {entries}"
        )
    else:
        seated = seating(players, entries)
    seated[is_ally] = entries + 1 if has_partner else MEASURED
    np.fill_diagonal(seated, MEASURED)
    firsts = [seated.tolist().index(row) for row in seated.tolist()]
    seats, of_seat = np.unique(firsts, return_inverse=True)
    return Replays(seated[seats], seats, of_seat)
