"""The habits of a sound club player."""

import pytest

import cardagents
import cardenvs
from tests.schafkopf.helpers import Script
from tests.script import BaseScript

CALLER = "EO GO HU HA H9 H8 E9 SA"
SEARCHER = "H7 E8 E7 GA G9 G8 ST S9"
PARTNER = "HO EU HT EA GT GK S8 S7"
OTHER = "SO GU SU HK ET EK G7 SK"


choice = BaseScript.choice


def sauspiel(*hands):
    return Script(*hands, kontra=False).declare("sauspiel", "E", hands.index(CALLER))


@pytest.mark.parametrize(
    ("hand", "bid"),
    [
        (SEARCHER, "pass"),
        ("EO GO HU HA H9 E9 G8 SA", "bid sauspiel"),
        ("EO GO HO EU GA GT G9 S7", "bid solo"),
        ("EU GU HU EA ET GA GT S7", "bid wenz"),
        ("EO GO HO SO EU GU HA SA", "bid solo tout"),
    ],
)
def test_it_weighs_its_hand(hand, bid):
    assert choice(Script(hand)) == bid


def test_it_bids_a_bettel_on_low_cards():
    assert choice(Script("E7 E8 G7 G9 H7 H8 S7 S8", contracts=["bettel", "solo"])) == "bid bettel"


def test_it_makes_its_long_suit_trumps():
    assert choice(Script("EO GO HO EU GA GT G9 S7").declare("solo")) == "suit G"


def test_it_calls_its_short_suit():
    assert choice(Script("EO GO HU HA H9 E9 E8 S7").declare("sauspiel")) == "suit S"


def test_the_declarer_draws_trumps():
    assert choice(sauspiel(CALLER, SEARCHER, PARTNER, OTHER)) in ("EO", "GO")


def test_the_partner_leads_trumps():
    assert choice(sauspiel(PARTNER, SEARCHER, CALLER, OTHER)) == "HO"


def test_a_defender_searches_for_the_called_sau():
    assert choice(sauspiel(SEARCHER, CALLER, PARTNER, OTHER)) in ("E8", "E7")


def test_it_gives_points_to_its_partners_trick_and_none_to_its_opponents():
    assert choice(sauspiel(CALLER, SEARCHER, PARTNER, OTHER).play("EO, H7")) == "HT"
    assert choice(sauspiel(CALLER, OTHER, PARTNER, SEARCHER).play("EO")) == "SU"


def test_it_takes_a_fat_trick_with_the_cheapest_trump():
    script = sauspiel(SEARCHER, PARTNER, OTHER, CALLER).play("GA, GT, G7")
    assert choice(script) == "HA"


def test_it_counts_the_trumps_and_cashes_its_sau_once_they_are_gone():
    script = Script("EU GU SU EA ET G7 G8 S7", "HU HA HT HK HO H9 H8 H7", kontra=False)
    script.declare("wenz")
    assert choice(script) in ("EU", "GU")
    script.play("EU, HU")
    for _ in range(2):
        script.play(choice(script))
    assert choice(script) == "EA"


@pytest.mark.parametrize(
    ("hand", "call"), [("EO GO HO HA HT GA SA G7", "kontra"), (SEARCHER, "pass")]
)
def test_it_doubles_on_a_strong_hand_only(hand, call):
    script = Script("SO EU GU H9 H8 E9 S7 S8", hand, "EA").declare("sauspiel", "E").play("SO")
    assert choice(script) == call


def test_it_ducks_in_a_ramsch_and_sheds_points():
    script = Script("GA", "GT G7 EO GO HO SO EU GU", all_pass="ramsch")
    assert choice(script.play("pass, pass, pass, pass, GA")) == "GT"


@pytest.mark.parametrize("ranks", ["ATKOU9", "ATKO"])
def test_with_ranks_missing_it_still_bids_and_mostly_wins(ranks):
    game = cardenvs.load("schafkopf", ranks=ranks)
    groups = cardagents.arena(game, "heuristic", "heuristic", 1000).by("contract", "role")
    for contract in ("sauspiel", "wenz", "solo"):
        assert groups[contract, "declarer"].rounds > 80
        assert groups[contract, "declarer"].interval[0] > 0
