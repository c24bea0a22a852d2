"""An arena's result by outcome, and from chosen starts."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from tests.common.helpers import baseline_of, positions

GAME = cardenvs.load("schafkopf")
WENZ = GAME.outcome_fields["contract"].names.index("wenz")


def wenzes(count):
    """Tables at which the heuristic has just been left a Wenz."""
    agent, found = baseline_of(GAME), []
    for seed in range(1000):
        table = GAME.table(seed)
        while not table.done and GAME.action_names[table.legal_actions()[0]] not in GAME.deck:
            table.play(agent.act(table))
        *_, end = positions(table.copy())
        found += [table] * int(end.outcome["contract"][0] == WENZ)
        if len(found) == count:
            return found
    raise AssertionError("too few")


def test_a_group_has_its_own_rounds_mean():
    result = cardagents.arena(GAME, "heuristic", "heuristic", 500)
    outcomes, split = result.outcomes, result.by("contract", "role")
    assert np.array_equal(outcomes["reward"], result.rewards)
    chosen = (outcomes["contract"] == WENZ) & (outcomes["role"] == 0)
    group = split["wenz", "declarer"]
    assert (group.rounds, group.share) == (chosen.sum(), chosen.mean())
    assert group.mean == pytest.approx(result.rewards[chosen].mean())
    assert f"{group.mean:+.3f}" in next(
        line for line in str(split).splitlines() if "wenz, dec" in line
    )
    with pytest.raises(KeyError, match="no group 'wenz', only sauspiel, declarer; "):
        split["wenz"]


def test_one_group_of_all_rounds_has_the_results_own_interval():
    result = cardagents.arena(GAME, "heuristic", "random", 200)
    assert result.by("round")[0].interval == pytest.approx(result.interval)


@pytest.mark.slow
def test_the_intervals_cover_the_truth_95_times_in_100():
    """A group of one deal's replays is related, so an interval over single rounds would not."""
    game = cardenvs.load("leduc", rounds=2)
    truth = cardagents.arena(game, "heuristic", "random", 200_000, seed=999).by("showdown")["yes"]
    runs = (cardagents.arena(game, "heuristic", "random", 150, seed=n) for n in range(400))
    groups = [result.by("showdown")["yes"] for result in runs]
    means = np.mean([g.interval[0] < truth.mean < g.interval[1] for g in groups])
    shares = np.mean([g.share_interval[0] < truth.share < g.share_interval[1] for g in groups])
    assert (means, shares) == pytest.approx((0.95, 0.95), abs=0.03)


def test_a_partner_goes_by_its_agents_name():
    field = ["heuristic", "pretrained", "pretrained:temperature=1"]
    result = cardagents.arena(GAME, "heuristic", field, 300)
    partner, seat = result.outcomes["partner"], result.outcomes["seat"]
    assert result.by("partner")["nobody"].rounds == (partner < 0).sum()
    for distance, name in enumerate(field, 1):
        with_it = (partner >= 0) & ((partner - seat) % 4 == distance)
        assert result.by("partner")[name].mean == pytest.approx(result.rewards[with_it].mean())


def test_an_amount_with_many_values_goes_into_ranges():
    result = cardagents.arena(GAME, "heuristic", "heuristic", 300)
    points = result.outcomes["points"]
    for group in result.by("points"):
        low, _, high = group.labels[0].partition(" to ")
        assert group.rounds == ((int(low) <= points) & (points <= int(high or low))).sum()


def test_a_wenz_can_be_measured_alone(many_cores):
    starts = wenzes(5)
    result = cardagents.arena(GAME, "pretrained", "heuristic", starts=starts)
    assert [(group.labels, group.rounds) for group in result.by("contract")] == [(("wenz",), 20)]
    assert "5 deals from 5 starts" in str(result)
    assert result.to_dict()["starts"] == 5
    again = cardagents.arena(GAME, "pretrained", "heuristic", 10, starts=starts, threads=2)
    assert np.array_equal(again.rewards, np.tile(result.rewards, (2, 1)))
    with pytest.warns(UserWarning, match="2 deals play only so many of the 5 starts"):
        cardagents.league(GAME, ["random", "heuristic"], 2, starts=starts)


def test_outcomes_can_be_left_out_and_names_are_checked():
    result = cardagents.arena(GAME, "random", "random", 2, outcomes=False)
    assert result.outcomes == {}
    for names, cause in [
        (["contract"], "no outcomes: run it with outcomes=True"),
        (["forfeit"], "no outcome 'forfeit'; it has contract, tout, role"),
        ([], "name at least one outcome"),
    ]:
        with pytest.raises(ValueError, match=cause):
            result.by(*names)


def run(*words):
    return CliRunner().invoke(app, ["arena", "schafkopf", "heuristic", "random", *map(str, words)])


def test_the_command_breaks_a_result_down():
    result = cardagents.arena(GAME, "heuristic", "random", 30)
    assert run("--deals=30", "--by=contract").stdout == f"{result}\n\n{result.by('contract')}\n"
    for words in (["--by=role", "--by=partner"], ["--by=role, partner"]):
        found = json.loads(run("--deals=30", "--json", *words).stdout)
        expected = result.to_dict() | {"breakdown": result.by("role", "partner").to_dict()}
        assert found == json.loads(json.dumps(expected))
    refused = run("--deals=100000000", "--by=colour")
    assert (refused.exit_code, "no outcome 'colour'" in refused.stderr) == (2, True)


def test_the_command_begins_at_saved_games(tmp_path):
    assert "holds no saved games" in run("--starts", tmp_path).stderr
    for number, table in enumerate(starts := wenzes(2)):
        table.save(tmp_path / f"{number}.json")
    result = cardagents.arena(GAME, "heuristic", "random", starts=starts, illegal="forfeit")
    assert run("--starts", tmp_path, "--illegal=forfeit", "--skip-forced").stdout == f"{result}\n"
    assert "0.json must be a table of" in run("--starts", tmp_path, "--rule=rounds=2").stderr
    list(positions(table))[-1].save(tmp_path / "over.json")
    assert "over.json is finished" in run("--starts", tmp_path / "over.json").stderr


@pytest.mark.parametrize(("moves", "length"), [(1, 4), (5, -1)])
def test_the_length_of_a_round_from_a_start_without_history_is_right_or_unknown(moves, length):
    game = cardenvs.load("leduc", rounds=2)
    batch = game.batch(1, 0)
    for _ in range(moves):
        batch.step([1])

    def calling(observations, masks):
        return np.ones(len(masks), int)

    result = cardagents.arena(game, calling, calling, starts=[batch.turn().table(0, 0)])
    assert result.outcomes["length"][0].tolist() == [length, length]


def test_a_share_is_sure_only_where_chance_has_no_part_in_it():
    result = cardagents.arena(GAME, "heuristic", "heuristic", starts=wenzes(5))
    assert result.by("contract")["wenz"].share_interval == pytest.approx((0.4, 1))
    assert result.by("seat")[0].share_interval == (0.25, 0.25)


def test_a_group_by_reward_is_sure_of_its_reward():
    result = cardagents.arena(cardenvs.load("leduc"), "random", "random", deals=200)
    assert result.by("reward")[-3].interval == (-3, -3)
    with pytest.raises(TypeError, match="on its own"):
        result.by(["role", "place"])
