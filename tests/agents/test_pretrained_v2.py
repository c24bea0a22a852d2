"""The third generation of shipped networks, which take their games' features."""

import json
import re
import shlex

import pytest

import cardagents
import cardenvs
from cardagents.agent.kit import kit_of
from cardagents.networks.file_format import header_of
from tests.agents.test_pretrained_v1 import LADDER

NAME = "pretrained-v2"

pytestmark = pytest.mark.slow


def test_a_file_is_small_and_came_from_the_ladders_command(default_game):
    path, name = kit_of(default_game).networks[NAME].path, default_game.spec.name
    assert path.stat().st_size <= 4_000_000
    command = f"cardenvs train {name} (.*) --out runs/{name}-v2"
    words = shlex.split(re.search(command, LADDER.read_text("utf-8"))[1])
    given = dict(zip(words[::2], words[1::2], strict=True))
    settings = json.loads(header_of(path)["settings"])
    for flag in given.keys() - {"--threads", "--rule", "--start"}:
        assert settings[flag[2:].replace("-", "_")] == float(given[flag])
    assert settings["start"] == given.get("--start")
    assert {*cardagents.make(NAME, default_game).heads} == {"value", "belief"}


@pytest.mark.parametrize(
    ("name", "field", "deals", "least"),
    [
        ("durak", "pretrained-v1", 3000, 0.25),
        ("president", "pretrained-v1", 1500, 0.02),
        ("shithead", "pretrained-v1", 2000, 0.08),
        ("schafkopf", "pretrained-v1", 6000, 1),
        ("dalmuti", "heuristic", 300, 0.24),
        ("tichu", "heuristic", 1000, 40),
        ("maumau", "heuristic", 4000, 0.04),
        ("leduc", "heuristic", 20_000, 0.1),
    ],
)
def test_it_beats_the_best_fast_agent_before_it(name, field, deals, least):
    assert cardagents.arena(cardenvs.load(name), NAME, field, deals, 20262).mean > least


def test_it_is_refused_under_other_rules(default_game):
    with pytest.raises(ValueError, match=f"the {NAME} agent: .*rounds="):
        cardagents.make(NAME, cardenvs.load(default_game.id, rounds=7))


@pytest.mark.filterwarnings("error")
def test_schafkopfs_beats_the_heuristic_in_a_ramsch_too():
    game = cardenvs.load("schafkopf", all_pass="ramsch")
    result = cardagents.arena(game, NAME, "heuristic", 3000, 20262)
    assert result.interval[0] > 2
    assert cardagents.make("expert", game).name == "expert"
    with pytest.raises(ValueError, match="jungfrau"):
        cardagents.make(NAME, cardenvs.load("schafkopf", all_pass="ramsch", jungfrau=True))


def test_shitheads_games_end_before_the_count():
    result = cardagents.arena(cardenvs.load("shithead"), NAME, NAME, deals=1000, seed=20262)
    assert result.outcomes["by_count"].mean() < 0.002


def test_leducs_samples_and_is_hard_to_exploit():
    assert cardagents.exploitability(cardenvs.load("leduc"), NAME).exploitability < 0.16
