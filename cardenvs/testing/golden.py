"""A golden playthrough: a text that pins one seeded game, so that any change of the rules shows."""

import random
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cardenvs.errors import IllegalAction
from cardenvs.play.game import Game, load
from cardenvs.play.table import Table
from cardenvs.support.file_kinds import FileKind
from cardenvs.support.files import PathLike, write_whole
from cardenvs.testing.trial import Policy, legal_actions

_SEED = 5
_LOOK_AT_MOVE = 20
_GOLDEN = FileKind.beginning_with("a golden game", rb"cardenvs\.load\(.*\)\.table\(seed=")


def playthrough(game: Game | str, policy: Policy | None = None) -> str:
    """Play one seeded episode, and tell it with a checksum of all observations at each move.

    Args:
        game: A `Game`, or a registered name.
        policy: `(table)` gives an action, by id or by name. By default the moves are random.

    Returns:
        The text of a golden file.

    Raises:
        IllegalAction: If the policy makes an illegal move.
    """
    rng = random.Random(_SEED)
    choose = policy or (lambda table: rng.choice(legal_actions(table)))
    return "".join(f"{line}\n" for line in _lines(game, choose))


def write_golden(game: Game | str, path: PathLike, policy: Policy | None = None) -> None:
    """Write the `playthrough` into a file, to be kept with the game's tests.

    Args:
        game: A `Game`, or a registered name.
        path: The file. A golden game that is there already is replaced.
        policy: As for `playthrough`.

    Raises:
        ValueError: If the file holds something else.
        OSError: If the file cannot be written.
    """
    _GOLDEN.check_may_replace(path)
    write_whole(path, playthrough(game, policy))


def check_golden(game: Game | str, path: PathLike) -> None:
    """Replay the moves of a golden file, and compare all that the game shows with it.

    Args:
        game: A `Game`, or a registered name.
        path: A file that `write_golden` wrote.

    Raises:
        AssertionError: If the game has changed. The message has the first line that differs.
        OSError: If the file cannot be read.
    """
    golden = Path(path).read_text(encoding="utf-8")
    moves = iter(re.findall(r"^ *\d+ [0-9a-f]{8} seat \d: (.+) \[", golden, re.MULTILINE))
    text, cause = "", ""
    try:
        for line in _lines(game, lambda table: next(moves, "(the file has no more moves)")):
            text += f"{line}\n"
    except IllegalAction as error:
        cause = f"\n  and then: {error}"
    if text != golden:
        ends = ([*each.splitlines(keepends=True), "(the end)"] for each in (golden, text))
        lines = enumerate(zip(*ends, strict=False), 1)
        number, (old, new) = next((n, pair) for n, pair in lines if pair[0] != pair[1])
        raise AssertionError(
            f"golden fails: the game departs from {path} at line {number}\n"
            f"  was: {old.rstrip()}\n  now: {new.rstrip()}{cause}"
        )


def _lines(game: Game | str, policy: Policy) -> Iterator[str]:
    game = game if isinstance(game, Game) else load(game)
    table, names = game.table(_SEED), game.action_names
    yield from (f"{game!r}.table(seed={_SEED})", "", table.render(), "")
    yield "move, checksum of all observations, seat: action [legal]"
    while not table.done:
        number, seat, action = len(table._history.moves), table.player, policy(table)
        if number == _LOOK_AT_MOVE:
            yield from ("", table.render(seat), "", *_fields(table, seat), "")
        seen = b"".join(table.observe(each).tobytes() for each in range(game.num_players))
        legal = ", ".join(names[each] for each in legal_actions(table))
        checksum = zlib.crc32(seen + table.state().tobytes())
        name = action if isinstance(action, str) else names[action]
        yield f"{number:3} {checksum:08x} seat {seat}: {name} [{legal}]"
        table.play(action)
    yield from ("", table.render())


def _fields(table: Table, seat: int) -> Iterator[str]:
    yield "The seat's observation, as index=value where that is not 0:"
    for name, where in table.game.layout.items():
        values = table.observe(seat)[where]
        yield " ".join([f"  {name}:", *(f"{n}={values[n]}" for n in np.flatnonzero(values))])
