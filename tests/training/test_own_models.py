"""Users' own networks, and ONNX files."""

import os
import pickle
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.agents.test_cli import run
from tests.training.common import GAME, TINY, flags, log_of

torch, onnx = pytest.importorskip("torch"), pytest.importorskip("onnx")
from cardagents.training import EventModel, export_onnx, train  # noqa: E402
from cardagents.training.own_model import OwnModel  # noqa: E402
from tests.training.models import Giving, Plain, Recurrent  # noqa: E402
from tests.training.opening import opened  # noqa: E402

pytestmark = pytest.mark.slow

ONCE = replace(TINY, report_every=10**6)


def later_turn(events):
    batch = GAME.batch(50, seed=0, events=events)
    for _ in range(6):
        batch.step(batch.random_actions())
    return batch.turn()


@pytest.fixture(scope="module")
def recurrent(tmp_path_factory):
    model, path = Recurrent(GAME), tmp_path_factory.mktemp("onnx") / "mine.onnx"
    export_onnx(model, GAME, path)
    return model, path


def test_an_exported_network_gives_what_the_module_does(recurrent):
    (model, path), turn = recurrent, later_turn(20)
    seen = map(torch.as_tensor, (turn.observation, turn.events[:, -12:], turn.action_mask))
    observation, events, mask = seen
    with torch.no_grad():
        outputs = model(observation.float(), events.long(), mask.bool())
    chances = outputs["logits"].masked_fill(mask == 0, -torch.inf).softmax(1).numpy()
    agent = pickle.loads(pickle.dumps(cardagents.make(path, GAME, temperature=1)))
    assert agent.probabilities(turn) == pytest.approx(chances, abs=1e-5)
    assert agent.value(turn) == pytest.approx(outputs["value"].numpy(), abs=1e-5)
    assert agent.belief(turn).sum(axis=-1) == pytest.approx(1)
    assert np.array_equal(cardagents.make(path, GAME).act_batch(turn), chances.argmax(axis=1))
    assert model.training
    assert b"models.py" not in path.read_bytes()


def test_it_plays_wherever_weights_do(recurrent, monkeypatch):
    monkeypatch.chdir(recurrent[1].parent)
    agent, table = cardagents.make("mine.onnx", GAME), GAME.table(0)
    assert agent.act(table) in table.legal_actions()
    results = [cardagents.arena(GAME, "mine.onnx", "random", 20, events=n) for n in (0, 64)]
    assert np.array_equal(results[0].rewards, results[1].rewards)
    assert len(cardagents.Collector(GAME.batch(4, seed=0), "random", "mine.onnx").collect(9))
    league = ["league", "president", "mine.onnx", "mine.onnx:temperature=1", "--rule=rounds=1"]
    assert "mine.onnx:temperature=1" in run([*league, "--deals=5"]).stdout
    with pytest.raises(ValueError, match="reads the last 12 events, and the turn has 5"):
        agent.act_batch(later_turn(5))


def test_its_game_and_options_are_held_to(recurrent):
    path, longer = recurrent[1], cardenvs.load("president")
    with pytest.raises(ValueError, match="trained for president-v0, not for leduc-v0"):
        cardagents.make(path, cardenvs.load("leduc"))
    with pytest.raises(ValueError, match=r"trained with rounds=1 \(not 3\)"):
        cardagents.make(path, longer)
    with pytest.warns(UserWarning, match="may play worse") as caught:
        cardagents.make(str(path), longer, strict=False)
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.raises(ValueError, match="which this would overwrite"):
        GAME.table(0).save(path)


class Keeping(Plain):
    """It keeps tensors of its last step, and gives probabilities."""

    def forward(self, observation, events, action_mask):
        self.logits = super().forward(observation, events, action_mask)
        self.kept = {"parts": [torch.distributions.Normal(self.logits, 1, validate_args=False)]}
        return self.logits.softmax(1)


