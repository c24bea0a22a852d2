"""A deal leaves nothing of the last round or episode behind.

The engine deals over the old record, without clearing it. A field that differs does no harm by
itself, so the checks play on and see whether it ever shows.
"""

from dataclasses import replace
from itertools import islice

import numpy as np

from cardenvs.engine.contract import BaseState
from cardenvs.play.game import Game, load
from cardenvs.play.table import Table
from cardenvs.support.arrays import Records
from cardenvs.testing.comparing import play_on_alike
from cardenvs.testing.faults import Skipped
from cardenvs.testing.trial import LONGEST_EPISODE, Trial, last, positions


def new_episodes(trial: Trial) -> int:
    """`start` and `deal` leave nothing of the last episode behind, finished or not."""
    game, compared = trial.game, 0
    for seed in trial.seeds(2):
        for moves in (LONGEST_EPISODE, seed % 3 if trial.is_short else 9 + seed):
            record = _started(game, last(positions(game.table(seed), seed), moves).records)
            what = "an episode depends on the one before it, so start or deal forgets a field"
            compared += _compare_dealt_over(trial, game.table(seed + 1), record, what)
    return compared


def new_rounds(trial: Trial) -> int:
    """`deal` leaves nothing of the last round behind, but for the fields that `start` sets."""
    game, compared = _with_several_rounds(trial.game), 0
    kept = _fields_that_start_sets(game)
    cleared = [name for name in _own_fields(game) if name not in kept]
    for seed in replace(trial, game=game).seeds(2):
        tables = islice(positions(game.table(seed), seed), LONGEST_EPISODE)
        if table := next((table for table in tables if table.rounds_over), None):
            record = table.records.copy()
            what = "dealing a later round twice changes it, so deal reads a field that it writes"
            compared += _compare_dealt_over(trial, table.copy(), record, what)
            for name in cleared:
                record[name] = 0
            what = "deal forgets a field of the last round (start must set one that carries over)"
            compared += _compare_dealt_over(trial, table, record, what)
    return compared


def _with_several_rounds(game: Game) -> Game:
    if game.num_rounds > 1:
        return game
    for rounds in (3, 2) * ("rounds" in game.rules):
        try:
            longer = load(game.id, **{**game.rules, "rounds": rounds})
        except (TypeError, ValueError):
            continue
        if longer.num_rounds > 1:
            return longer
    raise Skipped("an episode has one round, and no option `rounds` makes it longer")


def _compare_dealt_over(trial: Trial, table: Table, record: Records, what: str) -> int:
    """Of a table that has just been dealt, with the same deal on top of `record`."""
    twin = table.copy()
    twin._history.openings[-1] = record
    twin._redeal(table._history.decks[-1].tolist())
    suspects = [
        repr(name)
        for name in _own_fields(table.game)
        if not np.array_equal(table.records[name], twin.records[name])
    ]
    what += f" (after the deal, the records differ in {', '.join(suspects)})" * bool(suspects)
    return play_on_alike(table, twin, what, table.seed, max(trial.scaled(100), 30))


def _started(game: Game, record: Records) -> Records:
    record = record.copy()
    game.kernel.drivers.start_table(record, game.kernel.rules, 0, 0, 0)
    return record


def _own_fields(game: Game) -> list[str]:
    spec = game.spec
    names = spec.state_dtype.names or ()
    return [name for name in names if hasattr(spec.state, name) and not hasattr(BaseState, name)]


def _fields_that_start_sets(game: Game) -> list[str]:
    zeros, ones = game.kernel.blank_records(1), game.kernel.blank_records(1)
    for name in _own_fields(game):
        ones[name] = 1
    zeros, ones = _started(game, zeros), _started(game, ones)
    return [name for name in _own_fields(game) if (zeros[name] == ones[name]).any()]
