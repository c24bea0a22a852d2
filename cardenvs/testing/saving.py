"""Saved games and options come back as they were."""

import json
import pickle
from collections.abc import Callable, Iterator
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from cardenvs.engine.options import as_text
from cardenvs.interfaces.pettingzoo import CardEnv
from cardenvs.play.game import Game, load, replay
from cardenvs.play.table import Table
from cardenvs.testing.comparing import Parts, position, require_same
from cardenvs.testing.faults import Fault
from cardenvs.testing.trial import Trial, last, positions


def saved_games(trial: Trial) -> int:
    """A saved table comes back, and carries on identically."""
    saved = 0
    with TemporaryDirectory() as folder:
        for table in _tables_to_save(trial):
            _require_it_back(table, Path(folder, "game.json"))
            saved += 1
    return saved


def _tables_to_save(trial: Trial) -> Iterator[Table]:
    game, env = trial.game, CardEnv(trial.game)
    for seed in range(trial.scaled(4 if trial.is_short else 1)):
        for table, seat in trial.some_positions(seed + 2, share=0.02):
            yield table
            if trial.can_resample:
                yield table.resample(seat, 0)
    yield last(positions(game.table(3)))
    yield game.table(0, deals=[game.deck[::-1]] * game.num_rounds)
    env.reset(seed=1)
    env.reset()
    yield env.table


def _require_it_back(table: Table, path: Path) -> None:
    def as_saved(each: Table) -> Parts:
        each.save(path)
        return {
            "the game": each.game,
            "the history": each._history.moves,
            "the information state": each.information_state(1),
            "the file, saved again,": path.read_text("utf-8"),
        }

    def played_out(each: Table) -> Parts:
        end = last(positions(each.copy()))
        return position(end) | {"the score": end.returns.tolist(), "the history": end.history}

    saved = as_saved(table)
    try:
        again = replay(path)
    except ValueError as error:
        raise Fault(f"a saved game cannot be read: {error}", table) from error
    require_same("a saved game does not come back", saved, as_saved(again), table)
    what = "a saved game carries on differently, as its end shows"
    require_same(what, played_out(table), played_out(again), table)


def options(trial: Trial) -> int:
    """The options load the same game again: as they are, from JSON, from text and from a pickle."""
    game = trial.game
    names = [info.name for info in game.rules.describe()]  # such as `tariff.solo`
    settings = [f"{name}={as_text(attrgetter(name)(game.rules))}" for name in names]
    ways: dict[str, Callable[[], Game]] = {
        "as they are": lambda: load(game.id, **game.rules),
        "from JSON": lambda: load(game.id, **json.loads(json.dumps(game.rules.to_dict()))),
        f"from the text {' '.join(settings)}": lambda: load(game.id, **game.rules.parse(settings)),
        "from a pickle": lambda: pickle.loads(pickle.dumps(game)),
    }
    for way, load_again in ways.items():
        try:
            again = load_again()
        except (TypeError, ValueError) as error:
            raise Fault(f"the options cannot be loaded {way}: {error}") from error
        if again != game or hash(again) != hash(game):
            raise Fault(f"loaded {way}, the options give {again!r}")
        if again.kernel.rules.tobytes() != game.kernel.rules.tobytes():
            raise Fault(f"loaded {way}, the same options give other rules: setup must be pure")
    return len(ways)
