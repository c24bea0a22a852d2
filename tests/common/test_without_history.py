"""The table of a turn whose batch kept no history."""

import numpy as np
import pytest


def test_at_the_first_move_it_is_a_world_with_no_past(default_game):
    true = default_game.table(0)
    table = true.turn().worlds(2, 5).turn().table(0, 3)
    assert np.array_equal(table.observe(table.player), true.observe(true.player))
    with pytest.raises(ValueError, match="has no past"):
        table.information_state(table.player)
