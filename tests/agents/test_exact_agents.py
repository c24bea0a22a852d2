"""Agents with lots, a memory or a look at the hidden cards get their true figure, or none."""

import contextlib
import itertools
import math
import random

import numpy as np
import pytest

import cardagents
from cardagents.evaluation.exact import audit
from tests.agents.test_exploitability import LEDUC, SMALL, Quirky
from tests.agents.test_guided_search import answering

pytestmark = pytest.mark.slow

CALL, RAISE = 1, 2


@pytest.fixture
def patient(monkeypatch):
    """So that the clock has no say in what is found."""
    monkeypatch.setattr(audit, "_SECONDS", math.inf)


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(audit, "_SECONDS", 0)


def raising(where, masks):
    return np.where(np.logical_and(where, masks[:, RAISE]), RAISE, CALL)


def as_chances(actions):
    return np.eye(3)[actions]


def is_first_jack_of_hearts(seen):
    return (seen[:, LEDUC.layout["hand"]][:, 0] > 0) & ~seen[:, LEDUC.layout["bets"]].any(axis=1)


def unsteady_agents():
    own, plain, calls, known = np.random.default_rng(0), random.Random(0), itertools.count(), set()

    def never_cleared(turn):
        rows = turn.row.tolist()
        actions = raising([row in known for row in rows], turn.action_mask)
        known.update(rows)
        return actions

    return {
        "global": lambda seen, masks: (masks * np.random.random(masks.shape)).argmax(axis=1),
        "own": lambda seen, masks: [plain.choice(np.flatnonzero(mask)) for mask in masks],
        "rare": lambda seen, masks: raising(own.random(len(masks)) < 1e-4, masks),
        "rare calls": lambda seen, masks: raising(own.random() < 0.01, masks),
        "one bluff": lambda seen, masks: raising(
            is_first_jack_of_hearts(seen) & (own.random(len(masks)) < 0.01), masks
        ),
        "seeded anew": lambda seen, masks: raising(
            np.random.default_rng(5).random(len(masks)) < 0.05, masks
        ),
        "tiring": lambda seen, masks: raising(next(calls) > 300, masks),
        "counting": answering(
            probabilities=lambda turn: as_chances(raising(next(calls) % 2, turn.action_mask))
        ),
        "never cleared": answering(act_batch=never_cleared),
        "odd rows": answering(act_batch=lambda turn: raising(turn.row % 2, turn.action_mask)),
        "late rows": answering(act_batch=lambda turn: raising(turn.row > 3000, turn.action_mask)),
        "built-in lots": answering(act_batch=cardagents.make("random", LEDUC, 0).act_batch),
        "by its world": answering(
            act=lambda table: table.legal_actions()[-table.observe(1 - table.player)[0]]
        ),
    }


@pytest.mark.parametrize("kind", unsteady_agents())
def test_an_agent_without_one_answer_in_a_state_is_refused(kind, patient):
    with pytest.raises(ValueError, match=r"different answers.*draws lots.*memory.*turn\.row"):
        cardagents.exploitability(LEDUC, [unsteady_agents()[kind], "heuristic"])


def test_lots_that_change_nothing_and_a_count_of_calls_are_no_cause(patient):
    own, calls = np.random.default_rng(0), []

    def greedy(seen, masks):
        calls.append(len(masks))
        return raising(own.random(len(masks)) >= 0, masks)

    plain = answering(probabilities=lambda turn: as_chances(raising(True, turn.action_mask)))
    one, other = (cardagents.exploitability(LEDUC, agent) for agent in (greedy, plain))
    assert one.exploitability == other.exploitability == pytest.approx(2.366666667)


class Counting:
    """It plays its first legal action at its seat's odd decisions, and else its last."""

    def __init__(self):
        self.counts = {}

    def count(self, turn, step):
        keys = list(zip(turn.row.tolist(), turn.seat.tolist(), strict=True))
        counts = [0 if new else self.counts[key] for key, new in zip(keys, turn.first, strict=True)]
        self.counts |= {key: count + step for key, count in zip(keys, counts, strict=True)}
        return counts

    def choose(self, turn, counts):
        legal = map(np.flatnonzero, turn.action_mask)
        return [each[count % 2 - 1] for each, count in zip(legal, counts, strict=True)]

    def act_batch(self, turn):
        return self.choose(turn, self.count(turn, 1))

    def chances(self, turn, step):
        return np.eye(turn.game.num_actions)[self.choose(turn, self.count(turn, step))]

    def act(self, table):
        """The same play, without a memory."""
        own = sum(move.seat == table.player for move in table.history)
        return table.legal_actions()[own % 2 - 1]


@pytest.mark.parametrize("game", [LEDUC, SMALL["hand size"]], ids=["leduc", "forced moves"])
def test_a_memory_by_row_and_seat_gets_its_true_figure(game, hasty):
    true, agent = cardagents.exploitability(game, answering(act=Counting().act)), Counting()
    for each in (
        agent,
        answering(probabilities=lambda turn: agent.chances(turn, 1)),
        answering(act_batch=agent.act_batch, probabilities=lambda turn: agent.chances(turn, 0)),
    ):
        found = cardagents.exploitability(game, each)
        assert found.values == pytest.approx(true.values)
        assert found.best_responses == pytest.approx(true.best_responses)


def test_a_subclass_needs_only_its_probabilities(hasty):
    class Measured(Quirky, cardagents.Agent):
        def act_batch(self, turn):
            raise NotImplementedError

    one, other = (cardagents.exploitability(LEDUC, agent) for agent in (Measured(), Quirky()))
    assert one.nash_conv == other.nash_conv


@pytest.mark.parametrize("kind", ["search", "guided"])
def test_a_search_has_the_figure_of_its_seed(kind, hasty):
    """Wrapped, it is asked again like any agent of a user's."""
    game = LEDUC if kind == "search" else SMALL["hand size"]
    agent = cardagents.make("search:simulations=40", game, 3)
    agent = agent if kind == "search" else cardagents.GuidedSearch(game, "random", budget=60)
    one, other = (
        cardagents.exploitability(game, each)
        for each in (agent, answering(act_batch=agent.act_batch))
    )
    assert one.nash_conv == other.nash_conv > 0


def peek(turn):
    with contextlib.suppress(BaseException):
        return np.ones(len(turn.state), int)
    return np.ones(len(turn), int)


@pytest.mark.parametrize(
    "agent",
    [
        answering(act_batch=peek),
        answering(act_batch=lambda turn: 1 // int(turn.state.sum() < 0)),
        answering(probabilities=lambda turn: as_chances(peek(turn))),
    ],
)
def test_an_agent_that_reads_the_state_is_refused(agent):
    with pytest.raises(ValueError, match=r"reads turn\.state"):
        cardagents.exploitability(LEDUC, agent)
