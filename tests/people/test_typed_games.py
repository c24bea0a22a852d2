"""Games as people type them: their spellings, the passes they leave out, the cards they lack."""

import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardagents
import cardenvs
from cardagents.cli.menu import Menu
from cardenvs.engine.clues import Clues
from cardenvs.engine.notation import Notation
from cardenvs.saved import deducing
from cardenvs.saved.by_trial import Trials
from tests.agents.test_cli import run
from tests.catalog import strategies

SCHAFKOPF = cardenvs.load("schafkopf")
SOLO = ["bid solo", "pass", "pass", "pass", "suit H"]
TENS = ["hz", "HX", "H10", "10H", "Herz Zehn", "herz-10", "Herzzehner", "Rot Zehn", "HT"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("typed") / "game.json"


def typed(path, **record):
    path.write_text(json.dumps({"game": "schafkopf"} | record))
    return cardenvs.replay(path)


def names(table):
    return [table.game.action_names[move.action] for move in table.history]


def played(game, seed, agent="heuristic", moves=400):
    table, player = game.table(seed), cardagents.make(agent, game, seed)
    while not table.done and len(table._history.moves) < moves:
        table.play(player.act(table))
    return table


def blanked(table, path, keeps=lambda place: False):
    table.save(path)
    record = json.loads(path.read_bytes())
    deals = [[c if keeps(n) else "?" for n, c in enumerate(deal)] for deal in record["deals"]]
    return typed(path, **record | {"deals": deals})


@pytest.mark.parametrize("ten", TENS)
def test_a_card_may_be_spelt_as_players_do(ten, path):
    hand = [ten, "Eichel-Ober", "Eichel Ass", "Grün König", "Schellen Sau", "7s", "gras 9", "Uh"]
    for deal in (hand + ["?"] * 24, " ".join(hand) + " ?" * 24, ", ".join(hand) + ", ?" * 24):
        table = typed(path, deals=[deal], actions=[*SOLO, ten])
        assert names(table)[-1] == "HT"
        dealt = {SCHAFKOPF.deck[card] for card in table._history.decks[0][:8]}
        assert dealt == {"HT", "EO", "EA", "GK", "SA", "S7", "G9", "HU"}


@pytest.mark.parametrize("ten", TENS)
def test_play_takes_those_spellings(ten, path):
    menu = Menu(typed(path, deals=["HT" + " ?" * 31], actions=SOLO))
    assert SCHAFKOPF.action_names[menu.action(ten)] == "HT"


@pytest.mark.parametrize("seed", range(1, 9))
def test_unknown_cards_change_nothing_that_a_seat_has_seen(seed, path):
    table = played(SCHAFKOPF, seed, moves=30)
    found = blanked(table, path, lambda place: place < 8)
    assert found.information_state(0) == table.information_state(0)


def test_the_games_name_may_have_a_capital(path):
    assert typed(path, game="Schafkopf ").game == SCHAFKOPF


def test_an_unknown_card_is_named_beside_the_known_ones(path):
    with pytest.raises(ValueError, match=r"unknown cards: H11; the cards are .* HT "):
        typed(path, deals=["H11" + " ?" * 31])


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ([], ["pass"] * 3),
        (["pass"], ["pass"] * 3),
        (["kontra"], ["kontra", "pass"]),
        (["pass", "kontra", "re"], ["pass", "kontra", "re"]),
    ],
)
def test_passes_on_kontra_and_re_go_without_saying(written, meant, path):
    table = typed(path, deals=["?" + " ?" * 31], actions=[*SOLO, "EO", *written, "H7"])
    assert names(table) == [*SOLO, "EO", *meant, "H7"]
    assert names(cardenvs.replay(path, moves=7)) == names(table)[:7]


def test_passes_in_the_auction_do_not(path):
    with pytest.raises(ValueError, match="move 2: "):
        typed(path, deals=["EO" + " ?" * 31], actions=["bid solo", "EO"])


def test_the_tricks_alone_give_the_hands(path):
    table = played(SCHAFKOPF, 15)
    found = blanked(table, path)
    assert found.history == table.history
    for seat in range(4):
        assert found.information_state(seat) == table.information_state(seat)


@pytest.mark.parametrize("agent", ["heuristic", "random"])
def test_every_game_is_found_without_its_cards(default_game, agent, path):
    is_by_trial = not default_game._spec.notation.deductions
    for seed in range(3 if is_by_trial else 15):
        table = played(default_game, seed, agent)
        assert names(blanked(table, path)) == names(table)


