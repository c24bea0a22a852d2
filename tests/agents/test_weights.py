import json
import pickle
import subprocess
import sys
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import save_file

import cardagents
import cardenvs
from cardagents.agent import kit
from cardagents.agent.kit import kit_of
from cardagents.networks import file_format
from cardagents.networks.weights import Layer, Weights, write_network
from cardagents.training.recipe import Recipe
from tests.agents.networks import read_weights, write_weights
from tests.catalog import GAME_IDS, WITHOUT_PRETRAINED

PRESIDENT = cardenvs.load("president")
VALUE_HEAD, CRITIC = ((f"{name}.weight", f"{name}.bias") for name in ("heads.value", "critic.0"))
with_two_networks = pytest.mark.parametrize(
    "default_game", ["schafkopf-v0", "president-v0", "shithead-v0"], indirect=True
)
with_pretrained = pytest.mark.parametrize(
    "default_game", [each for each in GAME_IDS if each not in WITHOUT_PRETRAINED], indirect=True
)


def random_layers(game, hidden=(24, 9)):
    chance = np.random.default_rng(0)
    return [
        Layer(chance.normal(0, inputs**-0.5, (outputs, inputs)), chance.normal(0, 0.3, outputs))
        for inputs, outputs in pairwise([game.observation_size, *hidden, game.num_actions])
    ]


def logits_of(layers, turn):
    values = turn.observation
    for number, (weight, bias) in enumerate(layers):
        values = (np.maximum(values, 0) if number else values) @ weight.T + bias
    return np.where(turn.action_mask, values, -np.inf)


def a_network(game, folder):
    """The name of the pretrained agent, or for a game without one that of random weights."""
    if game.id not in WITHOUT_PRETRAINED:
        return "pretrained"
    write_weights(path := folder / "random.safetensors", game, random_layers(game))
    return str(path)


def midgame(game, tables=500):
    batch = game.batch(tables, seed=0)
    for _ in range(45):
        batch.step(batch.random_actions())
    return batch


@pytest.fixture
def path(tmp_path):
    write_weights(tmp_path / "net.safetensors", PRESIDENT, random_layers(PRESIDENT))
    return tmp_path / "net.safetensors"


def rewrite(path, header=(), **changes):
    with safe_open(path, "numpy") as file:
        names, notes = file.keys(), file.metadata() | dict(header)
        content = {name: file.get_tensor(name) for name in names} | changes
    save_file(
        {name: each for name, each in content.items() if each is not None},
        path,
        {name: each for name, each in notes.items() if each is not None},
    )


@pytest.mark.parametrize("hidden", [(), (40,), (24, 9)])
def test_a_network_plays_its_best_legal_logit(default_game, hidden, tmp_path):
    layers, turn = random_layers(default_game, hidden), midgame(default_game).turn()
    write_weights(path := tmp_path / "net", default_game, layers)
    logits = logits_of(layers, turn)
    chosen = cardagents.make(path, default_game).act_batch(turn)
    assert logits[np.arange(len(turn)), chosen] == pytest.approx(logits.max(axis=1), abs=1e-4)


def test_a_temperature_samples_the_softmax(path):
    deal = list(PRESIDENT.deck)[::2] + list(PRESIDENT.deck)[1::2]
    tables = [PRESIDENT.table(seed, deals=[deal]) for seed in range(4000)]
    turn = PRESIDENT.batch_from(tables).turn()
    odds = np.exp(logits_of(random_layers(PRESIDENT), turn)[0] / 0.5)
    agent = cardagents.make(f"{path}:temperature=0.5", PRESIDENT, seed=0)
    shares = np.bincount(agent.act_batch(turn), minlength=len(odds)) / len(turn)
    assert shares == pytest.approx(odds / odds.sum(), abs=0.025)
    assert agent.name == f"{path}:temperature=0.5"
    assert agent.act(tables[7]) == agent.act_batch(turn)[7]


@pytest.mark.parametrize("game_id", WITHOUT_PRETRAINED)
def test_a_game_without_a_pretrained_agent_names_the_one_that_it_has(game_id):
    with pytest.raises(ValueError, match=f"no pretrained agent for {game_id}.*pretrained-v2"):
        cardagents.make("pretrained", cardenvs.load(game_id))


def test_a_game_without_any_network_is_told_how_to_get_one(monkeypatch):
    monkeypatch.setitem(kit._KITS, PRESIDENT.id, cardagents.Kit(PRESIDENT.spec))
    with pytest.raises(ValueError, match=r"no pretrained agent .*`cardenvs train` makes one$"):
        cardagents.make("pretrained", PRESIDENT)


