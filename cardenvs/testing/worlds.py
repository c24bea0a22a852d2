"""Resampled worlds, which a seat cannot tell from the true one."""

from collections.abc import Callable
from functools import partial
from random import Random

from cardenvs.compiler.interpreter import opened
from cardenvs.engine.chance import derive
from cardenvs.episodes.worlds import Draw
from cardenvs.errors import IllegalAction
from cardenvs.play.table import Table
from cardenvs.testing import comparing
from cardenvs.testing.faults import Fault, deal_of
from cardenvs.testing.trial import Trial
from cardenvs.testing.twins import Twins

_SWAPS, _MOVES_ON = 8, 100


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
    world = _sound_world(table, seat, call, lambda: table.resample(seat, seed))
    fault = _unlike_the_batch(table, world, seat, seed) or _peeks(table, world, seat, seed + 1)
    if fault := fault or _plays_on_unlike(table.resample(seat, seed), world.copy(), seed):
        raise Fault(f"{fault}\n  {call}: {deal_of(world)}", table, seat)


def _require_sound_swaps(table: Table, seat: int, seed: int) -> None:
    """The two kernels run as plain Python here, which spares compiling them."""
    if table.done:
        return
    game, key = table.game, derive(seed, 0)
    spec, rules = game.spec, opened(game.kernel.rules, 0)
    record = table.resample(seat, seed).records
    for number in range(_SWAPS):
        changed = record.copy()
        if spec.swap_hidden(opened(changed, 0), rules, seat, derive(key, number)):
            record = changed
    shuffled = record.copy()
    spec.shuffle_unseen(opened(shuffled, 0), rules, key)
    for name, states in {"swap_hidden": record, "shuffle_unseen": shuffled}.items():
        draw = Draw(table.copy, seat, states, seed)
        world = _sound_world(table, seat, name, partial(getattr, draw, "told"))
        for other in range(game.num_players):
            seen = game.kernel.observations(record, [other])[0], world.observe(other)
            if how := comparing.difference(*(comparing.observed(game, each) for each in seen)):
                what = f"after {name}, seat {other}'s view is not that of its deal and moves"
                raise Fault(f"{what}: {how}", table, seat)


def _sound_world(table: Table, seat: int, call: str, draw: Callable[[], Table]) -> Table:
    try:
        world = draw()._tell()
    except IllegalAction as error:
        raise Fault(f"the moves cannot be made after {call}: {error}", table, seat) from error
    what = f"the seat can tell a world apart after {call}"
    Twins(table, world, seat).require_alike(what, comparing.view, comparing.past, comparing.turns)
    if sorted(world._deals[-1]) != sorted(table.game.setup.deck):
        what = f"after {call}, the deal {deal_of(world)} is not an order of the deck"
        raise Fault(what, table, seat)
    return world


def _unlike_the_batch(table: Table, world: Table, seat: int, seed: int) -> str | None:
    """The kernel's draw must be the very world that the retold deal and moves lead to."""
    game, batch = table.game, table.game.batch_from([table])
    batch.resample(seat, seed)
    turn, seen = batch.turn(), [batch.observe(other)[0] for other in range(game.num_players)]
    drawn = comparing.shown_by(game, turn.seat[0], batch.state()[0], turn.action_mask[0], seen)
    how = comparing.difference(drawn, comparing.position(world) | comparing.observations(world))
    return how and (
        "the record that resample leaves is not the one that its deal and moves lead to "
        f"(with has_seen, no other field may depend on a hidden card): {how}"
    )


def _plays_on_unlike(drawn: Table, told: Table, seed: int) -> str | None:
    """A world is played on as the kernel drew it, and its past is made up only later."""
    chance = Random(seed)
    for moves in range(1, _MOVES_ON):
        if told.done:
            break
        drawn.play(action := chance.choice(told.legal_actions()))
        told.play(action)
        if (drawn.state() != told.state()).any() or drawn.legal_actions() != told.legal_actions():
            return (
                f"after {moves} more move(s), the record that resample leaves has led elsewhere "
                "than its deal and moves: retell must put the cards to come in the record's order"
            )
    return None


def _peeks(table: Table, world: Table, seat: int, seed: int) -> str | None:
    one, other = table.resample(seat, seed), world.resample(seat, seed)
    if _story(one) != _story(other):
        return (
            f"resample or retell looks at the hidden cards: with seed {seed} it draws "
            f"{deal_of(one)} from the true table, and {deal_of(other)} from a resampled one"
        )
    if not one.records["key"] == other.records["key"] != table.records["key"]:
        return "a resampled world's coming deals are not drawn anew"
    return None


def _story(table: Table) -> object:
    return table._history.moves, table._history.decks[-1].tolist(), table._history.all_rolls()
