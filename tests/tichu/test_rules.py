"""Every play that a hand can make, and positions that random play seldom reaches."""

import random

import pytest

import cardagents
import cardenvs
from cardenvs.engine.whole_plays import legal_moves, name_of
from tests.lockstep import positions
from tests.tichu.helpers import GAME, at_the_first_lead, legal, lumpy_deal
from tests.tichu.model import Model
from tests.tichu.model_plays import holds, plays_on

IN_TURN = cardenvs.load("tichu", out_of_turn=False)


def after(table, *moves):
    for move in moves:
        table.play(move)
    return table


def whole_plays(table):
    moves = (name_of(table.game, move) for move in legal_moves(table.game, table.records))
    return {move for move in moves if "play" in move}


def plays_of_the_model(now):
    plays = plays_on(now.top, now.hands[now.player])
    bombs = {play for play in plays if play.kind == "bomb"}
    if now.phase == "bomb":
        plays = bombs
    elif wished := {play for play in plays if holds(play, now.wish)}:
        plays = wished | bombs if now.top else wished
    is_low = {a: any(a.cards == b.cards and a.rank < b.rank for b in plays) for a in plays}
    return {" ".join(play.cards) + " play" + " low" * is_low[play] for play in plays}


@pytest.mark.parametrize(
    "seeds", [range(3), pytest.param(range(3, 60), marks=pytest.mark.slow)], ids=str
)
def test_the_cards_that_may_be_named_lead_to_just_the_models_plays(seeds):
    heuristic, compared = cardagents.make("heuristic", GAME), 0
    for seed in seeds:
        deal = lumpy_deal(random.Random(seed))
        table, model = GAME.table(deals=[deal]), Model([deal])
        for _ in positions(table, model, seed, heuristic.act):
            if model.round.phase in ("lead", "follow", "bomb") and not model.round.named:
                assert whole_plays(table) == plays_of_the_model(model.round)
                compared += len(whole_plays(table))
    assert compared > 100 * len(seeds)


@pytest.mark.parametrize(
    ("cards", "high", "low"),
    [
        ("5C 5D 9C 9D phoenix", 9, 5),
        ("4C 5D 6C 7D phoenix", 8, 7),
        ("2C 3D 4C 5D phoenix", 6, None),
        ("JC QD KC AD phoenix", 14, None),
        ("4C 5D 7C 8D phoenix", 8, None),
        ("5C 5D 5H 9D phoenix", 5, None),
    ],
)
def test_the_phoenix_has_a_low_reading_only_where_it_has_two(cards, high, low):
    table = after(at_the_first_lead(f"mahjong {cards}", "", "", ""), *cards.split())
    assert legal(table) == {"play", *["play low"] * bool(low)}
    for ending, rank in zip(sorted(legal(table)), (high, low), strict=False):
        seen = after(table.copy(), ending).observe(1)
        assert seen[GAME.layout["top_rank"]].argmax() + 1 == rank


def test_a_wish_binds_with_the_phoenixs_help_but_any_bomb_is_a_way_out():
    hands = "mahjong 2C 3D 4C 5D", "7C 8D 9C JD phoenix KC KD KH KS", "", ""
    table = at_the_first_lead(*hands, game=IN_TURN)
    after(table, "mahjong 2C 3D 4C 5D", "wish 9")
    assert "pass" not in legal(table)
    assert all("9C" in play or play == "KC KD KH KS play" for play in whole_plays(table))
    assert {"7C 8D 9C JD phoenix play", "KC KD KH KS play"} <= whole_plays(table)


def test_a_dragon_that_ends_the_round_is_still_given_away():
    run = "{0}2 {1}3 {0}4 {0}5 {0}6 {0}7 {0}8 {0}9 {0}T {0}J {0}Q {0}K {0}A"
    runs = [
        " ".join(card[::-1] for card in run.format(*suits).split()) for suits in ("CD", "DC", "HS")
    ]
    hands = f"mahjong {runs[0]}", f"{runs[1]} phoenix", f"{runs[2]} dragon", ""
    table = at_the_first_lead(*hands, game=IN_TURN)
    after(table, hands[0], "pass", *["pass"] * 3, runs[1], "pass", "pass", "phoenix play")
    after(table, "AH play", "pass", "KH play", "pass", runs[2][:-6], "pass", "dragon play")
    assert legal(table) == {"give next", "give previous"}
    # The last seat's tricks go to the first, so the Dragon comes back to its team.
    scores = [after(table.copy(), name).outcome["score"][0] for name in sorted(legal(table))]
    assert scores[0] - scores[1] == 25


def test_the_greatest_reward_is_reached():
    hands = (
        "mahjong 2C 3D 4C 5C 6C 7C 8C 9C TC JC QC KC AC",
        "",
        "2D 3C 4D 5D 6D 7D 8D 9D TD JD QD KD AD dragon",
        "",
    )
    calls = ["grand tichu", "grand tichu", "pass", "grand tichu", "pass"]
    table = at_the_first_lead(*hands, game=IN_TURN, calls=calls)
    after(table, hands[0], "pass", *["pass"] * 3)
    after(table, f"{min(legal(table) - {'dog', 'tichu'})} play", "dragon play", "pass", "pass")
    after(table, "give next", hands[2][:-7])
    assert table.returns.tolist() == [800, -800, 800, -800]
    assert IN_TURN.reward_range == (-800, 800)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rounds": 0}, "rounds.* 1 to 1,000"),
        ({"rounds": 1001}, "rounds.* 1 to 1,000"),
        ({"out_of_turn": "sometimes"}, "out_of_turn"),
        ({"players": 4}, "players"),
    ],
    ids=str,
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        cardenvs.load("tichu", **options)


def test_the_heuristics_team_wins_nineteen_rounds_in_twenty_against_random_play():
    assert (cardagents.arena(GAME, "heuristic", "random", 1000).rewards > 0).mean() > 0.97
