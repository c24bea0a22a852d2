"""Rounds that people played, replayed in the library and in the plain model.

Each line of the file is a JSON object: `deal` is the deck order, `actions` are the names of all
actions under the default options, and `score` is what the two teams scored.
"""

import json
import os
from pathlib import Path

import pytest

from tests.lockstep import compare
from tests.tichu.helpers import GAME
from tests.tichu.model import Model

PATH = os.environ.get("CARDENVS_TICHU_GAMES")

pytestmark = pytest.mark.skipif(not PATH, reason="CARDENVS_TICHU_GAMES is not set")


@pytest.mark.slow
def test_every_recorded_round_is_legal_and_reaches_its_score():
    lines = Path(PATH).read_text().splitlines()
    assert lines
    for number, line in enumerate(lines, 1):
        record = json.loads(line)
        table, model = GAME.table(deals=[record["deal"]]), Model([record["deal"]])
        for step, name in enumerate(record["actions"]):
            assert name in model.legal(), f"line {number}, action {step}"
            model.play(name)
            table.play(name)
            compare(table, model)
        assert model.done, f"line {number}"
        assert model.scores == [record["score"]], f"line {number}"
        assert table.outcome["score"].tolist() == record["score"] * 2, f"line {number}"
