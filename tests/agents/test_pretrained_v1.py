"""The second generation of shipped networks."""

import json
import re
import shlex
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open

import cardagents
import cardenvs
from cardagents.agent.kit import kit_of
from cardagents.networks.heads import hidden_cards
from cardagents.training.recipe import Recipe
from tests.agents.test_weights import with_pretrained, with_two_networks

pytestmark = pytest.mark.slow

NAME = "pretrained-v1"
LADDER = Path(__file__).parents[2] / "docs" / "ladder.md"


@with_pretrained
def test_a_file_is_small_and_came_from_the_ladders_command(default_game):
    path = kit_of(default_game).networks[NAME].path
    assert path.stat().st_size <= 4_000_000
    with safe_open(path, "numpy") as file:
        settings = json.loads(file.metadata()["settings"])
    out = f"--out runs/{default_game.id.removesuffix('-v0')}-v1"
    words = shlex.split(re.search(f"train \\w+ (.*) {out}", LADDER.read_text("utf-8"))[1])
    given = {
        key[2:].replace("-", "_"): value for key, value in zip(words[::2], words[1::2], strict=True)
    }
    others = {"start": given.pop("start", None)} | dict.fromkeys(["against", "model", "pool"])
    named = {key: json.loads(each) for key, each in given.items()} | others
    assert (asdict(Recipe()) | settings).items() >= named.items()


@with_two_networks
def test_it_beats_the_first_generation(default_game):
    result = cardagents.arena(default_game, NAME, "pretrained", deals=4000, seed=20262)
    assert result.agent == NAME
    assert result.interval[0] > 0


def test_duraks_one_network_goes_by_both_names():
    game = cardenvs.load("durak")
    assert cardagents.arena(game, NAME, "pretrained", deals=20).mean == 0


@with_pretrained
def test_its_heads_know_more_than_the_rules_and_the_mean(default_game):
    agent, batch = cardagents.make(NAME, default_game, 0), default_game.batch(400, 0)
    for _ in range(14):
        batch.step(agent.act_batch(batch.turn()))
    turn, field = batch.turn(), hidden_cards(default_game)
    true, values = turn.state[:, field.slice], agent.value(turn)
    worlds = turn.worlds(100, 0).turn().state[:, field.slice].reshape(len(turn), 100, -1)
    uniform = (worlds == true[:, None]).mean(axis=1).clip(0.01)
    belief = agent.belief(turn).reshape(*true.shape, -1)
    learnt = np.take_along_axis(belief, true[..., None].astype(int), axis=2)
    assert np.log(learnt).mean() > np.log(uniform).mean()

    returns, is_over = np.zeros((len(turn), default_game.num_players)), np.zeros(len(turn), bool)
    while not is_over.all():
        step = batch.step(agent.act_batch(batch.turn()), active=~is_over)
        returns += step.rewards
        is_over |= step.terminated
    earned = returns[np.arange(len(turn)), turn.seat]
    assert np.square(earned - values).mean() < earned.var()


def test_shitheads_games_end_before_the_count():
    result = cardagents.arena(cardenvs.load("shithead"), NAME, NAME, deals=2000, seed=20262)
    assert result.outcomes["by_count"].mean() < 0.002


def test_shitheads_network_samples_late_unless_a_setting_says_otherwise():
    game = cardenvs.load("shithead")
    batch = game.batch(300, seed=0)
    for _ in range(400):
        batch.step(batch.random_actions())
    names = NAME, f"{NAME}:sample_after=5000"
    usual, never = (cardagents.make(name, game, 0) for name in names)
    assert (usual.name, never.name) == names
    assert usual.probabilities(batch.turn()).max(axis=1).min() < 0.9
    assert never.probabilities(batch.turn()).max(axis=1).min() == 1


def test_other_rules_and_games_are_refused_by_name():
    with pytest.raises(ValueError, match=f"the {NAME} agent: .*kontra=true"):
        cardagents.make(NAME, cardenvs.load("schafkopf", kontra=False))
    with pytest.raises(ValueError, match=f"no {NAME} agent for leduc-v0"):
        cardagents.make(NAME, cardenvs.load("leduc"))
