"""What a game gives the core: two records, eight kernel functions, and a little Python.

Drivers call `start`, `deal` and the rest as they stand at the end of this file. Numba binds
each call to a game's own function by the type of the state record, so a driver is written once.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numba import types
from numba.core import cgutils
from numba.np.numpy_support import from_dtype

from cardenvs.core.display import Display
from cardenvs.core.jit import bound, builtin, jitable, kernels_only
from cardenvs.core.layout import Layout, offsets_dtype
from cardenvs.core.notation import Notation
from cardenvs.core.options import Options
from cardenvs.core.struct import DIVIDER, Bytes, Floats, Ints, Records, member, record_dtype
from cardenvs.core.views import Row, on_stack, pair

NOBODY = -1
SECRET = -1


class BaseState:
    """The part of a table's record that the core reads."""

    # The game sets these.
    player: int = member(np.int8)  # NOBODY ends the round
    legal: Ints = member(np.int64, "action_words")  # through `allow`
    # Below this id, an action that is not legal reaches `play` too: the rules deal with it.
    fouls_below: int = member(np.uint16)
    # The core sets these.
    key: int = member(np.int64, rare=True)  # stands for the seed and the table's number
    episode: int = member(np.int64, rare=True)
    round: int = member(np.uint16)  # rounds finished
    rounds_left: int = member(np.int8)  # after the one in play, saturating
    moves: int = member(np.int32)  # in this episode
    acted: int = member(np.int16)  # the seats that have moved in this episode
    shown: int = member(np.int16, rare=True)  # the last move, as all seats saw it
    # 1 + the outcome that the next move's roll must have, or 0
    next_roll: int = member(np.int8, rare=True)
    roll_choices: int = member(np.int8, rare=True)  # of the last move's roll; 0 if it had none
    rolled: int = member(np.int8, rare=True)
    returns: Floats = member(np.float64, "players", rare=True)


class BaseRules:
    """The options as a record. The core fills in these fields, and `at` with the offsets.

    A field that the options leave out of the observation is at -1.
    """

    is_usual: bool  # all fields but the `live` ones are as under the default options
    players: int = member(np.int64)
    rounds: int = member(np.int64, live=True)
    observation_size: int = member(np.int64)
    actions: int = member(np.int64)
    deck_size: int = member(np.int64)
    deck: Bytes = member(np.int8, "cards")


@jitable
def allow(state: BaseState, start: int, actions: int) -> None:
    """Make action `start + n` legal for each n in the set `actions`."""
    word, shift = start >> 6, start & 63
    state.legal[word] |= actions << shift
    if shift and word + 1 < len(state.legal):
        state.legal[word + 1] |= actions >> (64 - shift)


@dataclass(frozen=True)
class Setup:
    """What a game's options come to."""

    players: int
    rounds: int
    action_names: Sequence[str]
    card_names: Sequence[str]
    deck: Sequence[int]  # indices into `card_names`, one for each card
    reward_range: tuple[float, float]  # of one round
    is_zero_sum: bool
    most_moves: int  # a bound for one round
    sizes: Mapping[str, int]  # those that the observation's fields name
    rules: Mapping[str, Any]  # the game's own fields of the rules record


class Move(NamedTuple):
    round: int
    seat: int
    action: int


class Retold(NamedTuple):
    """A round from its deal on."""

    deck: Sequence[int]
    actions: Sequence[int]


GameOptions = TypeVar("GameOptions", bound=Options)


@dataclass(frozen=True)
class Scene(Generic[GameOptions]):
    """A table for Python to read, with its records as plain numbers and lists."""

    options: GameOptions
    rules: Any
    action_names: Sequence[str]
    card_names: Sequence[str]
    state: Any
    moves: Sequence[Move]  # of the round in play, or of the last one
    seat: int | None  # a view hides all that this seat cannot see
    names: Sequence[str]  # of the seats


