import re

import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from cardagents.cli.dialogue import Dialogue
from cardagents.cli.menu import Menu
from cardenvs.engine.whole_plays import is_mid_play, label_of
from cardenvs.render import narration


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def play(arguments, *typed):
    lines = "".join(f"{line}\n" for line in typed)
    outcome = CliRunner().invoke(app, f"play {arguments}", lines, env={"COLUMNS": "80"})
    assert outcome.exit_code == 0, outcome.stderr or outcome.exception
    return outcome.stdout


@pytest.fixture
def tables(monkeypatch):
    """The person types what the heuristic would play, as the menu shows it. Holds each table."""
    seen, typed = {}, Dialogue._input

    def answer(self, prompt):
        table = seen[id(self.evening.table)] = self.evening.table
        if not prompt.startswith("Your move"):
            return typed(self, prompt)
        heuristic, later = cardagents.make("heuristic", table.game), table.copy()
        later.play(*(actions := [heuristic.act(table)]))
        while is_mid_play(table.game, later.records):
            actions.append(heuristic.act(later))
            later.play(actions[-1])
        return label_of(table.game, actions)

    monkeypatch.setattr(Dialogue, "_input", answer)
    return seen


def test_whole_games_are_played_told_and_scored(default_game, tables):
    printed = play(f"{default_game.id} --seed 1 --against heuristic", "y", "n", "y", "")
    first, second = tables.values()
    told = re.findall(r"  (?:You|Left|Across|Right|Agent \d): (.*)", printed)
    names = [default_game.action_names[move.action] for move in first.history + second.history]
    if default_game.id == "tichu-v0":  # a play is one line, and a bomb that is not played none
        gifts, others = 2 * 12, [n for n in names if n not in (*default_game.deck, "pass")]
        assert len(told) - told.count("pass") == gifts + len(others)
    else:
        assert len(told) == len(names)
    assert first.names[0] == second.names[-default_game.num_rounds % len(first.names)] == "You"
    total = sum(table.returns[table.names.index("You")] for table in (first, second))
    assert re.search(rf"You +{re.escape(narration.signed(total))}", printed)
    assert cardenvs.replay(f"{default_game.id[:-3]}.json").history == second.history
    assert cardenvs.replay(f"{default_game.id[:-3]}-1.json").history == first.history
    assert not re.search(r"[♣♦♥♠]|Jester|(Eichel|Gras|Herz|Schellen) (Ober|Unter|\d)", printed)
    assert max(map(len, printed.splitlines()[:-1])) <= 80


def test_every_game_of_every_evening_is_kept(tables, tmp_path):
    for seed in (1, 2):
        play(f"leduc --seed {seed} --against heuristic", "y", "y", "n", "y", "")
    kept = [cardenvs.replay(path).render() for path in tmp_path.iterdir()]
    assert sorted(kept) == sorted(table.render() for table in tables.values())
    assert len(kept) == 6


def test_a_typed_game_stays_open_when_it_is_played_on_and_saved(tmp_path):
    (tmp_path / "a.json").write_text('{"game": "leduc", "deals": ["KH ? ? ? ? ?"]}')
    printed = play("leduc --resume a.json --against heuristic", "check", "quit", "y", "b.json")
    assert "You: call" in printed
    assert "are guesses" in printed
    assert '["KH", "?", "?", "?", "?", "?"]' in (tmp_path / "b.json").read_text()


@pytest.mark.parametrize(("rules", "name"), [("", "expert"), ("--rule kontra=false", "search")])
def test_the_opponents_are_the_strongest_that_fit(rules, name, monkeypatch):
    seated = []
    monkeypatch.setattr(Dialogue, "run", lambda self: seated.extend(self.evening.agents))
    play(f"schafkopf {rules}")
    assert [agent.name for agent in seated] == [name] * 3


@pytest.mark.slow
def test_a_typo_asks_again_a_hint_plays_nothing_and_quitting_offers_to_save():
    printed = play(
        "schafkopf --seed 1", "wnez", "99", "", "?", "wenz", "quit", "maybe", "", "a.json"
    )
    assert "'wnez' is not one of your moves" in printed
    assert "expert would play: " in printed
    assert "Type y or n." in printed
    table = cardenvs.replay("a.json")
    assert table.game.action_names[table.history[0].action] == "bid wenz"
    assert table.names[table.player] == "You"
    play("schafkopf --resume a.json", "1", "q", "y", "nowhere/b.json", "a.json", "n", "b.json")
    later = cardenvs.replay("b.json").history
    assert (
        later[: len(table.history)] == table.history == cardenvs.replay("a.json").history != later
    )


def test_only_the_persons_own_cards_are_shown():
    table = cardenvs.load("schafkopf").table(1)
    own = {table.game.deck[card] for card in table._history.decks[0][:8]}
    assert set(re.findall(r"\[(\w+)\]", play("schafkopf --seed 1"))) == own


def test_the_start_of_a_move_may_look_like_a_card():
    table = cardenvs.load("schafkopf", contracts=["solo"], tout=False).table(0)
    assert table.game.action_names[Menu(table).action("so")] == "bid solo"


def test_a_card_is_never_taken_for_a_menu_number_or_for_quitting():
    game = cardenvs.load("president", deck="poker", jokers=2, players=2)
    table = game.table(deals=[sorted(game.deck, key=lambda card: card not in "8QXT")])
    menu = Menu(table)
    typed = {"8": "8x1", "q": "Qx1", "Q q": "Qx2", "10": "Tx1", "tx3": "Tx3", "<8 8>": "8x2"}
    assert {text: game.action_names[menu.action(text)] for text in typed} == typed
    assert [menu.action(text) for text in ("1", "j", "", "jok", "8 8 8 8 8")] == [None] * 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--seat 4", "seat must be from 0 to 3"),
        ("--against random --against search", "once or 3 times"),
        ("--against pretrained --rule kontra=false", "kontra=true (not false)"),
        ("--resume gone.json", "gone.json"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    outcome = CliRunner().invoke(app, f"play schafkopf {arguments}")
    assert outcome.exit_code == 2
    assert cause in outcome.stderr


def test_the_stock_lasts_from_game_to_game(tables):
    options = "--rule stock=true --rule players=5 --seed 4 --against heuristic"
    printed = play(f"schafkopf {options}", *["y"] * 31, "n")
    (table,) = tables.values()
    assert "(heuristic)" in printed
    assert "took the Stock of" in printed
    assert f"In the Stock: {0 - table.returns.sum():.0f}" in printed


def test_a_resumed_game_keeps_the_persons_seat_and_the_scores_so_far(tables):
    table = cardenvs.load("schafkopf", rounds=2).table(1)
    while not table._round:
        table.play(table.legal_actions()[-1])
    table.names = ["Right", "A", "B", "You"]
    table.save("a.json")
    printed = play("schafkopf --resume a.json", "n", "n")
    (resumed,) = tables.values()
    assert resumed.names[3] == "You" != resumed.names[table.player]
    assert re.search(rf"\. You +\+?{resumed.returns[3]:.0f}\n", printed)
