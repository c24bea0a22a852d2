"""What needs every card refuses a typed game that leaves one open."""

import pytest

import cardenvs
from tests.people.test_open_cards_stay_open import typed


def test_a_start_needs_all_its_cards(tmp_path):
    table = typed(tmp_path / "game.json", "leduc", "KH ? ? ? ? ?", [])
    with pytest.raises(ValueError, match=r"starts\[0\] has cards written as \?"):
        table.game.batch(2, 0, starts=[table])


def test_a_tafel_takes_only_scores_that_rest_on_no_guess(tmp_path):
    tafel, game = cardenvs.Tafel(["A", "B"]), (tmp_path / "game.json", "leduc", "KH ? ? ? ? ?")
    with pytest.raises(ValueError, match="scores rest on cards"):
        tafel.add_table(typed(*game, ["call"] * 4))
    tafel.add_table(typed(*game, ["raise", "fold"]))
    assert list(map(list, tafel.rows)) == [[1, -1]]
