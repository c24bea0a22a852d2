import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.training import Recipe
from cardagents.training.stored import METHODS, stored_note
from tests.agents.test_cli import run
from tests.training.common import GAME, LEDUC, contents, log_of

torch = pytest.importorskip("torch")

from cardagents.training import methods, train  # noqa: E402
from cardagents.training.choosing import method_named  # noqa: E402
from cardagents.training.distributed import Processes  # noqa: E402
from cardagents.training.methods.ppo import PPO  # noqa: E402
from cardagents.training.opening import open_run  # noqa: E402
from cardagents.training.sources import Sources  # noqa: E402

pytestmark = pytest.mark.slow

REFERENCE = METHODS[1:]
TINY = {"decisions": 4096, "report_every": 2048, "arena_deals": 10, "tables": 64, "steps": 8}
OWN = {"nfsp": {"batch": 64, "reservoir": 300}, "psro": {"responses": 4}}


def tiny(method, **changes):
    return TINY | {"width": 16} | OWN.get(method, {}) | changes


def opened(method, folder, game=LEDUC, **changes):
    chosen = method_named(method)
    settings = chosen.kind.settings_class.for_game(game, **tiny(method, **changes))
    return open_run(chosen.kind, settings, Sources(game, method=chosen), folder)


@pytest.mark.parametrize("method", REFERENCE)
def test_its_folder_plays_as_it_was_measured_and_resumes_without_naming_it(tmp_path, method):
    train(LEDUC, tmp_path, tiny(method), method=method, threads=2)
    first = log_of(tmp_path)
    train(LEDUC, tmp_path, {"decisions": 6144})
    log = log_of(tmp_path)
    assert (log[:2], [row["phase"] for row in log]) == (first, [method] * 3)
    exact = cardagents.exploitability(LEDUC, tmp_path).exploitability
    assert exact == pytest.approx(float(log[-1]["exploitability"]), abs=1e-9)
    steps = [int(row["steps"]) for row in log]
    # No move of Leduc's is forced, and only PSRO has opponents.
    assert steps == [2048, 4096, 6144] if method != "psro" else min(np.diff(steps)) > 2 * 2048


@pytest.mark.parametrize("method", REFERENCE)
def test_a_checkpoint_gives_back_all_that_it_saved(tmp_path, method):
    with opened(method, tmp_path) as learner:
        learner.train()
        saved = {name: each.clone() for name, each in learner.save().items()}
    with opened(method, tmp_path) as learner:
        torch.testing.assert_close(learner.save(), saved, rtol=0, atol=0)


@pytest.mark.parametrize("method", REFERENCE)
def test_a_copy_of_its_file_trains_the_same_agent_through_the_command(tmp_path, method):
    copy = shutil.copy(Path(methods.__file__).with_name(f"{method}.py"), tmp_path / "mine.py")
    settings = " ".join(f"--set {name}={value}" for name, value in tiny(method).items())
    for name, out in (method, tmp_path / "a"), (copy, tmp_path / "b"):
        assert run(f"train leduc --method {name} {settings} --out {out}").exit_code == 0
    assert cardagents.make(out, LEDUC).digest() == cardagents.make(tmp_path / "a", LEDUC).digest()
    assert "name it again: mine.py" in run(f"train leduc --out {out}").stderr
    copy.write_text(copy.read_text() + "# An edit.\n")
    assert "file of method, mine.py" in run(f"train leduc --method {copy} --out {out}").stderr


@pytest.mark.parametrize("method", REFERENCE)
def test_it_runs_for_a_time_in_a_larger_game_and_counts_forced_moves_as_steps(tmp_path, method):
    game = cardenvs.load("durak", ranks=4) if method in ("rnad", "psro") else GAME
    settings = {"tables": 64} | OWN.get(method, {})
    train(game, tmp_path, settings, method=method, minutes=0.01, threads=2)
    last = log_of(tmp_path)[-1]
    assert int(last["steps"]) > int(last["decisions"]) > 0
    assert cardagents.arena(game, tmp_path, "random", 5).deals == 5


def edited_copy(folder, old, new):
    text = Path(methods.__file__).with_name("dmc.py").read_text()
    assert old in text
    (path := folder / "mine.py").write_text(text.replace(old, new))
    return path


def test_a_copy_that_never_reports_still_leaves_its_agent(tmp_path):
    mine = edited_copy(tmp_path, 'run.report("dmc")', "pass")
    weights = train(LEDUC, tmp_path / "run", tiny("dmc"), method=mine, threads=2)
    (row,) = log_of(tmp_path / "run")
    exact = cardagents.exploitability(LEDUC, weights).exploitability
    assert (row["decisions"], float(row["exploitability"])) == ("4096", pytest.approx(exact))


@pytest.mark.parametrize("part", ["outline =", "ship(", "save("])
def test_a_copy_that_lacks_a_part_is_refused_at_once(tmp_path, part):
    mine = edited_copy(tmp_path, f" {part}", f" former_{part}")
    with pytest.raises(TypeError, match=f"DMC lacks `{part.strip(' =(')}`"):
        train(LEDUC, tmp_path / "run", tiny("dmc"), method=mine)
    assert not (tmp_path / "run").exists()


