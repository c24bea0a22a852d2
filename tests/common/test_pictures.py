import pickle
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest
from matplotlib.image import imread

from tests.common.helpers import check, env_of


def test_the_picture_of_all_cards_shows_the_hidden_ones(game):
    table = game.table(1)
    assert any(table.resample(0, n).picture().svg() != table.picture().svg() for n in range(5))


def test_positions_are_drawn_and_moves_told_and_only_the_mover_hears_a_secret(game):
    check("display", game)


def test_the_environments_give_pixels_of_the_seats_view(default_game):
    env = env_of(default_game, render_mode="rgb_array")
    env.reset(seed=0)
    table, pixels = env.table, env.render()
    assert (pixels.shape, pixels.dtype) == ((768, 1088, 3), np.uint8)
    assert np.array_equal(pixels, table.picture(table.player).array())
    assert not np.array_equal(pixels, table.picture().array())
    name = f"cardenvs/{default_game.id.capitalize()}"
    single = gymnasium.make(name, render_mode="rgb_array", seat=table.player)
    single.reset(seed=0)
    assert np.array_equal(single.render(), pixels)


def test_without_a_desktop_human_mode_prints_and_still_pickles(default_game, capsys):
    env = env_of(default_game, render_mode="human")
    env.reset(seed=0)
    pickle.loads(pickle.dumps(env)).render()
    env.close()
    assert capsys.readouterr().out == 2 * f"{env.table.render(env.table.player)}\n\n"


def test_a_picture_is_saved_and_shows_itself_in_a_notebook(default_game, tmp_path):
    table = default_game.table(0)
    table.names = ["<b>&$x$ 麻", *table.names[1:]]
    picture = table.picture()
    picture.save(tmp_path / "a.png")
    picture.save(tmp_path / "a.svg")
    assert np.array_equal((imread(tmp_path / "a.png")[..., :3] * 255).round(), picture.array())
    assert (tmp_path / "a.svg").read_text("utf-8") == table._repr_svg_() == picture._repr_svg_()
    assert table.names[0] in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    with pytest.raises(ValueError, match="must end in"):
        picture.save(tmp_path / "a.gif")
