"""What compiled code shares with every game: the common part of its records, and its functions.

Drivers call `start`, `deal` and the rest as they stand at the end of this file. Each call is bound
to a game's own function by the type of the state record, so a driver is written once.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from cardenvs.compiler.binding import owners_constant, owners_function, owners_scratch
from cardenvs.compiler.intrinsics import shift_in_zeros
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.support.arrays import Bytes, Floats, Ints

NOBODY = -1
SECRET = -1


class BaseState:
    """The part of a table's record that the engine reads. A game adds a `member` for each field.

    A kernel reads every integer field as an int64. An array field has a `len`, and takes one index
    that is not negative.

    Attributes:
        player: The seat to act. The game sets it, and `NOBODY` ends the round.
        round: How many rounds of this episode are over.
        rounds_left: The rounds after the one in play, up to 100.
        moves: How many moves have been made in this episode.
        returns: Each seat's rewards in this episode so far.
        fouls_below: For rules that punish fouls themselves. If `find_legal` sets it, an illegal
            action below this id reaches `play` too.
    """

    # The game sets these.
    player: int = member(np.int8)  # NOBODY ends the round
    legal: Ints = member(np.int64, "action_words")  # through `allow`
    fouls_below: int = member(np.uint16)
    # The engine sets these.
    key: int = member(np.int64, rare=True)  # stands for the seed and the table's number
    episode: int = member(np.int64, rare=True)
    round: int = member(np.uint16)  # rounds finished
    rounds_left: int = member(np.int8)  # after the one in play, saturating
    moves: int = member(np.int32)  # in this episode
    acted: int = member(np.int16)  # the seats that have moved in this episode
    shown: int = member(np.int16, rare=True)  # the last move, as all seats saw it
    # Chance in the last move. The outcomes that the next move must have are put into `rolled` too.
    rolls_made: int = member(np.int8)
    rolls_given: int = member(np.int8, rare=True)
    rolled: Bytes = member(np.int8, "rolls", rare=True)
    # A roll's number of outcomes. In a shuffle, minus the number of cards that were left.
    roll_choices: Bytes = member(np.int8, "rolls", rare=True)
    returns: Floats = member(np.float64, "players", rare=True)


class BaseRules:
    """The options as a record. The engine fills in these fields, and a game may add its own.

    Attributes:
        players: The number of seats.
        rounds: The deals in an episode.
        actions: The number of action ids.
        deck_size: The number of cards.
        deck: The cards, unshuffled.
        at: The offset of each field of the observation, as in `rules.at.hand`. A field that the
            options leave out is at -1.
    """

    at: Any
    is_usual: bool  # all fields but the `live` ones are as under the default options
    players: int = member(np.int64)
    rounds: int = member(np.int64, live=True)
    observation_size: int = member(np.int64)
    actions: int = member(np.int64)
    deck_size: int = member(np.int64)
    deck: Bytes = member(np.int8, "cards")


@jitable
def allow(state: BaseState, start: int, actions: int) -> None:
    """Make some actions legal, from the kernel `find_legal`. Until then none is.

    Args:
        state: The table's record.
        start: The id that bit 0 of `actions` stands for.
        actions: A set of up to 64 bits, in which bit n allows the action `start + n`. So
            `allow(state, action, 1)` allows one action, and 0 allows none. Ids are not checked.
    """
    word, shift = start >> 6, start & 63
    state.legal[word] |= actions << shift
    if shift and word + 1 < len(state.legal):
        state.legal[word + 1] |= shift_in_zeros(actions, 64 - shift)


# (rules): the same rules, if `is_usual`, but as constants that the compiler folds into the code.
usual: Callable[[Any], Any] = owners_constant("usual_rules")
# (rules): room on the stack for a deck order.
deck_space: Callable[[Any], Bytes] = owners_scratch("max_cards")

# The kernel functions, which `GameSpec` describes.
start: Callable[[Any, Any], None] = owners_function("start")
deal: Callable[[Any, Any, Bytes], None] = owners_function("deal")
find_legal: Callable[[Any, Any], None] = owners_function("find_legal")
play: Callable[[Any, Any, int], int] = owners_function("play")
reward: Callable[[Any, Any, int], float] = owners_function("reward")
observe: Callable[[Any, Any, int, Bytes], None] = owners_function("observe")
reveal: Callable[[Any, Any, int, Bytes], None] = owners_function("reveal")
resample: Callable[[Any, Any, int, int], None] = owners_function("resample")
swap_hidden: Callable[[Any, Any, int, int], bool] = owners_function("swap_hidden")
shuffle_unseen: Callable[[Any, Any, int], None] = owners_function("shuffle_unseen")
partner: Callable[[Any, Any, int], int] = owners_function("partner")
is_mid_play: Callable[[Any, Any], bool] = owners_function("is_mid_play")
may_show: Callable[[Any, Any], bool] = owners_function("may_show")
tell_deal: Callable[[Any, Any, Any], None] = owners_function("tell_deal")
tell_move: Callable[[Any, Any, Any, Any], None] = owners_function("tell_move")
outcome: Callable[[Any, Any, int], tuple[int, ...]] = owners_function("outcome")
