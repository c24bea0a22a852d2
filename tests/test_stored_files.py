"""Whatever a release has written opens whole, and today's results keep all that theirs had.

Each folder in `saved` that is named below was written by that commit or version, and is never
edited. Its `as-read.json` has what the writer itself read from those files.
"""

import csv
import json
import shutil
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file

import cardagents
import cardenvs
from cardagents.networks.file_format import header_of
from cardagents.training import Recipe

SAVED = Path(__file__).parent / "saved"
FIRST, SECOND, THIRD, WITH_FEATURES = RELEASES = "aef049e", "02a97d9", "0.2.0", "0.2.0-features"
WITH_METHODS = "0.2.0-methods"  # a study's folder
METHODS = "mmd", "nfsp", "rnad", "psro", "dmc"

pytestmark = pytest.mark.slow


def stored(release, name):
    return json.loads((SAVED / release / name).read_bytes())


def game_of(record):
    return cardenvs.load(record["game"], **record["rules"])


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def assert_keeps(then, now, tolerance=1e-6):
    """All keys, with the same values. There may be more."""
    if isinstance(then, dict):
        for key in then.keys() - {"version"}:
            assert_keeps(then[key], now[key], tolerance)
        assert then.keys() <= now.keys()
    elif isinstance(then, list):
        for old, new in zip(then, now, strict=True):
            assert_keeps(old, new, tolerance)
    else:
        assert now == (pytest.approx(then, abs=tolerance) if isinstance(then, float) else then)


def assert_plays_as_it_did(release, name, path):
    read, game_file = stored(release, "as-read.json"), SAVED / release / "game.json"
    tables = [cardenvs.replay(game_file, moves=moves) for moves in range(read["moves"])]
    agent = cardagents.make(path, game_of(read))
    warm = cardagents.make(path, game_of(read), temperature=1)
    questions = {
        "actions": agent.act,
        "play": lambda table: agent.probabilities(table.turn())[0].tolist(),
        "probabilities": lambda table: warm.probabilities(table.turn())[0].tolist(),
        "value": lambda table: warm.value(table.turn())[0],
        "belief": lambda table: warm.belief(table.turn())[0].tolist(),
    }
    for question, answers in read["agents"][name].items():
        assert_keeps(answers, [*map(questions[question], tables)], 1e-5)


@pytest.mark.parametrize("release", RELEASES)
def test_a_saved_game(release, tmp_path):
    read, table = stored(release, "as-read.json"), cardenvs.replay(SAVED / release / "game.json")
    assert (table.game, len(table.history), table.done) == (game_of(read), read["moves"], True)
    assert table.returns.tolist() == read["returns"]
    table.save(tmp_path / "game.json")
    assert_keeps(stored(release, "game.json"), json.loads((tmp_path / "game.json").read_bytes()))


@pytest.mark.parametrize(("release", "version"), [*zip(RELEASES, "1234", strict=True)])
def test_weights(release, version):
    path = SAVED / release / "run" / "weights.safetensors"
    assert header_of(path)["format"] == version
    assert_plays_as_it_did(release, "run/weights.safetensors", path)


@pytest.mark.parametrize(("release", "version"), [(SECOND, "1"), (THIRD, "2")])
def test_an_onnx_network(release, version):
    onnx, path = pytest.importorskip("onnx"), SAVED / release / "network.onnx"
    assert {each.key: each.value for each in onnx.load(path).metadata_props}["format"] == version
    assert_plays_as_it_did(release, "network.onnx", path)


@pytest.mark.parametrize(("release", "version"), [*zip(RELEASES, "1233", strict=True)])
def test_a_checkpoint_and_its_folder(release, version, tmp_path):
    pytest.importorskip("torch")
    from cardagents.training import train
    from tests.training.opening import opened

    folder = shutil.copytree(SAVED / release / "run", tmp_path / "run")
    header, log = header_of(folder / "checkpoint.safetensors"), rows_of(folder / "log.csv")
    assert header["format"] == version
    then, game = json.loads(header["settings"]), game_of(stored(release, "as-read.json"))
    given = {each.name: then[each.name] for each in fields(Recipe) if each.name in then}
    if then.get("minutes"):
        del given["decisions"]
    (weights := folder / "weights.safetensors").unlink()
    with opened(folder, recipe := Recipe(**given), game) as resumed:
        tensors = {name: each.detach().numpy() for name, each in resumed.save().items()}
    np.testing.assert_equal(tensors, load_file(folder / "checkpoint.safetensors"))
    assert_plays_as_it_did(release, "run/weights.safetensors", weights)

    train(game, folder, replace(recipe, decisions=8192))
    longer = rows_of(folder / "log.csv")
    assert_keeps(log, longer[: len(log)])
    assert int(longer[-1]["decisions"]) >= 8192


