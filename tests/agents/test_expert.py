"""The expert, and the search that knows its opponents."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from cardagents.searching.expert import strongest
from tests.agents.networks import write_weights
from tests.agents.test_solver import from_the_end
from tests.agents.test_weights import random_layers
from tests.common.helpers import positions, twins

pytestmark = pytest.mark.slow

QUICK = "expert:budget=400"
SAVED = Path(__file__).parents[1] / "saved"
LEDUC = cardenvs.load("leduc")
FOR_TWO = {"players": 2, "rounds": 1, "surplus": "remove_hidden"}


def test_it_does_not_peek(default_game):
    expert, network = (cardagents.make(name, default_game, 1) for name in (QUICK, "pretrained-v2"))
    compared = its_own = 0
    for table, twin, seat in twins(default_game, attempts=700):
        if seat == table.player:
            action = expert.act(table)
            assert action == expert.act(twin) == expert.act(table.resample(seat, seed=5))
            compared, its_own = compared + 1, its_own + (action != network.act(table))
    assert compared > its_own > 0


def test_batches_threads_and_pickles_change_no_choice(default_game, many_cores):
    tables = [table.copy() for table in positions(default_game.table(0))][:-1][:24]
    expert, turn = cardagents.make(QUICK, default_game, 0), default_game.batch_from(tables).turn()
    choices = [expert.act(table) for table in tables]
    turn.observation[:] = turn.action_mask[:] = 0
    for twin in (
        pickle.loads(pickle.dumps(expert)),
        cardagents.make(QUICK, default_game, 0, threads=3),
    ):
        assert twin.act_batch(turn).tolist() == choices
    one, other = (
        cardagents.arena(default_game, "expert:budget=50", "heuristic", 2, threads=threads, keep=1)
        for threads in (1, 2)
    )
    assert np.array_equal(one.rewards, other.rewards)
    (((deal, seat), table),) = one.tables.items()
    assert table.returns[seat] == pytest.approx(one.rewards[deal, seat] * default_game.num_rounds)


def test_it_beats_its_network():
    game = cardenvs.load("shithead")
    assert cardagents.arena(game, QUICK, "pretrained-v2", 60, 20262).interval[0] > 0


def test_it_needs_no_torch():
    code = (
        "import sys; sys.modules['torch'] = None; import cardagents, cardenvs; "
        "game = cardenvs.load('schafkopf'); table = game.table(0); "
        "assert cardagents.make('expert', game).act(table) in table.legal_actions()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_it_needs_its_networks_rules_and_else_the_search_is_strongest():
    usual, other = cardenvs.load("schafkopf"), cardenvs.load("schafkopf", kontra=False)
    assert [strongest(g) for g in (usual, other, LEDUC)] == ["expert", "search", "expert"]
    assert [cardagents.make(name, usual).name for name in ("expert", QUICK)] == ["expert", QUICK]
    with pytest.raises(ValueError, match="kontra=true"):
        cardagents.make("expert", other)
    with pytest.warns(UserWarning, match="may play worse"):
        cardagents.make("expert:strict=false", other)
    with pytest.raises(ValueError, match="needs pretrained-v2 or a setting network=PATH"):
        cardagents.make("expert", cardenvs.load("leduc", ranks=4))


@pytest.mark.parametrize(
    ("name", "options", "moves"),
    [("durak", {}, 16), ("president", {"players": 2, "rounds": 1, "deck": (2, 2, 3, 3, 4)}, 99)],
)
def test_it_plays_perfectly_once_it_knows_all_cards(name, options, moves, tmp_path):
    game = cardenvs.load(name, **options)
    write_weights(path := tmp_path / "net", game, random_layers(game))
    expert, mattered = cardagents.make("expert", game, 0, network=path, budget=2000), 0
    for table in (each for seed in range(20) for each in from_the_end(game, seed)[:moves]):
        if name == "durak" and table.observe(0)[game.layout["talon"]].any():
            continue
        values = cardagents.open_values(table)
        if len(set(values.values())) > 1:
            assert values[expert.act(table)] == max(values.values())
            mattered += 1
    assert mattered >= 20


def test_in_a_lost_endgame_it_tries_its_actions():
    game = cardenvs.load("durak")
    expert, tried = cardagents.make("expert", game, 0), []
    for table in (each for seed in range(30) for each in from_the_end(game, seed)[:10]):
        if set(cardagents.open_values(table).values()) == {-1}:
            tried.append(np.nanmax(expert.search(table.turn()).gains))
    assert max(tried) > 0


def test_any_network_makes_an_expert_under_its_own_rules(tmp_path):
    game = cardenvs.load("durak", players=3, ranks=6, transfer=True)
    write_weights(path := tmp_path / "net", game, random_layers(game))
    result = cardagents.arena(game, f"expert:network={path}:budget=600", path, 20)
    assert result.agent == f"expert:network={path}:budget=600"
    assert result.interval[0] > 0
    with pytest.raises(ValueError, match="players"):
        cardagents.make("expert", cardenvs.load("durak"), network=path)


@pytest.mark.parametrize(
    ("source", "options", "parts"),
    [
        ("0.2.0/run", {"rounds": 2}, 4),
        ("warm.safetensors", {}, 3),  # with a value and no belief
        ("warm.onnx", {}, 2),
        ("leduc.onnx", {}, 2),  # which reads events
    ],
)
def test_it_takes_the_heads_that_a_stored_network_has(source, options, parts):
    game = cardenvs.load("leduc", **options)
    expert = pickle.loads(pickle.dumps(cardagents.make("expert", game, 0, network=SAVED / source)))
    assert len(expert.search_parts) == parts
    assert np.isfinite(expert.search(game.table(0).turn()).gains).sum() == 2


@pytest.mark.parametrize("path", ["007", "1e3", "a b, ü", "12:30", "lr=3", "a\nb", "x" * 240])
def test_its_network_may_lie_at_any_path(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_weights(path, LEDUC, random_layers(LEDUC))
    names = {
        cardagents.make(f"expert:budget=9:network={path}", LEDUC).name,
        cardagents.make(f"expert:network={path}:strict=false:budget=9", LEDUC).name,
        cardagents.make("expert", LEDUC, network=Path(path), budget=9).name,
    }
    assert len(names) == 1
    assert names.pop().startswith("expert:network=")


def test_what_is_no_network_is_refused():
    for network, cause in [("runs/none", "runs/none"), ("", "must be a path"), (3, "not 3")]:
        with pytest.raises((FileNotFoundError, TypeError), match=cause):
            cardagents.make("expert", LEDUC, network=network)


def exact_mean(game, agent, field):
    seatings = [agent, field], [field, agent]
    return np.mean([cardagents.exploitability(game, s).values[n] for n, s in enumerate(seatings)])


@pytest.mark.parametrize("field", ["random", "heuristic", "solved"])
@pytest.mark.parametrize(
    ("name", "options", "share"),
    [("leduc", {}, 0.7), ("president", FOR_TWO | {"deck": (2, 2, 3)}, 0.99)],
)
def test_the_response_finds_most_of_the_exact_gain(name, options, share, field):
    game = cardenvs.load(name, **options)
    field = cardagents.solve(game, 3) if field == "solved" else field
    exact = cardagents.exploitability(game, field).exploitability
    # With the usual budget, one seed in six leaves President's response just short of that share.
    budget = {"budget": 24_000} if name == "president" else {}
    found = exact_mean(game, cardagents.best_response(game, field, **budget), field)
    assert share * exact - 1e-9 <= found <= exact + 1e-9


def test_the_command_bounds_a_game_by_search():
    words = ["exploit", "leduc", "random", "--deals", "40", "--json"]
    found = json.loads(CliRunner().invoke(app, words).stdout)
    assert found["agent"] == "best response to random"
    assert 0 < found["interval"][0] < 2.374
    assert "one agent for all seats" in CliRunner().invoke(app, [*words, "random"]).stderr
