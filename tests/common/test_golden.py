"""The same seed, options and actions give the same observations and rewards, for ever.

Each file in tests/golden is replayed from the moves that it lists. To write the file of a new
game, run `python -m tests.common.test_golden GAME`.
"""

import sys

import cardenvs
from cardenvs.testing import check_golden, write_golden
from tests.catalog import golden_file
from tests.common.helpers import sensible_move


def test_golden_playthrough(default_game):
    check_golden(default_game, golden_file(default_game.id))


if __name__ == "__main__":
    game = cardenvs.load(sys.argv[1])
    write_golden(game, golden_file(game.id), sensible_move)