@dataclass(frozen=True, eq=False)
class GameSpec(Generic[GameOptions]):
    """A game, ready to be registered. Its kernel functions and their helpers lie in one folder."""

    name: str
    version: int
    summary: str
    options: type[GameOptions]
    setup: Callable[[GameOptions], Setup]
    view: Callable[[Scene[GameOptions]], list[str]]
    display: Display
    # All that a seat has been shown besides the moves. Information states list the changes.
    facts: Callable[[Scene[GameOptions], int], dict[str, str]]
    # (the true scenes of a round, a world resampled for a seat, the seat): the way to that world.
    # It reads only what the seat knows of the true ones.
    retell: Callable[[Sequence[Scene[GameOptions]], Scene[GameOptions], int], Retold]

    max_players: int
    max_cards: int
    max_actions: int
    state: type[BaseState]
    rules: type[BaseRules]
    observation: type
    full_view: type  # a subclass of `observation` that adds the hidden cards

    start: Callable[[Any, Any], None]
    deal: Callable[[Any, Any, Bytes], None]
    find_legal: Callable[[Any, Any], None]
    play: Callable[[Any, Any, int], int]
    reward: Callable[[Any, Any, int], float]
    observe: Callable[[Any, Any, int, Bytes], None]
    reveal: Callable[[Any, Any, int, Bytes], None]
    resample: Callable[[Any, Any, int, int], None]

    notation: Notation = field(default_factory=Notation)

    def __post_init__(self) -> None:
        _SPECS[from_dtype(self.state_dtype)] = _SPECS[from_dtype(self.rules_dtype)] = self

    @property
    def id(self) -> str:
        return f"{self.name}-v{self.version}"

    @property
    def sources(self) -> tuple[Callable[..., Any], ...]:
        """The functions in whose folders an edit outdates the compiled drivers."""
        moving = self.setup, self.start, self.deal, self.find_legal, self.play, self.reward
        return *moving, self.observe, self.reveal, self.resample

    @cached_property
    def state_dtype(self) -> np.dtype[Any]:
        # A byte named after the game keeps two games apart even if their fields are the same.
        return record_dtype(self.state, self._sizes, **{self.id: np.int8})

    @cached_property
    def rules_dtype(self) -> np.dtype[Any]:
        more: dict[str, Any] = {"at": offsets_dtype(self.full_view), self.id: np.int8}
        return record_dtype(self.rules, self._sizes, **more)

    @cached_property
    def usual_rules(self) -> bytes:
        return self._fixed_part(self._rules_record(self.setup(self.options())))

    def rules_record(self, setup: Setup) -> Records:
        record = self._rules_record(setup)
        record[DIVIDER] = self._fixed_part(record) == self.usual_rules
        return record

    def _fixed_part(self, record: Records) -> bytes:
        return record.tobytes()[: from_dtype(self.rules_dtype).offset(DIVIDER)]

    def _rules_record(self, setup: Setup) -> Records:
        record = np.zeros(1, self.rules_dtype)
        common = {
            "players": setup.players,
            "rounds": setup.rounds,
            "observation_size": Layout(self.observation, setup.sizes).size,
            "actions": len(setup.action_names),
            "deck_size": len(setup.deck),
            "deck": setup.deck,
        }
        for name, value in {**common, **setup.rules}.items():
            leading = tuple(slice(length) for length in np.shape(value))
            record[name][0, ...][leading] = value
        record["at"] = -1
        for name, where in Layout(self.full_view, setup.sizes).items():
            record["at"][name] = where.start
        return record

    @property
    def _sizes(self) -> dict[str, int]:
        words = -(-self.max_actions // 64)
        return {"players": self.max_players, "cards": self.max_cards, "action_words": words}


_SPECS: dict[Any, GameSpec[Any]] = {}


def _emit_usual(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    content = cgutils.make_bytearray(_SPECS[signature.args[0].record].usual_rules)
    constant = cgutils.global_constant(builder, "usual_rules", content)
    constant.align = 8
    return pair(builder, constant, builder.extract_value(values[0], 1))


def _emit_deck_space(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cards = _SPECS[signature.args[0].record].max_cards
    return on_stack(context, builder, signature.return_type, cards)


# (rules): the same rules, if `is_usual`, but as constants that the compiler folds into the code.
usual: Callable[[Any], Any] = builtin(
    kernels_only("usual"), lambda _, rules: rules(rules), _emit_usual
)
# (rules): room on the stack for a deck order.
deck_space: Callable[[Any], Bytes] = builtin(
    kernels_only("deck_space"), lambda _, rules: Row(types.int8, "out")(rules), _emit_deck_space
)


def _games_own(name: str) -> Callable[..., Any]:
    return bound(kernels_only(name), lambda state, *_: getattr(_SPECS[state.record], name))


# (state, rules): begin an episode.
start: Callable[[Any, Any], None] = _games_own("start")
# (state, rules, deck): begin a round with the cards in this order.
deal: Callable[[Any, Any, Bytes], None] = _games_own("deal")
# (state, rules): `allow` the actions of the seat to act.
find_legal: Callable[[Any, Any], None] = _games_own("find_legal")
# (state, rules, action): make a legal move; return it as all seats saw it, or SECRET.
play: Callable[[Any, Any, int], int] = _games_own("play")
# (state, rules, seat): what the round that has just ended pays the seat.
reward: Callable[[Any, Any, int], float] = _games_own("reward")
# (state, rules, seat, out): write what the seat knows into zeroed bytes.
observe: Callable[[Any, Any, int, Bytes], None] = _games_own("observe")
# (state, rules, seat, out): add the fields that only the full view has.
reveal: Callable[[Any, Any, int, Bytes], None] = _games_own("reveal")
# (state, rules, seat, key): draw anew what the seat cannot see, without looking at it.
resample: Callable[[Any, Any, int, int], None] = _games_own("resample")
