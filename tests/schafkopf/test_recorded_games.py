"""Games recorded elsewhere replay legally and pay what they paid there."""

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