def test_a_module_is_exported_in_the_midst_of_its_training(tmp_path):
    model, turn = Keeping(GAME), later_turn(0)
    given = torch.as_tensor(turn.observation).float(), None, torch.as_tensor(turn.action_mask) > 0
    model.loss = model(*given)[:, 0].sum()
    before, seeds = dict(vars(model)), torch.get_rng_state()
    export_onnx(model, GAME, tmp_path / "mine.onnx")
    assert all(value is before[name] for name, value in vars(model).items())
    assert model.layers[1].num_batches_tracked == 1
    assert torch.equal(torch.get_rng_state(), seeds)
    model.loss.backward()
    agent = cardagents.make(tmp_path / "mine.onnx", GAME, temperature=1)
    expected = model.eval()(*given).detach().numpy()
    assert agent.probabilities(turn) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("modes", [(), (False,), (False, True)])
def test_the_trainer_takes_a_modules_probabilities_as_they_are(modes):
    class Ending(Giving):
        def forward(self, *given):
            logits = 3 * super().forward(*given)
            return logits.softmax(1) if self.training in modes else logits

    actor = OwnModel(Ending(torch.clone), GAME)
    seen = actor.example()
    logits = 3 * actor.module.last(seen.observation[:, :1].float())
    expected = logits.masked_fill(seen.action_mask == 0, -torch.inf).softmax(1)
    for mode in (False, True):
        assert torch.allclose(actor.train(mode).policy(seen).exp(), expected, atol=1e-6)


def with_forward(forward):
    return type("Mine", (torch.nn.Module,), {"forward": forward})()


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (torch.nn.Sequential(), r"Sequential has forward\(input\)"),
        (with_forward(lambda self, obs, mask: obs), r"Mine has forward\(obs, mask\)"),
        (with_forward(lambda self, obs, mask, events: obs), r"has forward\(obs, mask, events\)"),
        (with_forward(lambda self, x, legal_mask, h=None: x), r"\(x, legal_mask, h\)"),
        (with_forward(lambda self, a, b, c, hidden: a), r"has forward\(a, b, c, hidden\)"),
        (with_forward(lambda self, a, b, c: a[b, c]), r"gets torch.float32 \(3, "),
        (torch.nn.Module(), 'missing the required "forward"'),
    ],
)
def test_another_signature_is_told_the_right_one(model, cause, tmp_path):
    with pytest.raises((TypeError, ValueError), match=cause) as error:
        export_onnx(model, GAME, tmp_path / "mine.onnx")
    assert "forward(observation, events, action_mask)" in str(error.value)


def test_other_mistakes_in_an_export_are_named(tmp_path):
    model, path = Plain(GAME), tmp_path / "mine.onnx"
    for given in ((GAME, model, path), (model, path, GAME), (model, GAME, None)):
        with pytest.raises(TypeError, match=r"export_onnx\(model, game, path\)"):
            export_onnx(*given)
    model.lock = threading.Lock()
    with pytest.raises(ValueError, match=r"cannot be copied: .*lock"):
        export_onnx(model, GAME, path)
    assert not path.exists()


def with_header(model, **changes):
    header = {each.key: each.value for each in model.metadata_props} | changes
    onnx.helper.set_model_props(model, {key: text for key, text in header.items() if text})


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda model, path: path.write_bytes(b""), "not a whole ONNX model"),
        (lambda model, path: path.write_bytes(model.SerializeToString()[:999]), "not a whole"),
        (lambda model, path: with_header(model, kind=""), "names no game"),
        (lambda model, path: with_header(model, rules=""), "lacks 'rules'"),
        (lambda model, path: with_header(model, rules="[" * 10**5), "cannot use"),
        (lambda model, path: with_header(model, format="3"), "upgrade cardenvs"),
        (lambda model, path: with_header(model, rules='{"rounds": 1, "x": 1}'), "cannot use.*'x'"),
        (lambda model, path: setattr(model.graph.input[2], "name", "hand"), "one is 'hand'"),
        (lambda model, path: model.graph.output.remove(model.graph.output[0]), "logits must have"),
    ],
)
def test_a_damaged_or_foreign_file_is_named(recurrent, tmp_path, edit, cause):
    model, path = onnx.load(recurrent[1]), tmp_path / "edited.onnx"
    edit(model, path)
    if not path.exists():
        onnx.save(model, path)
    with pytest.raises(ValueError, match=cause):
        cardagents.make(path, GAME)
    with pytest.raises(FileNotFoundError, match=r"no ONNX file gone\.onnx"):
        cardagents.make("gone.onnx", GAME)


