"""A game's kit is the one place where the agents learn of it."""

import json
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents import Kit, Shipped, Tuning
from cardagents.agent import kit as registry
from cardagents.agent.compiled import KernelAgent
from cardagents.games.leduc import KIT
from cardagents.training import Recipe
from cardenvs.compiler.jit import jitable
from cardenvs.engine import flow
from tests.agents.networks import write_weights
from tests.agents.test_weights import random_layers

ROOT = Path(__file__).parents[2]
LEDUC = cardenvs.load("leduc")


@pytest.fixture
def without_its_kit(monkeypatch):
    kits = {game_id: kit for game_id, kit in registry._KITS.items() if kit is not KIT}
    monkeypatch.setattr(registry, "_KITS", kits)
    registry.FROZEN.remove(LEDUC.id)
    yield
    registry.FROZEN.add(LEDUC.id)


@jitable
def out_of_range(state, rules):
    return 7


@jitable
def by_the_deal_key(state, rules):
    return flow.random_action(state, state.key)


@pytest.mark.usefixtures("without_its_kit")
@pytest.mark.parametrize("agent", ["heuristic", "search"])
def test_a_heuristic_that_errs_or_cheats_is_refused_and_can_be_replaced(agent):
    cardagents.register(Kit(KIT.spec, heuristic=out_of_range))
    with pytest.raises(cardenvs.IllegalAction, match="chosen by agent 'heuristic'"):
        cardagents.arena(LEDUC, agent, "random", deals=2)
    cardagents.register(Kit(KIT.spec, heuristic=by_the_deal_key))
    with pytest.raises(ValueError, match="reads what its seat cannot know"):
        cardagents.arena(LEDUC, agent, "random", deals=2)
    cardagents.register(KIT)
    assert cardagents.make("heuristic", LEDUC).act(LEDUC.table(0)) in LEDUC.table(0).legal_actions()


def test_the_compiled_loop_refuses_an_illegal_move_that_the_trial_run_missed():
    slipping = KernelAgent("slipping", out_of_range, LEDUC, 0)
    with pytest.raises(cardenvs.IllegalAction, match=r"7.*chosen by agent 'slipping'"):
        cardagents.arena(LEDUC, "random", slipping, deals=4)


@pytest.mark.usefixtures("without_its_kit")
def test_a_registered_kit_brings_its_networks_its_recipe_and_its_solver(tmp_path):
    with pytest.raises(ValueError, match="no heuristic for leduc-v0"):
        cardagents.make("heuristic", LEDUC)
    write_weights(path := tmp_path / "net", LEDUC, random_layers(LEDUC))
    parts = {"networks": {"ours": Shipped(path)}, "tuning": Tuning("ours"), "recipe": {"width": 7}}
    cardagents.register(replace(KIT, **parts, solver=lambda table: {table.player: 2.0}))

    assert "ours" in cardagents.agent_names()
    turn = LEDUC.batch(20, seed=0).turn()
    named, as_a_file = (cardagents.make(each, LEDUC).act_batch(turn) for each in ("ours", path))
    assert np.array_equal(named, as_a_file)
    with pytest.raises(ValueError, match="no ours agent for durak-v0"):
        cardagents.make("ours", cardenvs.load("durak"))
    assert cardagents.make("expert", LEDUC).search_parts[0].name == "ours"
    assert Recipe.for_game(LEDUC).width == 7
    assert cardagents.open_values(table := LEDUC.table(0)) == {table.player: 2.0}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cardagents.register(KIT), "has a kit already"),
        (lambda: cardagents.register(KIT.spec), "registered as a Kit"),
        (lambda: Kit(KIT.spec, tuning={"budget": 100}), "tuning must be a Tuning"),
        (lambda: Kit(KIT.spec, recipe=[1]), "recipe must be a Mapping"),
        (lambda: Kit(KIT.spec, solver=3), "solver must be a Callable"),
        (lambda: Kit(KIT.spec, networks={"search": Shipped("net")}), "called 'search'"),
        (lambda: Tuning(temperature=-1), "temperature must be"),
        (lambda: Tuning(depth=0), "depth must be"),
        (lambda: Tuning(heuristic_share=2), "heuristic_share must be"),
        (lambda: Kit(KIT.spec, position_key=hash), "position_key is a @jitable"),
        (lambda: Kit("leduc"), "GameSpec"),
        (lambda: Kit(KIT.spec, heuristic=lambda state, rules: 0), "heuristic is a @jitable"),
        (lambda: Kit(KIT.spec, plausibility=KIT.heuristic), r"\(state, rules, seat\)"),
        (lambda: Kit(KIT.spec, networks={"ours": "net.safetensors"}), "must be Shipped"),
    ],
)
def test_a_bad_kit_is_refused_with_the_cause(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_no_generic_room_names_a_game():
    games = "|".join(kit.spec.name for kit in registry.kits())
    package = Path(cardagents.__file__).parent
    rooms = "agent", "networks", "searching", "rollouts", "evaluation", "training"
    files = [path for room in rooms for path in (package / room).rglob("*.py")]
    assert len(files) > len(rooms)
    assert [path for path in files if re.search(games, path.read_text("utf-8"), re.I)] == []


@pytest.mark.slow
def test_an_installed_game_finds_its_kit(tmp_path):
    """Through the entry points that the example declares."""
    code = """
import json, sys, tomllib, pathlib
example, site = map(pathlib.Path, sys.argv[1:])
groups = tomllib.loads((example / "pyproject.toml").read_text())["project"]["entry-points"]
(about := site / "highcard-1.0.dist-info").mkdir()
(about / "METADATA").write_text("Name: highcard\\nVersion: 1.0\\n")
lines = [f"[{group}]\\nhighcard = {names['highcard']}" for group, names in groups.items()]
(about / "entry_points.txt").write_text("\\n".join(lines))
sys.path[:0] = str(example), str(site)

import cardagents, cardenvs
from cardagents.training import Recipe
game = cardenvs.load("highcard")
result = cardagents.arena(game, "heuristic", "random", deals=300)
print(json.dumps([result.interval[0], Recipe.for_game(game).width]))
"""
    command = [sys.executable, "-c", code, ROOT / "examples" / "highcard", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    least, width = json.loads(done.stdout)
    assert least > 0
    assert width == 64