@pytest.mark.parametrize("game_id", ["schafkopf-v0", "president-v0"])
@settings(max_examples=60)
@given(data=st.data(), seed=st.integers(0, 999), share=st.sampled_from([0, 0.3, 0.8]))
def test_so_it_is_under_any_options_and_with_some_cards(game_id, path, data, seed, share):
    game = cardenvs.load(game_id, **data.draw(strategies(game_id).options()))
    chance = random.Random(seed)
    table = played(game, seed, "random", chance.randrange(250))
    found = blanked(table, path, lambda place: chance.random() < share)
    assert names(found) == names(table)


@pytest.mark.parametrize("swap", [True, False])
def test_shitheads_blind_cards_are_found_over_several_rounds(swap, path):
    game = cardenvs.load("shithead", rounds=2, swap=swap, seven="transparent")
    for seed in range(4):
        table = played(game, seed)
        assert names(blanked(table, path)) == names(table)


def test_a_foul_for_lack_of_the_cards_is_found(path):
    game = cardenvs.load("president", foul_is_last=True, rounds=1)
    table = game.table(0)
    table.play(next(n for n in range(game.num_actions) if n not in table.legal_actions()))
    while not table.done:
        table.play(table.legal_actions()[0])
    found = blanked(table, path, lambda place: place < len(game.deck) // 4)
    assert found.history == table.history


@pytest.mark.parametrize(
    ("moves", "cause"),
    [
        (["EA", "E7", "E8", "E9", "EA"], r"move 10: .* lets seat 0 play 'EA'"),
        (["EA", "G7", "E8", "E9", "EK", "E7"], r"move 11: .* lets seat 1 play 'E7'"),
    ],
)
def test_the_first_move_that_no_deal_allows_is_named(moves, cause, path):
    with pytest.raises(cardenvs.IllegalAction, match=cause):
        typed(path, deals=[["?"] * 32], actions=SOLO + moves)


def test_a_search_that_gives_up_does_not_blame_a_move(path, monkeypatch):
    monkeypatch.setattr(deducing, "_MOST_MOVES", 0)
    monkeypatch.setattr(deducing, "_MORE_FOR_EACH_MOVE", 0)
    monkeypatch.setattr(deducing, "_MOST_TRIAL_MOVES", 0)
    with pytest.raises(ValueError, match="too open to search: write more of them in"):
        blanked(played(SCHAFKOPF, 15), path)


def test_a_game_without_deductions_finds_its_cards_by_trial(path, monkeypatch):
    spec, table = SCHAFKOPF._spec, played(SCHAFKOPF, 15, moves=14)
    monkeypatch.setitem(vars(spec), "notation", Notation())
    assert blanked(table, path).history == table.history


def test_held_cards_are_matched_where_the_greedy_choice_would_fail():
    clues = Clues([0, 1, 2, 3], [None] * 4, random.Random(0))
    clues.limit([0], 0b0011)
    clues.limit([1], 0b1101)
    clues.hold([0, 1], [0, 1])
    assert clues.deck()[:2] == [1, 0]
    clues.hold([2, 3], [], no_further=0b0100)
    assert clues.deck() is None


def test_the_commands_read_a_typed_game(path):
    typed(path, deals=[["?"] * 32], actions=[*SOLO[:4], "suit Herz", "Eichel-Ober", "7H"])
    assert run(["replay", str(path)]).exit_code == 0


def test_a_misspelt_move_is_named_without_any_trial(path, monkeypatch):
    monkeypatch.delattr(Trials, "_swap")
    with pytest.raises(cardenvs.IllegalAction, match=r"move 1: .*'5H'"):
        typed(path, game="durak", deals=[["?"] * 36], actions=["5H", "take"])


@pytest.mark.parametrize("ten", ["TH", "10H", "h10", "10♥", "♥ 10"])
def test_a_french_card_may_be_spelt_in_several_ways(ten, path):
    deal = [ten, "JS", *["?"] * 13, "7H", *["?"] * 16]
    moves = ["J♠", "hearts", "draw", "pass", "draw", "pass", ten]
    assert names(typed(path, game="maumau", deals=[deal], actions=moves))[1::5] == ["suit H", "TH"]


def test_a_card_alone_is_enough_for_a_pick():
    table = played(cardenvs.load("dalmuti"), 0, moves=5)
    assert table.game.action_names[Menu(table).action("12")] == "pick 12"
