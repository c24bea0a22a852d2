"""ONNX files as other frameworks write them."""

import pickle
import shutil

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.networks import onnx_graph
from cardagents.networks.onnx_agent import ONNX

onnx, onnxruntime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")

pytestmark = pytest.mark.slow

GAME = cardenvs.load("leduc")
FLOAT, HALF = onnx.TensorProto.FLOAT, onnx.TensorProto.FLOAT16
WEIGHTS = np.random.default_rng(0).normal(size=(GAME.observation_size, 3)).astype(np.float32)


@pytest.fixture(scope="module")
def turn():
    batch = GAME.batch(150, seed=5)
    for _ in range(3):
        batch.step(batch.random_actions())
    return batch.turn()


def model_of(steps="", weights=WEIGHTS, bias=(0, 0, 0), outputs=("out",)):
    """The steps lead from the linear layer's `x` to `out`."""
    graph = f"""
    <ir_version: 10, opset_import: ["" : 18]>
    network (float[N, {GAME.observation_size}] observation, bool[N, 3] action_mask) => ()
    <float never = {{-1e9}}, int64[1] last = {{-1}}, int64[3] shape = {{-1, 1, 3}}> {{
        x = Gemm(observation, weights, bias)
        mask = Cast<to = {FLOAT}>(action_mask)
        {steps or "out = Identity(x)"}
    }}"""
    model = onnx.parser.parse_model(graph)
    for name, values in {"weights": weights, "bias": np.float32(bias)}.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, outputs))
    onnx.helper.set_model_props(model, ONNX.header(GAME))
    return model


def agent_of(model, folder):
    onnx.save(model, folder / "net.onnx")
    return cardagents.make(folder / "net.onnx", GAME, temperature=1)


def softmax(turn, weights=WEIGHTS, bias=(0, 0, 0)):
    odds = np.exp(turn.observation @ weights.astype(float) + bias) * turn.action_mask
    return odds / odds.sum(axis=1, keepdims=True)


def test_a_network_that_draws_lots_inside_has_no_exact_exploitability(tmp_path):
    agent = agent_of(model_of("out = RandomUniformLike(x)"), tmp_path)
    with pytest.raises(ValueError, match="draws lots"):
        cardagents.exploitability(GAME, agent)


