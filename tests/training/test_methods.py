"""What a run can do beyond plain PPO, and where its reports go."""

import shutil
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from safetensors import safe_open
from safetensors.numpy import load_file

import cardagents
from cardagents.agent.needs import Needs
from cardagents.networks.heads import hidden_cards
from cardagents.networks.weights import read_network
from tests.agents.test_cli import run
from tests.agents.test_weights import midgame
from tests.training.common import GAME, LEDUC, SMALL, TINY, flags, log_of

torch = pytest.importorskip("torch")
from cardagents.training import train  # noqa: E402
from cardagents.training.losses import belief_loss  # noqa: E402
from cardagents.training.methods.phased import playouts  # noqa: E402
from cardagents.training.opponents import PastSelves  # noqa: E402
from tests.training import models  # noqa: E402
from tests.training.opening import opened  # noqa: E402

pytestmark = pytest.mark.slow


def test_tensorboard_and_a_callback_get_each_report_once_across_a_resume(tmp_path):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    models.REPORTS.clear()
    train(GAME, tmp_path, TINY, tensorboard=True, callback=models.remember)
    arguments = ["train", "president", "--rule=rounds=1", f"--out={tmp_path}", "--tensorboard"]
    callback = "--callback=tests.training.models:remember"
    run([*arguments, callback, *flags(replace(TINY, decisions=6144))])
    means = [float(row["mean"]) for row in log_of(tmp_path)]
    assert [report["mean"] for report in models.REPORTS] == means
    points = EventAccumulator(str(tmp_path / "tensorboard")).Reload().Scalars("arena/mean")
    assert [point.step for point in points] == [2048, 4096, 6144]
    assert [point.value for point in points] == pytest.approx(means)


def test_the_league_takes_the_snapshots_as_they_are(tmp_path):
    weights = train(GAME, tmp_path, replace(TINY, report_every=1024, snapshot_every=2))
    kept = sorted((tmp_path / "snapshots").iterdir())
    assert [path.name for path in kept] == ["000000002048.safetensors", "000000004096.safetensors"]
    first, last, latest = (read_network(each, GAME).layers[0].weight for each in (*kept, weights))
    assert np.array_equal(last, latest)
    assert not np.array_equal(first, last)
    assert len(cardagents.league(GAME, kept, deals=5).results) == 2
    with safe_open(weights, "numpy") as file:
        assert file.metadata()["format"] == "1"


def test_the_pool_takes_its_share_of_the_seats(tmp_path):
    met = set()

    class Spy:
        def act_batch(self, turn):
            met.update(zip(turn.row, turn._states["episode"], turn.seat, strict=True))
            return turn.action_mask.argmax(axis=1)

    recipe = replace(TINY, tables=2000, past_selves=1, pool_share=0.4)
    with opened(tmp_path, recipe, pool=[Spy()]) as started:
        started.advance(recipe.report_every, "ppo")
        data = started._collector().collect(14)
    own = set(zip(data.row, data.episode, data.seat, strict=True))
    assert not own & met
    for seats, share in ((met, 0.2), (own, 0.6)):
        counts = Counter(seat for _, episode, seat in seats if episode == 0)
        assert [counts[seat] / 2000 for seat in range(4)] == pytest.approx([share] * 4, abs=0.04)


@pytest.mark.parametrize("role", ["pool", "against"])
def test_an_opponent_gets_its_events_where_the_actor_reads_fewer(role, tmp_path):
    class Reading:
        needs, windows = Needs(events=40), set()

        def act_batch(self, turn):
            self.windows.add(turn.events.shape[1])
            return turn.action_mask.argmax(axis=1)

    with opened(tmp_path, TINY, **{role: Reading()}) as started:
        started.actor.events = 12
        started._collector().collect(4)
    assert Reading.windows == {40}


def test_only_the_actor_of_a_report_is_a_past_self_and_all_members_are_alike(tmp_path):
    recipe = replace(TINY, report_every=1, arena_deals=2, past_selves=2, pool_share=0.5)
    with opened(tmp_path, recipe, pool=["random"]) as started:
        for past_selves in (0, 1, 2, 2):
            names = Counter(member and member.name.split(":")[0] for member in started._pool())
            assert names == Counter(
                {"random": 1, "a past self": past_selves, None: 1 + past_selves}
            )
            started.advance(1, "ppo")


