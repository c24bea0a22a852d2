"""What a run may replace in its folder, and when and how it goes on."""

import runpy
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from safetensors.numpy import load_file

import cardagents
import cardenvs
from cardagents.networks.weights import read_network
from tests.agents.networks import write_weights
from tests.agents.test_cli import run
from tests.agents.test_weights import random_layers
from tests.training.common import GAME, LEDUC, ONCE, TINY, contents, flags, log_of, samples

torch = pytest.importorskip("torch")
from cardagents.training import digests, train  # noqa: E402
from cardagents.training.sources import Sources  # noqa: E402
from tests.training.opening import opened  # noqa: E402

pytestmark = pytest.mark.slow

SAVED = Path(__file__).parents[1] / "saved"
LONGER = replace(ONCE, decisions=2048)
OWN_FILES = ["log.csv", "curve.png", "weights.safetensors", "snapshots/000000002048.safetensors"]


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return train(GAME, tmp_path_factory.mktemp("run"), ONCE).parent


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


def assert_is_refused(folder, cause, recipe=ONCE, game=GAME, **given):
    before = contents(folder)
    with pytest.raises(ValueError, match=cause):
        train(game, folder, recipe, **given)
    assert contents(folder) == before


@pytest.mark.parametrize("name", [*OWN_FILES, "checkpoint.safetensors", "snapshots"])
def test_a_new_run_replaces_nothing(name, tmp_path):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("step,loss\n1,0.5\n")
    if name == "checkpoint.safetensors":  # which is read under the lock
        (tmp_path / ".lock").touch()
    assert_is_refused(tmp_path, f"{Path(name).name}.*another folder")


@pytest.mark.parametrize("name", OWN_FILES)
def test_nor_does_one_that_resumes_until_the_file_is_moved(name, folder):
    if name == "log.csv":
        (folder / name).write_text((folder / name).read_text() + "the best run so far\n")
    elif name == "curve.png":
        Figure((7, 4)).savefig(folder / name, dpi=150)
    else:
        write_weights(folder / name, GAME, random_layers(GAME))
    assert_is_refused(folder, f"{Path(name).name} was not written by this run", LONGER)
    (folder / name).rename(folder / "mine")
    train(GAME, folder, LONGER)
    assert (folder / name).exists()


def test_a_log_that_another_program_writes_during_the_run_stays(tmp_path):
    def logger(report):
        if report["decisions"] < TINY.decisions:
            (tmp_path / "log.csv").write_text("mine")

    with pytest.warns(UserWarning, match="log.csv has been written by another program"):
        train(GAME, tmp_path, TINY, callback=logger)
    assert (tmp_path / "log.csv").read_text() == "mine"


def test_only_its_own_drafts_are_removed(folder):
    end = "0123456789abcdef.cardenvs-part"
    others = [".film.part", ".0123456789abcdef.part", "snapshots/.x.part", f".games.parquet.{end}"]
    own = [f".log.csv.{end}", f"snapshots/.000000001024.safetensors.{end}"]
    for name in others + own:
        (folder / name).write_text("half")
    train(GAME, folder, ONCE)
    assert [name for name in others + own if (folder / name).exists()] == others


@pytest.mark.parametrize("role", ["against", "start", "pool"])
def test_other_weights_behind_a_name_are_refused_and_the_same_ones_are_not(role, tmp_path):
    write_weights(path := tmp_path / "other.safetensors", GAME, random_layers(GAME))
    given = {role: ["random", f"{path}:temperature=1"] if role == "pool" else path}
    train(GAME, tmp_path / "run", ONCE, **given)
    write_weights(path, GAME, random_layers(GAME, (5,)))
    assert_is_refused(tmp_path / "run", f"changed since .*: the weights of .*{role}", **given)
    write_weights(path, GAME, random_layers(GAME), remark="written anew")
    train(GAME, tmp_path / "run", ONCE, **given)


def test_a_run_goes_on_against_an_expert_that_a_release_has_changed():
    def of_a_run(against):
        sources = Sources(cardenvs.load("durak"), against=against)
        sources.make_opponents(0)
        return sources.digests()

    assert of_a_run("expert") == of_a_run("expert:budget=50") == {}
    assert of_a_run("expert:network=pretrained-v1")


