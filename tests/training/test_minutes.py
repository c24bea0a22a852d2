"""Runs that go by the clock, on several threads, and the settings that nobody has named."""

import copy
import json
import pickle
import threading
import time
from dataclasses import asdict, replace
from itertools import count

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.networks.file_format import header_of
from cardagents.networks.weights import read_network
from cardagents.training import Recipe
from cardagents.training.settings import is_named
from tests.agents.test_cli import run
from tests.agents.test_weights import rewrite
from tests.training.common import GAME, LEDUC, ONCE, contents, flags, log_of

torch = pytest.importorskip("torch")
from cardagents.training import clock, distributed, opening, train  # noqa: E402
from cardagents.training import run as running  # noqa: E402
from cardagents.training.crew import crew_of  # noqa: E402
from cardagents.training.distributed import Processes  # noqa: E402
from cardagents.training.methods.phased import InPhases  # noqa: E402
from cardagents.training.planning import check_all_is_used, planned  # noqa: E402
from cardagents.training.sources import Sources  # noqa: E402
from tests.training.models import Plain  # noqa: E402

pytestmark = pytest.mark.slow

SIZES = {"width": 16, "depth": 1, "tables": 16, "imitation_tables": 16, "minibatches": 2}
BRIEF = Recipe.for_game(GAME, **SIZES, steps=4, arena_deals=2)
CPU = Processes(torch.device("cpu"))


@pytest.fixture(autouse=True)
def a_second_an_update(monkeypatch):
    """So that no test depends on the machine's speed. There are two cores."""
    seconds, advance = [0.0], clock.Clock.advance

    def later(self, decisions):
        seconds[0] += self._processes.leads
        return advance(self, decisions)

    monkeypatch.setattr(clock.Clock, "advance", later)
    monkeypatch.setattr(clock, "monotonic", lambda: seconds[0])
    for module in (opening, distributed):
        monkeypatch.setattr(module, "usable_cores", lambda: 2)
    return seconds


def settings_of(folder):
    return json.loads(header_of(folder / "checkpoint.safetensors")["settings"])


def test_the_phases_and_the_reports_follow_the_clock(tmp_path):
    weights = train(GAME, tmp_path, replace(BRIEF, imitation=0.2, predictions=0.3), minutes=0.5)
    log = log_of(tmp_path)
    assert [float(row["seconds"]) for row in log] == [*range(3, 31, 3)]
    assert [row["phase"] for row in log] == ["imitation"] * 2 + ["ppo"] * 5 + ["predictions"] * 3
    assert int(log[-1]["decisions"]) == 2 * (6 * 16 + 24 * 64)  # in two threads
    expert = cardagents.make(f"expert:network={weights.parent}:budget=200", GAME)
    assert expert.act(table := GAME.table(0)) in table.legal_actions()
    assert read_network(weights, GAME).heads.keys() == {"value", "belief"}


def test_a_timed_run_resumes_by_itself_and_may_go_on_by_either_measure(tmp_path):
    def stop(report):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(GAME, tmp_path, BRIEF, minutes=0.1, callback=stop)
    assert run(["train", "president", f"--out={tmp_path}"]).exit_code == 0
    assert log_of(tmp_path)[-1]["seconds"] == "7.0"  # with an update for the heads
    before = contents(tmp_path)
    train(GAME, tmp_path)
    assert contents(tmp_path) == before
    train(GAME, tmp_path, minutes=0.15, threads=1)
    *_, last = log_of(tmp_path)
    assert last["seconds"] == "9.0"
    train(GAME, tmp_path, Recipe(decisions=(more := int(last["decisions"]) + 640)))
    assert int(log_of(tmp_path)[-1]["decisions"]) == more
    assert settings_of(tmp_path).items() >= (SIZES | {"minutes": None}).items()


def test_the_threads_play_different_deals_and_keep_equal_weights(tmp_path, monkeypatch):
    found, usual = {}, InPhases.train

    def watched(method):
        seed = method.run.fresh_seed()
        usual(method)
        found[method.run.processes.rank] = seed, method.save()

    monkeypatch.setattr(InPhases, "train", watched)
    recipe = replace(BRIEF, depth=3, imitation=0.2, playouts=0.3, predictions=0.2)
    train(GAME, tmp_path, recipe, minutes=0.2)
    (seed, tensors), (other_seed, others) = found.values()
    assert seed != other_seed
    assert all(torch.equal(tensors[name], others[name]) for name in tensors)


