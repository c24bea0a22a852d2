"""The third generation of shipped networks, which take their games' features."""

import json
import re

import pytest

import cardagents
import cardenvs
from cardagents.agent.kit import kit_of
from cardagents.networks.file_format import header_of
from tests.agents.test_pretrained_v1 import LADDER

NAME = "pretrained-v2"
LEAST_GAINS = {"durak-v0": 0.25}  # against `pretrained-v1`

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("default_game", LEAST_GAINS, indirect=True)]


def test_a_file_is_small_and_came_from_the_ladders_command(default_game):
    path, name = kit_of(default_game).networks[NAME].path, default_game.spec.name
    assert path.stat().st_size <= 4_000_000
    command = f"cardenvs train {name} --minutes (\\d+) --out runs/{name}-v2"
    minutes = int(re.search(command, LADDER.read_text("utf-8"))[1])
    assert json.loads(header_of(path)["settings"])["minutes"] == minutes
    assert {*cardagents.make(NAME, default_game).heads} == {"value", "belief"}


def test_it_beats_the_generation_before(default_game):
    result = cardagents.arena(default_game, NAME, "pretrained-v1", deals=3000, seed=20262)
    assert result.mean > LEAST_GAINS[default_game.id]


def test_it_is_refused_under_other_rules(default_game):
    with pytest.raises(ValueError, match=f"the {NAME} agent: .*rounds="):
        cardagents.make(NAME, cardenvs.load(default_game.id, rounds=7))