@with_pretrained
def test_the_pretrained_agent_beats_the_heuristic(default_game):
    result = cardagents.arena(default_game, "pretrained", "heuristic", deals=2000, seed=20261)
    assert result.interval[0] > 0


@with_two_networks
def test_a_shipped_file_is_small_and_says_what_it_is_for(default_game):
    path = kit_of(default_game).networks["pretrained"].path
    with safe_open(path, "numpy") as file:
        header = file.metadata()
    assert path.stat().st_size <= 2_000_000
    assert cardenvs.load(header["game"], **json.loads(header["rules"])) == default_game
    assert header["format"] == "1"
    settings = json.loads(header["settings"])
    assert (settings.pop("against"), settings.pop("start")) == (None, None)
    assert asdict(Recipe(**settings)).items() >= settings.items()


@pytest.mark.parametrize("name", ["pretrained", "pretrained:temperature=1"])
def test_batches_do_not_change_a_networks_play(name):
    one, other = (
        cardagents.arena(PRESIDENT, name, name, deals=30, batch_size=size) for size in (4, 4096)
    )
    assert np.array_equal(one.rewards, other.rewards)


def test_the_pretrained_agent_runs_where_torch_cannot_be_imported():
    code = """
import sys
sys.modules["torch"] = None
import cardagents, cardenvs
game = cardenvs.load("president")
print(cardagents.make("pretrained", game).act(game.table(0)))
"""
    expected = cardagents.make("pretrained", PRESIDENT).act(PRESIDENT.table(0))
    assert int(subprocess.check_output([sys.executable, "-c", code])) == expected


def test_other_rules_are_refused_by_name(path):
    dearer = cardenvs.load("schafkopf", all_pass="ramsch", tariff={"solo": 60})
    with pytest.raises(ValueError, match=r"all_pass=throw_in \(not ramsch\), tariff.solo=50 \(not"):
        cardagents.make("pretrained", dearer)
    with pytest.raises(ValueError, match="trained for president-v0, not for shithead-v0"):
        cardagents.make(path, cardenvs.load("shithead"))
    with pytest.raises(ValueError, match="was made for"):
        cardagents.make(path, PRESIDENT).act(cardenvs.load("president", players=5).table(0))


