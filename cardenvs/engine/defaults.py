"""The parts of a `GameSpec` that a simple game leaves out, derived from those that it gives."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from cardenvs.compiler.interpreter import PlainRow
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.compiler.views import rest_of
from cardenvs.engine import contract
from cardenvs.engine.chance import derive, draw
from cardenvs.engine.contract import NOBODY, BaseRules, BaseState, deck_space
from cardenvs.engine.display import Display, Place, Tableau
from cardenvs.engine.layout import Layout, feature
from cardenvs.engine.options import Options
from cardenvs.engine.scene import Retold, Scene
from cardenvs.engine.setup import Setup
from cardenvs.support.arrays import Bytes

# (state, rules, seat, out)
Observe: TypeAlias = Callable[[Any, Any, int, Bytes], None]
# (state, rules, seat, place in the deck order)
HasSeen: TypeAlias = Callable[[Any, Any, int, int], bool]


def extreme_setups(options: type[Options], setup: Callable[[Any], Setup]) -> Iterator[Setup]:
    """Under the default options, and with each option in turn at each of its extremes."""
    yield setup(options())
    for info in options.describe():
        for text in info.kind.extremes:
            changed = None
            with suppress(ValueError):  # it does not go together with the other defaults
                changed = options.checked(options.parse([f"{info.name}={text}"]))
            if changed is not None:
                yield setup(changed)


def rules_with(values: Mapping[str, Any]) -> type[BaseRules]:
    """A rules record with a field for each of these numbers."""
    members = {}
    for name, value in values.items():
        if np.ndim(value):
            raise TypeError(f"setup gives a list for the rule {name!r}, so GameSpec needs rules")
        members[name] = member(np.float64 if isinstance(value, float) else np.int64)
    return type("Rules", (BaseRules,), members)


@jitable
def start(state: BaseState, rules: BaseRules) -> None:
    """Nothing carries over from round to round but the scores, which the engine keeps."""


def full_view_of(observation: type, layouts: Sequence[Layout]) -> type:
    """The observation, and then those of the other seats."""
    if hasattr(observation, "other_seats"):
        raise TypeError("the default full_view has a field other_seats: give yours another name")
    low = min(int(layout.low.min()) for layout in layouts)
    high = max(int(layout.high.max()) for layout in layouts)
    meaning = "the observations of the other seats, clockwise"
    others = feature(meaning, "other_seats", "observation", low=low, high=high)
    return type("FullView", (observation,), {"other_seats": others})


def reveal_by(observe: Observe) -> Observe:
    @jitable
    def reveal(state: BaseState, rules: BaseRules, seat: int, out: Bytes) -> None:
        for places in range(1, rules.players):
            part = rest_of(out, places * rules.observation_size)
            observe(state, rules, (seat + places) % rules.players, part)

    return reveal


def keeping_the_deck(deal: Callable[[Any, Any, Bytes], None]) -> Callable[[Any, Any, Bytes], None]:
    @jitable
    def keep_and_deal(state: Any, rules: BaseRules, deck: Bytes) -> None:
        for place in range(rules.deck_size):
            state.deck[place] = deck[place]
        deal(state, rules, deck)

    return keep_and_deal


def resample_by(has_seen: HasSeen) -> Callable[[Any, Any, int, int], None]:
    @jitable
    def resample(state: Any, rules: BaseRules, seat: int, key: int) -> None:
        # From the fresh deck, so that the order of the true hidden cards cannot show.
        unseen, count = deck_space(rules), rules.deck_size
        for place in range(count):
            unseen[place] = rules.deck[place]
        for place in range(rules.deck_size):
            if has_seen(state, rules, seat, place):
                at = 0
                while unseen[at] != state.deck[place]:
                    at += 1
                count -= 1
                for later in range(at, count):
                    unseen[later] = unseen[later + 1]
        for place in range(rules.deck_size):
            if not has_seen(state, rules, seat, place):
                at = draw(derive(key, count), count)
                count -= 1
                state.deck[place], unseen[at] = unseen[at], unseen[count]

    return resample


@jitable
def swap_by_resampling(state: BaseState, rules: BaseRules, seat: int, key: int) -> bool:
    contract.resample(state, rules, seat, key)
    return True


@jitable
def shuffle_nothing(state: BaseState, rules: BaseRules, key: int) -> None:
    """All cards are dealt to the seats, or the others never come into play."""


@jitable
def no_partner(state: BaseState, rules: BaseRules, seat: int) -> int:
    return NOBODY


@jitable
def never(state: BaseState, rules: BaseRules) -> bool:
    return False


def shuffle_unseen_by(has_seen: HasSeen) -> Callable[[Any, Any, int], None]:
    @jitable
    def is_unseen(state: Any, rules: BaseRules, place: int) -> bool:
        is_seen = False
        for seat in range(rules.players):
            is_seen |= has_seen(state, rules, seat, place)
        return not is_seen

    @jitable
    def shuffle_unseen(state: Any, rules: BaseRules, key: int) -> None:
        cards, count = deck_space(rules), 0
        for place in range(rules.deck_size):
            if is_unseen(state, rules, place):
                at = draw(derive(key, count), count + 1)
                cards[count] = cards[at]
                cards[at], count = state.deck[place], count + 1
        for place in range(rules.deck_size):
            if is_unseen(state, rules, place):
                count -= 1
                state.deck[place] = cards[count]

    return shuffle_unseen


def retell_from_the_deck(past: Sequence[Scene[Any]], world: Scene[Any], seat: int) -> Retold:
    return Retold(world.state.deck[: world.rules.deck_size], [move.action for move in world.moves])


def observed_facts(observe: Observe, scene: Scene[Any], seat: int) -> dict[str, str]:
    """Each field of the seat's observation: the indices that are 1, and index=value for others."""
    size = scene.rules.observation_size
    out: Any = PlainRow(np.zeros(size, np.int8))
    observe(_flat(scene.state), _flat(scene.rules), seat, out)
    starts = {name: at for name, at in vars(scene.rules.at).items() if 0 <= at < size}
    fields = zip(starts, np.split(out.items, list(starts.values())[1:]), strict=True)
    return {
        name: " ".join(f"{n}" + f"={v}" * (v != 1) for n, v in enumerate(values.tolist()) if v)
        or "none"
        for name, values in fields
    }


def _flat(record: Any) -> Any:
    """A kernel sees a field of several dimensions as one row."""
    lists = {name: each for name, each in vars(record).items() if isinstance(each, list)}
    return SimpleNamespace(
        **vars(record) | {n: np.ravel(each).tolist() for n, each in lists.items()}
    )


def display_of(facts: Callable[[Scene[Any], int], dict[str, str]]) -> Display:
    """No cards, but in words what each seat has been shown."""
    return Display(partial(_tableau_of_facts, facts))


def _tableau_of_facts(
    facts: Callable[[Scene[Any], int], dict[str, str]], scene: Scene[Any]
) -> Tableau:
    seats = range(scene.rules.players)
    notes = [
        f"{scene.names[seat]} sees: "
        + ", ".join(f"{name} {fact}" for name, fact in facts(scene, seat).items())
        for seat in seats
        if scene.seat in (None, seat)
    ]
    return Tableau("", [Place(()) for _ in seats], notes=notes)