def test_the_usual_method_counts_what_it_plays_out_as_steps(tmp_path):
    recipe = Recipe(decisions=3072, imitation=0.33, playouts=0.33, imitation_tables=512, width=8)
    train(LEDUC, tmp_path, replace(recipe, tables=128, steps=4, report_every=1024, arena_deals=2))
    log = log_of(tmp_path)
    steps, decisions = (
        np.diff([0, *(int(r[name]) for r in log)]) for name in ("steps", "decisions")
    )
    assert [row["phase"] for row in log] == ["imitation", "playouts", "ppo"]
    assert (steps[:2] > 1.3 * decisions[:2]).all()


def test_nfsp_takes_each_decision_once_from_a_buffer_that_fits_into_a_batch(tmp_path):
    with opened("nfsp", tmp_path) as nfsp:
        nfsp.replay.add(number=np.arange(64))
        assert nfsp.drawn_from(nfsp.replay)["number"].tolist() == [*range(64)]
        nfsp.replay.add(number=np.arange(64, 200))
        assert len(nfsp.drawn_from(nfsp.replay)["number"]) == 64


def test_ppo_alone_does_not_take_the_cautious_rate_of_a_recipe_for_playouts():
    game, processes = cardenvs.load("schafkopf"), Processes(torch.device("cpu"))
    usual, named = (
        PPO.planned(recipe, Sources(game), processes, 1)
        for recipe in (Recipe(), Recipe(actor_rate=0.001))
    )
    assert usual.actor_rate > 4 * Recipe.for_game(game).actor_rate
    assert named.actor_rate == 0.001


def test_rnad_pays_each_seat_what_the_other_has_paid_for_straying(tmp_path):
    with opened("rnad", tmp_path, cardenvs.load("leduc", rounds=2)) as rnad:
        rnad.prices = lambda seen, log_probs: seen.action_mask * torch.tensor([1.0, 3.0, 9.0])
        collector = rnad.run.collector(rnad.learner, 5, whole_episodes=True)
        collector.collect(3)
        data = collector.collect(30)
        paid, expected = 3.0**data.action * rnad.learner.scale, data.reward.copy()
        for row, end in enumerate(np.where(data.terminated, len(data), data.next_index)):
            for later in range(row, end):
                if (data.row[later], data.episode[later]) == (data.row[row], data.episode[row]):
                    expected[row] += paid[later] * (-1 if data.seat[later] == data.seat[row] else 1)
        rnad.transform_rewards(data)
    assert len(data) > 100
    assert data.reward == pytest.approx(expected, abs=1e-3)


def test_psro_knows_each_pairs_payoff_and_no_member_beats_its_mixture(tmp_path):
    with opened("psro", tmp_path, decisions=40_000, report_every=10**6, play_off=40) as psro:
        psro.train()
        members = [psro.agent_of(member, 0) for member in psro.population]
        mixture = psro.mixture()
    exact = [[cardagents.exploitability(LEDUC, [a, b]).values[0] for b in members] for a in members]
    assert (len(members), np.ptp(exact) > 0.5) == (5, True)
    assert psro.payoffs.ravel()[1:] == pytest.approx(np.ravel(exact)[1:], abs=0.15)
    value = cardagents.exploitability(LEDUC, mixture).values[0]
    for member in members:
        assert cardagents.exploitability(LEDUC, [member, mixture]).values[0] < value + 0.15
        assert cardagents.exploitability(LEDUC, [mixture, member]).values[0] > value - 0.15


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("president --method rnad", "R-NaD needs two players.* has 4 players"),
        ("durak --rule players=3 --method psro", "PSRO needs two players"),
        ("leduc --method dqn", "unknown method 'dqn'; the methods are phased, ppo, mmd"),
        ("leduc --method none.py", "there is no method's file none.py"),
        ("leduc --method json:loads", "a subclass of Method"),
        ("leduc --method nfsp --clip 0.1", "nfsp has no setting clip; it has decisions"),
        ("leduc --method nfsp --set anticipation=2", "anticipation must be from 0 to 1"),
        ("leduc --method nfsp --set batch=many", "batch must be .*many"),
        ("leduc --method nfsp --set batch", "--set takes NAME=VALUE"),
        ("leduc --method dmc --against heuristic", "dmc does not take against"),
        ("leduc --method ppo --imitation 0.1", "ppo has no phase of imitation"),
    ],
)
def test_what_cannot_apply_is_refused_before_any_file_is_written(
    tmp_path, monkeypatch, arguments, complaint
):
    monkeypatch.chdir(tmp_path)
    outcome = run(f"train {arguments}")
    assert re.search(complaint, outcome.stderr)
    assert (outcome.exit_code, list(tmp_path.iterdir())) == (2, [])


def test_a_run_keeps_its_method_and_a_recipe_lends_only_what_it_names(tmp_path):
    train(LEDUC, tmp_path, Recipe(**tiny("dmc")), method="dmc")
    assert stored_note(tmp_path, "settings")["minibatches"] != Recipe.minibatches
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=r"began with method=dmc \(not mmd\)"):
        train(LEDUC, tmp_path, method="mmd")
    assert contents(tmp_path) == before
