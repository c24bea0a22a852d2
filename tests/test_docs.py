import re
import runpy
from pathlib import Path

import pytest

from tools.doc_tables import with_fresh_tables

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    "batch_loop.py": "episodes",
    "gymnasium_loop.py": "episodes",
    "own_agent.py": "per round",
    "own_search.py": "The search plays",
    "solve_with_cfr.py": "heuristic: 0.",
    "pettingzoo_loop.py": "player_3 earned",
    "table_game.py": "The game is over.",
}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_current_and_its_snippets_run(page):
    text = page.read_text(encoding="utf-8")
    assert text == with_fresh_tables(text), "run tools/doc_tables.py"
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists()
    names = {}
    for snippet in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        if "pyspiel" in snippet:
            pytest.importorskip("pyspiel")
        exec(snippet, names)


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_an_example_runs(example, capsys):
    if "pyspiel" in example.read_text(encoding="utf-8"):
        pytest.importorskip("pyspiel")
    runpy.run_path(str(example), run_name="__main__")
    assert EXAMPLES[example.name] in capsys.readouterr().out


def test_every_game_has_a_page(default_game):
    name = default_game.id.partition("-")[0]
    text = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    assert f"<!-- options {name} -->" in text
    assert f"<!-- layout {name} -->" in text