def test_a_past_self_keeps_its_weights_until_the_episode_ends(tmp_path, monkeypatch):
    def mark(report):
        """The next report's actor has its number as the logit of all actions but the last."""
        last = started.actor.layers[-1]
        last.weight.data[:], last.bias.data[:-1] = 0, len(started.run.log) + 1

    def watched(agent, turn):
        logits = usual(agent, turn)
        for index in np.flatnonzero(turn.action_mask[:, -1] * turn.action_mask[:, :-1].any(axis=1)):
            number = round(logits[index, :-1].max() - logits[index, -1])
            assert 1 <= number <= len(started.run.log)
            seat = id(agent), turn.row[index], turn._states["episode"][index], turn.seat[index]
            met[seat].add(number)
        return logits

    met, usual = defaultdict(set), PastSelves._logits
    monkeypatch.setattr(PastSelves, "_logits", watched)
    recipe = replace(TINY, decisions=1024, steps=4, report_every=128, actor_rate=0, past_selves=2)
    with opened(tmp_path, replace(recipe, arena_deals=2), callback=mark) as started:
        started.actor.layers[-1].bias.data[:] = 0
        mark(None)
        started.learn(0, recipe.decisions)
    assert {len(numbers) for numbers in met.values()} == {1}
    assert len(set.union(*met.values())) >= 4


def test_past_selves_are_the_actors_of_the_latest_reports_and_are_resumed(tmp_path):
    recipe = replace(TINY, report_every=1024, past_selves=2, magnet=0.1)
    train(GAME, tmp_path, recipe)
    kept = sorted((tmp_path / "snapshots").iterdir(), reverse=True)
    with opened(tmp_path, recipe) as resumed:
        for past, path in zip(resumed.past_selves, kept[:2], strict=True):
            assert past.export()[0].weight == pytest.approx(read_network(path, GAME)[0][0].weight)


def test_a_magnet_that_stands_still_holds_the_actor_back(tmp_path):
    def distance(magnet):
        changes = {"magnet": magnet, "magnet_rate": 0} if magnet else {}
        recipe = replace(TINY, decisions=20_000, report_every=10**6, actor_rate=0.1, **changes)
        with opened(tmp_path / str(magnet), recipe) as started:
            before = started.actor.policy(seen := started.seen(turn)).exp()
            started.learn(0, recipe.decisions)
            return (started.actor.policy(seen).exp() - before).abs().sum(1).mean()

    turn = GAME.batch(100, seed=0).turn()
    assert distance(10) < distance(0) / 3


def test_an_entropy_bonus_that_decays_leaves_a_surer_actor(tmp_path):
    def last_entropy(decay):
        recipe = replace(TINY, decisions=20_000, report_every=10_000, actor_rate=0.1, entropy=1)
        train(GAME, tmp_path / str(decay), replace(recipe, entropy_decay=decay))
        return float(log_of(tmp_path / str(decay))[-1]["entropy"])

    assert last_entropy(1e-6) < 0.95 * last_entropy(1)