def test_a_thread_ends_its_last_exchange_although_the_leader_has_left():
    found = []
    for number in range(20):
        with crew_of(2, lambda member: found.append(member.from_leader(None))) as leader:
            while not leader._meeting.barrier.n_waiting:
                time.sleep(0.001)
            leader.from_leader(number)
    assert found == [*range(20)]


@pytest.mark.parametrize("rank", [0, 1])
def test_an_error_in_one_thread_ends_all_and_is_raised(rank, tmp_path, monkeypatch):
    usual, steps, before = InPhases.step_critic, count(), threading.active_count()

    def failing(method, lessons):
        if method.run.processes.rank == rank and next(steps) == 3:
            raise MemoryError("none left")
        usual(method, lessons)

    monkeypatch.setattr(InPhases, "step_critic", failing)
    with pytest.raises(MemoryError, match="none left"):
        train(GAME, tmp_path, BRIEF, minutes=1)
    assert threading.active_count() == before


def test_an_agent_of_your_own_is_asked_by_one_thread(tmp_path):
    askers = set()

    def first_action(observations, masks):
        askers.add(threading.current_thread())
        return masks.argmax(1)

    train(GAME, tmp_path, BRIEF, minutes=0.05, against=first_action)
    assert askers == {threading.main_thread()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--minutes=0"], "minutes must be above 0"),
        (["--minutes=-1"], "minutes must be"),
        (["--minutes=nan"], "minutes must be from"),
        (["--minutes=1", "--decisions=5"], "give only one"),
        (["--threads=0"], "threads must be"),
        (["--precision=24"], "16 or 32"),
    ],
)
def test_a_mistake_is_named(arguments, cause, tmp_path):
    outcome = run(["train", "president", f"--out={tmp_path / 'run'}", *arguments])
    assert (outcome.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in outcome.stderr


def test_the_sizes_follow_the_time_unless_they_are_named():
    brief, long = (planned(Recipe(), Sources(GAME), CPU, minutes) for minutes in (1, 600))
    assert brief.width < long.width
    assert brief.tables < long.tables
    assert brief.features == 1
    assert planned(replace(Recipe(), width=192), Sources(GAME), CPU, 600).width == 192


@pytest.mark.parametrize(
    ("changes", "given"),
    [
        ({"imitation": 1}, {}),
        ({"imitation": 0.98}, {}),
        ({"imitation": 0}, {}),
        ({"playouts": 1}, {}),
        ({"playouts": 0.5}, {}),
        ({"predictions": 0.9}, {}),
        ({"value_coef": 0, "belief_coef": 0}, {}),
        ({"magnet": 0}, {}),
        ({"past_selves": 2}, {}),
        ({}, {"against": "random"}),
        ({}, {"model": Plain}),
    ],
)
def test_tuned_settings_give_way_to_named_ones(default_game, changes, given):
    sources = Sources(default_game, **given)
    recipe = planned(Recipe.for_game(default_game, **changes), sources, CPU, None)
    assert asdict(recipe).items() >= changes.items()
    check_all_is_used(recipe, sources, CPU)


def test_a_pause_does_not_use_the_time_up_and_a_slow_update_leaves_the_heads_theirs(
    a_second_an_update, tmp_path
):
    usual, updates = InPhases.advance, count()

    def advance(method, *arguments):
        a_second_an_update[0] += {3: 3600, 8: 20}.get(next(updates), 0)
        usual(method, *arguments)

    with pytest.MonkeyPatch.context() as patches:
        patches.setattr(InPhases, "advance", advance)
        train(GAME, tmp_path, replace(BRIEF, imitation=0), minutes=0.2, threads=1)
    *_, late, last = log_of(tmp_path)
    assert (late["phase"], late["seconds"], last["phase"]) == ("ppo", "29.0", "predictions")


def test_a_slow_exploitability_takes_no_deals_from_the_reports(
    a_second_an_update, tmp_path, monkeypatch
):
    usual = running.exploitability

    def slow(*arguments):
        a_second_an_update[0] += 1
        return usual(*arguments)

    monkeypatch.setattr(running, "exploitability", slow)
    train(LEDUC, tmp_path, SIZES | {"steps": 4}, minutes=0.05, threads=1)
    *_, last = log_of(tmp_path)
    assert float(last["exploitability"]) > 0
    assert 0 < float(last["high"]) - float(last["low"]) < 1


def test_a_recipe_remembers_what_was_named_when_it_is_copied():
    recipe = pickle.loads(pickle.dumps(replace(Recipe.for_game(GAME, depth=3), seed=4)))
    assert {type(value) for value in asdict(recipe).values()} == {int, float}
    recipe = copy.deepcopy(recipe)
    assert {name for name in asdict(recipe) if is_named(recipe, name)} == {"depth", "seed"}


def test_a_resumed_run_takes_all_that_is_not_named_from_its_checkpoint(tmp_path):
    named = ["--rule=rounds=1", "--against=random", "--start=pretrained", *flags(ONCE)]
    assert run(["train", "president", f"--out={tmp_path}", *named]).exit_code == 0
    before = settings_of(tmp_path)
    assert run(["train", "president", f"--out={tmp_path}", "--decisions=2048"]).exit_code == 0
    assert settings_of(tmp_path) == before | {"decisions": 2048}
    assert log_of(tmp_path)[-1]["against"] == "random"
    assert (
        "began with width=16"
        in run(["train", "president", f"--out={tmp_path}", "--width=192"]).stderr
    )


def test_a_checkpoint_cannot_name_code_to_import(tmp_path, monkeypatch):
    train(LEDUC, folder := tmp_path / "run", ONCE)
    (tmp_path / "planted.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    for role in ("against", "pool", "model"):
        edited = settings_of(folder) | {"against": None, "pool": None, role: "planted:play"}
        rewrite(folder / "checkpoint.safetensors", {"settings": json.dumps(edited)})
        with pytest.raises(ValueError, match=f"began with {role}=planted:play"):
            train(LEDUC, folder)


def test_a_start_of_other_options_is_carried_over(tmp_path):
    game = cardenvs.load("president", rounds=1, players=5)
    first = train(GAME, tmp_path / "first", replace(BRIEF, decisions=640))
    still = replace(BRIEF, decisions=64, actor_rate=0)
    for start in (first, "pretrained-v1"):
        weights = train(game, tmp_path / f"from {start == first}", still, start=start)
        assert read_network(weights, game).features == ("president-1" if start == first else None)
    assert cardagents.arena(game, weights, "random", deals=100).mean > 0.5
    with pytest.raises(ValueError, match="trained for president-v0, not for leduc-v0"):
        train(LEDUC, tmp_path / "other", ONCE, start=first)


@pytest.mark.parametrize("precision", [16, 32])
def test_the_file_plays_and_predicts_as_the_torch_network_does(precision, tmp_path, monkeypatch):
    monkeypatch.setattr(Processes, "has_bfloat16", True)
    game = cardenvs.load("durak")
    recipe = Recipe.for_game(game, **SIZES, decisions=4096, predictions=0, precision=precision)
    with opening.open_run(InPhases, recipe, Sources(game), tmp_path) as method, torch.no_grad():
        with torch.enable_grad():
            method.train()
        turn = game.batch(50, seed=0).turn()
        seen, state = method.critic.read(method.seen(turn), torch.as_tensor(turn.state))
        opinion, critic = method.actor.opinion(seen), method.critic(state)[:, 0] * method.scale
    agent, near = (
        cardagents.make(tmp_path, game, temperature=1),
        {"abs": {16: 0.03, 32: 0.002}[precision]},
    )
    assert agent.probabilities(turn) == pytest.approx(opinion.log_probs.exp().numpy(), **near)
    assert agent.value(turn) == pytest.approx(opinion.heads["value"][:, 0].numpy(), **near)
    assert agent.rounded_value(True).value(turn) == pytest.approx(critic.numpy(), **near)
    held = np.sort(agent.belief(turn)[..., 1].reshape(50, -1))
    assert held == pytest.approx(np.sort(opinion.heads["belief"].sigmoid().numpy()), **near)