@pytest.mark.parametrize(
    ("header", "changes", "cause"),
    [
        ({"format": "4"}, {}, "has format 4"),
        ({"format": "3", "temperature": None}, {}, "has format 3, and so needs .*'temperature'"),
        ({"format": "3", "temperature": "-1"}, {}, "temperature must be finite and at least 0"),
        ({"format": "3", "temperature": '"warm"'}, {}, "temperature must be a number"),
        ({"game": "president-v1"}, {}, "trained for president-v1"),
        ({"kind": None}, {}, "of another program"),
        ({"kind": "cardenvs checkpoint"}, {}, "is a cardenvs checkpoint file"),
        ({"rules": None}, {}, "header lacks 'rules'"),
        ({"rules": "{"}, {}, "Expecting property name"),
        ({"rules": '{"colour": 1}'}, {}, "unknown option 'colour'"),
        ({"rules": "[" * 100_000}, {}, "nested too deeply"),
        ({"rules": "[1]"}, {}, "must be a JSON object"),
        ({}, {"layers.1.bias": None}, "missing or surplus"),
        ({}, {"layers.1.bias": np.full(9, np.nan, "f")}, "layers.1.bias must hold finite"),
        ({}, {"layers.1.bias": np.full(9, 1e300)}, "layers.1.bias must hold finite"),
        ({}, {"layers.1.bias": np.zeros(9, int)}, "floating-point"),
        ({}, {"layers.0.weight": np.zeros((24, 7), "f")}, r"shape \(24, 224\)"),
        ({}, {"layers.2.bias": np.zeros(5, "f")}, "layer 2 must have"),
        ({}, {"heads.value.weight": np.zeros((1, 9), "f")}, "surplus: heads.value.bias"),
        ({}, dict(zip(VALUE_HEAD, (np.zeros((1, 8)), np.zeros(1)), strict=True)), "the value head"),
        ({}, dict(zip(CRITIC, (np.zeros((1, 8)), np.zeros(1)), strict=True)), "critic's layer 0"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_with_the_reason(path, header, changes, cause):
    rewrite(path, header, **changes)
    with pytest.raises(ValueError, match=f"cannot use .*net.safetensors: .*{cause}"):
        cardagents.make(path, PRESIDENT)


def test_a_cut_a_missing_and_an_oversized_file_are_refused(path, monkeypatch):
    with pytest.raises(FileNotFoundError, match="no cardenvs weights file gone"):
        cardagents.make("gone.safetensors", PRESIDENT)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ValueError, match="not a whole safetensors file"):
        cardagents.make(path, PRESIDENT)
    monkeypatch.setattr(file_format, "MAX_BYTES", 100)
    with pytest.raises(ValueError, match="larger than"):
        cardagents.make(path, PRESIDENT)


def test_a_pickle_is_never_opened(tmp_path):
    class LeavesATrace:
        def __reduce__(self):
            return Path.touch, (tmp_path / "opened",)

    (path := tmp_path / "policy.pt").write_bytes(pickle.dumps(LeavesATrace()))
    with pytest.raises(ValueError, match="pickles are never opened"):
        cardagents.make(str(path), PRESIDENT)
    assert not (tmp_path / "opened").exists()


def retype(path, dtype, convert):
    """numpy has neither bfloat16 nor float8, so the file is put together by hand."""
    with safe_open(path, "numpy") as file:
        header, names, data = {"__metadata__": file.metadata()}, file.keys(), b""
        for name in names:
            values = file.get_tensor(name)
            begin, data = len(data), data + convert(values.astype("<f4")).tobytes()
            header[name] = {
                "dtype": dtype,
                "shape": values.shape,
                "data_offsets": [begin, len(data)],
            }
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)


def test_bfloat16_weights_load_exactly(path):
    before = read_weights(path, PRESIDENT)
    retype(path, "BF16", lambda values: (values.view("<u4") >> 16).astype("<u2"))
    for old, new in zip(before, read_weights(path, PRESIDENT), strict=True):
        assert np.array_equal(new.weight.view("u4"), old.weight.view("u4") & 0xFFFF0000)


def test_float8_weights_are_refused_by_name(path):
    retype(path, "F8_E4M3", lambda values: np.zeros(values.shape, "u1"))
    with pytest.raises(ValueError, match="16, 32 or 64 bits, not F8_E4M3"):
        cardagents.make(path, PRESIDENT)


def test_heads_give_the_return_and_the_chance_of_each_count(tmp_path):
    layers, turn = random_layers(PRESIDENT), PRESIDENT.batch(5, seed=0).turn()
    value = Layer(np.ones((1, 9)), np.full(1, 2.0))
    belief = Layer(np.zeros((4 * 8 * 4, 9)), np.tile([0, np.log(3), 50, -50], 32))
    heads = {"value": value, "belief": belief}
    write_network(path := tmp_path / "heads.safetensors", PRESIDENT, Weights(layers, heads, []))
    agent, features = cardagents.make(path, PRESIDENT), turn.observation
    for weight, bias in layers[:-1]:
        features = np.maximum(features @ weight.T + bias, 0)
    assert agent.value(turn) == pytest.approx(features.sum(axis=1) + 2, abs=1e-4)
    assert agent.belief(turn) == pytest.approx(np.tile([4, 1, 0, 3, 0], (5, 4, 8, 1)) / 8, abs=1e-6)
    assert np.array_equal(agent.act_batch(turn), logits_of(layers, turn).argmax(axis=1))
    with pytest.raises(ValueError, match="'pretrained' has no belief head"):
        cardagents.make("pretrained", PRESIDENT).belief(turn)


def test_the_heads_read_a_predictor_if_the_file_has_one(tmp_path):
    layers, turn = random_layers(PRESIDENT), PRESIDENT.batch(5, seed=0).turn()
    hidden, _ = random_layers(PRESIDENT, (7,))
    weights = Weights(layers, {"value": Layer(np.ones((1, 7)), np.zeros(1))}, [], [hidden])
    write_network(path := tmp_path / "heads.safetensors", PRESIDENT, weights)
    features = np.maximum(turn.observation @ hidden.weight.T + hidden.bias, 0)
    agent = cardagents.make(path, PRESIDENT)
    assert agent.value(turn) == pytest.approx(features.sum(axis=1), abs=1e-4)
    assert np.array_equal(agent.act_batch(turn), logits_of(layers, turn).argmax(axis=1))
    rewrite(path, **{"predictor.0.weight": np.zeros((7, 3))})
    with pytest.raises(ValueError, match=r"predictor's layer 0 must have .* \(7, 224\)"):
        cardagents.make(path, PRESIDENT)
    rewrite(path, **dict.fromkeys(VALUE_HEAD))
    with pytest.raises(ValueError, match=r"surplus: predictor\.0\.bias"):
        cardagents.make(path, PRESIDENT)


def test_a_file_of_format_2_plays_and_predicts_as_it_did():
    game = cardenvs.load("leduc")
    path, turn = Path(__file__).parents[1] / "saved" / "heads.safetensors", game.table(0).turn()
    agent = cardagents.make(path, game, temperature=1)
    assert agent.probabilities(turn)[0] == pytest.approx([0, 0.53744089, 0.46255911])
    assert cardagents.make(path, game).probabilities(turn)[0].tolist() == [0, 1, 0]
    assert agent.value(turn) == pytest.approx([-1.76858604])
    assert agent.belief(turn)[0, 1, 0] == pytest.approx([0.59747078, 0.40252922])


def test_a_file_plays_at_the_temperature_that_it_records_unless_another_is_asked_for(path):
    turn, warm = PRESIDENT.batch(50, seed=0).turn(), path.with_name("warm.safetensors")
    write_network(warm, PRESIDENT, Weights(random_layers(PRESIDENT), {}, [], temperature=0.5))
    for asked, same in (("", 0.5), (":temperature=0", 0), (":temperature=2", 2)):
        agent = cardagents.make(f"{warm}{asked}", PRESIDENT, 0)
        twin = cardagents.make(path, PRESIDENT, 0, temperature=same)
        assert agent.name == f"{warm}{asked}"
        assert np.array_equal(agent.probabilities(turn), twin.probabilities(turn))
        assert np.array_equal(agent.act_batch(turn), twin.act_batch(turn))


def test_a_temperature_in_the_header_of_an_earlier_format_means_nothing(path):
    rewrite(path, {"temperature": "1"})
    chances = cardagents.make(path, PRESIDENT).probabilities(PRESIDENT.batch(50, seed=0).turn())
    assert (chances.max(axis=1) == 1).all()


def test_a_file_of_format_3_samples_as_it_did():
    game, path = cardenvs.load("leduc"), Path(__file__).parents[1] / "saved" / "warm.safetensors"
    chances = cardagents.make(path, game).probabilities(game.table(0).turn())
    assert chances[0] == pytest.approx([0, 0.53605926, 0.46394074])


def test_strict_false_is_advised_only_where_it_helps():
    with pytest.raises(ValueError, match="after a name, write :strict=false"):
        cardagents.make("pretrained", cardenvs.load("president", rounds=1))
    with pytest.raises(ValueError, match=r"makes one for these rules$"):
        cardagents.make("pretrained", cardenvs.load("president", players=5))


def test_a_network_samples_once_the_episode_is_long(path):
    batch = PRESIDENT.batch(200, seed=0)
    for _ in range(4):
        batch.step(batch.random_actions(), active=np.arange(200) % 2 == 0)
    names = f"{path}:sample_after=4", f"{path}:temperature=1", str(path)
    (agent, *others), turn = [cardagents.make(name, PRESIDENT, 0) for name in names], batch.turn()
    assert agent.name == names[0]
    for method in ("act_batch", "probabilities"):
        found, sampled, likeliest = (getattr(each, method)(turn) for each in (agent, *others))
        assert np.array_equal(found[::2], sampled[::2])
        assert np.array_equal(found[1::2], likeliest[1::2])
        assert not np.array_equal(found, likeliest)
    sooner, warmer = (
        cardagents.make(f"{path}:{setting}", PRESIDENT).probabilities(turn)[::2]
        for setting in ("sample_after=0", "temperature=1.04")
    )
    assert sooner == pytest.approx(warmer)
    with pytest.raises(ValueError, match="sample_after must be from 0"):
        cardagents.make(path, PRESIDENT, sample_after=-1)


def test_two_networks_from_one_path_are_not_taken_to_tie(tmp_path):
    agents = []
    for width in (5, 5, 6):
        write_weights(path := tmp_path / "net", PRESIDENT, random_layers(PRESIDENT, (width,)))
        agents.append(cardagents.make(path, PRESIDENT))
    ties = [cardagents.arena(PRESIDENT, agents[0], other, 2).is_mirrored for other in agents]
    assert ties == [True, True, False]
