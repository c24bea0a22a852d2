"""Agents that take a table or read words, in the arena, the league and elsewhere."""

import csv
import json
import pickle

import gymnasium
import numpy as np
import pytest

import cardagents
import cardenvs
from cardenvs import IllegalAction
from tests.common.helpers import baseline_of, in_mid_game, twins

pytestmark = pytest.mark.slow

GAME = cardenvs.load("schafkopf")
LEDUC = cardenvs.load("leduc")


def lowest(observations, masks):
    return masks.argmax(axis=1)


class AtTable:
    def __init__(self, choose=lambda table: table.legal_actions()[0]):
        self.choose, self.tables = choose, []

    def act(self, table):
        self.tables.append(table.copy())
        return self.choose(table)


class Reader:
    def act_batch(self, turn):
        lines = (turn.text(index).splitlines()[-1] for index in range(len(turn)))
        return [line.removeprefix("Legal moves: ").split(", ")[0] for line in lines]


def test_ids_names_and_words_lead_to_the_same_games(default_game):
    def by_name(table):
        name = table.game.action_names[table.legal_actions()[0]]
        table.play(name)  # the table is its own
        return name

    game = cardenvs.load(default_game.id, rounds=1)
    expected = cardagents.arena(game, lowest, "heuristic", 1).rewards
    for agent in (AtTable(), AtTable(by_name), Reader()):
        assert np.array_equal(cardagents.arena(game, agent, "heuristic", 1).rewards, expected)


def test_an_object_that_can_be_called_is_asked_by_the_method_that_fits():
    class LikeAModule(AtTable):
        def __call__(self, *inputs):
            raise AssertionError("its forward is no policy")

    class Function:
        def __call__(self, observations, masks):
            return lowest(observations, masks)

        def act(self, observation):
            raise AssertionError("this is no act(table)")

    expected = cardagents.arena(LEDUC, lowest, "heuristic", 5).rewards
    for agent in (module := LikeAModule(), Function()):
        assert np.array_equal(cardagents.arena(LEDUC, agent, "heuristic", 5).rewards, expected)
    assert len(module.tables[-1].events(0))


def test_it_is_handed_all_that_its_seat_knows_and_no_true_card():
    spy = AtTable(baseline_of(GAME).act)
    result = cardagents.arena(GAME, spy, "heuristic", 3, keep=12)
    assert np.array_equal(
        result.rewards, cardagents.arena(GAME, "heuristic", "heuristic", 3).rewards
    )
    true = {}
    for (deal, seat), played in result.tables.items():
        table = cardenvs.Table(GAME, 0, row=deal)
        for move in played.history:
            if move.seat == seat:
                true[table.information_state(seat)] = table.render()
            table.play(move.action)
    assert sorted(true) == sorted(t.information_state(t.player) for t in spy.tables)
    early = [t for t in spy.tables if len(t.history) < 20]
    assert all(t.render() != true[t.information_state(t.player)] for t in early)


def test_hidden_cards_do_not_change_its_world():
    pairs = [pair for pair in twins(GAME, 30) if pair.seat == pair.table.player]
    agent = cardagents.make(spy := AtTable(), GAME, seed=0)
    for table, twin, _ in pairs:
        agent.act(table), agent.act(twin)
    worlds = [table.render() for table in spy.tables]
    assert worlds[::2] == worlds[1::2] != []


def test_its_worlds_do_not_depend_on_the_batches_or_threads(many_cores):
    seen = []
    for keywords in ({}, {"batch_size": 4}, {"threads": 2}, {"events": 0}):
        cardagents.arena(GAME, spy := AtTable(), "pretrained", 2, **keywords)
        seen.append(sorted(table.render() for table in spy.tables))
    assert seen[0] == seen[1] == seen[2] == seen[3]


def test_a_turn_in_the_arena_has_its_events():
    shapes = set()

    class Recurrent:
        def act_batch(self, turn):
            shapes.add(turn.events.shape[1:])
            assert np.array_equal(turn.events[0], turn.table(0).turn(len(turn.events[0])).events[0])
            return turn.action_mask.argmax(axis=1)

    for keywords in ({}, {"events": 5}):
        cardagents.arena(GAME, "random", Recurrent(), 2, **keywords)
    assert shapes == {(64, 4), (5, 4)}
    with pytest.raises(ValueError, match="has no events"):
        cardagents.arena(GAME, Recurrent(), "random", 1, events=0)


def test_it_can_be_spared_forced_moves():
    asked, spared = AtTable(), AtTable()
    one = cardagents.arena(GAME, asked, "heuristic", 3, keep=3)
    other = cardagents.arena(GAME, spared, "heuristic", 3, keep=3, skip_forced=True)
    assert np.array_equal(one.rewards, other.rewards)
    assert [t.history for t in one.tables.values()] == [t.history for t in other.tables.values()]
    choices = [len(table.legal_actions()) for table in asked.tables]
    assert len(spared.tables) == sum(count > 1 for count in choices) < len(choices)


BAD_ANSWERS = [
    ("I'd play the ace. " * 99, IllegalAction, r"cannot play \"I'd play .*\.\.\.\", which is no"),
    ("EA", IllegalAction, "cannot play 'EA'"),
    (-1, IllegalAction, "cannot play action -1"),
    (10**30, IllegalAction, "cannot play action 1000"),
    (None, TypeError, "integers or names, not None"),
    (32.0, TypeError, "integers or names, not 32.0"),
    ([32, 33], TypeError, r"integers or names, not \[32, 33\]"),
    (True, TypeError, "integers or names, not True"),
]


