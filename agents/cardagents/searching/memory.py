"""A network's logits, kept under a hash of the view that they were for.

Late in a round the worlds differ in few cards, and most views in a search's trials recur.
"""

from typing import Any, NamedTuple, Self

import numpy as np

from cardagents.agent.sampling import picked
from cardagents.networks.encoder import Encode, Encoded, Tables, encoder_of, write_logits
from cardagents.networks.rounded_network import RoundedNetwork, Workspace, run
from cardenvs import Game
from cardenvs.compiler.intrinsics import shift_in_zeros, wrapping_mul
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import copy_items, read_word
from cardenvs.compiler.views import rest_of, row_at
from cardenvs.engine import flow
from cardenvs.engine.bits import first, size, without_first
from cardenvs.engine.chance import SCATTER, derive
from cardenvs.support.arrays import Bytes, Ints, Singles

_SLOTS = 1 << 14
_MOST_ACTIONS = 8  # that are legal in a view that is kept


class Memory(NamedTuple):
    keys: Ints
    logits: Singles  # of the legal actions, with a row for each key
    space: Workspace
    tables: Tables
    # These are of the view in hand, and the first two have one row.
    observation: Bytes
    mask: Bytes
    encoded: Encoded
    latest: Singles  # logits

    @classmethod
    def of(cls, game: Game, *networks: RoundedNetwork) -> Self:
        kept = np.zeros(_SLOTS, np.int64), np.empty((_SLOTS, _MOST_ACTIONS), np.float32)
        space, encoder, actions = Workspace.of(*networks), encoder_of(game), game.num_actions
        view = np.zeros((1, game.observation_size), np.int8), np.empty((1, actions), np.int8)
        encoded = encoder.blank(1, game.observation_size, actions)
        return cls(*kept, space, encoder.tables, *view, encoded, np.empty(actions, np.float32))


@jitable
def recall(
    state: Any, rules: Any, player: Any, number: int, memory: Memory, encode: Encode
) -> bool:
    """Make the logits ready for `sampled`. Returns whether this numbered player had to run."""
    observation, outputs = row_at(memory.observation, 0), row_at(memory.latest, 0)
    flow.write_turn(state, rules, observation, row_at(memory.mask, 0))
    key = _hash_of_view(state, rules, observation, number)
    keys, slot = row_at(memory.keys, 0), key >> 1 & _SLOTS - 1
    kept, is_new = row_at(memory.logits, slot), keys[slot] != key
    if is_new:
        _run(rules, player, memory, encode)
    if flow.count_legal(state) <= _MOST_ACTIONS:
        keys[slot], place = key, 0
        for word in range(len(state.legal)):
            left = state.legal[word]
            for _ in range(size(left)):
                action = 64 * word + first(left)
                kept[place] = outputs[action] = outputs[action] if is_new else kept[place]
                left, place = without_first(left), place + 1
    return bool(is_new)


@jitable
def _run(rules: Any, player: Any, memory: Memory, encode: Encode) -> None:
    space, encoded, logits = memory.space, memory.encoded, row_at(memory.latest, 0)
    if player.has_features:
        entries = encode(0, 0, rules, memory.tables, memory.observation, memory.mask, encoded)
        copy_items(row_at(space.inputs, 0), row_at(encoded.inputs, 0), encoded.inputs.shape[1])
        run(player.network, space)
        write_logits(row_at(space.outputs, 0), encoded, entries, logits)
    else:
        copy_items(row_at(space.inputs, 0), row_at(memory.observation, 0), rules.observation_size)
        run(player.network, space)
        copy_items(logits, row_at(space.outputs, 0), len(logits))


@jitable
def sampled(memory: Memory, temperature: float, random: int) -> int:
    return picked(row_at(memory.latest, 0), row_at(memory.mask, 0), temperature, random)


@jitable
def _hash_of_view(state: Any, rules: Any, observation: Bytes, key: int) -> int:
    """Never 0, which marks an empty slot."""
    for word in range(len(state.legal)):
        key = derive(key, state.legal[word])
    for at in range(0, rules.observation_size - 7, 8):
        key = wrapping_mul(key ^ read_word(rest_of(observation, at)), SCATTER)
        key ^= shift_in_zeros(key, 29)
    for at in range(rules.observation_size & -8, rules.observation_size):
        key = derive(key, observation[at])
    return key | 1
