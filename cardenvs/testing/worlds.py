"""Resampled worlds, which a seat cannot tell from the true one."""

import numpy as np

from cardenvs.compiler.interpreter import opened
from cardenvs.engine.chance import derive
from cardenvs.errors import IllegalAction
from cardenvs.play.access import observations
from cardenvs.play.table import Table
from cardenvs.testing.faults import (
    Fault,
    array_difference,
    deal_of,
    first_of,
    value_difference,
)
from cardenvs.testing.secrets import require_same_past, require_same_view
from cardenvs.testing.trial import Trial
from cardenvs.testing.twins import Twins

_SWAPS = 8


def resampling(trial: Trial) -> int:
    """A resampled world could have come about, and owes nothing to the true hidden cards."""
    trial.require_resampling()
    compared = 0
    for table, seat, seed in trial.sample(4, share=0.12):
        require_a_sound_world(table, seat, seed)
        _require_sound_swaps(table, seat, seed)
        compared += 1
    return compared


def require_a_sound_world(table: Table, seat: int, seed: int) -> None:
    call = f"resample({seat}, {seed})"
    try:
        world = table.resample(seat, seed)
    except IllegalAction as error:
        what = f"the moves cannot be made in the world of {call}: {error}"
        raise Fault(what, table, seat) from error
    pair, what = Twins(table, world, seat), f"the seat can tell the world of {call} apart"
    require_same_view(pair, what)
    require_same_past(pair, what)
    if fault := _unsound(pair) or _unlike_the_batch(pair, seed) or _peeks(pair, seed + 1):
        raise Fault(f"{fault}\n  {call}: {deal_of(world)}", table, seat)


def _require_sound_swaps(table: Table, seat: int, seed: int) -> None:
    """The two kernels run as plain Python here, which spares compiling them."""
    if table.done:
        return
    game, key = table.game, derive(seed, 0)
    spec, rules = game._spec, opened(game._rules_record, 0)
    record = table.resample(seat, seed)._states
    for number in range(_SWAPS):
        changed = record.copy()
        if spec.swap_hidden(opened(changed, 0), rules, seat, derive(key, number)):
            record = changed
    shuffled = record.copy()
    spec.shuffle_unseen(opened(shuffled, 0), rules, key)
    for name, states in {"swap_hidden": record, "shuffle_unseen": shuffled}.items():
        try:
            world = table._retold(states, seat, key)
        except IllegalAction as error:
            raise Fault(f"the moves cannot be made after {name}: {error}", table, seat) from error
        pair, what = Twins(table, world, seat), f"the seat can tell a world apart after {name}"
        require_same_view(pair, what)
        require_same_past(pair, what)
        if fault := _unsound(pair):
            raise Fault(f"after {name}, {fault}", table, seat)
        for other in range(game.num_players):
            seen = observations(game, record, [other])[0], world.observe(other)
            if difference := array_difference(game.layout, *seen):
                what = f"after {name}, seat {other}'s view is not that of its deal and moves"
                raise Fault(f"{what}: {difference}", table, seat)


def _unsound(pair: Twins) -> str | None:
    table, world, _ = pair
    if sorted(world._deals[-1]) != sorted(table.game._setup.deck):
        return "the deal of a resampled world is not an order of the deck"
    turns = ([move[:2] for move in each._history.moves] for each in (table, world))
    return first_of({"in a resampled world, the order of turns": value_difference(*turns)})


def _unlike_the_batch(pair: Twins, seed: int) -> str | None:
    """The kernel's draw must be the very world that the retold deal and moves lead to."""
    (table, world, seat), game = pair, pair.table.game
    batch = game.batch_from([table])
    batch.resample(seat, seed)
    legal = np.flatnonzero(batch.turn().action_mask[0]).tolist()
    differences = {
        "the state": array_difference(game.state_layout, batch.state()[0], world.state()),
        "the list of legal actions": value_difference(legal, world.legal_actions()),
    }
    for other in range(game.num_players):
        seen = batch.observe(other)[0], world.observe(other)
        differences[f"seat {other}'s observation"] = array_difference(game.layout, *seen)
    difference = first_of(differences)
    return difference and (
        "the record that resample leaves is not the one that its deal and moves lead to "
        f"(with has_seen, no other field may depend on a hidden card): {difference}"
    )


def _peeks(pair: Twins, seed: int) -> str | None:
    table, world, seat = pair
    one, other = table.resample(seat, seed), world.resample(seat, seed)
    if _story(one) != _story(other):
        return (
            f"resample or retell looks at the hidden cards: with seed {seed} it draws "
            f"{deal_of(one)} from the true table, and {deal_of(other)} from a resampled one"
        )
    if not one._states["key"] == other._states["key"] != table._states["key"]:
        return "a resampled world's coming deals are not drawn anew"
    return None


def _story(table: Table) -> object:
    return table._history.moves, table._history.decks[-1].tolist(), table._history.all_rolls()
