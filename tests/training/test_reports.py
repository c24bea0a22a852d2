"""A report's figures are true, and are those of the agent that the run returns."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.training.common import GAME, LEDUC, ONCE, TINY, log_of, samples

torch = pytest.importorskip("torch")
from cardagents.training import run, train  # noqa: E402
from tests.training.models import Plain  # noqa: E402

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("recipe", "given"),
    [(TINY, {}), (ONCE, {"against": "random"}), (ONCE, {"model": Plain})],
    ids=["self-play", "best response", "own model"],
)
def test_each_figure_is_that_of_the_saved_agent(recipe, given, tmp_path):
    weights = train(LEDUC, tmp_path, recipe, **given)
    log, snapshots = log_of(tmp_path), sorted((tmp_path / "snapshots").iterdir())
    field = cardagents.make(log[0]["against"], LEDUC, 1)
    for row, path in zip([*log, log[-1], log[-1]], [*snapshots, weights, tmp_path], strict=True):
        agent = cardagents.make(path, LEDUC, 0)
        seed = run.seed_for(recipe, run._ARENA, int(row["decisions"]))
        result = cardagents.arena(LEDUC, agent, field, recipe.arena_deals, seed)
        assert [float(row[name]) for name in ("mean", "low", "high")] == pytest.approx(
            [result.mean, *result.interval]
        )
        exact = cardagents.exploitability(LEDUC, agent).exploitability
        assert float(row["exploitability"]) == pytest.approx(exact)
    assert samples(weights, LEDUC) == ("against" not in given)
    assert samples(f"{weights}:temperature=1", LEDUC)
    assert not samples(f"{weights}:temperature=0", LEDUC)


@pytest.mark.parametrize(
    ("game", "magnet", "expected"), [(LEDUC, 0, True), (GAME, 0, False), (GAME, 0.1, True)]
)
def test_a_network_samples_where_the_run_seeks_an_equilibrium(game, magnet, expected, tmp_path):
    recipe = replace(ONCE, magnet=magnet)
    weights = train(game, tmp_path, recipe, exploitability=False)
    assert samples(weights, game) == expected
    weights.unlink()
    assert samples(train(game, tmp_path, recipe), game) == expected


def test_an_onnx_file_of_format_2_samples_as_it_did_and_one_of_format_1_does_not():
    saved = Path(__file__).parents[1] / "saved"
    chances = cardagents.make(saved / "warm.onnx", LEDUC).probabilities(LEDUC.table(0).turn())
    assert chances[0] == pytest.approx([0, 0.54234452, 0.45765548], abs=1e-5)
    assert not samples(saved / "leduc.onnx", LEDUC)


def test_a_mean_is_over_the_decisions_however_few_an_update_has(tmp_path):
    still = replace(ONCE, decisions=64, imitation=0, tables=2, steps=1, actor_rate=0, critic_rate=0)
    rows = []
    for minibatches in (1, 50):
        train(GAME, tmp_path / str(minibatches), replace(still, minibatches=minibatches))
        rows += log_of(tmp_path / str(minibatches))
    for name in ("entropy", "value_loss"):
        assert float(rows[1][name]) == pytest.approx(float(rows[0][name]))
    assert float(rows[0]["entropy"]) > np.log(2) * 0.99  # of a new network with a choice


def test_a_report_without_a_decision_has_no_mean(tmp_path):
    train(GAME, tmp_path, replace(ONCE, decisions=1, imitation=0, tables=1, steps=1))
    assert [(row["entropy"], row["value_loss"], row["kl"]) for row in log_of(tmp_path)] == [
        ("", "", "")
    ]


def test_no_deal_that_is_learnt_from_is_one_of_a_report_or_of_a_small_seed(tmp_path, monkeypatch):
    learnt, tested, batch, arena = [], [], cardenvs.Game.batch, run.arena

    def watched(game, size, seed=None, **keywords):
        learnt.extend([seed] * (size == 37))
        return batch(game, size, seed, **keywords)

    monkeypatch.setattr(cardenvs.Game, "batch", watched)
    monkeypatch.setattr(run, "arena", lambda *each: tested.append(each[-1]) or arena(*each))
    for decisions in (4096, 6144):
        recipe = replace(TINY, decisions=decisions, tables=37, imitation_tables=37, playouts=0.25)
        train(GAME, tmp_path, recipe)
    assert len(tested) >= 3
    assert len(set(learnt)) == len(learnt) >= 4
    assert min(learnt + tested) > 2**32
    assert set(learnt).isdisjoint(tested)


@pytest.mark.parametrize(("against", "partner"), [(None, ""), ("random", "random")])
def test_a_report_seats_the_partner_that_the_agent_learns_beside(
    against, partner, tmp_path, monkeypatch
):
    results, arena = [], run.arena
    monkeypatch.setattr(run, "arena", lambda *a, **k: results.append(arena(*a, **k)) or results[-1])
    train(cardenvs.load("tichu"), tmp_path, ONCE, against=against)
    assert {result.partner for result in results} == {partner}
