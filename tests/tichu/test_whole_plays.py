"""A play as one move: at a table, in an answer, in a typed game and in the terminal."""

import json
import random

import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from cardagents.cli.menu import Menu
from cardenvs import IllegalAction
from cardenvs.engine.whole_plays import label_of, legal_moves
from tests.tichu.helpers import GAME, at_the_first_lead, deal_and_gifts, lumpy_deal
from tests.tichu.test_rules import IN_TURN, after

HANDS = "mahjong 3H 3S 4C 4D TH TS AS phoenix", "KC KD", "QC QD", "JC JD"


def ids(names):
    return [GAME.action_names.index(name.replace("_", " ")) for name in names.split()]


@pytest.fixture
def table():
    return at_the_first_lead(*HANDS)


@pytest.mark.parametrize(
    ("answer", "actions"),
    [
        ("3H 3S 4C 4D", "3H 3S 4C 4D play"),
        ("4d, 3s, 4c, 3h", "3H 3S 4C 4D play"),
        ("ts th", "TH TS play"),
        ("10♠ and ten of hearts", "TH TS play"),
        ("Phoenix + AS", "AS phoenix play"),
        ("3H 3S 4C 4D phoenix play low", "3H 3S 4C 4D phoenix play_low"),
        ("phoenix 3H 3S 4C 4D low", "3H 3S 4C 4D phoenix play_low"),
        ("3H 3S 4C 4D Phoenix (Play low)", "3H 3S 4C 4D phoenix play_low"),
        ("Answer: 3H, 3S, 4C, 4D, phoenix, low", "3H 3S 4C 4D phoenix play_low"),
        ("I play 3H 3S 4C 4D phoenix, as it wins the lead.", "3H 3S 4C 4D phoenix play"),
        ("Low would be three 3s.\nAnswer: 3H 3S 4C 4D phoenix", "3H 3S 4C 4D phoenix play"),
        ("I play AS phoenix as a pair of aces.", "AS phoenix play"),
        ("I play 3H 3S, my lowest pair.", "3H 3S play"),
        ("3H, 3S, play", "3H 3S play"),
        ("I play the pair 3H 3S", "3H 3S play"),
        ("I'll lead a run of pairs: 3H 3S 4C 4D.", "3H 3S 4C 4D play"),
        ("I play a Full House (3H 3S TH TS phoenix)", "3H 3S TH TS phoenix play"),
        ("pair 3H 3S", "3H 3S play"),
        ("Answer: pair of TH TS", "TH TS play"),
        ("Ich spiele das Paar 3H 3S", "3H 3S play"),
        ("I keep the pair TH TS. I play the pair 3H 3S.", "3H 3S play"),
        ("3♥3♠", "3H 3S play"),
        ("I play 10H+10S", "TH TS play"),
        ("3H play", "3H play"),
        ("Mah Jong play", "mahjong play"),
        ("play 3S 3H", "3H 3S play"),
        ("<think>TH TS?</think> My best play is a low pair. I play **3H 3S**.", "3H 3S play"),
        ("The pair TH TS can wait.\nAnswer: 4C 4D", "4C 4D play"),
        ('{"cards": ["3S", "3H"]}', "3H 3S play"),
        (r"\boxed{3H 3S play}", "3H 3S play"),
        ("3H", "3H"),
        ("I play 3H", "3H"),
        ("tichu", "tichu"),
    ],
)
def test_an_answer_gives_the_ids_of_its_play(table, answer, actions):
    assert table.read_moves(answer) == ids(actions)
    if len(ids(actions)) > 1:
        with pytest.raises(IllegalAction, match=r"whole play .*read_moves"):
            table.read_move(answer)
    assert len(table.history) == 20


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("3H TS", "may follow 3H;"),
        ("3H 3H", "may follow 3H;"),
        ("3H 3S 4C", "may follow 3H 3S 4C;"),
        ("3H 3S low", "may follow 3H 3S;"),
        ("KC KD", "none begins with KC"),
        ("3H 3S or 4C 4D", "more than one move"),
        ("3H 3S pass", "more than one move"),
        ("3H 3S 4C 4D phoenix as 3", "end with 'play' or 'play low'"),
        ("Answer: 3H 3S 4C 4D phoenix as a three", "end with 'play' or 'play low'"),
        ("I play 3H 3S 4C 4D phoenix. That is 3s over 4s.", "end with 'play' or 'play low'"),
        ("I play 3H 3S 4C 4D phoenix, the lower reading.", "end with 'play' or 'play low'"),
        ('{"cards": "3H 3S 4C 4D phoenix", "ending": "play low"}', "end with 'play' or"),
        ("My pair: 3H 3S", "does not clearly choose"),
        ("I have a pair: 3H 3S", "does not clearly choose"),
        ("I play the pair 3H", "does not clearly choose"),
        ("I play the low full house 3H 3S 4C 4D phoenix", "does not clearly choose"),
        ("I play 3H to AS", "more than one move"),
        ("3H 3X", "cannot play '3H 3X'"),
    ],
)
def test_a_wrong_one_is_refused_with_its_cause_and_changes_nothing(table, answer, cause):
    with pytest.raises(IllegalAction, match=cause):
        table.read_moves(answer)
    before = table.records.tobytes()
    with pytest.raises(IllegalAction):
        table.play(answer)
    assert (table.records.tobytes(), len(table.history)) == (before, 20)


