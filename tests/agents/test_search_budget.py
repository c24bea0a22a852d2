"""A guided search keeps to its budget, and takes its parts' arrays in any form."""

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents import GuidedSearch
from tests.agents.test_guided_search import LEDUC, answering

pytestmark = pytest.mark.slow


def rows_asked(table, budget, *, has_value):
    rows = []

    def probabilities(turn):
        rows.append(len(turn))
        return turn.action_mask / turn.action_mask.sum(axis=1, keepdims=True)

    def value(turn):
        rows.append(len(turn))
        return turn.state.sum(axis=1) % 3

    parts = {"value": answering(value=value), "depth": 1} if has_value else {}
    search = GuidedSearch(
        table.game, answering(probabilities=probabilities), budget=budget, **parts
    )
    assert search.act(table) in table.legal_actions()
    return sum(rows)


@pytest.mark.parametrize("has_value", [False, True])
def test_its_parts_are_asked_for_no_more_than_the_budget(default_game, has_value):
    table = default_game.table(0)
    for _ in range(4):
        while len(table.legal_actions()) == 1:
            table.play(table.legal_actions()[0])
        for budget in 1, 12, 100, 700:
            assert 1 <= rows_asked(table, budget, has_value=has_value) <= budget
        table.play(table.legal_actions()[-1])


def test_with_many_actions_it_spends_the_budget_on_some():
    table = cardenvs.load("dalmuti").table(0)
    while len(table.legal_actions()) < 12:
        table.play(table.legal_actions()[0])
    assert 200 < rows_asked(table, 400, has_value=True) <= 400


def read_only(array):
    array.flags.writeable = False
    return array


FORMS = [
    np.asfortranarray,
    read_only,
    np.ndarray.tolist,
    lambda array: array.repeat(2, axis=-1)[..., ::2],
    lambda array: array[..., ::-1].copy()[..., ::-1],
    lambda array: np.moveaxis(np.moveaxis(array, -1, 0).copy(), 0, -1),
    *(lambda array, kind=kind: array.astype(kind) for kind in (np.float16, ">f4", object)),
]


@pytest.mark.parametrize("belief", ["belief", "weights", "inferred"])
def test_the_form_of_an_array_changes_no_choice(belief):
    def choices(form):
        class Policy(cardagents.Agent):
            def act_batch(self, turn):
                return np.ones(2 * len(turn), ">i2")[::2]

            def probabilities(self, turn):
                chances = turn.action_mask * 0.25
                chances[:, 1] += 1 - chances.sum(axis=1)
                return form(chances)

        beliefs = {
            "belief": answering(belief=lambda turn: form(np.tile([0.75, 0.25], (1, 2, 6, 1)))),
            "weights": answering(weights=lambda turn: form(1.0 + np.arange(len(turn)) % 2)),
        }
        value = answering(value=lambda turn: form(turn.state.argmax(axis=1) / 2))
        parts = {"belief": beliefs.get(belief, belief), "value": value, "depth": 1}
        search = GuidedSearch(LEDUC, Policy(), budget=150, **parts)
        return search.act_batch(batch.turn()).tolist()

    batch = LEDUC.batch(2, 0, events=64)
    batch.step([1, 2])
    usual = choices(np.ascontiguousarray)
    assert all(choices(form) == usual for form in FORMS)
