"""The same seed, options and actions give the same observations and rewards, for ever.

Each file in tests/golden is replayed from the moves that it lists. To write the file of a new
game, run `python -m tests.common.test_golden GAME`.
"""

import re
import sys
import zlib

import numpy as np

import cardagents
import cardenvs
from cardagents.policies.catalog import baseline
from tests.catalog import golden_file

SEED = 5
LOOK_AT_MOVE = 20


def playthrough(game, choose):
    table, lines = game.table(SEED), [f"{game!r}.table(seed={SEED})"]
    lines += ["", table.render(), "", "move, checksum of all observations, seat: action [legal]"]
    while not table.done:
        number, seat, action = len(table.history), table.player, choose(table)
        if number == LOOK_AT_MOVE:
            lines += ["", table.render(seat), "", *fields(game, table.observe(seat)), ""]
        seen = b"".join(table.observe(each).tobytes() for each in range(game.num_players))
        legal = ", ".join(game.action_names[each] for each in table.legal_actions())
        checksum = zlib.crc32(seen + table.state().tobytes())
        lines.append(f"{number:3} {checksum:08x} seat {seat}: {action} [{legal}]")
        table.play(action)
    return "\n".join([*lines, "", table.render(), ""])


def fields(game, observation):
    yield "The seat's observation, as index=value where that is not 0:"
    for name, where in game.layout.items():
        values = observation[where]
        yield " ".join([f"  {name}:", *(f"{n}={values[n]}" for n in np.flatnonzero(values))])


def test_golden_playthrough(default_game):
    golden = golden_file(default_game.id).read_text(encoding="utf-8")
    moves = iter(re.findall(r"seat \d: (.+) \[", golden))
    assert playthrough(default_game, lambda table: next(moves)) == golden


if __name__ == "__main__":
    game = cardenvs.load(sys.argv[1])
    agent = cardagents.make(baseline(game), game, seed=0)
    text = playthrough(game, lambda table: game.action_names[agent.act(table)])
    golden_file(game.id).write_text(text, encoding="utf-8")
