import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup

import cardagents
import cardenvs

GAME = cardenvs.load("schafkopf")
ODD_NAME = "<script>$a$ & b</script>"


@pytest.fixture(scope="module")
def result():
    return cardagents.arena(GAME, "heuristic", "random", 40)


@pytest.fixture(scope="module")
def league():
    return cardagents.league(GAME, {ODD_NAME: "random", "rules": "heuristic"}, 40)


def test_a_notebook_shows_the_words_that_printing_does_and_names_stay_text(result, league):
    placing = cardagents.rate(cardenvs.load("schafkopf", kontra=False), "random", 5)
    for each in (result, result.by("contract", "role"), league, league.ratings(), placing):
        page = BeautifulSoup(each._repr_html_(), "html.parser")
        assert page.get_text(" ").split() == str(each).split()
        assert bool(page.table) == (each is not result)
        assert not page.script


def test_an_arena_has_a_row_for_each_round_with_its_outcomes_by_name(result):
    pytest.importorskip("pandas")
    frame = result.to_pandas()
    assert np.array_equal(
        frame.pivot(index="deal", columns="seat", values="reward"), result.rewards
    )
    means = frame.groupby("role", observed=True)["reward"].mean().to_dict()
    assert means == pytest.approx({each.labels[0]: each.mean for each in result.by("role")})
    bare = cardagents.arena(GAME, "heuristic", "random", 40, outcomes=False).to_pandas()
    assert bare.to_dict("list") == frame[["deal", "seat", "reward"]].to_dict("list")


def test_a_forfeited_round_has_no_contract():
    pytest.importorskip("pandas")
    result = cardagents.arena(
        GAME, lambda _, masks: masks.argmin(1), "random", 3, illegal="forfeit"
    )
    frame = result.to_pandas()
    assert frame["contract"].isna().all()
    assert set(frame["forfeit"]) == {"forfeit"}


def test_pandas_gets_each_group_pairing_and_rating(result, league):
    pytest.importorskip("pandas")
    split = result.by("contract", "role")
    for row, group in zip(split.to_pandas().to_dict("records"), split, strict=True):
        assert (row["contract"], row["role"]) == group.labels
        assert (row["mean"], row["low"], row["high"]) == (group.mean, *group.interval)
        assert (row["share_low"], row["share_high"]) == group.share_interval
    pairings = league.to_pandas().set_index(["agent", "field"])["mean"].to_dict()
    assert pairings == {(each.agent, *each.opponents): each.mean for each in league.results}
    elos = league.ratings().to_pandas().set_index("agent")["elo"].to_dict()
    assert elos == {name: each.elo for name, each in league.ratings().items()}


def test_without_pandas_the_error_names_the_extra(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match=r"cardenvs\[data\]"):
        result.to_pandas()


def test_a_forfeited_round_has_its_reward_and_no_other_outcome_in_a_frame():
    pytest.importorskip("pandas")
    result = cardagents.arena(
        GAME, lambda seen, masks: masks.argmin(1), "random", 3, illegal="forfeit"
    )
    frame = result.to_pandas()
    assert result.forfeits == len(frame)
    assert frame[["points", "contract"]].isna().all(axis=None)
    assert (frame["reward"] == GAME.reward_range[0]).all()
