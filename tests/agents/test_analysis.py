"""An agent's opinion of every move of a game."""

import json

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.searching.advice import action_values
from cardagents.searching.parts import Tried
from tests.agents.test_arena import lowest_action
from tests.common.helpers import positions
from tests.people.test_page import EXAMPLE, played

pytestmark = pytest.mark.slow

LEDUC = cardenvs.load("leduc")


def leduc(*actions):
    table = LEDUC.table(0, deals=[["KS", "JS", "KH", "JH", "QS", "QH"]])
    for action in actions:
        table.play(action)
    return table


def test_values_and_costs_are_those_of_the_advice_at_each_position():
    tables = played(cardenvs.load("schafkopf"), 20)
    analysis = cardagents.analyse(tables[-1], "heuristic", worlds=30, seed=4)
    assert [each.move for each in analysis.decisions] == list(range(1, len(tables)))
    for table, move, found in zip(tables, tables[-1].history, analysis.decisions, strict=False):
        advice = cardagents.advise(table, "heuristic", worlds=30, seed=4)
        names, values = table.game.action_names, {each.action: each.value for each in advice.values}
        assert (found.seat, found.played) == (move.seat, names[move.action])
        assert [(o.action, o.value, o.margin) for o in found.options] == list(advice.values)
        assert found.cost == max(values.values()) - values[found.played]
        assert [o.action for o in found.options if o.probability] == [advice.choice]
        exact = cardagents.open_values(table) if found.played in table.game.deck else {}
        solved = {o.action: o.open_value for o in found.options if o.open_value is not None}
        assert solved == {names[card]: value for card, value in exact.items()}
    assert json.loads(json.dumps(analysis.to_dict()))["decisions"][0]["options"][0]["margin"] == 0


def test_folding_a_sure_winner_costs_what_calling_wins():
    *_, last = cardagents.analyse(
        leduc("call", "call", "call", "raise", "fold"), "random"
    ).decisions
    values = {option.action: option.value for option in last.options}
    assert (values["fold"], values["call"]) == (-1, 5)
    assert last.cost == max(values.values()) + 1
    assert [option.probability for option in last.options] == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize("agent", ["heuristic", "pretrained-v1"])
@pytest.mark.parametrize("name", ["schafkopf", "president", "shithead"])
def test_it_uses_only_what_the_seat_knew(name, agent):
    table = played(cardenvs.load(name), 14)[-1]
    found = [
        [
            decision._replace(options=[option[:4] for option in decision.options])
            for decision in cardagents.analyse(each, agent, worlds=8).decisions
        ]
        for each in (table, table.resample(1, seed=0))
    ]
    own, twins = ([decision for decision in each if decision.seat == 1] for each in found)
    assert own == twins != []
    assert found[0] != found[1]


def test_the_belief_holds_each_hidden_card_once_and_fills_each_hand():
    table = cardenvs.load("shithead").table(0)
    table.play(table.legal_actions()[0])
    (decision,) = cardagents.analyse(table, "heuristic", worlds=50).decisions
    sizes = {part: round(sum(cards.values()), 2) for part, cards in decision.belief.items()}
    down = {f"Seat {seat} face down": 3 for seat in range(3)}
    assert sizes == {"Seat 1": 3, "Seat 2": 3, **down, "Draw pile": 25}
    unseen = [
        sum(part.get(rank, 0) for part in decision.belief.values()) for rank in "23456789TJQKA"
    ]
    assert unseen == pytest.approx(np.round(unseen), abs=0.001)


def test_an_agent_of_your_own_is_asked_for_its_belief():
    class Sure:
        weights = np.zeros(3)  # which are not those of a belief

        def act_batch(self, turn):
            return turn.action_mask.argmax(axis=1)

        def belief(self, turn):
            is_there = np.zeros((1, 2, 6))
            is_there[0, 0, LEDUC.deck.index("QH")] = 1
            is_there[0, 1, [LEDUC.deck.index(card) for card in ("JS", "JH", "QS", "KH")]] = 0.25
            return np.stack([1 - is_there, is_there], axis=-1)

    analysis = cardagents.analyse(leduc("call"), Sure())
    assert analysis.decisions[0].belief["Seat 1"]["QH"] > 0.9
    assert (
        "agent's belief. Each was played out by the built-in agent “heuristic”" in analysis.method
    )


@pytest.mark.parametrize(
    ("agent", "method"),
    [
        (None, "agent's belief. Each was played out by the agent's own policy"),
        ("pretrained-v1", "agent's belief. Each was played out by the agent."),
        ("pretrained", "the belief of pretrained-v2"),
        (lowest_action, "“search” draws"),
    ],
)
def test_it_says_where_the_values_come_from(agent, method):
    table = played(cardenvs.load("schafkopf"), 2)[-1]
    analysis = cardagents.analyse(table, agent, worlds=10)
    assert method in analysis.method
    assert sum(each.probability for each in analysis.decisions[0].options) == pytest.approx(1)


def test_a_network_that_plays_its_likeliest_action_shows_its_whole_policy():
    *_, before, table = played(cardenvs.load("president"), 1)
    options = cardagents.analyse(table, "pretrained", worlds=2).decisions[0].options
    policy = cardagents.make("pretrained:temperature=1", table.game).probabilities(before.turn())[0]
    expected = {
        table.game.action_names[action]: policy[action] for action in before.legal_actions()
    }
    assert {option.action: option.probability for option in options} == expected
    assert max(expected.values()) < 1


def test_one_round_keeps_the_numbers_of_its_moves_and_a_foul_has_its_cost():
    game = cardenvs.load("president", foul_is_last=True, lead_after_out="random")
    table = next(each for each in positions(game.table(0)) if each.outcome)
    before = len(table.history)
    table.play("pass")
    (decision,) = cardagents.analyse(table, "heuristic", round=2, worlds=50).decisions
    assert (decision.move, decision.played) == (before + 1, "pass")
    assert decision.options[-1][:3] == ("pass", 0, -1)
    assert decision.cost == decision.options[0].value + 1


def test_nothing_rests_on_a_guessed_card():
    table = cardenvs.replay(EXAMPLE)
    table.play("SU")
    decisions = cardagents.analyse(table, "heuristic", worlds=2).decisions
    assert [(each.move, each.seat) for each in decisions] == [(3, 2), (8, 2), (11, 2)]
    assert {option.open_value for option in decisions[-1].options} == {None}


def test_bad_input_is_refused():
    with pytest.raises(TypeError, match="must be a Table"):
        cardagents.analyse("game.json")
    with pytest.raises(cardenvs.IllegalAction, match=r"fold.*chosen by agent"):
        cardagents.analyse(leduc("call"), lambda _, masks: ["fold"] * len(masks))
    batch = LEDUC.batch(1, seed=0)
    batch.step([LEDUC.action_names.index("call")])
    with pytest.raises(ValueError, match="no past"):
        cardagents.analyse(batch.turn().table(0, 0), "heuristic")


def test_worlds_that_happen_to_agree_leave_a_margin():
    outcomes = np.array([[2.0, 1.0], [-1.0, -2.0], [2.0, 1.0]])
    values = action_values(["call", "fold"], Tried(None, np.ones(3), outcomes))
    assert [each.margin for each in values] == [0, 4]
