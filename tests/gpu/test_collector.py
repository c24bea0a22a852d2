"""The collector on the GPU hands over what the one on the CPU does, and never waits in between."""

import pickle
from collections import defaultdict
from types import SimpleNamespace

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.common.helpers import positions

torch = pytest.importorskip("torch")
from tests.gpu.helpers import assert_all_assemble  # noqa: E402
from tests.gpu.tensors import captured, install_torch  # noqa: E402

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:__array__ implementation")]

# It has forced moves and a heuristic, and a seat can be out before it has had a choice.
GAME = cardenvs.load("president", rounds=2, deck=[4, 4, 4, 4])
TABLES = 35  # the last block is not full


@pytest.fixture
def device(gpu, monkeypatch):
    """PyTorch's."""
    if not hasattr(gpu, "capture"):
        return "cuda"
    install_torch(monkeypatch, gpu)
    return "cpu"


class Learner:
    """It works on arrays and on tensors, and spoils what it is given."""

    def __init__(self, salt=0):
        self.salt, self.slip = salt, 0

    def choose(self, turn):
        seen, mask, first = map(torch.as_tensor, (turn.observation, turn.action_mask, turn.first))
        total = seen.sum(1) + self.salt + first + torch.as_tensor(turn.seat)
        if turn.window:
            total += torch.as_tensor(turn.events).sum((1, 2))
            turn.events[:] = 0
        return (mask.cumsum(1) > (total % mask.sum(1))[:, None]).byte().argmax(1) - self.slip

    def act_batch(self, turn):
        extras = {"value": torch.as_tensor(turn.state).sum(1) % 7 / 8, "first": turn.first}
        actions = self.choose(turn)
        turn.observation[:] = turn.seat[:] = 0
        return actions, extras


class Opponent(Learner):
    def act_batch(self, turn):
        return self.choose(turn)


def on_host(values):
    if isinstance(values, dict):
        return {name: on_host(each) for name, each in values.items()}
    return values if values is None else values.cpu().numpy()


def assert_same(expected, data):
    expected, found = dict(vars(expected)), on_host(vars(data))
    # A GPU multiplies and adds with one rounding.
    assert found.pop("advantage") == pytest.approx(expected.pop("advantage"), nan_ok=True)
    np.testing.assert_equal(found, expected)


def twins(opponents=None, game=GAME, events=0, **settings):
    batches = (game.batch(TABLES, seed=1, device=name, events=events) for name in ("cpu", "cuda"))
    return [cardagents.Collector(batch, Learner(), opponents, **settings) for batch in batches]


def by_episode(collector, episodes=2):
    """By (row, episode, seat), what the decisions were, whichever step they came in."""
    found, reached = defaultdict(list), np.zeros(TABLES)
    while reached.min() <= episodes:
        data = vars(collector.collect(17))
        data = on_host(data) if torch.is_tensor(data["row"]) else data
        names = "first", "terminated", "action", "reward", "state", "next_observation", "events"
        for n, key in enumerate(zip(data["row"], data["episode"], data["seat"], strict=True)):
            found[key].append([data[name][n].tobytes() for name in names])
            reached[key[0]] = key[1]
    return {key: decisions for key, decisions in found.items() if key[1] < episodes}


@pytest.mark.parametrize(
    ("opponents", "events", "skip_forced"),
    [
        (None, 0, False),
        ("random", 5, True),
        ("heuristic", 0, True),
        ([[None, "heuristic", "random"]] * 4, 64, False),
    ],
)
def test_the_transitions_are_the_same(device, opponents, events, skip_forced):
    settings = {"gamma": 0.9, "skip_forced": skip_forced, "shape_reward": lambda d: d.reward + 1}
    (cpu, collector), ended = twins(opponents, events=events, **settings), 0
    for steps, padded in [(1, False), (2, True), (40, False), (1, False), (30, True)]:
        data = collector.collect(steps, padded=padded)
        assert data.observation.device.type == data.advantage.device.type == device
        assert_same(cpu.collect(steps, padded=padded), data)
        ended += data.terminated.sum()
    assert ended > 100


@pytest.mark.parametrize("gpu", ["emulator"], indirect=True)
def test_its_kernels_assemble_with_every_games_heuristic(default_game, gpu, device, monkeypatch):
    """An assembler knows limits that the emulator does not, such as that of constant memory."""
    monkeypatch.setattr(gpu, "run", lambda *launch: None)
    batch = default_game.batch(2, device="cuda")
    collector = cardagents.Collector(batch, lambda seen, mask: mask[:, 0], "heuristic")
    data = collector.collect(1, padded=True)
    data.gae(data.reward, data.reward, 1, 1)
    names = {getattr(work, "__name__", work) for work in gpu.ptx}
    assert {"play", "see", "hand_over", "write_advantages"} < names
    assert_all_assemble(gpu)


def test_so_they_are_in_every_game(default_game, real_gpu):
    cpu, collector = twins([[None, "heuristic"]] * default_game.num_players, default_game, 64)
    for _ in range(3):
        assert_same(cpu.collect(100), collector.collect(100))


@pytest.mark.parametrize(
    "opponents",
    [Opponent(1), [[None, Opponent(1), "heuristic"], [Opponent(2), None], None, "random"]],
    ids=["against", "pools"],
)
def test_opponents_on_tensors_play_the_same_episodes(device, opponents):
    cpu, collector = twins(opponents, events=8, skip_forced=True)
    assert by_episode(collector) == by_episode(cpu)