def test_the_label_of_each_legal_play_reads_as_that_play(table):
    plays = [play for play in legal_moves(GAME, table.records) if len(play) > 2]
    assert any(GAME.action_names[play[-1]] == "play low" for play in plays)
    for play in plays:
        assert table.read_moves(label := label_of(GAME, play)) == [*play]
        assert after(table.copy(), label).history == after(table.copy(), *play).history


def test_a_rank_beside_an_ending_is_refused_only_where_there_are_two(table):
    assert after(table, "3H", "3S").read_moves("I play, as 3 is low") == ids("play")
    with pytest.raises(IllegalAction, match="end with 'play' or 'play low'"):
        after(table, "4C", "4D", "phoenix").read_moves("Answer: play as 3")


def test_a_table_plays_it_as_its_actions(table):
    twin = after(table.copy(), *ids("3H 3S 4C 4D play"))
    assert after(table, "4D 3S 3H 4C").history == twin.history


def test_the_last_gift_and_a_lead_are_no_play():
    deal, gifts = deal_and_gifts("", "", "", "mahjong")
    table = after(GAME.table(deals=[deal]), *["pass"] * 8, *gifts[:-1])
    with pytest.raises(IllegalAction, match="one at a time"):
        table.play(f"{gifts[-1]} {deal[42 + 10]}")


def test_the_environment_in_text_takes_it_in_one_step():
    deal, gifts = deal_and_gifts(*HANDS)
    env = cardenvs.env("tichu", text=True)
    env.reset(options={"deals": [deal]})
    for answer in (*["pass"] * 8, *gifts, "I lead the 3♥ and 3♠.\nAnswer: 3♥ 3♠"):
        env.step(answer)
    assert "Seat 0 played 3H 3S, a pair." in env.last()[0]["text"]


def test_the_terminal_offers_whole_plays_and_takes_a_card_as_a_single(table):
    typed = {
        "3h": "3H play",
        "3s 3h": "3H 3S play",
        "3H 3S 4C 4D ph low": "3H 3S 4C 4D phoenix play low",
    }
    assert {text: Menu(table).action(text) for text in typed} == typed
    assert Menu(table).action("3H TS") is None
    after(table, "3H 3S", "pass", "pass")
    assert Menu(table).action("6C") == GAME.action_names.index("6C")  # of several pairs and a bomb


def test_a_person_plays_a_whole_round_in_the_terminal():
    command = "play tichu --against heuristic --seed 1"
    outcome = CliRunner().invoke(app, command, input="2\n1\n" * 150 + "n\nn\n")
    assert "The teams scored" in outcome.stdout
    assert ": play\n" not in outcome.stdout


def played(game, seed):
    rng, heuristic = random.Random(seed), cardagents.make("heuristic", game)
    table = game.table(deals=[lumpy_deal(rng) for _ in range(game.num_rounds)])
    while not table.done:
        table.play(
            rng.choice(table.legal_actions()) if rng.random() < 0.1 else heuristic.act(table)
        )
    return table


def as_whole_plays(table, rng):
    moves, cards = [], []
    for position, action in table.decisions():
        name = GAME.action_names[action]
        if name in GAME.deck and not position.observe(0)[GAME.layout["phase"]][2]:
            cards.append(name)
        elif cards:
            moves.append(" ".join(rng.sample(cards, len(cards))) + " low" * (name == "play low"))
            cards = []
        else:
            moves.append(name)
    return moves


def typed(path, game, deals, actions):
    record = {"game": "tichu", "rules": game.rules.to_dict(), "deals": deals, "actions": actions}
    (path / "game.json").write_text(json.dumps(record))
    return cardenvs.replay(path / "game.json")


