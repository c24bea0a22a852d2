"""Copies of an agent, as Ray's workers get them, draw different numbers."""

import pickle
import random
from types import SimpleNamespace

import numpy as np
import pytest

from cardagents.evaluation.reseeding import unpickled_with_own_chance

IN_THE_MODULE = np.random.default_rng(0)
IN_AN_OBJECT = SimpleNamespace(generators=[np.random.default_rng(0)])


class Drawing:
    in_the_class = random.Random(0)

    def __init__(self, seed):
        self.own = np.random.default_rng(seed), np.random.RandomState(seed), random.Random(seed)

    def draws(self):
        generators = *self.own, self.in_the_class, IN_THE_MODULE, random, np.random
        more = *self.own[0].spawn(1), *IN_AN_OBJECT.generators
        return [each.random() for each in (*generators, *more)]


def draws(agent, run, number):
    return unpickled_with_own_chance(pickle.dumps(agent), run, number).draws()


def test_each_copy_has_other_numbers_and_the_same_in_each_run():
    copies = [draws(Drawing(0), 0, number) for number in range(3)]
    assert len(np.unique(copies[1:])) == 18
    assert copies[0][:3] == Drawing(0).draws()[:3]
    assert copies == [draws(Drawing(0), 0, number) for number in range(3)]
    assert not {*copies[1]} & {*draws(Drawing(1), 1, 1)}


@pytest.mark.slow
def test_pytorchs_generators_count_too():
    torch = pytest.importorskip("torch")
    parcel, drawn = pickle.dumps(torch.Generator().manual_seed(0)), []
    for number in (1, 2):
        torch.manual_seed(0)
        own = unpickled_with_own_chance(parcel, 0, number)
        drawn += [torch.rand(1, generator=own).item(), torch.rand(1).item()]
    assert len(set(drawn)) == 4
