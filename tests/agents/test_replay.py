import numpy as np
import pytest

from cardagents import ReplayBuffer, Reservoir


def add(buffer, begin, end):
    numbers = np.arange(begin, end)
    buffer.add(number=numbers, observation=(numbers[:, None] % [7, 11]).astype(np.int8))


@pytest.mark.parametrize("sizes", [[3, 0, 4], [7, 7, 7], [2, 25], [10, 10]])
def test_a_replay_buffer_holds_the_latest_rows_whole_and_in_their_types(sizes):
    buffer = ReplayBuffer(10, seed=0)
    for size in sizes:
        add(buffer, buffer.added, buffer.added + size)
    latest = list(range(sum(sizes)))[-10:]
    assert (sorted(buffer.columns["number"]), len(buffer)) == (latest, len(latest))
    drawn = buffer.sample(1000)
    assert set(drawn["number"]) == set(latest)
    assert drawn["observation"].dtype == np.int8
    assert np.array_equal(drawn["observation"], drawn["number"][:, None] % [7, 11])


@pytest.mark.parametrize("at_once", [7, 70])
def test_a_reservoir_keeps_each_row_with_the_same_chance(at_once):
    kept = np.zeros(70)
    for seed in range(1000):
        reservoir = Reservoir(10, seed)
        for begin in range(0, 70, at_once):
            add(reservoir, begin, begin + at_once)
        assert len(set(reservoir.columns["number"])) == 10
        kept[reservoir.columns["number"]] += 1 / 1000
    assert kept == pytest.approx(np.full(70, 1 / 7), abs=0.04)
    assert kept.reshape(7, 10).mean(axis=1) == pytest.approx(np.full(7, 1 / 7), abs=0.012)


def test_a_restored_reservoir_still_counts_all_its_past():
    first, second = Reservoir(1000, seed=0), Reservoir(1000, seed=1)
    add(first, 0, 9000)
    second.restore(first.columns, first.added)
    add(second, 9000, 10_000)
    assert (second.columns["number"] >= 9000).mean() == pytest.approx(0.1, abs=0.03)
    with pytest.raises(ValueError, match="after 5 rows, it must hold 5, not 1,000"):
        second.restore(first.columns, 5)


@pytest.mark.parametrize(
    ("columns", "complaint"),
    [
        ({"number": [1], "observation": np.zeros((2, 2), np.int8)}, "a row for each decision"),
        ({"number": 1}, "a row for each decision"),
        ({}, "a row for each decision"),
        ({"number": [1], "observation": np.zeros((1, 2))}, r"int8\[2\].* not .*float64\[2\]"),
        ({"number": [1]}, "the buffer's rows are"),
    ],
)
def test_rows_that_do_not_fit_are_refused_and_nothing_is_lost(columns, complaint):
    add(buffer := ReplayBuffer(10), 0, 3)
    with pytest.raises(ValueError, match=complaint):
        buffer.add(**columns)
    assert buffer.columns["number"].tolist() == [0, 1, 2]


def test_an_empty_or_too_large_one_says_so():
    with pytest.raises(ValueError, match="empty"):
        Reservoir(5).sample(1)
    with pytest.raises(MemoryError, match="a buffer of"):
        add(ReplayBuffer(10**15), 0, 1)


def test_an_empty_buffer_can_be_restored():
    (buffer := Reservoir(5)).restore(Reservoir(5).columns, 0)
    buffer.add(action=[3])
    assert buffer.sample(2)["action"].tolist() == [3, 3]
