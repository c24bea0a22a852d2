"""A seat's information state and its events hold all that it saw, and nothing else."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from cardenvs.engine.events import most_in_a_round
from cardenvs.engine.rolls import rolls_of
from cardenvs.play.table import Table
from cardenvs.testing.comparing import Events, Parts, difference, observed
from cardenvs.testing.faults import Fault, deal_of
from cardenvs.testing.trial import LONGEST_EPISODE, Trial, last, positions
from cardenvs.testing.twins import with_cards_swapped

_WINDOW = 24


def information_states(trial: Trial) -> int:
    """Information states differ exactly when what a seat saw differs, and they only grow."""
    _require_growth(trial)
    return _one_to_one(
        _early_worlds(trial),
        _experiences,
        "facts omits what the observation showed or a move that the seat saw",
        "facts tells what no observation showed",
    )


def events(trial: Trial) -> int:
    """A seat's events differ exactly when its information states do, and stay in bounds."""

    def of_each_seat(table: Table) -> Iterator[Parts]:
        for seat in range(trial.game.num_players):
            yield {"they": Events(trial.game, table.events(seat).tobytes())}

    for seed in trial.seeds(2):
        _require_bounds(last(positions(trial.game.table(seed), seed)))
    causes = "events tell what facts does not", "events omit what facts tells"
    compared = _one_to_one(_near_misses(trial), of_each_seat, *causes)
    _require_the_same_in_a_batch(trial)
    return compared


def _one_to_one(
    tables: Iterable[Table],
    of_each_seat: Callable[[Table], Iterable[Parts]],
    if_they_tell_more: str,
    if_they_tell_less: str,
) -> int:
    """Two seats must have the same parts exactly if they have the same information state."""
    by_text: dict[str, tuple[Parts, str]] = {}
    by_parts: dict[tuple[object, ...], tuple[str, str]] = {}
    for table in tables:
        deal = deal_of(table)
        for seat, parts in enumerate(of_each_seat(table)):
            text = table.information_state(seat)
            other_parts, other_deal = by_text.setdefault(text, (parts, deal))
            if how := difference(parts, other_parts):
                what = f"{if_they_tell_more}: {how}"
                raise Fault(f"{what}\n  against the deal: {other_deal}", table, seat)
            other_text, other_deal = by_parts.setdefault(tuple(parts.values()), (text, deal))
            if how := difference(text, other_text):
                what = f"{if_they_tell_less}: the texts differ {how}"
                raise Fault(f"{what}\n  against the deal: {other_deal}", table, seat)
    return len(by_text)


def _early_worlds(trial: Trial) -> Iterator[Table]:
    """One seat's worlds differ a little from the true one for the other seats."""
    for seed in trial.seeds(3):
        for table, viewer in trial.some_positions(seed, share=0.15):
            if table.rounds_over or len(table._history.moves) > 60:
                break
            yield table.copy()
            yield from (table.resample(viewer, n) for n in range(2 * trial.can_resample))


def _experiences(table: Table) -> list[Parts]:
    """Of each seat, in a first round: each move as it was seen, and each observation."""
    again, game = table.copy(), table.game
    again._redeal(table._history.decks[0].tolist())
    seen: list[Parts] = [{"the seat": seat} for seat in range(game.num_players)]
    for number, scene in enumerate(table._history.round_so_far(0)):
        if number:
            _, mover, action = scene.moves[-1]
            again.play_with_rolls(action, rolls_of(scene.state))
        for seat, parts in enumerate(seen):
            if number:
                parts[f"move {number}"] = mover, action if mover == seat else scene.state.shown
            parts[f"the observation after {number} moves"] = observed(game, again.observe(seat))
    return seen


def _require_growth(trial: Trial) -> None:
    game, told, text = trial.game, "", ""
    untold = game.table(2)
    for table in islice(positions(game.table(2)), trial.scaled(LONGEST_EPISODE // 2)):
        if not (text := table.information_state(1)).startswith(told):
            raise Fault("the information state has lost or changed its beginning", table, 1)
        told, moves = text.rpartition("\n")[0], len(table._history.moves)
    for *_, action in table._history.moves[:moves]:
        untold.play(action)
    if how := difference(text, untold.information_state(1)):
        what = f"facts depends on more than its scene: told late, the text differs {how}"
        raise Fault(what, untold, 1)
    if text.count("\nScores: ") != untold.rounds_over:
        raise Fault("the information state lacks a line of scores for each round", untold, 1)


def _near_misses(trial: Trial) -> Iterator[Table]:
    """Tables that differ a little, each also after one more move, which may show the difference."""
    rng = random.Random(0)
    for table, viewer, seed in trial.sample(3, share=0.1):
        worlds = [table.resample(viewer, seed + n) for n in range(2 * trial.can_resample)]
        swapped = [] if table.rounds_over else [with_cards_swapped(table, rng) for _ in range(3)]
        action = rng.choice(table.legal_actions())
        if (fouls := int(table.records["fouls_below"][0])) and rng.random() < 0.3:
            action = rng.randrange(fouls)
        for each in filter(None, [table.copy(), *worlds, *swapped]):
            yield each
            if action in each.legal_actions() or action < each.records["fouls_below"][0]:
                each.play(action)
                yield each


def _require_bounds(table: Table) -> None:
    game, layout = table.game, table.game.event_layout
    most = most_in_a_round(game.setup, game.spec.events)
    for seat in range(game.num_players):
        seen = table.events(seat)
        for number in np.flatnonzero(((seen < layout.low) | (seen > layout.high)).any(axis=1)):
            raise Fault(f"an event has no such kind or seat: {seen[number].tolist()}", table, seat)
        openings = np.flatnonzero(seen[:, 0] == game.event_kinds.index("round"))
        if (longest := np.diff([*openings, len(seen)]).max()) > most:
            raise Fault(f"a round has {longest} events, but `most` allows {most}", table, seat)


def _require_the_same_in_a_batch(trial: Trial) -> None:
    game = trial.game
    batch, table = game.batch(1, 0, events=_WINDOW), game.table(0)
    for number in range(trial.scaled(200)):
        seat = number % game.num_players
        latest, (kept,) = table.events(seat)[-_WINDOW:], batch.events(seat)
        if how := difference(*(Events(game, e.tobytes()) for e in (latest, kept[-len(latest) :]))):
            raise Fault(f"the latest events of a table and a batch differ {how}", table, seat)
        batch.step(actions := batch.random_actions())
        table.play(actions[0])
        table = table.next_episode() if table.done else table
