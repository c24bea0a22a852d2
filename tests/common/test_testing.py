"""`cardenvs.testing` finds each fault of `tests/common/broken.py`, and says what and where.

Those games run in child processes, so that this one neither registers nor compiles them.
"""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

import cardenvs
from cardenvs import testing
from cardenvs.testing.__main__ import main
from cardenvs.testing.variants import trials_of
from tests.common.helpers import CHECKS

ROOT = Path(__file__).parents[2]
LEDUC = cardenvs.load("leduc")
AT_A_TABLE = r"\n  at: seed \d+, after \d+ moves?"
WITH_A_SEAT = AT_A_TABLE + r", seat \d\n  deal: [A-F ]{11}\n  moves: "

# By the variant and the check.
FAULTS = {
    "misread options": r"from the text cards=6, the options give .*cards=8",
    "reward bounds": r"is paid -?5.0, outside reward_range=\(-4.0, 4.0\)\n  at: .*seed",
    "sum bounds": r"is_zero_sum is set, but a round pays \[1.0, 1.0\]" + AT_A_TABLE,
    "long bounds": "goes on after most_moves=3 moves" + AT_A_TABLE,
    "stuck bounds": "find_legal allows no action" + WITH_A_SEAT,
    "field bounds": "in the field 'stake' at index 0; its feature states 0 to 5" + WITH_A_SEAT,
    "field pettingzoo": "Out of bounds observation",
    **{
        f"endless {check}": "goes on after most_moves=4 moves"
        for check in ("bounds", "agreement", "copies", "saved_games")
    },
    "forgets new_episodes": "start or deal forgets a field .*differ in 'stake'",
    "forgets agreement": "in the episode after a finished one",
    "forgets_later new_rounds": "deal forgets a field of the last round .*differ in 'stake'",
    "reads_back new_rounds": "deal reads a field that it writes: the seat to act differs",
    "rolls chance": "only play may call roll",
    "stirs chance": "a kernel writes state.key",
    "counter copies": "keeps something outside its state record.*field 'stake'",
    "counter saved_games": "a saved game (does not come back|carries on differently)",
    "returns agreement": "play must return its action or SECRET, not [789]" + AT_A_TABLE,
    "face display": r"KeyError: .*broken.py:\d+, face_of_the_first_cards" + AT_A_TABLE,
    "observation hidden_cards": "the observation differs in the field 'board'.*" + WITH_A_SEAT,
    "observation same_information": "the observation differs in the field 'board'",
    "consistent hidden_cards": "a hidden card shows: the observation differs in the field 'board'",
    "mask hidden_cards": "the action mask differs .*'fold'",
    "text hidden_cards": "the text differs in '(Board|Seat .): [A-F]' against",
    "picture hidden_cards": "the picture differs .*against the deal: [A-F ]{11}" + WITH_A_SEAT,
    "events hidden_cards": "the telling of the last move differs in 'The board was",
    "tells hidden_cards": "the information state differs .*deck",
    "unsampled same_information": "a hidden card shows.*the text differs",
    "peeks resampling": "resample or retell looks at the hidden cards.*" + WITH_A_SEAT,
    "peeks same_information": "resampling keeps or looks at a card",
    "idle same_information": "resampling keeps or looks at a card",
    "swaps_own resampling": "can tell a world apart after swap_hidden",
    "shuffles_seen resampling": "can tell a world apart after shuffle_unseen",
    "doubles resampling": "is not an order of the deck",
    "unlike resampling": "not the one that its deal and moves lead to .*field 'stake'",
    "tells information_states": "facts tells what no observation showed",
    "omits information_states": "facts omits what the observation showed .*field 'hand'",
    "blabs events": r"events tell what facts does not: they differ in event 2: \('seen', .*"
    + WITH_A_SEAT,
    "blabs hidden_cards": "the events differ in event 2",
    "mute events": "events omit what facts tells: the texts differ in 'Round 1 .hand",
    "kindless events": "an event has no such kind or seat",
    "heaped piles": "the order within a pile matters: what the seats know differs",
    "wordy events": r"a round has \d+ events, but `most` allows 13",
    "overpaid openspiel": "M(ax|in)Utility",
}


