import pytest

pytest.importorskip("torch")

from examples.trainers import with_collector

pytestmark = pytest.mark.slow


def test_the_collectors_example_clearly_beats_random_play():
    assert with_collector.main().interval[0] > 0.5