def test_playing_one_needs_no_torch_and_reports_to_nobody(recurrent):
    code = f"""
import os, sys, cardagents, cardenvs
class Watch:
    def find_spec(self, name, *_):
        assert name != "torch"
        assert name != "onnxruntime" or os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.meta_path.insert(0, Watch())
cardagents.make({str(recurrent[1])!r}, {GAME!r}).act({GAME!r}.table(0))
"""
    others = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    assert subprocess.run([sys.executable, "-c", code], env=others).returncode == 0


def test_the_command_trains_a_module_and_resumes_it(tmp_path):
    arguments = ["train", "president", "--rule=rounds=1", f"--out={tmp_path}"]
    model = "tests.training.models:Plain"
    outcome = run([*arguments, f"--model={model}", *flags(ONCE)])
    assert outcome.stdout.strip() == str(tmp_path / "weights.onnx")
    # It reads no events, so it needs none.
    agent, turn = cardagents.make(tmp_path, GAME, temperature=1), later_turn(0)
    with opened(tmp_path, ONCE, model=model) as resumed:
        assert resumed.actor.module.layers[1].num_batches_tracked == 16 + 12
        mask = torch.as_tensor(turn.action_mask).bool()
        logits = resumed.actor.module(torch.as_tensor(turn.observation).float(), None, mask)
    assert agent.probabilities(turn) == pytest.approx(logits.softmax(1).detach().numpy(), abs=1e-5)
    with pytest.raises(ValueError, match="has no value head"):
        agent.value(turn)
    assert f"began with model={model}" in run([*arguments, *flags(ONCE)]).stderr


def test_the_built_in_model_learns_in_every_phase_and_reads_its_events(tmp_path):
    recipe = replace(ONCE, decisions=30_000, imitation_tables=256, imitation=0.7, playouts=0.1)
    recipe = replace(recipe, width=32, value_coef=1, belief_coef=1, magnet=0.1, past_selves=1)
    weights = train(GAME, tmp_path, recipe, model="events")
    assert cardagents.arena(GAME, weights, "random", deals=200).interval[0] > 0.4
    assert float(log_of(tmp_path)[-1]["belief_loss"]) > 0
    agent, turn = cardagents.make(weights, GAME, temperature=1), later_turn(64)
    before = agent.probabilities(turn)
    turn.events[:, -3:] = turn.events[:, :-4:-1].copy()
    assert np.abs(agent.probabilities(turn) - before).max() > 1e-3


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"model": "lstm"}, "model accepts events or module:function"),
        ({"model": "models.py:Plain"}, "cannot load the model"),
        ({"model": Plain(GAME)}, "a function that takes the game"),
        ({"model": lambda game: None}, "must be a torch.nn.Module"),
        ({"model": lambda game: Giving(lambda out: out[:, :5])}, r"shape \(3, 33\) for 3 tables"),
        ({"model": lambda game: Giving(lambda out: (out, out))}, "its logits is a tuple"),
        ({"model": lambda game: Giving(lambda out: {"policy": out})}, "but it has policy"),
        ({"model": lambda game: Giving(lambda out: out * (out.sum() > 0 or 1))}, "cannot export"),
        ({"model": lambda game: torch.nn.Linear(2, 2)}, r"must have forward\(observation, events"),
        ({"model": Recurrent}, "learns only if belief_coef is above 0"),
        ({"model": Plain, "recipe": replace(TINY, value_coef=1)}, "dict has no 'value'"),
        ({"model": EventModel, "start": "pretrained"}, "goes with no model"),
        ({"start": "mine.onnx"}, "no ONNX file"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(given, cause, tmp_path):
    with pytest.raises((TypeError, ValueError), match=cause):
        train(GAME, tmp_path / "run", **{"recipe": TINY} | given)
    assert list(tmp_path.iterdir()) == []


def test_a_file_of_format_1_plays_as_it_did():
    game, path = cardenvs.load("leduc"), Path(__file__).parents[1] / "saved" / "leduc.onnx"
    chances = cardagents.make(path, game, temperature=1).probabilities(game.table(0).turn())
    assert chances[0] == pytest.approx([0, 0.33330801, 0.66669199], abs=1e-5)


def test_the_command_shows_where_a_model_raised(tmp_path):
    outcome = run(["train", "president", f"--out={tmp_path}", "--model=builtins:int"])
    assert outcome.exception.__notes__ == ["Raised in the model"]