def test_a_solved_policy_and_an_onnx_network_are_known_by_their_contents(tmp_path):
    def digest(name):
        return digests.of_agent(cardagents.make(tmp_path / name, LEDUC))

    found = []
    for network, iterations in (("leduc.onnx", 1), ("leduc.onnx", 1), ("warm.onnx", 2)):
        shutil.copy(SAVED / network, tmp_path / "agent.onnx")
        cardagents.solve(LEDUC, iterations=iterations).save(tmp_path / "policy.safetensors")
        found.append([digest("agent.onnx"), digest("policy.safetensors")])
    for one, same, other in zip(*found, strict=True):
        assert one == same != other


def test_a_changed_module_behind_a_name_is_refused(tmp_path, monkeypatch):
    def of_the_model():
        sources = Sources(GAME, model="changing:Plain")
        sources.make_opponents(0)
        return sources.digests()

    code = """
from tests.training.models import Plain
SIGN = {}
def play(observations, masks):
    return (masks * (100 + SIGN * masks.cumsum(1))).argmax(1)
"""
    (module := tmp_path / "changing.py").write_text(code.format(1))
    monkeypatch.syspath_prepend(tmp_path)
    train(GAME, tmp_path / "run", ONCE, against="changing:play")
    before = of_the_model()
    module.write_text(code.format(-1))
    assert_is_refused(tmp_path / "run", "changed .* of against", against="changing:play")
    assert of_the_model() != before


def test_in_the_calling_script_only_the_agents_own_code_counts(tmp_path):
    def script(decisions, choice):
        (path := tmp_path / "script.py").write_text(
            f"train(GAME, out, replace(ONCE, decisions={decisions}), against=lambda o, m: {choice})"
        )
        given = {"train": train, "replace": replace, "GAME": GAME, "ONCE": ONCE}
        runpy.run_path(str(path), given | {"out": tmp_path / "run"}, "script")

    script(512, "m.argmax(1)")
    script(1024, "m.argmax(1)")
    with pytest.raises(ValueError, match=r"the code in Python .* of against"):
        script(1024, "m.cumsum(1).argmax(1)")


def test_a_partials_arguments_and_a_modules_weights_count():
    def model(game, dropout):
        raise NotImplementedError

    one, same, other = (digests.of_code(partial(model, dropout=p)) for p in (0.1, 0.1, 0.2))
    assert one == same != other
    assert digests.of_code(torch.nn.Linear(2, 2)) != digests.of_code(torch.nn.Linear(2, 2))


def test_so_do_the_networks_that_an_agent_holds(tmp_path):
    class Holding:
        def __init__(self, network):
            self.network, self.calls = network, 0

        def act_batch(self, turn):
            raise NotImplementedError

    def agents(width):
        write_weights(path := tmp_path / "net.safetensors", GAME, random_layers(GAME, (width,)))
        torch.manual_seed(width)
        module, built_in = torch.nn.Linear(2, 2), cardagents.make(path, GAME)
        given = Holding(module), Holding(built_in), lambda seen, masks: module(seen)
        made = [cardagents.make(each, GAME) for each in given]
        return map(digests.of_agent, [*made, cardagents.GuidedSearch(GAME, str(path))])

    for one, same, other in zip(agents(5), agents(5), agents(6), strict=True):
        assert one == same != other


def test_a_run_resumes_without_its_start_and_remembers_what_that_was(tmp_path):
    write_weights(start := tmp_path / "start.safetensors", GAME, random_layers(GAME, (24, 9)))
    train(GAME, tmp_path / "run", ONCE, start=start)
    start.unlink()
    weights = train(GAME, tmp_path / "run", LONGER, start=start)
    assert [len(bias) for _, bias in read_network(weights, GAME).layers[:-1]] == [24, 9]
    assert log_of(tmp_path / "run")[-1]["decisions"] == "2048"
    write_weights(start, GAME, random_layers(GAME, (5,)))
    assert_is_refused(tmp_path / "run", "the weights of start", LONGER, start=start)