def test_the_heads_predict_better_than_chance_and_need_no_torch(tmp_path):
    recipe = replace(SMALL, imitation=0.2, steps=8, actor_rate=0.1, value_coef=1, belief_coef=3)
    weights = train(GAME, tmp_path, recipe)
    agent = cardagents.make(weights, GAME, seed=0, temperature=1)

    class Asking:
        def act_batch(self, turn):
            return agent.act_batch(turn), {"value": agent.value(turn), "belief": agent.belief(turn)}

    data = cardagents.Collector(GAME.batch(200, seed=0), Asking(), gae_lambda=1).collect(100)
    whole = data.episode == 0
    returns = (data.advantage + data.extras["value"])[whole]
    assert np.square(data.advantage[whole]).mean() < 0.85 * returns.var()
    field = hidden_cards(GAME)
    counts = data.state[:, field.slice].reshape(-1, *field.shape, 1).astype(int)
    found = -np.log(np.take_along_axis(data.extras["belief"], counts, axis=-1)).mean()
    shares = np.bincount(counts.ravel()) / counts.size
    assert found < 0.85 * -(shares * np.log(shares)).sum()

    turn = GAME.batch(30, seed=1).turn()
    with opened(tmp_path, recipe) as resumed, torch.no_grad():
        seen = resumed.seen(turn)
        outputs, state = resumed.actor.outputs(seen), torch.as_tensor(turn.state)
        critic = resumed.critic(state)[:, 0].numpy() * resumed.scale
    assert agent.value(turn) == pytest.approx(outputs["value"][:, 0].numpy(), abs=1e-4)
    counts = turn.state[:, field.slice].reshape(-1, *field.shape, 1).astype(int)
    found = -np.log(np.take_along_axis(agent.belief(turn), counts, axis=-1)).mean()
    assert belief_loss(outputs["belief"], state, field).mean() == pytest.approx(found, abs=1e-4)
    hidden, last = read_network(weights, GAME).critic
    stored = np.maximum(turn.state @ hidden.weight.T + hidden.bias, 0) @ last.weight.T + last.bias
    assert stored[:, 0] == pytest.approx(critic, abs=1e-4)

    still = replace(TINY, width=64, actor_rate=0, critic_rate=0, value_coef=1, belief_coef=1)
    again = read_network(train(GAME, tmp_path / "again", still, start=weights), GAME)
    assert again.critic[1].weight == pytest.approx(last.weight, abs=1e-6)
    assert cardagents.make(tmp_path / "again", GAME).value(turn) == pytest.approx(
        agent.value(turn), abs=1e-4
    )


