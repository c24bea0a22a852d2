import json
import math
from itertools import permutations

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents import ArenaResult, LeagueResult
from tests.agents.test_cli import run

DURAK = cardenvs.load("durak")


def league_of(rewards):
    """From the rewards by agent and field, each with a row for a deal and a column for a seat."""
    names = tuple(dict.fromkeys(agent for agent, _ in rewards))
    results = [
        ArenaResult(DURAK.id, {}, agent, (field,), 0, "", np.array(rewards[agent, field], float))
        for agent, field in permutations(names, 2)
    ]
    return LeagueResult(names, tuple(results))


def with_leads(**rows):
    return league_of({(a, b): [[rows[a][n]]] for a in rows for n, b in enumerate(rows)})


def drawn_league(elos, deals, chance):
    """The pairings share each deal's luck, and both seats of a deal go the same way."""
    rewards, luck = {}, chance.random((deals, 1)).repeat(2, axis=1)
    for a, b in permutations(elos, 2):
        won = np.where(luck < 1 / (1 + 10 ** ((elos[b] - elos[a]) / 400)), 1, -1)
        rewards[a, b] = won if a < b else -rewards[b, a]
    return league_of(rewards)


def test_three_wins_in_four_are_the_usual_191_points():
    won = np.tile([[1, 1], [1, -1]], (50_000, 1))
    ratings = league_of({("a", "b"): won, ("b", "a"): -won[:, ::-1]}).ratings()
    assert ratings["a"].elo - ratings["b"].elo == pytest.approx(400 * math.log10(3), abs=0.01)
    assert ratings["a"].elo + ratings["b"].elo == pytest.approx(2000)
    assert (ratings["a"].nash, ratings["b"].nash) == (0, pytest.approx(-0.5))


def test_the_intervals_cover_the_true_ratings_nineteen_times_in_twenty():
    elos, chance = {"a": 1250, "b": 1000, "c": 930}, np.random.default_rng(0)
    found = [drawn_league(elos, 300, chance).ratings(anchor="b") for _ in range(200)]
    assert {each["b"].interval for each in found} == {(1000, 1000)}
    for name in "ac":
        lows, highs = np.array([each[name].interval for each in found]).T
        assert 0.91 <= ((lows < elos[name]) & (elos[name] < highs)).mean() <= 0.99


def test_an_agent_that_never_lost_has_a_finite_rating_with_a_wide_interval():
    won = np.ones((1000, 2))
    best = league_of({("a", "b"): won, ("b", "a"): -won}).ratings(anchor="b")["a"]
    assert best.elo == pytest.approx(1000 + 400 * math.log10(2001))
    assert best.elo - best.interval[0] == pytest.approx(481, abs=1)


def test_agents_that_beat_each_other_in_a_circle_share_the_best_nash_average():
    ratings = with_leads(
        rock=[0, -1, 2, 1], paper=[1, 0, -1, 1], scissors=[-2, 1, 0, -1], pebble=[-1, -1, 1, 0]
    ).ratings()
    # The mixture is a quarter, a half and a quarter.
    assert {name: each.nash for name, each in ratings.items()} == pytest.approx(
        {"rock": 0, "paper": 0, "scissors": 0, "pebble": -0.5}
    )


def test_a_copy_changes_no_nash_average_even_with_several_equilibria():
    alone = with_leads(a=[0, 0, 1], b=[0, 0, 3], c=[-1, -3, 0]).ratings()
    copied = with_leads(a=[0, 0, 1, 0], b=[0, 0, 3, 0], c=[-1, -3, 0, -1], d=[0, 0, 1, 0]).ratings()
    assert [alone[name].nash for name in "abca"] == [copied[name].nash for name in "abcd"]
    assert alone["c"].nash == pytest.approx(-3)


@pytest.mark.parametrize("name", ["schafkopf", "president"])
def test_a_real_copy_gets_the_same_ratings_and_changes_no_nash_average(name):
    game, agents = cardenvs.load(name), {"chance": "random", "rules": "heuristic"}
    alone = cardagents.league(game, agents, 50).ratings()
    copied = cardagents.league(game, agents | {"twin": "random"}, 50).ratings()
    assert list(alone) == ["rules", "chance"]
    assert copied["twin"].elo == pytest.approx(copied["chance"].elo)
    assert copied["twin"].nash == copied["chance"].nash == pytest.approx(alone["chance"].nash)


def test_an_unknown_name_is_refused_with_the_known_ones():
    league = with_leads(a=[0, 1], b=[-1, 0])
    with pytest.raises(ValueError, match="anchor accepts a, b, not 'c'"):
        league.ratings(anchor="c")
    with pytest.raises(KeyError, match="the agents are a, b"):
        league.ratings()["c"]


@pytest.mark.slow
def test_the_command_places_an_agent_among_the_baselines_of_its_rules():
    agent = "pretrained-v2:temperature=1"
    record = json.loads(run(f"rate durak {agent} --deals 200 --seed 3 --json").stdout)
    names = ["random", "heuristic", "pretrained-v1", "pretrained-v2", agent]
    expected = cardagents.league(DURAK, names, 200, 3).ratings(anchor="heuristic")
    assert (record["agents"], record["ratings"]) == (names, expected.to_dict())
    assert record["elo"] == expected[agent].elo > 1000 == expected["heuristic"].elo
    for part in (f"Elo {record['elo']:.0f}", "durak-v0", "200 deals, seed 3", cardenvs.__version__):
        assert part in record["citation"]
    assert run(f"rate durak {agent} --deals 200 --seed 3").stdout.endswith(
        f"{record['citation']}\n"
    )

    other = cardagents.rate(cardenvs.load("durak", players=3), "random", 20)
    assert other.league.agents == ("random", "heuristic")
    assert "under players=3, random has Elo" in other.citation
    assert "pretrained-v1" not in cardagents.rate(DURAK, "pretrained", 2).ratings


@pytest.mark.slow
def test_the_leagues_command_adds_them():
    command = "league durak random heuristic --deals 30 --ratings"
    expected = cardagents.league(DURAK, ["random", "heuristic"], 30).ratings()
    assert json.loads(run(f"{command} --json").stdout)["ratings"] == expected.to_dict()
    assert str(expected) in run(command).stdout


def test_an_agent_with_a_baselines_name_is_rated_beside_it():
    placing = cardagents.rate(DURAK, cardagents.make("heuristic", DURAK), 5)
    assert placing.agent == "heuristic (given)"
    assert placing.rating.nash == pytest.approx(placing.ratings["heuristic"].nash)