def child(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=ROOT, env=os.environ | variables, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    path = tmp_path_factory.mktemp("broken") / "verdicts.json"
    done = child("-m", "tests.common.broken", path, NUMBA_DISABLE_JIT="1")
    assert done.returncode == 0, done.stderr
    return json.loads(path.read_text("utf-8"))


@pytest.mark.slow
def test_each_fault_is_found_and_a_sound_game_passes(verdicts):
    """One test, so that parallel workers do not each start the child."""
    has_openspiel = bool(find_spec("pyspiel"))
    for key, cause in FAULTS.items():
        name, check = key.split()
        expected = rf"AssertionError: {check} fails for cardenvs.load\('toy_{name}-v0'\): .*{cause}"
        if check == "openspiel" and not has_openspiel:
            expected = "Skipped: openspiel: OpenSpiel is not installed"
        assert re.match(expected, verdicts[key], re.DOTALL), verdicts[key]
    assert (
        "bounds fails for cardenvs.load('toy_extreme-v0', cards=8)"
        in verdicts["extreme check_game"]
    )
    assert verdicts["told events"].startswith("passed"), verdicts["told events"]
    assert verdicts["late openspiel"].startswith("passed" if has_openspiel else "Skipped")

    always = {"plain_python", *["openspiel"] * (not has_openspiel)}
    for name, more in [("sound", ()), ("plainest", ("new_rounds", "hidden_cards", "resampling"))]:
        assert verdicts[name].startswith("passed"), verdicts[name]
        warned = re.findall(r"skipped (\w+): \w", " ".join(verdicts[f"{name} warnings"]))
        assert set(warned) == {*always, *more}


def test_every_check_is_seen_to_fail_and_says_what_it_is_for():
    assert {key.split()[1] for key in FAULTS} | {"plain_python"} == CHECKS.keys()
    assert all(check.summary.endswith(".") and str(check) == name for name, check in CHECKS.items())


def command(*arguments):
    return child("-m", "cardenvs.testing", "--import", "tests.common.broken", *arguments)


@pytest.mark.slow
def test_a_bad_index_is_found_before_any_compiled_code_runs():
    done = command("toy_overrun")
    assert done.returncode == 1
    assert re.search("FAILED  plain_python .*IndexError: index 8 is out of bounds", done.stdout)
    assert "in observe_past_the_end" in done.stdout
    assert "skipped bounds: plain_python has failed" in done.stdout


@pytest.mark.slow
def test_an_overflow_sets_compiled_code_apart():
    done = command("toy_overflow", "--check", "plain_python")
    assert done.returncode == 1
    assert re.search("compiled code and plain Python differ.*\n.*field 'stake'", done.stdout)


@pytest.mark.slow
def test_a_game_that_no_child_can_load_is_skipped_there():
    code = """
import cardenvs.testing
from tests.common import broken
broken.variant("in_main")
cardenvs.testing.CHECKS[1]("toy_in_main")
"""
    assert "Skipped: plain_python: a child process cannot load the game" in child("-c", code).stderr


@pytest.mark.slow
def test_the_command_passes_each_game_at_its_extremes(default_game):
    done = child("-m", "cardenvs.testing", default_game.id, "--effort", "0.3")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [line.split()[1] for line in done.stdout.splitlines()[1:]] == [f"{n}:" for n in CHECKS]


@pytest.mark.slow
def test_it_needs_neither_pytest_nor_the_agents_and_comes_only_when_asked():
    code = """
import sys, cardenvs
assert "cardenvs.testing" not in sys.modules
sys.modules.update(pytest=None, hypothesis=None, cardagents=None)
import cardenvs.testing
outcomes = cardenvs.testing.check_game(cardenvs.load("leduc"))
assert all(each.cases or each.check == "openspiel" for each in outcomes), outcomes
"""
    done = child("-c", code)
    assert done.returncode == 0, done.stderr


def test_a_name_is_tried_at_its_extremes_but_not_with_endless_rounds():
    def tried(*arguments):
        return [tuple(trial.game.rules.values()) for trial in trials_of(*arguments)]

    assert tried("leduc") == [(3, 1), (2, 1), (13, 1), (3, 3)]
    assert tried("leduc", []) == tried(LEDUC) == [(3, 1)]
    assert tried(cardenvs.load("leduc", ranks=4), [{"rounds": 2}, {}]) == [(4, 1), (4, 2)]


@pytest.mark.parametrize(
    ("game", "keywords", "cause"),
    [
        ("skat", {}, "unknown game 'skat'"),
        (LEDUC._spec, {}, "must be a Game or a registered name"),
        (LEDUC, {"variants": {"ranks": 2}}, "a list of dicts"),
        (LEDUC, {"variants": [{"rank": 2}]}, "unknown option 'rank'"),
        (LEDUC, {"effort": 0}, "effort must be more than 0"),
        (LEDUC, {"announced": print}, "together with unseen"),
    ],
)
def test_a_bad_argument_is_refused(game, keywords, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        testing.check_game(game, **keywords)


def test_the_command_prints_a_line_a_check_and_keeps_a_golden_file(tmp_path, capsys):
    path, quick = tmp_path / "golden.txt", ["leduc", "--check=chance", "--variant=ranks=2,rounds=2"]
    assert main([*quick, "--write-golden", str(path)]) == main([*quick, f"--golden={path}"]) == 0
    assert re.match(
        r"leduc-v0, under 2 sets .*\npassed  chance: \d+ cases", capsys.readouterr().out
    )
    path.write_text(path.read_text("utf-8") + "more\n", "utf-8")
    assert main([*quick, f"--golden={path}"]) == 1
    with pytest.raises(SystemExit, match="2"):
        main(["leduc", "--variant", "ranks=99"])
    assert "option 'ranks' accepts" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (r"(?<=  0 )\w{8}", "00000000", r"line \d+\n  was:   0 00000000 .*\n  now:   0 "),
        (r"(?<=seat 0: )\w+", "fold", "and then: seat 0 cannot play 'fold'"),
        (r"(?s)  1 \w{8} seat.*", "", r"was: \(the end\)"),
    ],
)
def test_a_golden_file_that_differs_is_quoted(tmp_path, old, new, cause):
    testing.write_golden("leduc", path := tmp_path / "golden.txt")
    testing.check_golden(LEDUC, path)
    path.write_text(re.sub(old, new, path.read_text("utf-8"), count=1), "utf-8")
    with pytest.raises(AssertionError, match=cause):
        testing.check_golden(LEDUC, path)
