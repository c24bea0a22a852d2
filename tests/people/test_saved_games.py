"""`advise`, `replay`, `arena --save`, and the files that a release must go on reading."""

import json
from pathlib import Path

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.agents.test_cli import run
from tests.agents.test_weights import a_network
from tests.common.helpers import positions

ROOT = Path(__file__).parents[2]
SCHAFKOPF = cardenvs.load("schafkopf")


@pytest.mark.parametrize(
    ("name", "returns"),
    [
        ("schafkopf", [-60.0, -60.0, -60.0, 180.0]),
        ("president", [2.0, -2.0, 0.6666667, -0.6666667]),
        ("shithead", [0.5, 0.5, -1.0]),
    ],
)
def test_a_game_of_format_1_opens_whole(name, returns):
    table = cardenvs.replay(ROOT / "tests" / "saved" / f"{name}.json")
    assert table.done
    assert table.returns.tolist() == pytest.approx(returns)


def test_a_roll_that_chance_could_not_give_is_refused(tmp_path):
    record = json.loads((ROOT / "tests/saved/president.json").read_bytes())
    for move, roll in [(min(record["rolls"]), 7), ("1", 0)]:
        (path := tmp_path / "game.json").write_text(json.dumps(record | {"rolls": {move: roll}}))
        with pytest.raises(ValueError, match=f"move {move}: its roll is {roll}"):
            cardenvs.replay(path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (', "H7"]', "]", "seat 1 is to act, and has seen some of the cards written as ?"),
        ("S8 S7 |", "S8 | ?", "hand 3 has 7 cards, not 8: GO SU HT GA G9 ET S8 "),
        ("GO SU HT", "GO GO H11", "surplus or unknown cards: GO H11"),
    ],
)
def test_advice_is_never_given_on_an_invented_hand(old, new, cause, tmp_path):
    typed = (ROOT / "examples" / "position.json").read_text("utf-8")
    (path := tmp_path / "game.json").write_text(typed.replace(old, new))
    outcome = run(["advise", str(path)])
    assert (outcome.exit_code, outcome.stdout) == (2, "")
    assert cause in outcome.stderr


def test_moves_may_be_typed_as_the_commands_print_them(tmp_path):
    record = json.loads((ROOT / "tests/saved/shithead.json").read_bytes())
    game = cardenvs.load("shithead")
    record["actions"] = list(map(game._spec.display.label, record["actions"]))
    record["deals"] = [" ".join(record["deals"][0]).replace("T", "10")]
    (path := tmp_path / "game.json").write_text(json.dumps(record))
    assert (
        cardenvs.replay(path).history == cardenvs.replay(ROOT / "tests/saved/shithead.json").history
    )


def test_a_sie_is_worth_exactly_its_price():
    trumps = [suit + rank for rank in "OU" for suit in "EGHS"]
    game = cardenvs.load("schafkopf", kontra=False)
    table = game.table(0, deals=[trumps + [card for card in game.deck if card not in trumps]])
    advice = cardagents.advise(table, worlds=50)
    assert (advice.seat, advice.choice) == (0, "bid solo tout")
    assert advice.values[0] == ("bid solo tout", 3 * 4 * (50 + 80), 0)
    assert {each.action for each in advice.values} == {
        game.action_names[action] for action in table.legal_actions()
    }


@pytest.mark.compiles_more
def test_advice_owes_nothing_to_hidden_cards(default_game, tmp_path):
    table = next(t for t in positions(default_game.table(1)) if len(t.legal_actions()) > 1)
    network = a_network(default_game, tmp_path)
    world = table.resample(table.player, 0)
    one, other = (cardagents.advise(each, network, worlds=20) for each in (table, world))
    assert one == other != cardagents.advise(table, network, worlds=20, seed=1)


def test_advise_shows_the_seats_view_the_choice_and_every_value():
    path = ROOT / "examples" / "position.json"
    table = cardenvs.replay(path)
    advice = cardagents.advise(table, "heuristic")
    printed = run(["advise", str(path), "--agent", "heuristic"]).stdout
    label = table.game._spec.display.label
    assert f"heuristic would play: {label(advice.choice)}" in printed
    assert all(f"{each.value:+.1f}" in printed and each.action in printed for each in advice.values)
    assert json.loads(run(["advise", str(path), "--agent=heuristic", "--json"]).stdout) == (
        advice.to_dict()
    )


@pytest.mark.compiles_more
def test_replay_tells_every_move_and_advise_says_when_a_game_is_over(default_game, tmp_path):
    *_, table = positions(default_game.table(1))
    table.save(path := tmp_path / "game.json")
    numbers = [line[:4].strip() for line in run(["replay", str(path)]).stdout.splitlines()]
    assert [int(n) for n in numbers if n.isdecimal()] == list(range(1, len(table.history) + 1))
    assert (
        "the game is over; ask about a position with --moves" in run(["advise", str(path)]).stderr
    )
    assert "would overwrite" in run(["replay", str(path), "--html", str(path)]).stderr


@pytest.mark.compiles_more
def test_the_arena_keeps_the_very_games_even_of_an_agent_with_chance_of_its_own(default_game):
    chance = np.random.default_rng(0)

    def whimsical(seen, masks):
        return (masks * (1 + chance.random(masks.shape))).argmax(axis=1)

    result = cardagents.arena(default_game, whimsical, "random", 30, batch_size=16, keep=5)
    earned = [t.returns[seat] / default_game.num_rounds for (_, seat), t in result.tables.items()]
    assert earned == [result.rewards[key] for key in result.tables]
    games = len(default_game.teams) if default_game.teams else None  # of each deal
    assert earned == sorted(result.rewards[:, :games].ravel())[:5]


def test_arena_save_writes_them_and_overwrites_nothing(tmp_path):
    arguments = "arena schafkopf heuristic random --deals 50 --pick best --keep 3 --json --save"
    for _ in range(2):
        assert json.loads(run([*arguments.split(), str(tmp_path / "kept")]).stdout)["deals"] == 50
    files = sorted((tmp_path / "kept").iterdir())
    best = cardenvs.replay(files[0])
    seat = next(n for n, name in enumerate(best.names) if "heuristic" in name)
    assert len(files) == 6
    assert (
        best.returns[seat] == cardagents.arena(SCHAFKOPF, "heuristic", "random", 50).rewards.max()
    )
    assert "need --save" in run("arena schafkopf random random --keep 3").stderr