def test_a_start_of_other_rules_is_refused_only_if_it_is_strict(tmp_path):
    command = ["train", "president", "--rule=rounds=1", f"--out={tmp_path}", *flags(ONCE)]
    assert "rounds=3 (not 1)" in run([*command, "--start=pretrained-v1:strict=true"]).stderr
    assert "only the setting strict" in run([*command, "--start=pretrained:temperature=1"]).stderr
    weights = train(GAME, tmp_path, ONCE, start="pretrained-v1:strict=false")
    assert cardagents.arena(GAME, weights, "random", deals=50).mean > 0.5


@pytest.mark.parametrize(("imitation", "phase"), [(0.25, "ppo"), (0.75, "imitation")])
def test_added_decisions_go_to_the_policy_and_the_predictions(imitation, phase, tmp_path):
    def stop(report):
        if report["decisions"] == 2560:
            raise KeyboardInterrupt

    recipe = replace(ONCE, decisions=2048, report_every=512, imitation_tables=512)
    recipe = replace(recipe, imitation=imitation, predictions=0.25, value_coef=1)
    before = read_network(train(GAME, tmp_path, recipe), GAME)
    longer = replace(recipe, decisions=4096)
    with pytest.raises(KeyboardInterrupt):
        train(GAME, tmp_path, longer, callback=stop)
    np.testing.assert_equal(read_network(tmp_path, GAME).predictor, before.predictor)
    after = read_network(train(GAME, tmp_path, longer), GAME)
    assert [row["phase"] for row in log_of(tmp_path)[3:]] == [
        "predictions",
        *[phase] * 3,
        "predictions",
    ]
    assert not np.array_equal(after.layers[0].weight, before.layers[0].weight)


def test_a_small_addition_teaches_the_policy_too_by_playouts_if_there_is_no_ppo(tmp_path):
    recipe = replace(ONCE, decisions=4096, imitation=0, playouts=0.5, predictions=0.5, value_coef=1)
    before = read_network(train(GAME, tmp_path, recipe), GAME)
    done = int(log_of(tmp_path)[-1]["decisions"])
    after = read_network(
        train(GAME, tmp_path, replace(recipe, decisions=done + 512, report_every=1)), GAME
    )
    assert log_of(tmp_path)[1]["phase"] == "playouts"
    assert not np.array_equal(after.layers[0].weight, before.layers[0].weight)


def test_a_whole_folder_of_format_2_stays_as_it_is_until_it_is_made_longer(tmp_path):
    folder = shutil.copytree(SAVED / "run", tmp_path / "run")
    recipe = replace(TINY, width=2, past_selves=3, arena_deals=2, snapshot_every=2)
    before, log = contents(folder), log_of(folder)
    with opened(folder, recipe, LEDUC, pool=["random"]) as resumed:
        assert len(resumed.past_selves) == 2
    assert all(path.read_bytes() == content for path, content in before.items())
    assert not samples(folder, LEDUC)
    Figure((7, 7)).savefig(folder / "curve.png", dpi=150)  # as such a run wrote it
    train(LEDUC, folder, replace(recipe, decisions=6144), pool=["random"])
    *earlier, last = log_of(folder)
    assert earlier == log
    exact = cardagents.exploitability(LEDUC, folder).exploitability
    assert float(last["exploitability"]) == pytest.approx(exact)


def test_a_checkpoint_of_format_3_resumes(tmp_path):
    shutil.copy(SAVED / "checkpoint-3.safetensors", tmp_path / "checkpoint.safetensors")
    recipe = replace(TINY, width=2, value_coef=1, predictions=0.25, past_selves=3, arena_deals=2)
    found = train(LEDUC, tmp_path, recipe)
    np.testing.assert_equal(load_file(found), load_file(SAVED / "warm.safetensors"))
    assert samples(found, LEDUC)
    train(LEDUC, tmp_path, replace(recipe, decisions=6144))
    assert [row["decisions"] for row in log_of(tmp_path)] == ["2048", "4096", "6144"]