@pytest.mark.parametrize("method", METHODS)
def test_a_run_of_a_reference_method(method, tmp_path):
    pytest.importorskip("torch")
    from cardagents.training import train

    folder = shutil.copytree(SAVED / WITH_METHODS / method / "seed-0", tmp_path / "run")
    game, log = cardenvs.load("leduc"), rows_of(folder / "log.csv")
    then = pytest.approx(float(log[-1]["exploitability"]), abs=1e-5)
    assert cardagents.exploitability(game, folder).exploitability == then
    (folder / "weights.safetensors").unlink()
    assert cardagents.exploitability(game, train(game, folder)).exploitability == then

    train(game, folder, {"decisions": 2048})
    longer = rows_of(folder / "log.csv")
    assert_keeps(log, longer[: len(log)])
    assert (longer[-1]["phase"], longer[-1]["decisions"]) == (method, "2048")


def test_a_study(tmp_path):
    pytest.importorskip("torch")
    from cardagents.training import study

    def parsed():
        rows = rows_of(folder / "results.csv")
        return [row | {n: float(row[n]) for n in ("reward", "exploitability")} for row in rows]

    folder = shutil.copytree(SAVED / WITH_METHODS, tmp_path / "study")
    then = parsed()
    study(cardenvs.load("leduc"), folder, METHODS, 1, deals=20)
    assert_keeps(then, parsed())


def test_a_partial_policy():
    read, path = stored(WITH_METHODS, "as-read.json"), SAVED / WITH_METHODS / "policy.safetensors"
    agent = cardagents.make(path, game_of(read))
    assert (header_of(path)["format"], agent.is_partial, agent.iterations) == ("2", True, 3)
    assert agent.digest() == read["digest"]


def test_a_solved_policy():
    game, read = cardenvs.load("leduc"), stored(SECOND, "as-read.json")["exploitability"]
    agent = cardagents.make(SAVED / SECOND / "policy.safetensors", game)
    assert (agent.iterations, agent.exploitability) == (5, pytest.approx(read, abs=1e-6))
    assert cardagents.exploitability(game, agent).exploitability == pytest.approx(read)


def test_a_dataset():
    pytest.importorskip("pyarrow")
    read = stored(SECOND, "as-read.json")
    dataset = cardagents.Dataset(SAVED / SECOND / "games.parquet")
    tables = [dataset.table(row) for row in range(len(dataset))]
    assert dataset.game == game_of(read)
    found = [{"returns": each.returns.tolist(), "moves": len(each.history)} for each in tables]
    assert found == read["dataset"]
    assert sum(map(len, dataset.batches(8))) == sum(each["moves"] for each in found)


def arena_again(then):
    given = then["agent"], then["opponents"], then["deals"], then["seed"]
    return cardagents.arena(game_of(then), *given)


@pytest.mark.parametrize("release", [FIRST, SECOND])
def test_an_arena(release):
    then = stored(release, "arena.json")
    assert_keeps(then, arena_again(then).to_dict())


def test_a_breakdown():
    then = stored(SECOND, "breakdown.json")
    now = arena_again(stored(SECOND, "arena.json")).by(*then["by"]).to_dict()
    for old, new in zip(then["groups"], now["groups"], strict=True):
        # Where all deals were alike, that release gave an interval of no width.
        low, high = new["share_interval"]
        assert all(low <= end <= high for end in old.pop("share_interval"))
    assert_keeps(then, now)


@pytest.mark.parametrize("release", [FIRST, SECOND])
def test_a_league(release, tmp_path):
    def parsed(path):
        figures = "mean", "low", "high", "plain_deals"
        rows = rows_of(path)
        return [row | {name: float(row[name]) for name in figures} for row in rows]

    then = stored(release, "league.json")
    league = cardagents.league(game_of(then), then["agents"], then["deals"], then["seed"])
    assert_keeps(then, league.to_dict())
    league.save_csv(tmp_path / "league.csv")
    old, new = parsed(SAVED / release / "league.csv"), parsed(tmp_path / "league.csv")
    for before, after in zip(old, new, strict=True):
        assert {*before.pop("rules").split()} <= {*after["rules"].split()}
    assert_keeps(old, new)


def test_an_exploitability():
    then = stored(SECOND, "exploitability.json")
    now = cardagents.exploitability(game_of(then), then["agents"], then["seed"])
    assert_keeps(then, now.to_dict())


def test_an_analysis():
    """Its worlds may be others, so its estimates agree only as 20,000 of them do."""
    then, table = stored(SECOND, "analysis.json"), cardenvs.replay(SAVED / SECOND / "game.json")
    now = cardagents.analyse(table, then["agent"], worlds=20_000, seed=1).to_dict()
    assert all("20,000" in each.pop("method") for each in (then, now))
    for decision in (*then["decisions"], *now["decisions"]):
        decision["options"].sort(key=lambda option: option["action"])
    for old, new in zip(then["decisions"], now["decisions"], strict=True):
        assert_keeps(old.pop("belief"), new["belief"], 0.03)
        for before, after in zip(old["options"], new["options"], strict=True):
            assert before.pop("open_value") is None  # as that release solved only Schafkopf
            assert isinstance(after["open_value"], float)
            assert_keeps(
                [before["probability"], before["margin"]],
                [after["probability"], after["margin"]],
                0.02,
            )
    assert_keeps(then, now, 0.3)
