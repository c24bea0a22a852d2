"""Fixed teams in the arena, and searches in a game whose plays take several actions."""

import json

import numpy as np
import pytest

import cardagents
import cardenvs
from cardenvs.engine.setup import Setup
from tests.agents.test_cli import run
from tests.agents.test_partner import Noting
from tests.tichu.helpers import GAME, at_the_first_lead


def seats_by_row(agent):
    rows = {row for row, *_ in agent.asked}
    return [sorted({seat for at, seat, _ in agent.asked if at == row}) for row in sorted(rows)]


def test_only_tichu_has_teams(default_game):
    assert default_game.teams == (((0, 2), (1, 3)) if default_game.id == "tichu-v0" else None)


@pytest.mark.parametrize("teams", [[(0, 1, 2, 3)], [(0, 1), (1, 2, 3)], [(0,), (1, 2)]], ids=str)
def test_teams_must_part_the_seats(teams):
    rest = {"action_names": ["a"], "card_names": ["b"], "reward_range": (0, 1), "most_moves": 1}
    with pytest.raises(ValueError, match="teams must part the 4 seats"):
        Setup(players=4, is_zero_sum=False, teams=teams, **rest)


def test_the_agent_takes_its_whole_team_once_for_each_deal():
    result = cardagents.arena(GAME, agent := Noting(GAME), "random", 3, keep=10)
    assert seats_by_row(agent) == [[0, 2], [1, 3]] * 3
    assert np.array_equal(result.rewards[:, :2], result.rewards[:, 2:])
    assert np.array_equal(result.outcomes["reward"], result.rewards)
    assert (result.outcomes["partner"] == [2, 3, 0, 1]).all()
    assert np.array_equal(cardagents.arena(GAME, "heuristic", "random", 3).rewards, result.rewards)
    assert len(result.tables) == 6
    for (deal, seat), table in result.tables.items():
        assert table.returns[seat] == result.rewards[deal, seat]
        assert table.outcome["finish"][seat + 2] == result.outcomes["finish"][deal, seat + 2]
    assert [group.labels for group in result.by("partner")] == [(result.agent,)]


@pytest.mark.parametrize(("partner", "games"), [(None, 6), ("random", 12)])
def test_a_teams_forfeit_counts_once(partner, games):
    def wrong(observations, masks):
        return masks.argmin(axis=1)

    result = cardagents.arena(GAME, wrong, "random", 3, illegal="forfeit", partner=partner)
    assert (result.games, result.forfeits) == (games, games)
    assert f"Of {games} games, the agent forfeited {games} " in str(result)
    assert cardagents.arena(GAME, "random", wrong, 3, illegal="forfeit").opponent_forfeits == 6


def test_a_partner_takes_the_other_seat():
    agent, partner = Noting(GAME), Noting(GAME)
    result = cardagents.arena(GAME, agent, "random", 2, partner=partner)
    assert seats_by_row(agent) == [[0], [1], [2], [3]] * 2
    assert seats_by_row(partner) == [[2], [3], [0], [1]] * 2
    assert np.array_equal(cardagents.arena(GAME, "heuristic", "random", 2).rewards, result.rewards)
    weak = cardagents.arena(GAME, "heuristic", "heuristic", 100, partner="random")
    assert weak.interval[1] < 0
    assert [group.labels for group in weak.by("partner")] == [("random",)]


@pytest.mark.parametrize(
    ("entries", "first", "last"),
    [(2, [1, 2, 3, 0], [3, 0, 1, 2]), (3, [1, 2, 3, 0], [3, 0, 1, 2]), (4, [0], [3])],
)
def test_a_field_may_name_just_the_opponents(entries, first, last):
    field = [Noting(GAME) for _ in range(entries)]
    cardagents.arena(GAME, "heuristic", field, 1)
    assert seats_by_row(field[0]) == [[seat] for seat in first]
    assert seats_by_row(field[-1]) == [[seat] for seat in last]


def test_a_field_of_another_size_is_told_what_would_do():
    with pytest.raises(ValueError, match="one for each opponent or each seat, not of 5"):
        cardagents.arena(GAME, "heuristic", ["random"] * 5, 1)


class Depths:
    """A value that notes where the trials have stopped."""

    def __init__(self):
        self.seen = []

    def value(self, turn):
        self.seen += list(turn.observation)
        return np.zeros(len(turn))


@pytest.mark.slow
@pytest.mark.parametrize("policy", [lambda game: "heuristic", Noting], ids=["compiled", "asked"])
def test_a_searchs_depth_counts_plays_and_not_their_cards(policy):
    game = cardenvs.load("tichu", out_of_turn=False)
    table = at_the_first_lead("mahjong 2C 2D 3C 3D 4C 4D 5C 5D", "", "", "", game=game)
    table.play("2C")

    def stops(depth):
        """In the first worlds, after the favourite."""
        value = Depths()
        cardagents.GuidedSearch(game, policy(game), value=value, depth=depth, budget=600).act(table)
        assert not np.array(value.seen)[:, game.layout["named"]].any()
        return np.array(value.seen[:8])

    # However many cards follow, the seat's next choice comes after three of the others'.
    assert np.array_equal(stops(1), stops(3))
    assert not np.array_equal(stops(3), stops(5))


@pytest.mark.slow
def test_a_best_response_takes_one_seat_and_no_team():
    record = json.loads(run("exploit tichu heuristic --deals 1 --json").stdout)
    assert record["partner"] == "heuristic"
