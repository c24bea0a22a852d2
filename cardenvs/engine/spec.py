"""A game as the engine takes it: its parts, their defaults and their limits."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, Generic

import numpy as np

from cardenvs.compiler.binding import bind
from cardenvs.compiler.cache import specialise
from cardenvs.compiler.jit import is_jitable, jitable
from cardenvs.compiler.records import DIVIDER, dtype_of, offset_of, record_dtype
from cardenvs.engine import defaults
from cardenvs.engine.contract import BaseRules, BaseState
from cardenvs.engine.display import Display, plain_view, text_view
from cardenvs.engine.events import Events
from cardenvs.engine.layout import Layout, offsets_dtype
from cardenvs.engine.notation import Notation
from cardenvs.engine.observed_events import OBSERVED_EVENTS
from cardenvs.engine.options import Options
from cardenvs.engine.outcomes import PLACE_ALONE, Outcomes
from cardenvs.engine.rulebook import listing_of_options
from cardenvs.engine.scene import AnyRetold, GameOptions, Scene
from cardenvs.engine.setup import (
    DERIVED,
    MAX_ACTIONS,
    MAX_CARDS,
    MAX_PLAYERS,
    MAX_ROLLS,
    REQUIRED,
    Setup,
    check_required,
)
from cardenvs.support.arrays import Bytes, Records
from cardenvs.support.checks import whole_number

_PLAYING = ("start", "deal", "find_legal", "play", "reward", "observe", "reveal")
_KERNEL = (*_PLAYING, "resample", "swap_hidden", "shuffle_unseen", "partner", "is_mid_play")
_JOURNAL_KERNEL = ("may_show", "tell_deal", "tell_move", "outcome")
# By the field that makes room for it in the records: its limit, and how much of it a setup needs.
_ROOM: dict[str, tuple[int, Callable[[Setup], int]]] = {
    "max_players": (MAX_PLAYERS, lambda setup: setup.players),
    "max_cards": (MAX_CARDS, lambda setup: len(setup.deck)),
    "max_actions": (MAX_ACTIONS, lambda setup: len(setup.action_names)),
}


@dataclass(frozen=True, eq=False, repr=False)
class GameSpec(Generic[GameOptions]):
    """A game, ready for `cardenvs.register`.

    A game must give `name`, `setup`, `state`, `observation` and five kernel functions: `deal`,
    `find_legal`, `play`, `reward` and `observe`. All else has a default. For searching and
    resampling it also needs `has_seen`, or else `resample` and `retell`.

    A kernel function is decorated with `@jitable`. It works on the records `state` and `rules`,
    allocates nothing and raises nothing. The other functions are plain Python, and read a `Scene`.

    To vary a game, make a new spec. `dataclasses.replace` would keep the parts that were derived.

    Attributes:
        name: What `cardenvs.load` takes: letters, digits and underscores.
        version: The number in the id, as in `leduc-v0`.
        summary: A line for `cardenvs games`.
        options: A dataclass of `Options`. By default the game has none.
        setup: `(options)` gives the `Setup`: the seats, the actions and the deck.
        state: The record of one table, as a subclass of `BaseState`.
        rules: The options as a record, a subclass of `BaseRules`. By default it has a field for
            each number in `Setup.rules`.
        observation: A class with a `feature` for each field of what a seat sees.
        start: Kernel `(state, rules)`. It begins an episode, and by default does nothing.
        deal: Kernel `(state, rules, deck)`. It begins a round with the cards in this order: it
            sets `state.player`, and every field of its own that the last round may have changed.
        find_legal: Kernel `(state, rules)`. It calls `allow` for the actions of the seat to act.
        play: Kernel `(state, rules, action)`. It makes a legal move and sets `state.player`, to
            `NOBODY` if the round is over. It returns the action, or `SECRET` if the other seats
            do not see which it was.
        reward: Kernel `(state, rules, seat)`. What the round that has just ended pays the seat.
        observe: Kernel `(state, rules, seat, out)`. It writes what the seat knows into zeroed
            bytes, each field at its offset in `rules.at`.
        full_view: A subclass of `observation` that adds fields for the hidden cards. It lays out
            `state()`. By default it adds the other seats' observations.
        reveal: Kernel `(state, rules, seat, out)`. It writes the fields that `full_view` adds.
        has_seen: Kernel `(state, rules, seat, place)`. Whether the seat has seen the card at that
            place of the deck order. The engine then keeps that order in the state's field `deck`,
            and derives `resample` and `retell`. That is right if the game reads its hidden cards
            from there alone, no move is secret or rules out a hidden card, and no roll is hidden.
        resample: Kernel `(state, rules, seat, key)`. It draws anew what the seat cannot see,
            without looking at it, and leaves no trace of it: an agent may read a world's record.
        retell: `(true scenes of the round, resampled scene, seat)` gives the deal and the moves
            that lead to the resampled one, as a `Retold`, or with hidden chance in play as a
            `RetoldWithRolls`. It reads only what the seat knows of the true ones. The cards that
            are still to come must lie in the resampled record's order, as a world plays on that.
        facts: `(scene, seat)` gives all that the seat has been shown besides the moves, by name.
            Information states list the changes. By default it is the observation's fields.
        display: The table as people see it, for pictures and for `cardenvs play`. By default it
            shows no cards, and the `facts` in words.
        view: `(scene)` gives the lines of `Table.render`. By default they follow from `display`.
        notation: The spellings and shortcuts that typed games and answers may use.
        max_players: The most seats under any options, from 2 to 8. Like the next two, it is by
            default the most that any one option reaches with the others at their defaults.
        max_cards: The most cards in the deck.
        max_actions: The most action ids, up to 32,767.
        events: The `facts` as kernels, for `Table.events` and the like. By default a seat is told
            each change in its observation, which is exact but long and slow.
        outcomes: What came of a round for each seat. By default that is its place by reward.
        swap_hidden: Kernel `(state, rules, seat, key)`. It changes a resampled world a little, as
            by swapping two hidden cards, and returns whether the seat could still hold it to be
            the true one. If not, the record is thrown away. The way back must be just as likely.
            A learned belief walks through the worlds with it. By default it resamples.
        shuffle_unseen: Kernel `(state, rules, key)`. It shuffles the cards that no seat has seen,
            such as a draw pile, so that the arena can cancel their luck. By default it follows
            from `has_seen`, or else does nothing.
        max_rolls: The most calls of `roll` in one move, up to 126. Each card that `shuffle_cards`
            gets counts as one. Exact answers need it to be 1.
        title: The name as people write it. By default it is `name`, with a capital.
        partner: Kernel `(state, rules, seat)`. The other seat of its side, from the moment that the
            rules fix it, even if in secret, and else `NOBODY`. The arena seats its `partner` there.
        rulebook: `(options)` gives the paragraphs of `Game.rules_text`: these rules and no others,
            with the names of the moves. By default it gives the `summary` and lists the options.
        is_mid_play: Kernel `(state, rules)`, where one play takes several actions: whether the seat
            to act has begun one. A search's depth counts no such decision. By default none is.

    Raises:
        TypeError: If a part is missing or is of the wrong kind.
        ValueError: If a size is past its limit.
    """

    name: str = REQUIRED
    version: int = 0
    summary: str = ""
    options: type[GameOptions] = Options  # type: ignore[assignment]
    setup: Callable[[GameOptions], Setup] = REQUIRED
    view: Callable[[Scene[GameOptions]], list[str]] = DERIVED
    display: Display = DERIVED
    facts: Callable[[Scene[GameOptions], int], dict[str, str]] = DERIVED
    retell: Callable[[Sequence[Scene[GameOptions]], Scene[GameOptions], int], AnyRetold] = DERIVED
    max_players: int = DERIVED
    max_cards: int = DERIVED
    max_actions: int = DERIVED
    state: type[BaseState] = REQUIRED
    rules: type[BaseRules] = DERIVED
    observation: type = REQUIRED
    full_view: type = DERIVED
    start: Callable[[Any, Any], None] = DERIVED
    deal: Callable[[Any, Any, Bytes], None] = REQUIRED
    find_legal: Callable[[Any, Any], None] = REQUIRED
    play: Callable[[Any, Any, int], int] = REQUIRED
    reward: Callable[[Any, Any, int], float] = REQUIRED
    observe: defaults.Observe = REQUIRED
    reveal: defaults.Observe = DERIVED
    resample: Callable[[Any, Any, int, int], None] = DERIVED
    notation: Notation = field(default_factory=Notation)
    has_seen: defaults.HasSeen | None = None
    events: Events = DERIVED
    outcomes: Outcomes = DERIVED
    swap_hidden: Callable[[Any, Any, int, int], bool] = DERIVED
    shuffle_unseen: Callable[[Any, Any, int], None] = DERIVED
    max_rolls: int = 1
    title: str = DERIVED
    partner: Callable[[Any, Any, int], int] = DERIVED
    rulebook: Callable[[GameOptions], Iterable[str]] = DERIVED
    is_mid_play: Callable[[Any, Any], bool] = DERIVED

    def __post_init__(self) -> None:
        check_required(self)
        self._check_parts()
        self._derive_records()
        self._derive_functions()
        self.rules_record(self.setup_under(self.options()))  # so that a fault shows now
        bind(self, self.state_dtype, self.rules_dtype)

    def __repr__(self) -> str:
        return f"<GameSpec of {self.id}>"

    @property
    def id(self) -> str:
        """The name with its version."""
        return f"{self.name}-v{self.version}"

    @property
    def sources(self) -> tuple[object, ...]:
        """What a driver gets from this game when it is compiled."""
        kernel = (getattr(self, name) for name in (*_KERNEL, *_JOURNAL_KERNEL))
        return self.state_dtype, self.rules_dtype, self.usual_rules, *kernel

    @property
    def has_partners(self) -> bool:
        """Whether the game gives a `partner`."""
        return self.partner is not defaults.no_partner

    @cached_property
    def state_dtype(self) -> np.dtype[Any]:
        """The NumPy type of a table's record."""
        # A byte named after the game keeps two games apart even if their fields are the same.
        return record_dtype(self.state, self.record_sizes, **{self.id: np.int8})

    @cached_property
    def rules_dtype(self) -> np.dtype[Any]:
        """The NumPy type of the rules record."""
        more: dict[str, Any] = {"at": offsets_dtype(self.full_view), self.id: np.int8}
        return record_dtype(self.rules, self.record_sizes, **more)

    @cached_property
    def usual_rules(self) -> bytes:
        """The rules record under the default options, up to its `live` fields."""
        return self.fixed_part(self._rules_record(self.setup_under(self.options())))

    @property
    def record_sizes(self) -> dict[str, int]:
        """The numbers that a `member` of the records may name."""
        words = -(-self.max_actions // 64)
        sizes = {"players": self.max_players, "cards": self.max_cards, "rolls": self.max_rolls}
        return {**sizes, "action_words": words}

    def setup_under(self, options: GameOptions) -> Setup:
        """Return the game's `setup` under these `options`, if the records have room for it."""
        setup = self.setup(options)
        for name, (_, needed) in _ROOM.items():
            if needed(setup) > getattr(self, name):
                raise ValueError(
                    f"under these options {self.id} needs a GameSpec with {name}={needed(setup)}, "
                    f"not {getattr(self, name)}"
                )
        size = Layout(self.observation, setup.sizes).size
        more = {"other_seats": setup.players - 1, "observation": size}
        return replace(setup, sizes={**more, **setup.sizes})

    def rules_record(self, setup: Setup) -> Records:
        """Return the rules record that kernels read under this `setup`."""
        record = self._rules_record(setup)
        record[DIVIDER] = self.fixed_part(record) == self.usual_rules
        return record

    def plain_view(self, scene: Scene[GameOptions]) -> list[str]:
        """Return the lines of a prompt on what the seat of this `scene` sees."""
        return self.view(scene) if vars(self)["_has_own_view"] else plain_view(self.display, scene)

    def compiled(self, driver: Callable[..., Any]) -> Any:
        """Return a `driver`, which is a loop over this game's records, as compiled code."""
        return _compiled(self, driver)

    def require(self, *parts: str) -> None:
        """Raise a ValueError if the game lacks one of these `parts`, `"resample"` or `"retell"`."""
        if missing := [part for part in parts if getattr(self, part) is DERIVED]:
            raise ValueError(
                f"{self.id} cannot draw its hidden cards anew: "
                f"its GameSpec needs has_seen, or {' and '.join(missing)}"
            )

    def _check_parts(self) -> None:
        if not (isinstance(self.name, str) and re.fullmatch(r"\w[\w.-]*", self.name)):
            raise ValueError(f"name must be letters, digits and underscores, not {self.name!r}")
        if not str(self.version).isdecimal():
            raise ValueError(f"version must be at least 0, and whole, not {self.version!r}")
        whole_number("max_rolls", self.max_rolls, 1, MAX_ROLLS)
        bases = {
            "options": Options,
            "state": BaseState,
            "rules": BaseRules,
            "observation": object,
            "full_view": self.observation,
        }
        for name, base in bases.items():
            part = getattr(self, name)
            if part is not DERIVED and not (isinstance(part, type) and issubclass(part, base)):
                raise TypeError(f"{name} must be a subclass of {base.__name__}, not {part!r}")
        for name in (*_KERNEL, *["has_seen"] * (self.has_seen is not None)):
            if (part := getattr(self, name)) is not DERIVED and not callable(part):
                raise TypeError(f"{name} must be a function, not {part!r}")
        for name, base in {"events": Events, "outcomes": Outcomes}.items():
            if (part := getattr(self, name)) is not DERIVED and not isinstance(part, base):
                raise TypeError(f"{name} must be an instance of {base.__name__}, not {part!r}")
        if (self.full_view is DERIVED) != (self.reveal is DERIVED):
            raise TypeError("GameSpec needs both of full_view and reveal, or neither")

    def _derive_records(self) -> None:
        setups = [self.setup(self.options())]
        if not isinstance(setups[0], Setup):
            raise TypeError(f"setup must return a Setup, not {setups[0]!r}")
        if any(getattr(self, name) is DERIVED for name in (*_ROOM, "full_view")):
            setups = list(defaults.extreme_setups(self.options, self.setup))
        for name, (limit, needed) in _ROOM.items():
            self._derive(name, max(map(needed, setups)))
            whole_number(name, getattr(self, name), 2 if name == "max_players" else 1, limit)
        if self.rules is DERIVED:
            self._derive("rules", defaults.rules_with(setups[0].rules))
        if self.full_view is DERIVED:
            layouts = [Layout(self.observation, setup.sizes) for setup in setups]
            self._derive("full_view", defaults.full_view_of(self.observation, layouts))

    def _derive_functions(self) -> None:
        self._derive("title", self.name.title())
        self._derive("events", OBSERVED_EVENTS)
        self._derive("outcomes", PLACE_ALONE)
        events = self.events
        kernels = events.may_show, events.after_deal, events.after_move, self.outcomes.of_seat
        vars(self).update(zip(_JOURNAL_KERNEL, kernels, strict=True))
        for name in (*_KERNEL, *_JOURNAL_KERNEL, "has_seen"):  # so that derived ones can call them
            if callable(part := getattr(self, name)) and not is_jitable(part):
                jitable(part)
        self._derive("start", defaults.start)
        if self.reveal is DERIVED:
            self._derive("reveal", defaults.reveal_by(self.observe))
        if self.has_seen:
            if dtype_of(self.state_dtype, "deck") != np.dtype((np.int8, (self.max_cards,))):
                raise TypeError('has_seen needs a state with `deck = member(np.int8, "cards")`')
            vars(self)["deal"] = defaults.keeping_the_deck(self.deal)
            self._derive("resample", defaults.resample_by(self.has_seen))
            self._derive("retell", defaults.retell_from_the_deck)
            self._derive("shuffle_unseen", defaults.shuffle_unseen_by(self.has_seen))
        self._derive("swap_hidden", defaults.swap_by_resampling)
        self._derive("shuffle_unseen", defaults.shuffle_nothing)
        self._derive("partner", defaults.no_partner)
        self._derive("is_mid_play", defaults.never)
        self._derive("facts", partial(defaults.observed_facts, self.observe))
        self._derive("display", defaults.display_of(self.facts))
        vars(self)["_has_own_view"] = self.view is not DERIVED
        self._derive("view", partial(text_view, self.display))
        self._derive("rulebook", partial(listing_of_options, self.summary))

    def _derive(self, name: str, part: object) -> None:
        if getattr(self, name) is DERIVED:
            vars(self)[name] = part

    def fixed_part(self, record: Records) -> bytes:
        """Return the bytes of a rules `record` up to its `live` fields."""
        return record.tobytes()[: offset_of(self.rules_dtype, DIVIDER)]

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
            try:
                record[name][0, ...][leading] = value
            except (IndexError, OverflowError, ValueError) as error:
                raise ValueError(f"the rules record cannot hold {name!r}: {error}") from None
            if record[name].dtype.kind in "iu" and isinstance(value, float) and value % 1:
                raise ValueError(
                    f"the rule {name!r} is {value}, but its field holds whole numbers: "
                    "give it a float under the default options too, or declare it in `rules`"
                )
        record["at"] = -1
        for name, where in Layout(self.full_view, setup.sizes).items():
            record["at"][name] = where.start
        return record


@cache
def _compiled(spec: GameSpec[Any], driver: Callable[..., Any]) -> Any:
    return specialise(driver, spec.id, *spec.sources)