ENDINGS = {
    "logits": "",
    "softmax": "out = Softmax(x)",
    "log-softmax": "out = LogSoftmax(x)",
    "masked before": "y = Where(action_mask, x, never) out = Softmax(y)",
    "masked after": "y = Softmax(x) out = Mul(y, mask)",
    "masked as logits": "y = Softmax(x) out = Where(action_mask, y, never)",
    "log of a masked one": "y = Softmax(x) z = Mul(y, mask) out = Log(z)",
    "by hand": "y = Exp(x) z = Mul(y, mask) sum = ReduceSum(z, last) out = Div(z, sum)",
    "cast and reshaped": "w = Where(action_mask, x, never) y = Softmax(w) "
    f"z = Cast<to = {HALF}>(y) out = Reshape(z, shape)",
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(("weights", "bias"), [(WEIGHTS, (0, 0, 0)), (0 * WEIGHTS, (1, 3, 0))])
def test_a_network_plays_its_own_probabilities(ending, weights, bias, turn, tmp_path):
    agent = agent_of(model_of(ENDINGS[ending], weights, bias), tmp_path)
    for each in (agent, pickle.loads(pickle.dumps(agent))):
        assert each.probabilities(turn) == pytest.approx(softmax(turn, weights, bias), abs=1e-3)


@pytest.mark.parametrize("name", ["logits", "policy"])
def test_the_outputs_name_and_place_do_not_matter(name, turn, tmp_path):
    model = model_of(f"value = ReduceSum(x, last) {name} = Softmax(x)", outputs=("value", name))
    agent = agent_of(model, tmp_path)
    assert agent.probabilities(turn) == pytest.approx(softmax(turn), abs=1e-5)
    assert agent.value(turn) == pytest.approx((turn.observation @ WEIGHTS).sum(axis=1), abs=1e-5)


def test_logits_that_add_up_to_1_by_accident_stay_logits(turn, tmp_path):
    given = 0 * WEIGHTS, (0, 0.25, 0.75)
    found = agent_of(model_of("", *given), tmp_path).probabilities(turn)
    assert found == pytest.approx(softmax(turn, *given))


def test_a_softmax_may_give_all_to_an_illegal_action(turn, tmp_path):
    agent = agent_of(model_of(ENDINGS["softmax"], 0 * WEIGHTS, (999, 0, 0)), tmp_path)
    expected = np.where(turn.action_mask[:, :1], [1, 0, 0], softmax(turn, 0 * WEIGHTS))
    assert agent.probabilities(turn) == pytest.approx(expected)


@pytest.mark.parametrize(
    "steps",
    [
        "y = Softplus(x) z = Sin(y) out = Elu(z)",
        "y, scale, zero = DynamicQuantizeLinear(x) out = DequantizeLinear(y, scale, zero)",
    ],
)
def test_a_tables_result_does_not_depend_on_its_batch(steps, tmp_path):
    agent, batch = agent_of(model_of(steps), tmp_path), GAME.batch(70, seed=1)
    batch.step(batch.random_actions())
    together = agent.probabilities(batch.turn())
    for parts in (3, 11, 70):
        rows = np.array_split(np.arange(70), parts)
        apart = np.concatenate([agent.probabilities(batch.turn(each)) for each in rows])
        assert np.array_equal(apart, together)


def in_two_files(folder, weights=WEIGHTS):
    folder.mkdir()
    options = {"save_as_external_data": True, "location": "net.data", "size_threshold": 0}
    onnx.save(model_of(weights=weights), folder / "net.onnx", **options)
    return folder / "net.onnx"


def test_external_data_is_that_beside_the_model(turn, tmp_path, monkeypatch):
    path = in_two_files(tmp_path / "mine")
    monkeypatch.chdir(in_two_files(tmp_path / "namesake", -WEIGHTS).parent)
    (link := tmp_path / "namesake" / "link.onnx").symlink_to(path)
    agents = [cardagents.make(each, GAME, temperature=1) for each in (path, link)]
    content = pickle.dumps(agents[0])
    shutil.rmtree(path.parent)
    for agent in (*agents, pickle.loads(content)):
        assert agent.probabilities(turn) == pytest.approx(softmax(turn), abs=1e-5)


def test_external_data_that_is_not_whole_is_named(tmp_path, monkeypatch):
    path = in_two_files(tmp_path / "mine")
    monkeypatch.chdir(in_two_files(tmp_path / "namesake").parent)
    with monkeypatch.context() as patch:
        patch.setattr(onnx_graph, "MAX_BYTES", path.stat().st_size + 9)
        with pytest.raises(ValueError, match="with its external data it is larger than"):
            cardagents.make(path, GAME)
    path.with_suffix(".data").write_bytes(bytes(20))
    with pytest.raises(ValueError, match=r"mine.net\.data is cut short"):
        cardagents.make(path, GAME)
    path.with_suffix(".data").unlink()
    with pytest.raises(ValueError, match=r"mine.net\.data is missing"):
        cardagents.make(path, GAME)


def test_external_data_in_another_folder_is_refused(tmp_path):
    path, other = (in_two_files(tmp_path / name) for name in ("mine", "other"))
    for place in ("../other/net.data", str(other.with_suffix(".data"))):
        model = onnx.load(path, load_external_data=False)
        model.graph.initializer[-1].external_data[0].value = place
        path.write_bytes(model.SerializeToString())
        with pytest.raises(ValueError, match="must lie in its own folder"):
            cardagents.make(path, GAME)


def test_telemetry_is_switched_off_before_a_session_begins(tmp_path, monkeypatch):
    calls, session = [], onnxruntime.InferenceSession

    def begin(content, options, providers):
        calls.append(f"{options.intra_op_num_threads} thread")
        return session(content, options, providers)

    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", lambda: calls.append("off"))
    monkeypatch.setattr(onnxruntime, "InferenceSession", begin)
    agent_of(model_of(), tmp_path)
    assert calls == ["off", "1 thread"]
