"""A seat's events tell what its information state does, no more and no less."""

import random
from collections.abc import Iterator

import numpy as np

from cardenvs.engine.events import most_in_a_round
from cardenvs.play.table import Table
from cardenvs.support.arrays import Bytes
from cardenvs.testing.faults import Fault, deal_of, text_difference
from cardenvs.testing.trial import Trial, last, positions
from cardenvs.testing.twins import with_cards_swapped

_WINDOW = 24


def events(trial: Trial) -> int:
    """A seat's events differ exactly when its information states do, and stay in bounds."""
    for seed in trial.seeds(2):
        _require_bounds(last(positions(trial.game.table(seed), seed)))
    by_text: dict[str, tuple[Bytes, str]] = {}
    by_events: dict[bytes, tuple[str, str]] = {}
    for table in _near_misses(trial):
        deal = deal_of(table)
        for seat in range(trial.game.num_players):
            text, seen = table.information_state(seat), table.events(seat)
            other_seen, other_deal = by_text.setdefault(text, (seen, deal))
            if difference := events_difference(table, seen, other_seen):
                what = f"events tell what facts does not: they differ {difference}"
                raise Fault(f"{what}\n  against the deal: {other_deal}", table, seat)
            other_text, other_deal = by_events.setdefault(seen.tobytes(), (text, deal))
            if difference := text_difference(text, other_text):
                what = f"events omit what facts tells: the texts differ {difference}"
                raise Fault(f"{what}\n  against the deal: {other_deal}", table, seat)
    _require_the_same_in_a_batch(trial)
    return len(by_text)


def events_difference(table: Table, one: Bytes, other: Bytes) -> str | None:
    if one.tobytes() == other.tobytes():
        return None
    shared = min(len(one), len(other))
    number = int(np.append((one[:shared] != other[:shared]).any(axis=1), True).argmax())
    kinds = table.game.event_kinds
    mine, theirs = (
        [str((kinds[k], *rest)) for k, *rest in each[number : number + 1].tolist()] or ["nothing"]
        for each in (one, other)
    )
    return f"in event {number}: {mine[0]} against {theirs[0]}"


def _near_misses(trial: Trial) -> Iterator[Table]:
    """Tables that differ a little, each also after one more move, which may show the difference."""
    rng = random.Random(0)
    for table, viewer, seed in trial.sample(3, share=0.1):
        worlds = [table.resample(viewer, seed + n) for n in range(2 * trial.can_resample)]
        swapped = [] if table._round else [with_cards_swapped(table, rng) for _ in range(3)]
        action = rng.choice(table.legal_actions())
        if (fouls := int(table._states["fouls_below"][0])) and rng.random() < 0.3:
            action = rng.randrange(fouls)
        for each in filter(None, [table.copy(), *worlds, *swapped]):
            yield each
            if action in each.legal_actions() or action < each._states["fouls_below"][0]:
                each.play(action)
                yield each


def _require_bounds(table: Table) -> None:
    game, layout = table.game, table.game.event_layout
    most = most_in_a_round(game._setup, game._spec.events)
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
        if difference := events_difference(table, latest, kept[-len(latest) :]):
            raise Fault(
                f"the latest events of a table and a batch differ {difference}", table, seat
            )
        batch.step(actions := batch.random_actions())
        table.play(actions[0])
        table = table._next_episode() if table.done else table