def test_an_opponent_sees_its_own_seats_alone_and_is_asked_once_for_all(device):
    def act_batch(turn):
        turns.append(turn)
        return turn.action_mask.argmax(1)

    turns, spy = [], SimpleNamespace(act_batch=act_batch)
    batch = GAME.batch(TABLES, seed=0, device="cuda", events=8)
    data = cardagents.Collector(batch, Learner(), {1: spy, 3: spy}).collect(20)
    assert (len(turns), set(data.seat.tolist())) == (20, {0, 2})
    assert {seat for turn in turns for seat in turn.seat[turn.active].tolist()} == {1, 3}
    assert not all(turn.active.all() for turn in turns)
    for turn in turns:
        assert turn.action_mask[~turn.active].all()
        for values in (turn.observation, turn.events, turn.seat, turn.first):
            assert not values[~turn.active].any()
    with pytest.raises(ValueError, match=r"an opponent gets no turn\.state"):
        _ = turns[0].state


@pytest.mark.parametrize("opponents", [None, [[None, Opponent(1), "random"]] * 4])
def test_a_graph_repeats_a_whole_collect(gpu, device, opponents):
    settings = {"events": 8, "skip_forced": True, "shape_reward": lambda data: 2 * data.reward}
    plain, collector = (twins(opponents, **settings)[1] for _ in range(2))
    plain.collect(9)
    collector.collect(9)
    with captured(gpu) as replay:
        data = collector.collect(9, padded=True, wait=False)
        fields = vars(data)  # those that are made when they are read must be in the graph too
    for _ in range(4):
        replay()
        collector.wait()
        np.testing.assert_equal(on_host(fields), on_host(vars(plain.collect(9, padded=True))))
    np.testing.assert_equal(*(on_host(vars(each.collect(3))) for each in (collector, plain)))


@pytest.mark.parametrize("gpu", ["emulator"], indirect=True)
def test_what_a_graph_could_not_repeat_is_noticed(gpu, device):
    collector = twins()[1]
    with pytest.raises(RuntimeError, match="a call must succeed outside"), captured(gpu):
        collector.collect(1, padded=True, wait=False)
    values = torch.ones(3)
    for wait in (values.nonzero, values[0].item, lambda: values[values > 0]):
        with pytest.raises((AssertionError, NotImplementedError, RuntimeError)), captured(gpu):
            wait()


def test_an_illegal_action_is_raised_last_and_loses_nothing(device):
    learner, opponent = Learner(), Opponent()
    batch = GAME.batch(TABLES, seed=1, device="cuda", events=8)
    collector = cardagents.Collector(batch, learner, {2: opponent})
    learner.slip = 999
    with pytest.raises(cardenvs.IllegalAction, match=r"-9\d\d") as error:
        collector.collect(3)
    assert "chosen by" not in str(error.value)
    learner.slip, opponent.slip = 0, 999
    with pytest.raises(cardenvs.IllegalAction, match=r"seat 2.*chosen by agent 'Opponent'"):
        collector.collect(4)
    opponent.slip = 0
    assert by_episode(collector) == by_episode(twins({2: Opponent()}, events=8)[0])

    learner.slip = 999
    data = collector.collect(2, padded=True, wait=False)
    assert not data.valid[GAME.num_players * TABLES :].any()
    with pytest.raises(cardenvs.IllegalAction):
        collector.wait()
    collector.wait()


def test_other_faults_are_raised_at_the_next_wait(device):
    batch = GAME.batch(4, seed=1, device="cuda")
    collector = cardagents.Collector(batch, Learner(), shape_reward=lambda d: d.reward * torch.nan)
    collector.collect(9, padded=True, wait=False)
    with pytest.raises(ValueError, match="finite numbers"):
        collector.wait()
    batch.reset()
    with pytest.raises(RuntimeError, match="played outside this collector"):
        collector.collect(1)


def needing(**needs):
    return SimpleNamespace(act_batch=Opponent().act_batch, needs=cardagents.Needs(**needs))


@pytest.mark.parametrize(
    ("policy", "opponents", "cause"),
    [
        ("random", None, "'random' needs a batch on the CPU"),
        (Learner(), "search", "'search' needs a batch on the CPU"),
        (Learner(), needing(cpu=True), "needs a batch on the CPU"),
        (Learner(), SimpleNamespace(act=lambda table: 0), "needs a batch on the CPU"),
        (SimpleNamespace(probabilities=lambda turn: 1), None, "needs a batch on the CPU"),
        (Learner(), needing(events=8), "make the batch with events=8"),
        (lambda seen, mask: mask[:, 0].float(), None, "must be integers, not torch.float32"),
        (Learner(), lambda seen, mask: mask[:2, 0], r"must have shape \(4,\), not shape \(2,\)"),
        (lambda seen, mask: (mask[:, 0], mask), None, "those and a dict of extras"),
    ],
)
def test_bad_input_is_refused_with_its_cause(device, policy, opponents, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        cardagents.Collector(GAME.batch(4, device="cuda"), policy, opponents).collect(1)


def test_copies_in_mid_game_are_played_on_alike_and_a_nan_stays_at_its_table(device):
    class Unsure(Learner):
        def act_batch(self, turn):
            actions, extras = super().act_batch(turn)
            extras["value"][-1] = torch.nan
            return actions, extras

    table = next(each for each in positions(GAME.table(0)) if each.outcome)
    table.play(table.legal_actions()[-1])
    batches = [GAME.batch_from([table], 5, autoreset=True, device=d) for d in ("cpu", "cuda")]
    cpu, collector = (cardagents.Collector(batch, Unsure()) for batch in batches)
    assert_same(cpu.collect(60), data := collector.collect(60))
    assert np.array_equal(on_host(data.state[:5]), [table.state()] * 5)
    assert torch.equal(data.advantage.isnan(), data.row == 4)
    values = data.extras["value"], data.next_extras["value"]
    again = pickle.loads(pickle.dumps(data)).gae(*values, 1, 0.95)
    np.testing.assert_equal(on_host(again), on_host(data.advantage))
