"""Games recorded elsewhere replay legally and pay what they paid there."""

import json
import os

import pytest

import cardenvs
from benchmarks import recorded_games
from tests.schafkopf.model import Model

PATH = os.environ.get("CARDENVS_SCHAFKOPF_GAMES")

pytestmark = pytest.mark.skipif(not PATH, reason="CARDENVS_SCHAFKOPF_GAMES is not set")


def library(record):
    return cardenvs.load("schafkopf", **record["rules"]).table(deals=[record["deal"]])


def model(record):
    return Model([record["deal"]], **record["rules"])


@pytest.mark.parametrize("make_table", [library, model])
def test_recorded_games_replay_and_pay_as_recorded(make_table):
    records = recorded_games.read(PATH)
    assert any(record["payout"] for record in records)
    for number, record in enumerate(records, start=1):
        table = make_table(record)
        try:
            for name in recorded_games.actions(record, table):
                table.play(name)
        except ValueError as error:
            pytest.fail(f"record {number}: {error}")
        assert table.done, f"record {number}"
        if record["payout"] is not None:
            assert list(table.returns) == record["payout"], f"record {number}"


@pytest.mark.slow
def test_each_is_found_from_its_moves_alone(tmp_path):
    """With no hand written, and no pass on Kontra or Re before a card."""
    path = tmp_path / "game.json"
    for number, record in enumerate(recorded_games.read(PATH), start=1):
        table, actions = library(record), []
        for name in recorded_games.actions(record, table):
            table.play(name)
            while len(table.history) > 6 and name in table.game.deck and actions[-1] == "pass":
                actions.pop()
            actions.append(name)
        typed = {"rules": record["rules"], "deals": [["?"] * 32], "actions": actions}
        path.write_text(json.dumps({"game": "schafkopf"} | typed))
        found = cardenvs.replay(path)
        assert found.history == table.history, f"record {number}"
        if sum(name in table.game.deck for name in actions) == 32:
            assert list(found.returns) == list(table.returns), f"record {number}"
