"""The arena's control variates."""

import csv
import json

import numpy as np
import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from cardagents.evaluation.luck import weighed
from tests.agents.test_guided_search import first_legal
from tests.common.helpers import some_starts

LEDUC = cardenvs.load("leduc")


class ByCard:
    """A poor value, and far too hopeful."""

    def value(self, turn):
        hand, board = (turn.observation[:, LEDUC.layout[name]] for name in ("hand", "board"))
        rank, stakes = hand.argmax(axis=1) // 2, turn.observation[:, LEDUC.layout["stakes"]]
        has_pair = board.any(axis=1) & (board.argmax(axis=1) // 2 == rank)
        return 5 + stakes.max(axis=1) * np.where(has_pair, 1, 0.5 * (rank - 1))


def in_leduc(deals, seed, **more):
    return cardagents.arena(
        LEDUC, "heuristic", "random", deals, seed, reduce_variance=ByCard(), **more
    )


def exact_mean():
    seatings = ["heuristic", "random"], ["random", "heuristic"]
    return np.mean([cardagents.exploitability(LEDUC, s).values[n] for n, s in enumerate(seatings)])


@pytest.mark.slow
def test_it_is_unbiased_and_narrower():
    result, plain = in_leduc(12_000, 0), cardagents.arena(LEDUC, "heuristic", "random", 12_000, 0)
    assert np.array_equal(result.rewards, plain.rewards)
    assert result.interval[0] < exact_mean() < result.interval[1]
    assert abs(result.luck.mean()) < 3 * result.luck.std() / 12_000**0.5
    narrowing = np.ptp(plain.interval) / np.ptp(result.interval)
    assert result.deals_saved == pytest.approx(12_000 * (narrowing**2 - 1))
    assert result.deals_saved > 1200
    assert (plain.luck, plain.deals_saved) == (None, 0)


@pytest.mark.slow
def test_its_intervals_hold():
    truth, results = exact_mean(), [in_leduc(100, seed) for seed in range(600)]
    means = np.array([result.mean for result in results])
    assert abs(means.mean() - truth) < 3 * means.std() / len(means) ** 0.5
    assert (
        0.925 < np.mean([low < truth < high for low, high in (r.interval for r in results)]) < 0.975
    )


@pytest.mark.slow
def test_a_networks_luck_has_a_mean_of_zero_whatever_the_batches(default_game, many_cores):
    def run(deals, **more):
        agents = "pretrained-v2:temperature=1", "heuristic"
        return cardagents.arena(default_game, *agents, deals, 7, reduce_variance=True, **more)

    result = run(150)
    assert 0 < abs(result.luck.mean()) < 3 * result.luck.std() / 150**0.5
    starts = some_starts(default_game)
    one, other = run(20, starts=starts), run(20, starts=starts, batch_size=28, threads=2)
    assert np.array_equal(one.luck, other.luck)


def test_the_cards_of_a_chosen_start_are_no_luck():
    starts = [LEDUC.table(0, deals=[["KH", "QH", "KS", "JH", "JS", "QS"]])]
    result = cardagents.arena(
        LEDUC, "heuristic", "heuristic", 30, starts=starts, reduce_variance=ByCard()
    )
    assert not result.luck.any()
    result = in_leduc(3000, 0, starts=starts)
    assert 0 < abs(result.luck.mean()) < 3 * result.luck.std() / 3000**0.5


@pytest.mark.slow
def test_threads_change_nothing_beside_an_agent_of_your_own(many_cores):
    game, field = cardenvs.load("schafkopf"), "pretrained:temperature=1"
    one, other = (
        cardagents.arena(game, first_legal, field, 20, threads=threads, reduce_variance=True)
        for threads in (1, 2)
    )
    assert np.array_equal(one.luck, other.luck)


def test_a_deal_has_no_part_in_its_own_weights():
    chance = np.random.default_rng(0)
    luck, results = chance.normal(size=(40, 3)), chance.normal(size=40)
    changed = results + 100 * (np.arange(40) == 7)
    assert weighed(luck, results)[7] == weighed(luck, changed)[7]
    assert weighed(luck, luck @ [1, 0.5, 0]) == pytest.approx(luck @ [1, 0.5, 0])


def test_results_say_so_only_if_it_was_used(tmp_path):
    league = cardagents.league(LEDUC, ["heuristic", "random"], 50, reduce_variance=ByCard())
    assert league["heuristic", "random"].mean == in_leduc(50, 0).mean
    assert "Net of luck by ByCard" in str(league)
    assert "Net of luck by ByCard" in str(league.results[0])
    league.save_csv(tmp_path / "league.csv")
    row = next(csv.DictReader((tmp_path / "league.csv").read_text("utf-8-sig").splitlines()))
    assert row["reduced_by"] == league.to_dict()["results"][0]["reduced_by"] == "ByCard"
    assert "reduced_by" not in cardagents.arena(LEDUC, "random", "random", 2).to_dict()


@pytest.mark.slow
@pytest.mark.parametrize("option", ["--reduce-variance", "--value=pretrained-v2"])
def test_the_command_takes_it(option):
    words = ["arena", "schafkopf", "pretrained", "heuristic", "--deals=20", "--json", option]
    assert json.loads(CliRunner().invoke(app, words).stdout)["reduced_by"] == "pretrained-v2"


@pytest.mark.parametrize(
    ("game", "deals", "wanted", "cause"),
    [
        (cardenvs.load("leduc", ranks=4), 50, True, "needs pretrained-v2"),
        (LEDUC, 19, ByCard(), "at least 20 deals"),
        (LEDUC, 50, 1, "a value is a network or an object with value"),
        (cardenvs.load("president"), 50, "pretrained", "has no value head"),
    ],
)
def test_what_cannot_work_is_refused(game, deals, wanted, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        cardagents.arena(game, "random", "random", deals, reduce_variance=wanted)
