"""The fixed facts of a game under one set of options."""

from collections.abc import Mapping
from typing import Any, Self

from cardenvs.compiler.records import as_plain
from cardenvs.engine.events import COMMON_KINDS, Event
from cardenvs.engine.journal import JournalArrays
from cardenvs.engine.kernel import Kernel
from cardenvs.engine.layout import Layout
from cardenvs.engine.loading import engine_of
from cardenvs.engine.options import Options
from cardenvs.engine.outcomes import COMMON_FIELDS, OutcomeField
from cardenvs.engine.setup import Setup
from cardenvs.engine.spec import GameSpec
from cardenvs.support.guards import fixed


class LoadedGame:
    """A `Game` without the making of tables, for the layers below that. `Game` describes it."""

    id: str = fixed()
    rules: Options = fixed()
    num_players: int = fixed()
    teams: tuple[tuple[int, ...], ...] | None = fixed()
    num_rounds: int = fixed()
    action_names: tuple[str, ...] = fixed()
    num_actions: int = fixed()
    deck: tuple[str, ...] = fixed()
    reward_range: tuple[float, float] = fixed()
    layout: Layout = fixed()
    observation_size: int = fixed()
    state_layout: Layout = fixed()
    state_size: int = fixed()
    event_layout: Layout = fixed()
    event_size: int = fixed()
    event_kinds: tuple[str, ...] = fixed()
    outcome_fields: dict[str, OutcomeField] = fixed()
    card_names: tuple[str, ...] = fixed()
    spec: GameSpec[Any] = fixed()
    setup: Setup = fixed()
    kernel: Kernel = fixed()
    _spec: GameSpec[Any]
    _setup: Setup
    _card_names: tuple[str, ...]
    _kernel: Kernel
    _num_actions: int
    _observation_size: int

    def __init__(self, spec: GameSpec[Any], options: Mapping[str, Any]) -> None:
        self.id = spec.id
        self.rules = spec.options.checked(options)
        setup = spec.setup_under(self.rules)
        self.num_players = setup.players
        self.teams = tuple(map(tuple, setup.teams)) if setup.teams else None
        self.num_rounds = setup.rounds
        self.action_names = tuple(setup.action_names)
        self.num_actions = len(self.action_names)
        self.deck = tuple(setup.card_names[card] for card in setup.deck)
        self.reward_range = (float(setup.reward_range[0]), float(setup.reward_range[1]))
        self.layout = Layout(spec.observation, setup.sizes)
        self.observation_size = self.layout.size
        self.state_layout = Layout(spec.full_view, setup.sizes)
        self.state_size = self.state_layout.size
        self.event_kinds = (*COMMON_KINDS, *spec.events.kinds)
        highest = {"kind": len(self.event_kinds) - 1, "seat": setup.players - 1}
        self.event_layout = Layout(Event, {**highest, "seats": setup.players})
        self.event_size = self.event_layout.size
        self.outcome_fields = {**spec.outcomes.fields, **COMMON_FIELDS}

        self.spec, self.setup = spec, setup
        self.kernel = Kernel(engine_of(spec), spec.rules_record(setup), spec.state_dtype)
        self._action_ids = {name: action for action, name in enumerate(self.action_names)}
        self._card_ids = dict(zip(self.deck, setup.deck, strict=True))
        self.card_names = tuple(setup.card_names)
        self._seat_names = tuple(f"Seat {seat}" for seat in range(self.num_players))
        self._blank_journals: dict[int, JournalArrays] = {}  # of one table, by their size
        self._plain_rules = as_plain(self.kernel.rules[0])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LoadedGame) and (self.id, self.rules) == (other.id, other.rules)

    def __hash__(self) -> int:
        return hash((self.id, self.rules))

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        defaults = self.spec.options()
        changed = [f"{k}={value!r}" for k, value in self.rules.items() if value != defaults[k]]
        return f"cardenvs.load({', '.join([repr(self.id), *changed])})"
