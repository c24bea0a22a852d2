"""Decks of fewer than eight ranks."""

import pytest

import cardenvs
from tests.schafkopf.helpers import ALL_PASS, Script, cards

# The Solos in Herz of a deck of 20 points. Seat 0 takes so many, and seat 1 all the others.
TAKES = {
    4: ("EU HU SU", "GU EO GO", "H9 HO SO", "S9 G9 E9"),
    5: ("EO HU SU", "EU GO HO", "H9 SO GU", "S9 G9 E9"),
    6: ("EO HU SU", "HO GO EU", "H9 SO GU", "S9 G9 E9"),
    10: ("EO E9 G9", "EU GO SO", "GU HU H9", "HO SU S9"),
    11: ("EO E9 G9", "SO GO EU", "GU HU H9", "HO SU S9"),
}
ONLY_LAUFENDE = {"sauspiel": 0, "solo": 0, "schneider": 0, "laufende": 1}


def solo_pays(takes, declarer, **options):
    script = Script(*TAKES[takes], ranks="OU9", tariff={"laufende": 0}, **options)
    return script.declare("solo", "H", declarer).finish().returns[declarer] / 3


def test_only_the_deck_shrinks():
    small, full = cardenvs.load("schafkopf", ranks="AO"), cardenvs.load("schafkopf")
    assert sorted(small.deck) == sorted(cards("EA GA HA SA EO GO HO SO"))
    assert small.action_names == full.action_names
    assert small.layout["hand"] == full.layout["hand"]


@pytest.mark.parametrize(("takes", "price"), [(10, -50), (11, 50)])
def test_it_takes_more_than_half_to_win(takes, price):
    assert solo_pays(takes, declarer=0) == price


@pytest.mark.parametrize("free_at", [30, 31])
@pytest.mark.parametrize(("takes", "price"), [(5, -60), (6, -50)])
def test_a_declarer_is_schneider_with_a_quarter(takes, price, free_at):
    assert solo_pays(takes, declarer=0, defenders_free_at=free_at) == price


@pytest.mark.parametrize(
    ("free_at", "takes", "price"), [(31, 5, 60), (31, 6, 50), (30, 4, 60), (30, 5, 50)]
)
def test_a_quarter_frees_the_defenders_only_at_30(free_at, takes, price):
    assert solo_pays(takes, declarer=1, defenders_free_at=free_at) == price


@pytest.mark.parametrize(
    ("ranks", "hand", "count"),
    [
        ("AU9", "EU GU HU", 3),
        ("AU9", "EU GU SU", 0),
        ("AKO987", "EO GO HO SO HA HK", 6),
        ("AKO987", "EO GO HO SO HA H9", 5),
        ("T87", "HT H8 H7", 3),
        pytest.param("AKO987", "EA EK E9 GA GK G9", 9, id="without any"),
        pytest.param("AT", "EA ET", 0, id="two trumps are too few"),
    ],
)
def test_laufende_run_across_missing_ranks(ranks, hand, count):
    script = Script(hand, ranks=ranks, tariff=ONLY_LAUFENDE).declare("solo", "H")
    assert abs(script.finish().returns[3]) == count


def test_a_wenz_without_unter_has_no_trumps_and_no_laufende():
    script = Script("SO GO", "EA EO", "HA HO", "GA SA", ranks="AO").declare("wenz")
    assert script.finish().returns == [-210, 70, 70, 70]
    script = Script("SO SA", "EA EO", "HA HO", "GA GO", ranks="AO").declare("wenz")
    assert script.finish().returns == [210, -70, -70, -70]


@pytest.mark.parametrize(("ranks", "may_call"), [("AKO", True), ("TKO", False)])
def test_a_sauspiel_needs_the_sau_in_the_deck(ranks, may_call):
    assert ("bid sauspiel" in Script("EK GK EO", ranks=ranks).legal) == may_call


@pytest.mark.parametrize(
    ("ranks", "hand", "price"),
    [
        ("OU", "EO GO", 100),
        pytest.param("ATKO", "EO GO HO SO", 180, id="every Ober is no Sie"),
        pytest.param("ATKOU98", "EO GO HO SO EU GU HU", 240, id="the top seven are no Sie"),
        pytest.param("OU", "EO SU", -100, id="the last trick is lost"),
    ],
)
def test_a_tout_needs_every_trick_and_only_doubles(ranks, hand, price):
    script = Script(hand, ranks=ranks).declare("solo tout", "H")
    assert script.finish().returns == [3 * price, -price, -price, -price]


@pytest.mark.parametrize(("durchmarsch", "price"), [(True, 10), (False, -80)])
def test_two_tricks_of_two_are_a_durchmarsch(durchmarsch, price):
    script = Script("EO GO", ranks="AO", all_pass="ramsch", jungfrau=True, durchmarsch=durchmarsch)
    assert script.play(ALL_PASS).finish().returns == [3 * price, -price, -price, -price]