def test_predictions_teach_the_heads_and_leave_the_policy_as_it_is(tmp_path):
    turn = midgame(GAME).turn()
    counts = turn.state[:, hidden_cards(GAME).slice].reshape(len(turn), 4, 8, 1).astype(int)
    recipe = replace(SMALL, imitation=0.1, steps=8, value_coef=1e-4, belief_coef=1e-4)
    recipe = replace(recipe, predictions=0.6, report_every=recipe.decisions // 2)
    weights = train(GAME, tmp_path, recipe)
    assert [row["phase"] for row in log_of(tmp_path)] == ["predictions"] * 2
    earlier = min((tmp_path / "snapshots").iterdir())
    np.testing.assert_equal(*(read_network(each, GAME).layers for each in (earlier, weights)))
    before, after = (
        -np.log(np.take_along_axis(cardagents.make(each, GAME).belief(turn), counts, -1)).mean()
        for each in (earlier, weights)
    )
    assert after < 0.9 * before

    with opened(tmp_path, replace(recipe, decisions=recipe.decisions * 10)) as resumed:
        assert resumed.ends_of_phases()[-1] == pytest.approx(460_000, abs=1024)
        outputs = resumed.predicting.network.outputs(resumed.seen(turn))
    expected = outputs["value"].detach()[:, 0].numpy()
    assert cardagents.make(weights, GAME).value(turn) == pytest.approx(expected, abs=1e-4)


def test_a_playouts_gain_is_what_the_action_earns_more_than_the_likeliest(tmp_path, monkeypatch):
    monkeypatch.setattr(playouts, "_SURE_TO_BE_TRIED", 1e-9)
    monkeypatch.setattr(playouts, "_DETOURS", 0.5)
    taken, play = [], playouts._try_actions
    monkeypatch.setattr(playouts, "_try_actions", lambda *a: taken.append(t := play(*a)) or t)
    with opened(tmp_path, replace(TINY, tables=1)) as started:
        lessons, gains = playouts._round(started, GAME.batch(1, 5, autoreset=False))
        agent, scale = started.ship().agent, started.scale

    def earns(table, action):
        world = table.copy()
        world.play(action)
        while not world.done:
            world.play(agent.act(world))
        return world.returns[table.player] / scale

    table, rows = GAME.table(5), reversed(range(len(gains)))
    assert any(step.taken != step.likeliest for step in taken)
    for step, row in zip(taken, rows, strict=True):
        while len(legal := table.legal_actions()) == 1:
            table.play(legal[0])
        usual = earns(table, agent.act(table))
        assert lessons.returns[row] == pytest.approx(usual)
        expected = [earns(table, action) - usual for action in legal]
        assert gains[row, legal].tolist() == pytest.approx(expected, abs=1e-5)
        table.play(step.taken[0])


def test_playouts_alone_learn_to_beat_random_play(tmp_path):
    recipe = replace(SMALL, decisions=40_000, imitation=0, playouts=1, tables=64, actor_rate=0.1)
    weights = train(GAME, tmp_path, recipe)
    assert log_of(tmp_path)[-1]["phase"] == "playouts"
    assert cardagents.arena(GAME, weights, "random", deals=500).interval[0] > 0.5


def test_a_small_game_has_its_exact_exploitability_in_the_log_and_the_plot(tmp_path):
    recipe = replace(SMALL, decisions=200_000, imitation=0, tables=512, steps=4, minibatches=4)
    recipe = replace(recipe, magnet=0.2, entropy=0.15, actor_rate=0.1)
    weights = train(LEDUC, tmp_path / "small", replace(recipe, report_every=100_000))
    exact = cardagents.exploitability(LEDUC, weights).exploitability
    assert float(log_of(tmp_path / "small")[-1]["exploitability"]) == pytest.approx(exact)
    assert exact < cardagents.exploitability(LEDUC, "random").exploitability / 3
    train(GAME, tmp_path / "large", TINY)
    assert "exploitability" not in log_of(tmp_path / "large")[-1]
    small, large = (len(imread(tmp_path / name / "curve.png")) for name in ("small", "large"))
    assert small > large


@pytest.mark.parametrize(
    ("changes", "given", "cause"),
    [
        ({}, {"exploitability": True}, "too large for exact answers"),
        ({}, {"callback": "print"}, "callback must be a function"),
        ({}, {"pool": ["nobody"]}, "unknown agent 'nobody'"),
        ({}, {"pool": ["random"], "against": "random"}, "goes with no pool"),
        ({}, {"batch_device": "cuda"}, "needs the device cuda"),
        ({}, {"batch_device": "cuda:0", "device": "cuda:1"}, "the GPU that device names"),
        ({"pool_share": 0.5}, {}, "no effect without a pool"),
        ({"magnet_rate": 0.5}, {}, "no effect unless magnet"),
        ({"playouts": 0.8}, {}, "must not add up to more than 1"),
        ({"playouts": 0.75, "past_selves": 1}, {}, "PPO, which gets no decisions"),
        ({"predictions": 0.5}, {}, "needs value_coef or belief_coef"),
        ({"predictions": 0.8, "value_coef": 1}, {}, "must not add up to more than 1"),
        ({"predictions": 0.5, "value_coef": 1}, {"model": "events"}, "goes with no model"),
        ({"predictions": 0.75, "value_coef": 1, "magnet": 1}, {}, "the magnet is for"),
        ({"imitation": 1, "value_coef": 1}, {}, "begin after imitation"),
    ],
)
def test_nothing_is_ignored(changes, given, cause, tmp_path):
    with pytest.raises((TypeError, ValueError), match=cause):
        train(GAME, tmp_path / "run", replace(TINY, **changes), **given)
    assert list(tmp_path.iterdir()) == []


def test_a_checkpoint_of_format_2_resumes(tmp_path):
    saved = Path(__file__).parents[1] / "saved"
    shutil.copy(saved / "checkpoint-2.safetensors", tmp_path / "checkpoint.safetensors")
    recipe = replace(TINY, width=2, value_coef=1, belief_coef=1, magnet=0.1, past_selves=1)
    found, stored = train(LEDUC, tmp_path, recipe), saved / "heads.safetensors"
    np.testing.assert_equal(load_file(found), load_file(stored))
    train(LEDUC, tmp_path, replace(recipe, decisions=6144))
    assert [row["decisions"] for row in log_of(tmp_path)] == ["2048", "4096", "6144"]
