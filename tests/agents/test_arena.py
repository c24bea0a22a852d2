import math

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.evaluation.arena_result import ArenaResult


def lowest_action(observations, masks):
    return masks.argmax(axis=1)


class Spy:
    """Plays the lowest action, and notes the seats at which it did."""

    def __init__(self):
        self.seats, self.firsts = set(), 0

    def act_batch(self, turn):
        self.seats |= set(zip(turn.row.tolist(), turn.seat.tolist(), strict=True))
        self.firsts += turn.first.sum()
        return lowest_action(turn.observation, turn.action_mask)


def test_the_heuristic_beats_random_play(game):
    assert cardagents.arena(game, "heuristic", "random", deals=300).interval[0] > 0


def test_rewards_are_those_of_the_seeds_tables_with_the_agent_in_each_seat(game):
    result = cardagents.arena(game, "heuristic", lowest_action, deals=2, seed=3)
    agents = cardagents.make("heuristic", game), cardagents.make(lowest_action, game)
    for seat in range(game.num_players):
        table, team = game.table(3), next((t for t in game.teams or () if seat in t), [seat])
        while not table.done:
            table.play(agents[table.player not in team].act(table))
        assert result.rewards[0, seat] == table.returns[seat] / game.num_rounds
    assert result.rewards.shape == (2, game.num_players)
    assert result.mean == result.rewards.mean()


def test_an_agent_without_chance_ties_with_itself(default_game):
    result = cardagents.arena(default_game, "heuristic", "heuristic", deals=50)
    assert (result.mean, result.interval) == (0, (0, 0))
    assert result.rewards.any()


@pytest.mark.parametrize("seed", range(5))
def test_rounding_does_not_move_a_tie(seed):
    """Thirds of a reward, as President has them, do not cancel exactly."""
    rewards = np.random.default_rng(seed).permuted(np.tile([1, 1 / 3, -1 / 3, -1], (50, 1)), axis=1)
    tie = "president", {}, "", (), 0, "", rewards
    assert ArenaResult(*tie, is_mirrored=True).interval == (0, 0)
    assert ArenaResult(*tie).interval == (-6 / 50, 6 / 50)


@pytest.mark.parametrize("agents", [(lowest_action,) * 2, ("heuristic", "pretrained")])
def test_deals_that_happen_to_cancel_prove_no_tie(agents):
    game = cardenvs.load("schafkopf")
    runs = (cardagents.arena(game, *agents, deals=2, seed=seed) for seed in range(500))
    result = next(each for each in runs if not each.rewards.sum(axis=1).any())
    assert result.interval == pytest.approx(np.ptp(game.reward_range) * np.array([-1.5, 1.5]))
    assert result.by("round")[0].interval == result.interval


@pytest.mark.parametrize("share", [0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2])
def test_the_interval_holds_for_a_rare_outcome(share):
    """Exactly, by the binomial distribution. Student's alone holds in as few as 39 of 100 runs."""
    covered = 0
    for wins in range(101):
        rewards = np.tile(np.arange(100)[:, None] < wins, 2) * 1.0
        low, high = ArenaResult("leduc", {}, "", (), 0, "", rewards).interval
        chance = math.comb(100, wins) * share**wins * (1 - share) ** (100 - wins)
        covered += chance * (low <= share <= high)
    assert covered > 0.93


def test_batches_and_the_number_of_deals_do_not_change_a_deal(default_game):
    def rewards(**arguments):
        return cardagents.arena(default_game, "random", "random", **arguments).rewards

    whole = rewards(deals=40)
    assert np.array_equal(whole, rewards(deals=40, batch_size=30))
    assert np.array_equal(whole[:7], rewards(deals=7))
    assert not np.array_equal(whole, rewards(deals=40, seed=1))


def test_a_list_with_one_for_each_seat_keeps_them_in_their_seats():
    agent, field = Spy(), [Spy() for _ in range(4)]
    cardagents.arena(cardenvs.load("schafkopf"), agent, field, deals=1)
    assert agent.seats == {(0, 0), (1, 1), (2, 2), (3, 3)}
    assert field[2].seats == {(0, 2), (1, 2), (3, 2)}
    assert (agent.firsts, field[2].firsts) == (4, 3)


def test_a_list_with_one_fewer_sits_clockwise_from_the_agent():
    field = [Spy() for _ in range(3)]
    cardagents.arena(cardenvs.load("schafkopf"), "random", field, deals=1)
    assert field[1].seats == {(0, 2), (1, 3), (2, 0), (3, 1)}


def test_a_result_says_how_it_came_about():
    game = cardenvs.load("schafkopf", tariff={"solo": 60})
    record = cardagents.arena(game, lowest_action, "random", deals=3, seed=8).to_dict()
    assert cardenvs.load(record["game"], **record["rules"]) == game
    assert (record["agent"], record["opponents"]) == ("lowest_action", ["random"])
    assert (record["deals"], record["seed"], record["version"]) == (3, 8, cardenvs.__version__)


@pytest.mark.parametrize(
    ("deals", "quantile"), [(1, math.inf), (2, 12.706), (4, 3.182), (10, 2.262), (1000, 1.962)]
)
def test_the_interval_is_students_over_the_deals(deals, quantile):
    means = np.arange(deals) % 2.0
    result = ArenaResult("", {}, "", (), 0, "", np.stack([means + 5, means - 5], axis=1))
    margin = quantile * (means.std(ddof=1) / deals**0.5 if deals > 1 else 1)
    assert result.interval[1] - result.mean == pytest.approx(margin, rel=2e-3)
    assert result.mean - result.interval[0] == pytest.approx(margin, rel=2e-3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"agent": "clever"}, "unknown agent 'clever'; the agents are random, heuristic"),
        ({"agent": 3}, "an agent is a name"),
        ({"agent": Spy}, "an agent is a name"),
        ({"agent": lambda seen, masks: masks.argmin(axis=1)}, "cannot play"),
        ({"agent": lambda seen, masks: [32]}, "actions of agent '<lambda>' must have shape"),
        ({"agent": lambda seen, masks: masks.argmax(axis=1) / 1}, "must be integers"),
        ({"opponents": ["random"] * 2}, "a list of 3 or 4, not of 2"),
        ({"deals": 0}, "deals must be from 1"),
        ({"deals": 10**12}, "deals must be from 1"),
        ({"seed": -1}, "seed must be at least 0"),
        ({"game": "schafkopf"}, "game must come from cardenvs.load"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    valid = {"game": cardenvs.load("schafkopf"), "agent": "random", "opponents": "random"}
    with pytest.raises((TypeError, ValueError), match=cause):
        cardagents.arena(**{**valid, "deals": 5, **arguments})
