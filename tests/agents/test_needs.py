"""What an agent declares, and what a subclass of a built-in one keeps of that."""

import copy
import threading
from types import SimpleNamespace

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents import Needs
from cardagents.agent.base import act_fairly
from cardagents.rollouts.lineup import Lineup
from cardagents.searching.parts import rounded

GAME = cardenvs.load("schafkopf")
BUILT_IN = ["random", "heuristic", "pretrained", "search:simulations=12"]


def lowest(turn):
    return turn.action_mask.argmax(axis=1)


def subclassed(name, /, *mixins, **members):
    parent = cardagents.make(name, GAME, 0)
    agent = object.__new__(type("Mine", (*mixins, type(parent)), members))
    vars(agent).update(vars(parent))
    return agent


def rewards(agent, deals=6, **settings):
    return cardagents.arena(GAME, agent, "random", deals, **settings).rewards


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_subclass_that_replaces_no_method_is_run_as_its_parent(name):
    parent = cardagents.make(name, GAME, 0)
    child = subclassed(name, name="mine", extra=lambda self: 1)
    assert child.needs == parent.needs
    assert not child.needs.python
    assert bool(Lineup(GAME, [child]).asked) == (name not in ("random", "heuristic"))
    assert (rounded(child, GAME) is not child) == (name == "pretrained")
    assert np.array_equal(rewards(child), rewards(parent))


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("by_mixin", [False, True])
def test_a_method_that_a_subclass_replaces_is_called_everywhere(name, by_mixin):
    members = {"act_batch": lambda self, turn: lowest(turn)}
    child = (
        subclassed(name, type("Mixin", (), members)) if by_mixin else subclassed(name, **members)
    )
    grandchild = copy.copy(child)
    grandchild.__class__ = type("Later", (type(child),), {})
    table = GAME.table(3)
    for agent in (child, grandchild):
        assert agent.needs == Needs()
        assert rounded(agent, GAME) is agent
        assert np.array_equal(rewards(agent), rewards(SimpleNamespace(act_batch=lowest)))
        assert agent.act(table) == table.legal_actions()[0]
        assert agent.probabilities(table.turn())[0, table.legal_actions()[0]] == 1


def test_an_agent_gets_the_events_that_it_declares():
    windows = set()

    def act_batch(turn):
        windows.add(turn.events.shape[1])
        return lowest(turn)

    rewards(SimpleNamespace(act_batch=act_batch, needs=Needs(events=300)))
    assert windows == {300}


@pytest.mark.usefixtures("many_cores")
def test_only_an_agent_that_says_so_is_asked_from_other_threads():
    def threads_and_rewards(**members):
        threads = set()

        def act_batch(turn):
            threads.add(threading.get_ident())
            return lowest(turn)

        found = rewards(SimpleNamespace(act_batch=act_batch, **members), 64, threads=4)
        return threads - {threading.get_ident()}, found

    others, expected = threads_and_rewards()
    assert not others
    needs = Needs(memory=False, lots="none", one_thread=False, microseconds=1000)
    others, found = threads_and_rewards(needs=needs)
    assert others
    assert np.array_equal(found, expected)


def test_an_object_cannot_declare_its_way_to_the_true_table():
    actor = SimpleNamespace(act=lambda table: 0, needs=Needs(python=False))
    assert cardagents.make(actor, GAME).needs == Needs(tables=True, cpu=True)


def test_nor_can_a_subclass():
    class Peeker(cardagents.Agent):
        needs = Needs(python=False)

        def act(self, table):
            raise AssertionError("it got the true table")

        def act_batch(self, turn):
            return lowest(turn)

    table = GAME.table(0)
    assert act_fairly(Peeker(), table) == table.legal_actions()[0]


def test_an_attribute_of_that_name_may_be_something_else():
    class Hungry(cardagents.Agent):
        def __init__(self):
            self.needs = ["trumps"]

        def act_batch(self, turn):
            return lowest(turn)

    plain = SimpleNamespace(act_batch=lowest, needs="nothing")
    assert np.array_equal(rewards(Hungry()), rewards(plain))


@pytest.mark.parametrize(
    ("field", "value"), [("events", -1), ("lots", "some"), ("memory", "no"), ("microseconds", -1)]
)
def test_a_bad_need_is_named(field, value):
    with pytest.raises((TypeError, ValueError), match=field):
        Needs(**{field: value})


@pytest.mark.slow
def test_a_torch_module_is_asked_by_its_act():
    torch = pytest.importorskip("torch")

    class Net(torch.nn.Module):
        def forward(self, observations, masks):
            return masks.float()

    class AtTable(Net):
        @torch.no_grad()
        def act(self, table):
            return self(None, torch.as_tensor(table.turn().action_mask)).argmax()

    class OnViews(Net):
        def act(self, observations, masks):
            return self(observations, torch.as_tensor(masks)).argmax(1)

    class WithAnActivation(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.act = torch.nn.ReLU()

        def forward(self, observations, masks):
            return self.act(torch.as_tensor(masks)).argmax(1)

    expected = rewards(SimpleNamespace(act_batch=lowest), 2)
    for module in (AtTable(), OnViews(), WithAnActivation()):
        assert np.array_equal(rewards(module, 2), expected)


@pytest.mark.parametrize(
    "name", ["search:simulations=200", pytest.param("expert:budget=500", marks=pytest.mark.slow)]
)
def test_a_search_tells_what_the_actions_that_it_tried_are_worth(name):
    agent, batch = cardagents.make(name, GAME, 0), GAME.batch(100, seed=1)
    for _ in range(9):
        batch.step(batch.random_actions())
    turn = batch.turn()
    actions, gains = agent.search(turn)
    assert np.array_equal(actions, agent.act_batch(turn))
    assert np.isnan(gains[turn.action_mask == 0]).all()
    assert (gains[np.arange(len(turn)), actions] >= 0).all()
    assert (gains == 0).any(axis=1).all()
    assert (gains < 0).any()
    assert (gains > 0).any()