@pytest.mark.parametrize(("answer", "error", "cause"), BAD_ANSWERS, ids=range(len(BAD_ANSWERS)))
def test_a_bad_answer_raises_or_forfeits(answer, error, cause):
    agent = AtTable(lambda t: answer if t.player == 2 else t.legal_actions()[0])
    with pytest.raises(error, match=cause + ".*chosen by agent 'AtTable'"):
        cardagents.arena(GAME, agent, "heuristic", 1)
    result = cardagents.arena(GAME, agent, "heuristic", 2, illegal="forfeit", keep=2, batch_size=4)
    expected = cardagents.arena(GAME, lowest, "heuristic", 2).rewards
    expected[:, 2] = GAME.reward_range[0]
    assert np.array_equal(result.rewards, expected)
    assert (result.forfeits, result.opponent_forfeits) == (2, 0)
    assert "Of 8 games, the agent forfeited 2 and its opponents 0." in str(result)
    assert len(str(result)) < 600
    assert result.by("contract")["forfeit"].rounds == result.by("forfeit")["forfeit"].rounds == 2
    for table in result.tables.values():
        assert (table.player, "forfeited by AtTable" in table.note) == (2, True)


def test_an_agents_own_error_is_no_forfeit():
    with pytest.raises(ZeroDivisionError):
        cardagents.arena(GAME, AtTable(lambda table: 1 / 0), "random", 1, illegal="forfeit")


def test_a_league_takes_names_and_reports_forfeits(tmp_path):
    def folds(observations, masks):
        return np.zeros(len(masks), int)

    agents = {"old": "heuristic", "new": "heuristic", "=rash": folds}
    result = cardagents.league(LEDUC, agents, 20, illegal="forfeit")
    assert result.agents == ("old", "new", "=rash")
    assert result["old", "new"].mean == cardagents.arena(LEDUC, "heuristic", "heuristic", 20).mean
    alone, against = result["=rash", "old"], result["old", "=rash"]
    assert alone.forfeits == against.opponent_forfeits == (against.rewards == 13).sum() >= 20
    assert alone.first_forfeit.startswith("=rash: seat ")
    assert f"Games forfeited: old 0, new 0, =rash {4 * alone.forfeits}." in str(result)
    assert json.loads(json.dumps(result.to_dict()))["results"][-1]["forfeits"] == alone.forfeits
    result.save_csv(tmp_path / "league.csv")
    *_, last = csv.DictReader((tmp_path / "league.csv").read_text("utf-8").splitlines())
    assert (last["agent"], last["forfeits"]) == ("'=rash", str(alone.forfeits))
    with pytest.raises(IllegalAction, match="chosen by agent '=rash'"):
        cardagents.league(LEDUC, agents, 2)
    assert pickle.loads(pickle.dumps(result))["old", "=rash"].by("role").groups


def test_it_plays_in_the_collector_and_in_both_kinds_of_gymnasium():
    spy = AtTable()
    data = cardagents.Collector(GAME.batch(1, 0), spy, AtTable()).collect(12)
    expected = cardagents.Collector(GAME.batch(1, 0), lowest, lowest).collect(12)
    assert np.array_equal(data.observation, expected.observation)
    assert data.events is None
    for env in (
        gymnasium.make("cardenvs/Schafkopf-v0", opponents=spy, seat=3),
        gymnasium.make_vec("cardenvs/Schafkopf-v0", 2, opponents=spy, seat=3),
    ):
        env.reset(seed=0)
        assert len(spy.tables[-1].history) == 2
    assert all(len(table.events(table.player)) > 8 for table in spy.tables)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"illegal": "skip"}, "illegal accepts raise or forfeit"),
        ({"skip_forced": 1}, "skip_forced must be True or False"),
        ({"events": -1}, "events must be from 0"),
        ({"outcomes": "all"}, "outcomes must be True or False"),
        ({"starts": [GAME.table(0)]}, r"starts\[0\] must be a table of"),
        ({"agents": {"a": "random", 2: "random"}}, "an agent's name must be text"),
        ({"agents": {"a": "random", " ": "random"}}, "must not be blank"),
        ({"agents": {"a": "random"}}, "at least two agents"),
        ({"agents": [AtTable, "random"]}, r"an object with act_batch\(turn\) or act\(table\)"),
    ],
)
def test_bad_input_is_refused_with_its_cause(keywords, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        cardagents.league(LEDUC, **{"agents": ["random", "heuristic"], "deals": 1} | keywords)


class Remembering:
    def __init__(self):
        self.known = set()

    def act_batch(self, turn):
        keys = list(zip(turn.row.tolist(), turn.seat.tolist(), strict=True))
        assert turn.first.tolist() == [key not in self.known for key in keys]
        self.known.update(keys)
        return turn.action_mask.argmax(axis=1)


def test_first_marks_the_first_time_that_a_seat_is_asked():
    game, spared, evaluating = cardenvs.load("president"), Remembering(), Remembering()
    cardagents.arena(game, spared, "heuristic", deals=50, skip_forced=True)
    assert len(spared.known) == 200
    in_mid_game(game)[0].evaluate(0, agent=evaluating)
    assert evaluating.known


def test_one_name_for_a_whole_turn_is_refused():
    with pytest.raises(TypeError, match=r"a list that has an action for each table.*'call'"):
        cardagents.arena(LEDUC, lambda observations, masks: "call", "random", deals=1)
