"""The common tests, for anyone's game. They need neither pytest nor a clone of the repository.

`check_game("mygame")` runs them all, and so does `python -m cardenvs.testing mygame`. For a
pytest of each:

    @pytest.mark.parametrize("check", cardenvs.testing.CHECKS, ids=str)
    def test_my_game(check):
        check("mygame")

What belongs here is every check that a game's own code can fail.
"""

from cardenvs.testing.checks import CHECKS, check_game
from cardenvs.testing.faults import Skipped
from cardenvs.testing.golden import check_golden, playthrough, write_golden
from cardenvs.testing.running import Check, Outcome

__all__ = [
    "CHECKS",
    "Check",
    "Outcome",
    "Skipped",
    "check_game",
    "check_golden",
    "playthrough",
    "write_golden",
]
