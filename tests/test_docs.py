"""Every snippet of the docs runs, in a folder of its own."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

import cardenvs
from cardagents.cli import app
from tests.catalog import name_of
from tests.gpu.conftest import has_gpu
from tests.training.launch import torchrun
from tools.doc_tables import with_fresh_tables

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    "batch_loop.py": "17,354 episodes; mean reward by seat: [-199.7  -10.5   81.1  129. ]",
    "guided_search.py": "guided search against heuristic in leduc-v0: -1.157 per round",
    "gymnasium_loop.py": "earned -2.37 in each of 4,107 episodes",
    "own_agent.py": "-12.703 per round (95% interval -13.531 to -11.874;",
    "own_search.py": "8x1\nOwnSearch against heuristic in president-v0: +0.107 per round",
    "solve_with_cfr.py": "32 iterations: 0.0009\nrandom: 0.3667\nheuristic: 0.0000\n",
    "pettingzoo_loop.py": "-120\nplayer_2 earned +520\nplayer_3 earned +520\n",
    "table_game.py": "seat 0 -150, seat 1 +50, seat 2 +50, seat 3 +50\nThe game is over.",
}
COMPILE_MORE = ("adding-a-game.md", "networks.md", "own_search.py", "expert.md")
NEEDS = {
    "pyspiel": "pyspiel",
    "cardagents.training": "torch",
    "import torch": "torch",
    "cardagents.record": "pyarrow",
    "import pandas": "pandas",
}
# The last of a repeated option counts, so these cut a command down to seconds.
SMALLER = {
    "arena": "--deals 2",
    "league": "--deals 2",
    "--reduce-variance": "--deals 20",
    "record": "--games 2",
    "train": "--decisions 64 --imitation-tables 8 --tables 8 --steps 4 --arena-deals 2",
}


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def installs_an_extra(command):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return command in [f'pip install ".[{name}]"' for name in extras["optional-dependencies"]]


def run_python(page):
    names = {}
    if "cardenvs.register" in (code := "".join(snippets(page, "python"))):
        subprocess.run([sys.executable, "-c", code], check=True)  # or all tests would see its game
        return
    for snippet in snippets(page, "python"):
        for word, library in NEEDS.items():
            if word in snippet:
                pytest.importorskip(library)
        if 'device="cuda"' in snippet and not has_gpu():
            pytest.skip("the page's Python needs a GPU")
        exec(snippet, names)


@pytest.fixture(autouse=True)
def in_a_folder_with_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def slow_if_it_compiles(path):
    return pytest.param(path, marks=[pytest.mark.slow] * (path.name in COMPILE_MORE), id=path.name)


@pytest.mark.parametrize("page", list(map(slow_if_it_compiles, PAGES)))
def test_a_page_is_current_and_its_python_and_json_run(page):
    text = page.read_text(encoding="utf-8")
    assert text == with_fresh_tables(text), "run tools/doc_tables.py"
    for link, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", text):
        target = page.parent / link if link else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
    assert set(re.findall(r"```(\w+)", text)) <= {"python", "json", "sh", "text"}
    for snippet in snippets(page, "json"):
        Path("typed.json").write_text(snippet, encoding="utf-8")
        assert cardenvs.replay("typed.json").history
    run_python(page)


@pytest.mark.slow
@pytest.mark.parametrize("page", [p for p in PAGES if snippets(p, "sh")], ids=lambda p: p.name)
def test_a_pages_commands_run(page):
    run_python(page)  # for the files that it leaves
    for line in "".join(snippets(page, "sh")).splitlines():
        program, *words = shlex.split(line)
        if "train" in words:
            pytest.importorskip("torch")
        if "highcard" in words:
            pytest.importorskip("highcard")
        smaller = next((SMALLER[word].split() for word in words[::-1] if word in SMALLER), [])
        if program == "cardenvs":
            outcome = CliRunner().invoke(app, [*words, *smaller], "")
            assert outcome.exit_code == 0, (line, outcome.stderr, outcome.exception)
        elif program == "torchrun":
            shutil.rmtree("runs", ignore_errors=True)
            torchrun(*words, *smaller)
        else:  # it installs, or runs tests or a benchmark
            script = (ROOT / ".ci" / "run").read_text(encoding="utf-8")
            assert all(part in script or installs_an_extra(part) for part in line.split(" && "))


@pytest.mark.parametrize(
    "example", list(map(slow_if_it_compiles, sorted(ROOT.glob("examples/*.py"))))
)
def test_an_example_runs(example, capsys):
    if "pyspiel" in example.read_text(encoding="utf-8"):
        pytest.importorskip("pyspiel")
    runpy.run_path(str(example), run_name="__main__")
    assert EXAMPLES[example.name] in capsys.readouterr().out


def test_every_game_has_a_page(default_game):
    name = name_of(default_game.id)
    text = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    for table in ("options", "layout", "events", "outcomes"):
        assert f"<!-- {table} {name} -->" in text
