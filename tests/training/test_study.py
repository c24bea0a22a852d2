import csv
import shutil
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread

import cardagents
from cardagents.training.stored import stored_note
from tests.agents.test_cli import run
from tests.training.common import GAME, LEDUC, contents, log_of

pytest.importorskip("torch")

from cardagents.training import methods, studies, study

pytestmark = pytest.mark.slow

TINY = {"decisions": 2048, "report_every": 1024, "arena_deals": 5, "tables": 32, "width": 8}


def test_the_command_gives_a_table_and_curves_with_intervals_over_the_seeds(tmp_path):
    settings = " ".join(f"--set {name}={value}" for name, value in TINY.items())
    command = f"study leduc mmd dmc {settings} --set dmc.exploration=0.5 --out {tmp_path}"
    lines = run(f"{command} --field random --deals 50").stdout.splitlines()
    with open(tmp_path / "results.csv", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["method"] == "mmd"]
    folders = [tmp_path / "mmd" / f"seed-{seed}" for seed in range(3)]
    exact = [cardagents.exploitability(LEDUC, folder).exploitability for folder in folders]
    earned = [cardagents.arena(LEDUC, folder, "random", 50).mean for folder in folders]
    assert [float(row["exploitability"]) for row in rows] == pytest.approx(exact)
    assert [float(row["reward"]) for row in rows] == earned
    mean, margin = next(line for line in lines if line.startswith("mmd")).split()[-2:]
    assert (mean, len(set(exact))) == (f"{np.mean(exact):.3f}", 3)
    assert float(margin[1:]) == pytest.approx(4.303 * np.std(exact, ddof=1) / 3**0.5, rel=0.01)
    assert imread(tmp_path / "curves.png").std() > 0


def test_one_seed_has_no_intervals(tmp_path):
    text = str(study(LEDUC, tmp_path, ["dmc"], 1, settings=TINY, deals=50))
    assert "one seed" in text
    assert "±" not in text
    assert "nan" not in text


def test_after_a_kill_it_trains_only_what_is_left(tmp_path, monkeypatch):
    reports, train = [], studies.train

    def note(row):
        reports.append(row)
        if len(reports) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(studies, "train", lambda *given, **how: train(*given, callback=note, **how))
    with pytest.raises(KeyboardInterrupt):
        study(GAME, tmp_path, ["dmc"], 2, settings=TINY, deals=5)
    first = log_of(tmp_path / "dmc" / "seed-0")
    result = study(GAME, tmp_path, ["dmc"], 3, settings=TINY, deals=5)
    assert (len(reports), log_of(tmp_path / "dmc" / "seed-0")) == (6, first)
    assert [(row["seed"], row["decisions"]) for row in result.rows] == [(n, 2048) for n in range(3)]
    assert "exploitability" not in str(result)


@pytest.mark.parametrize("method", ["dmc", "ppo", "phased"])
@pytest.mark.parametrize(
    "length", [{"settings": TINY}, {"settings": {"width": 8}, "minutes": 0.005}]
)
def test_a_new_seed_has_the_settings_and_the_length_of_the_first(tmp_path, method, length):
    study(LEDUC, tmp_path, [method], 1, deals=2, **length)
    study(LEDUC, tmp_path, [method], 2, deals=2)
    first, second = (stored_note(tmp_path / method / f"seed-{n}", "settings") for n in range(2))
    assert second["width"] == 8
    assert {name for name in first if first[name] != second[name]} <= {
        "seed",
        "report_every",
        "arena_deals",
    }


@pytest.mark.parametrize(
    ("names", "seeds", "terms", "complaint"),
    [
        (["mmd"], 2, {}, "has dmc with seed 0, which this study leaves out"),
        (["dmc"], 1, {}, "has dmc with seed 1, which this study leaves out"),
        (["dmc"], 3, {"settings": {"decisions": 1000}}, "has had 2,048 decisions already"),
        (["dmc"], 3, {"minutes": 1e-6}, "minutes already"),
        (["mmd", "dmc"], 2, {"settings": {"width": 16}}, "began with width=8"),
    ],
)
def test_what_would_drop_runs_or_make_them_unlike_is_refused(
    tmp_path, names, seeds, terms, complaint
):
    study(LEDUC, tmp_path, ["dmc"], 2, settings=TINY, deals=2)
    before = contents(tmp_path)
    with pytest.raises(ValueError, match=complaint):
        study(LEDUC, tmp_path, names, seeds, **terms)
    assert contents(tmp_path) == before


def test_a_methods_file_that_is_edited_meanwhile_stops_the_study(tmp_path, monkeypatch):
    mine = shutil.copy(Path(methods.__file__).with_name("dmc.py"), tmp_path / "mine.py")
    train = studies.train

    def edit(row):
        mine.write_text(mine.read_text().replace("share(0.05,", "share(0.5,"))

    monkeypatch.setattr(studies, "train", lambda *given, **how: train(*given, callback=edit, **how))
    with pytest.raises(ValueError, match="has changed since this study began"):
        study(LEDUC, tmp_path / "study", [mine], 2, settings=TINY)
    assert not (tmp_path / "study" / "mine" / "seed-1").exists()


@pytest.mark.parametrize(
    ("methods", "terms", "complaint"),
    [
        (["dmc", "psro"], {}, "PSRO needs two players"),
        (["dmc", "dmc"], {}, "different names"),
        (["dmc", "mmd"], {"settings": {"rate": 0.1}}, "mmd has no setting rate"),
        (["dmc"], {"settings": {"nfsp.batch": 1}}, "is for none of the methods dmc"),
        (["dmc"], {"settings": {"seed": 1}}, "gives each run its seed"),
        (["dmc"], {"field": "nobody"}, "unknown agent"),
        (["dmc"], {"settings": TINY, "minutes": 1}, "give only one"),
    ],
)
def test_a_mistake_is_refused_before_the_first_run(tmp_path, methods, terms, complaint):
    with pytest.raises(ValueError, match=complaint):
        study(GAME, tmp_path / "study", methods, **terms)
    assert not list(tmp_path.iterdir())


def test_it_replaces_no_table_of_somebody_elses(tmp_path):
    (tmp_path / "results.csv").write_text("my,own\n")
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="something other than a study's results"):
        study(GAME, tmp_path, ["dmc"], settings=TINY)
    assert contents(tmp_path) == before
