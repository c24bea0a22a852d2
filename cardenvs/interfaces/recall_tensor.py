"""OpenSpiel's information state tensor: a seat's observation, and then all its events.

The events alone would tell as much. But a card's place among them depends on the moves before it,
so a network learns far more slowly without the observation.
"""

import math

import numpy as np

from cardenvs.engine.events import most_in_a_round
from cardenvs.play.game import Game
from cardenvs.support.arrays import Bytes, Singles

MAX_ENTRIES = 2**24

_VALUE_BITS = 7


def _events_shape(game: Game) -> tuple[int, int]:
    """A row for each event that an episode can have."""
    rows = game.num_rounds * most_in_a_round(game.setup, game.spec.events)
    return rows, len(game.event_kinds) + 2 * game.num_players + 1 + _VALUE_BITS


def tensor_size(game: Game) -> int:
    return game.observation_size + math.prod(_events_shape(game))


def has_tensor(game: Game) -> bool:
    return tensor_size(game) <= MAX_ENTRIES


def require_tensor(game: Game) -> None:
    """OpenSpiel would hand out an empty one, on which its Deep CFR trains without a word."""
    if not has_tensor(game):
        raise ValueError(
            f"an episode of {game!r} can have {_events_shape(game)[0]:,} events, so its "
            f"information state tensor would exceed {MAX_ENTRIES:,} entries: play fewer or shorter "
            "rounds"
        )


def parts_of(game: Game, tensor: Singles) -> dict[str, Singles]:
    """Views of it."""
    observation, events = np.split(tensor, [game.observation_size])
    return {"observation": observation, "events": events.reshape(_events_shape(game))}


def as_list(game: Game, observation: Bytes, events: Bytes) -> list[float]:
    """Nearly all of it is zeros, which a list can share, where OpenSpiel would make each anew."""
    rows = np.empty((len(events), _events_shape(game)[1]), np.float32)
    write_events(game, events, rows)
    written = np.concatenate([observation, rows.ravel()]).tolist()
    tensor = [0.0] * tensor_size(game)
    tensor[: len(written)] = written
    return tensor


def write_events(game: Game, events: Bytes, out: Singles) -> None:
    """The oldest event comes first, so that each keeps its row as the episode goes on.

    A row has the kind, the seat and the seat to act one-hot, and then the value in binary.
    """
    kind, seat, value, to_act = events.T.astype(np.int64)
    rows, kinds = np.arange(len(events)), len(game.event_kinds)
    out[:] = 0
    out[rows, kind] = out[rows, kinds + seat] = out[rows, kinds + game.num_players + to_act] = 1
    out[rows, -_VALUE_BITS:] = value[:, None] >> np.arange(_VALUE_BITS) & 1
