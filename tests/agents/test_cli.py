import json
from importlib.metadata import version

import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app

ARENA = "arena schafkopf heuristic random --deals 40"


def run(command, **environment):
    return CliRunner().invoke(app, command, env={"COLUMNS": "80", **environment})


def test_arena_prints_the_result():
    result = cardagents.arena(cardenvs.load("schafkopf"), "heuristic", "random", deals=40)
    assert run(ARENA).stdout == f"{result}\n"
    assert f"{result.mean:+.3f} per round (95% interval" in str(result)


def test_json_is_all_that_a_script_reads_even_beside_a_progress_bar():
    rules = "--rule contracts=wenz+solo --rule tariff.solo=60 --rule tout=False"
    outcome = run(f"{ARENA} --seed 2 --json {rules}", FORCE_COLOR="1", TERM="xterm")
    game = cardenvs.load("schafkopf", contracts=["wenz", "solo"], tariff={"solo": 60}, tout=False)
    expected = cardagents.arena(game, "heuristic", "random", deals=40, seed=2).to_dict()
    assert json.loads(outcome.stdout) == json.loads(json.dumps(expected))
    assert "40/40" in outcome.stderr


def test_the_version_needs_no_subcommand():
    outcome = run("--version")
    assert (outcome.exit_code, outcome.stdout) == (0, f"cardenvs {version('cardenvs')}\n")


def test_games_lists_every_game(default_game):
    assert default_game.id in run("games").stdout


def test_rules_lists_every_option(default_game):
    listed = [line.split()[0] for line in run(f"rules {default_game.id}").stdout.splitlines()]
    assert {info.name for info in default_game.rules.describe()} <= set(listed)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("rules skat", "unknown game 'skat'"),
        ("arena schafkopf clever random", "unknown agent 'clever'"),
        (f"{ARENA} --rule tout", "written name=value"),
        (f"{ARENA} --rule tout=maybe", "'tout' accepts true or false, not 'maybe'"),
        (f"{ARENA} --rule tariff.sole=1", "unknown option 'tariff.sole'"),
        (f"{ARENA} --rule tariff.solo=1001", "'tariff.solo' accepts 0 to 1,000"),
        (f"{ARENA} --rule contracts=wenz,solo", "'contracts' accepts"),
        (f"{ARENA} --rule rounds=2 --rule rounds=3", "'rounds' is set twice"),
        (f"{ARENA} --rule stock_doubles=true", "'stock_doubles' needs stock"),
        (f"{ARENA} --seed -1", "seed must be at least 0"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(command, cause):
    outcome = run(command)
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr
    assert outcome.stderr.count("\n") == 1


@pytest.mark.slow
def test_a_fault_in_a_users_agent_keeps_its_traceback():
    outcome = run("arena president numpy:matmul random")
    assert isinstance(outcome.exception, ValueError)
    assert outcome.exception.__notes__ == ["Raised in the agent 'numpy:matmul'"]


@pytest.mark.parametrize(
    "command", ["arena", "league", "play", "advise", "replay", "tafel", "train"]
)
def test_a_missing_argument_is_named(command):
    outcome = run(command)
    assert outcome.exit_code == 2
    assert "Missing argument" in outcome.stderr