@pytest.mark.parametrize("rules", [{}, {"out_of_turn": False, "rounds": 2}], ids=str)
def test_a_typed_game_needs_no_play_not_even_after_a_single(rules, tmp_path):
    game = cardenvs.load("tichu", **rules)
    for seed in range(4):
        table = played(game, seed)
        moves = as_whole_plays(table, random.Random(seed))
        assert typed(tmp_path, game, table.deals, moves).history == table.history


@pytest.mark.parametrize("is_known", [True, False])
@pytest.mark.parametrize(
    ("moves", "actions"),
    [
        (["3H", "KC"], "3H play KC play"),
        (["mahjong", "wish K", "KC"], "mahjong play wish_K KC play"),
        (["3H", "3S"], "3H 3S"),
    ],
)
def test_a_first_trick_of_singles_needs_no_pass_after_it(moves, actions, is_known, tmp_path):
    deal, gifts = deal_and_gifts(*HANDS)
    deal = deal if is_known else deal[:14] + ["?"] * 42
    table = typed(tmp_path, IN_TURN, [deal], [*["pass"] * 8, *gifts, *moves])
    assert [action for _, action in table.decisions()][20:] == ids(actions)


def test_open_cards_and_passes_left_out_put_no_play_in_the_wrong_hand(tmp_path):
    """Seat 0 played the Phoenix, but another deal lets it pass and seat 1 play."""
    known = "6S 6H KH 8S 6C 8C 4C 9S AD QC 3D AH 5C 5D"
    moves = (
        "pass,grand,grand,grand,tichu,4S,JH,QH,dragon,mahjong,TH,8D,2H,JS,AH,6C,5C,QC QH,AC AH,2H,"
        "3H,9C,AD,phoenix,dragon,give next,dog,2C,JC,KC,AS,2D,JH,KH,8D 8C,pass,pass,6H 6S,7S 7H,"
        "pass,8H,TC,QD,pass,5S,pass,TD,KD,JS,KS,9D,TH,QS,TS,JD,5H,9S,8S,9H,7D"
    )
    with pytest.raises(ValueError, match="write the passes in"):
        typed(tmp_path, IN_TURN, [["?"] * 42 + known.split()], moves.split(","))


def test_a_table_that_is_saved_within_a_play_comes_back_so(table, tmp_path):
    for name in ("tichu", "3H", "3S", "play", "pass", "pass", "KC"):
        after(table, name).save(tmp_path / "game.json")
        assert cardenvs.replay(tmp_path / "game.json").history == table.history


@pytest.mark.parametrize("game", [GAME, IN_TURN], ids=["out of turn", "in turn"])
def test_one_seats_cards_are_enough_for_a_typed_game(game, tmp_path):
    for seed in range(4):
        table, seat = played(game, seed), seed
        (deal,), moves = table.deals, as_whole_plays(table, random.Random(seed))
        known = [card if at // 14 == seat else "?" for at, card in enumerate(deal)]
        for count in (len(moves) // 2, len(moves)):
            guessed = typed(tmp_path, game, [known], moves[:count])
            true = typed(tmp_path, game, [deal], moves[:count])
            assert guessed.information_state(seat) == true.information_state(seat)
        assert guessed.returns.tolist() == table.returns.tolist()


@pytest.mark.parametrize("is_known", [True, False])
@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ("TH TS", r"move 22 \(TH TS play\): .*'TH'"),
        ("KC KX", "move 22: .*'KC KX'"),
        ("KC QD", r"move 22 \(QD KC play\)"),
    ],
)
def test_an_error_counts_the_moves_as_they_are_written(wrong, cause, is_known, tmp_path):
    deal, gifts = deal_and_gifts(*HANDS)
    deal = deal if is_known else deal[:14] + ["?"] * 42
    with pytest.raises(IllegalAction, match=cause):
        typed(tmp_path, IN_TURN, [deal], [*["pass"] * 8, *gifts, "3H 3S", wrong])


@pytest.mark.parametrize("deal", [GAME.deck, ["?"] * 56], ids=["known", "open"])
def test_three_gifts_in_one_move_are_refused_as_their_order_would_be_lost(deal, tmp_path):
    with pytest.raises(ValueError, match=r"move 9 .*write each as a move of its own"):
        typed(tmp_path, GAME, [deal], [*["pass"] * 8, "4H 2C 3D"])


@pytest.mark.parametrize("words", ["3H 3S ", "3H or "])
def test_pages_of_cards_get_a_short_refusal(table, words):
    with pytest.raises(IllegalAction, match=r"more than one move|does not clearly choose") as error:
        table.read_moves(words * 3000)
    assert len(str(error.value)) < 2000
