"""A card that was typed as `?` never turns into a fact."""

import copy
import json
import pickle

import pytest

import cardagents
import cardenvs
from cardenvs.saved import guessing
from tests.agents.test_cli import run

OWN = "EO GO HU HA GT G8 SK S9"
SOLO = ["bid solo", "pass", "pass", "pass", "suit H"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.json"


def typed(path, game="schafkopf", deal=OWN + " ?" * 24, actions=SOLO, **more):
    path.write_text(json.dumps({"game": game, "deals": [deal], "actions": actions, **more}))
    return cardenvs.replay(path)


def play_on(table, moves):
    while moves and not table.done:
        table.play(table.legal_actions()[0])
        moves -= 1
    return table


def saved(table, path):
    table.save(path)
    return json.loads(path.read_bytes()), cardenvs.replay(path)


@pytest.mark.parametrize(
    "change",
    [
        lambda table: table,
        lambda table: play_on(copy.deepcopy(table), 13),
        lambda table: pickle.loads(pickle.dumps(play_on(table.copy(), 4))),
    ],
)
def test_they_stay_open_through_saving(change, path):
    table = change(typed(path))
    for _ in range(2):
        record, again = saved(table, path)
        assert record["deals"] == [OWN.split() + ["?"] * 24]
        assert (again.history, again.state().tolist()) == (table.history, table.state().tolist())
        table = again
    assert "(a guess)" in table.render()
    assert "(a guess)" not in table.render(0)
    with pytest.raises(ValueError, match=r"some are written as \?"):
        cardagents.open_values(table)


def test_a_saved_guess_gives_way_to_what_is_written_in_later(path):
    record, table = saved(typed(path), path)
    record["deals"][0][8] = card = record["guess"]["deals"][0][-1]
    path.write_text(json.dumps(record))
    assert card not in table.render(1)
    assert card in cardenvs.replay(path).render(1)


def test_a_guessed_shuffle_stays_open(path):
    table = cardenvs.load("maumau", players=5, hand_size=6).table(0)
    while not table._history.all_rolls() or len(max(table._history.all_rolls().values())) < 2:
        play_on(table, 1)
    record, _ = saved(table, path)
    record["rolls"] = {move: ["?"] * len(cards) for move, cards in record["rolls"].items()}
    path.write_text(json.dumps(record))
    assert saved(cardenvs.replay(path), path)[0]["rolls"] == record["rolls"]
    path.write_text(
        json.dumps(record | {"rolls": {}, "deals": [["?", "?", *record["deals"][0][2:]]]})
    )
    assert saved(cardenvs.replay(path), path)[0]["rolls"] == record["rolls"]


def test_a_card_that_the_moves_have_shown_is_open_no_longer(path):
    whole = play_on(typed(path), 99)
    typed(path, actions=[whole.game.action_names[move.action] for move in whole.history])
    late = cardenvs.replay(path, moves=len(cardenvs.replay(path).history) - 9)
    late.play(late.legal_actions()[-1])
    record, again = saved(late, path)
    assert "?" not in record["deals"][0]
    assert cardagents.open_values(late) == cardagents.open_values(again) != {}


def test_moves_made_with_guessed_cards_show_nothing(path):
    played = play_on(typed(path), 99)
    for _ in range(2):
        with pytest.raises(ValueError, match="scores rest on cards"):
            cardenvs.Tafel(list("abcd")).add_table(played)
        _, played = saved(played, path)
        for moves in (len(SOLO), len(played.history) - 3):
            table = cardenvs.replay(path, moves)
            assert "(a guess)" in table.render()
            with pytest.raises(ValueError, match=r"some are written as \?"):
                cardagents.open_values(table)
    record, _ = saved(cardenvs.replay(path, len(SOLO)), path)
    assert record["deals"] == [OWN.split() + ["?"] * 24]


def test_a_seat_whose_view_is_known_gets_advice_after_playing_on(path):
    table = play_on(typed(path), 9)
    while table.player:
        play_on(table, 1)
    assert cardagents.advise(saved(table, path)[1], "heuristic", worlds=2).seat == 0


@pytest.mark.slow
def test_an_analysis_does_not_solve_a_guess_that_was_played_out(path):
    played = play_on(typed(path), 99)
    decisions = cardagents.analyse(played, "heuristic", worlds=2).decisions
    assert {option.open_value for each in decisions for option in each.options} == {None}


def test_other_guesses_are_found_even_where_the_search_finds_none(path, monkeypatch):
    monkeypatch.setattr(guessing.OtherGuesses, "_fresh", lambda self: ())
    monkeypatch.setattr(guessing, "_MOST_TRIAL_MOVES", 20_000)
    table = typed(path, "durak", "6C 7C 8D 9D KS AS" + " ?" * 29 + " 6H", ["6C", "JC"])
    twins = table.twins()
    assert all(twin.history == table.history for twin in twins)
    assert [line.endswith("(a guess)") for line in table.render().splitlines()[3:5]] == [0, 1]


def test_advice_needs_what_the_seat_has_seen(path):
    with pytest.raises(ValueError, match="seat 1 is to act, and has seen some"):
        cardagents.advise(typed(path, actions=[*SOLO, "EO"]), "heuristic")


def test_a_world_is_made_up_and_so_has_no_open_cards(path):
    assert "?" not in saved(typed(path).resample(0, 1), path)[0]["deals"][0]


def test_a_score_that_rests_on_a_guess_is_told_as_one(path):
    table = typed(path, "leduc", "KH ? ? ? ? ?", ["call"] * 4)
    for text in (table.render(0), run(["replay", str(path)]).stdout):
        (scores,) = (line for line in text.splitlines() if "Scores" in line)
        assert scores.endswith("(a guess)")
