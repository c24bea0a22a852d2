"""All that some short games show, as checksums. `main` works them out in a child process."""

import json
import sys
import traceback
import warnings
import zlib
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardenvs.engine.layout import Layout
from cardenvs.play.game import Game, load
from cardenvs.play.registry import find
from cardenvs.play.turn import Turn
from cardenvs.testing.faults import Fault
from cardenvs.testing.trial import Trial, legal_actions

# The actions for a turn, as an agent's `act_batch` gives them.
_Actor = Callable[[Turn], ArrayLike]


def checksums(
    game: Game, seed: int, steps: int, act: _Actor | None = None
) -> Iterator[tuple[str, int]]:
    """Each with what it is of. Row 0 plays at random and fouls, and `act` may play row 1."""
    batch, can_resample = game.batch(2, seed, threads=2), Trial(game).can_resample
    step = batch.reset()
    for number in range(steps + 1):
        place = f"game.batch(2, seed={seed}) after {number} steps"
        yield from _by_field(f"{place}, observation", game.layout, step.observation)
        yield from ((f"{place}, step.{name}", _crc(array)) for name, array in vars(step).items())
        if number % 23 == 5:
            yield from _by_field(f"{place}, state", game.state_layout, batch.state())
            yield from _by_field(f"{place}, seat 1's observation", game.layout, batch.observe(1))
            if can_resample:
                worlds = batch.take([0, 1])
                worlds.resample(number % game.num_players, seed)
                yield from _by_field(f"{place}, resampled", game.state_layout, worlds.state())
        if not step.action_mask.any(axis=1).all():
            raise Fault(f"find_legal allows no action, or no seat is to act\n  at: {place}")
        actions = batch.random_actions()
        if act:
            actions[1:] = act(batch.turn([1]))
        if (fouls := batch.records["fouls_below"][0]) and number % 17 == 16:
            actions[0] = number % fouls
        step = batch.step(actions)

    table = game.table(seed)
    while len(table.history) < 20 and not table.done:
        legal = legal_actions(table)
        table.play(np.ravel(act(table.turn()))[0] if act else legal[seed % len(legal)])
    text = (table.resample(0, seed) if can_resample else table).render()
    text += table.information_state(1) + str(table.state().tolist())
    yield f"game.table(seed={seed}) after {len(table.history)} moves", zlib.crc32(text.encode())
    for move in range(steps):
        if not table.done:
            legal = legal_actions(table)
            table.play(legal[move % len(legal)])
    place = f"game.table(seed={seed}) after {len(table.history)} moves"
    yield f"{place}, events(1)", _crc(table.events(1))
    yield from ((f"{place}, outcome {name!r}", _crc(each)) for name, each in table.outcome.items())


def _by_field(what: str, layout: Layout, arrays: NDArray[Any]) -> Iterator[tuple[str, int]]:
    return ((f"{what}, field {name!r}", _crc(arrays[:, at])) for name, at in layout.items())


def _crc(array: NDArray[Any]) -> int:
    return zlib.crc32(array.tobytes())


def main() -> None:
    """Read a job from the file that the command names, and write the answer over it."""
    path = Path(sys.argv[1])
    path.write_text(json.dumps(_answer(**json.loads(path.read_text("utf-8")))), "utf-8")


def _answer(game_id: str, modules: list[str], runs: list[Any]) -> dict[str, Any]:
    try:
        for module in modules:
            import_module(module)
        find(game_id)
    except Exception as error:
        return {"unloadable": f"{type(error).__name__}: {error}"}
    warnings.simplefilter("error", RuntimeWarning)  # as NumPy says that something overflowed
    found: list[dict[str, int]] = []
    try:
        for options, seed, steps in runs:
            found.append({})
            for place, checksum in checksums(load(game_id, **options), seed, steps):
                found[-1][place] = checksum
    except Fault as fault:
        return {"found": found, "fault": str(fault)}
    except Exception as error:
        place = next(reversed(found[-1]), f"seed {seed}, the first deal").partition(", step.")[0]
        frames = "".join(traceback.format_tb(error.__traceback__)[-5:]).rstrip()
        what = f"as plain Python it raises {type(error).__name__}: {error}"
        return {"found": found, "fault": f"{what}\n  last good: {place}\n{frames}"}
    return {"found": found}
