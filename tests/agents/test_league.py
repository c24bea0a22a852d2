import csv
import json
import math
from types import SimpleNamespace

import numpy as np
import pytest
from matplotlib.image import imread

import cardagents
import cardenvs
from cardagents.agent.kit import kit_of
from cardagents.evaluation.arena_result import ArenaResult
from tests.agents.test_arena import lowest_action
from tests.agents.test_cli import run

pytestmark = pytest.mark.slow

GAME = cardenvs.load("president")
AGENTS = ["random", "heuristic", lowest_action]


@pytest.fixture(scope="module")
def result():
    return cardagents.league(GAME, AGENTS, deals=30, seed=4)


def test_each_cell_is_that_pairings_arena(result):
    for row, agent in enumerate(AGENTS):
        assert math.isnan(result.means[row, row])
        for column, field in enumerate(AGENTS):
            if row != column:
                alone = cardagents.arena(GAME, agent, field, deals=30, seed=4)
                assert np.array_equal(result[row, column].rewards, alone.rewards)
                assert result.means[row, column] == alone.mean
    assert result["heuristic", "lowest_action"] is result[1, 2]
    with pytest.raises(KeyError, match="did not play"):
        result[0, 0]


def test_the_table_has_a_row_for_each_agent_with_intervals(result):
    line = next(line for line in str(result).splitlines() if line.startswith("heuristic"))
    cells = [result[1, column] for column in (0, 2)]
    shown = [text for c in cells for text in (f"{c.mean:+.3f}", f"±{c.mean - c.interval[0]:.3f}")]
    assert line.split() == ["heuristic", *shown]


def test_the_command_takes_all_kinds_of_agent_and_writes_all_forms(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def act(seen, masks):\n    return masks.argmax(axis=1)\n")
    shipped = kit_of(cardenvs.load("president")).networks["pretrained"].path
    (tmp_path / "=1+$x$.safetensors").write_bytes(shipped.read_bytes())
    agents = "heuristic mine:act =1+$x$.safetensors"
    outcome = run(f"league president {agents} --deals 20 --json --csv a.csv --heatmap a.png")
    record = json.loads(outcome.stdout)
    expected = cardagents.league(GAME, ["heuristic", lowest_action, "pretrained"], deals=20)
    assert (record["format"], record["agents"], record["deals"]) == (1, agents.split(), 20)
    assert [each["mean"] for each in record["results"]] == [e.mean for e in expected.results]

    with open("a.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [(float(row["low"]), float(row["high"])) for row in rows] == [
        each.interval for each in expected.results
    ]
    assert rows[-1]["agent"] == "'=1+$x$.safetensors"
    assert cardenvs.load(rows[0]["game"], **GAME.rules.parse(rows[0]["rules"].split())) == GAME
    picture = imread("a.png")
    assert (
        (picture[..., 2] - picture[..., 0]).max() > 0.3 < (picture[..., 0] - picture[..., 2]).max()
    )


def test_a_single_deal_still_gives_every_form(tmp_path):
    result = cardagents.league(GAME, ["random", "heuristic"], deals=1)
    result.save_heatmap(tmp_path / "one.svg")
    assert "±inf" in str(result)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["results"][0]["mean"] < 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("random", "at least two agents"),
        ("random search search:simulations=2000", "two are called 'search'"),
        ("random nowhere:act", "No module named 'nowhere'"),
        ("random json:nothing", "has no attribute 'nothing'"),
        ("random search:200", "written name:setting=value"),
        ("random pretrained:temperature=-1", "temperature must be"),
        ("random heuristic --csv no/such/a.csv", "there is no folder no/such"),
        ("random heuristic --heatmap a.doc", "must end in .png, .svg or .pdf"),
    ],
)
def test_a_mistake_is_named_before_any_deal_is_played(arguments, cause):
    outcome = run(f"league president {arguments} --deals 10000000")
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr


def test_an_agent_is_named_after_its_function_or_its_name():
    agents = [SimpleNamespace(act=lowest_action, name=name) for name in ("one", "two")]
    assert cardagents.league(GAME, agents, deals=1).agents == ("one", "two")


def coverage(game, agent, field):
    truth = cardagents.arena(game, agent, field, deals=50_000, seed=10**6).mean
    intervals = (cardagents.arena(game, agent, field, 200, seed).interval for seed in range(400))
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize("default_game", ["schafkopf", "president", "shithead"], indirect=True)
def test_about_95_in_100_intervals_cover_the_long_run_mean(default_game):
    agent = "random" if default_game.id == "shithead-v0" else "heuristic"
    assert 0.915 <= coverage(default_game, agent, "random") <= 0.98


def test_intervals_hold_even_where_most_runs_see_no_win_at_all():
    assert coverage(cardenvs.load("shithead"), "random", "heuristic") >= 0.915


def test_plain_deals_says_what_the_replays_save():
    chance = np.random.default_rng(0)
    luck = chance.normal(0, 3, (50_000, 4))
    # The seats' luck sums to 0 and has variance 6.75; the rest has variance 1.
    rewards = (
        luck - luck.mean(axis=1, keepdims=True) + chance.normal(0, 1, luck.shape) + [0, 9, 0, 0]
    )
    result = ArenaResult("", {}, "", (), 0, "", rewards)
    assert result.plain_deals / result.deals == pytest.approx(7.75 * 4, rel=0.03)
    assert math.isnan(cardagents.arena(GAME, "heuristic", "heuristic", deals=9).plain_deals)
