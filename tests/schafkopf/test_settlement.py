"""What a game pays."""

import pytest

from tests.schafkopf.games import RAMSCH, SAFE_BETTEL, SAUSPIEL, SIE, SOLO
from tests.schafkopf.helpers import ALL_PASS, EVERY_CONTRACT, Script


def alone(price):
    return [3 * price, -price, -price, -price]


@pytest.mark.parametrize(
    ("takes", "price"),
    [
        ("no trick", -70),
        pytest.param("a trick without points", -60, id="0 points are not Schwarz"),
        ("30", -60),
        ("31", -50),
        pytest.param("60", -50, id="60 points lose"),
        ("61", 50),
        ("89", 50),
        ("90", 60),
        ("91", 60),
        pytest.param("120 in seven tricks", 60, id="120 points are not Schwarz"),
        ("every trick", 70),
    ],
)
def test_a_solo_is_priced_by_points_and_tricks(takes, price):
    assert Script(*SOLO[takes]).declare("solo", "H").finish().returns == alone(price)


@pytest.mark.parametrize(("takes", "price"), [("30", -60), ("90", 50), ("91", 60)])
def test_only_defenders_can_be_free_at_30(takes, price):
    script = Script(*SOLO[takes], defenders_free_at=30).declare("solo", "H")
    assert script.finish().returns == alone(price)


@pytest.mark.parametrize(
    ("take", "returns"),
    [("60", [-10, 10, -10, 10]), ("61", [10, -10, 10, -10]), ("95", [20, -20, 20, -20])],
)
def test_partners_win_and_lose_together(take, returns):
    assert Script(*SAUSPIEL[take]).declare("sauspiel", "E").finish().returns == returns


def test_a_tariff_replaces_only_the_amounts_that_it_names():
    script = Script(*SAUSPIEL["95"], tariff={"sauspiel": 25}).declare("sauspiel", "E")
    assert script.finish().returns == [35, -35, 35, -35]
    script = Script(*SOLO["every trick"], tariff={"solo": 1000, "schneider": 3})
    assert script.declare("solo", "H").finish().returns == alone(1006)


@pytest.mark.parametrize(
    ("answers", "price"), [("pass, pass, pass", 60), ("kontra, pass", 120), ("kontra, re", 240)]
)
def test_kontra_and_re_each_double_the_price(answers, price):
    script = Script(*SOLO["91"]).declare("solo", "H").play("G7").play(answers)
    assert script.finish().returns == alone(price)


def test_the_partners_re_doubles_the_price():
    script = Script(*SAUSPIEL["60"]).declare("sauspiel", "E").play("EO, kontra, pass, re")
    assert script.finish().returns == [-40, 40, -40, 40]


def paid_laufende(bid, suit, *hands):
    tariff = {"sauspiel": 0, "solo": 0, "schneider": 0, "laufende": 1}
    script = Script(*hands, contracts=EVERY_CONTRACT, tariff=tariff).declare(bid, suit)
    return abs(script.finish().returns[3])


@pytest.mark.parametrize(
    ("bid", "suit", "hand", "count"),
    [
        ("solo", "H", "EO GO SO EU GU HU SU HA", 0),
        ("solo", "H", "EO GO HO EU GU HU SU HA", 3),
        ("solo", "H", SIE, 8),
        pytest.param("solo", "H", "HO SO EU GU HU SU HA HT", 0, id="without two"),
        pytest.param("solo", "H", "SO EU GU HU SU HA HT HK", 3, id="without three"),
        pytest.param("solo", "S", SAFE_BETTEL, 12, id="without twelve"),
        pytest.param("solo", "S", "E7 E8 E9 G7 G8 G9 H7 H8", 14, id="without any"),
        ("wenz", None, "EU HU SU EA GA HA SA ET", 0),
        ("wenz", None, "EU GU SU EA GA HA SA ET", 2),
        ("wenz", None, "EU GU HU SU EA GA HA SA", 4),
        ("wenz", None, SAFE_BETTEL, 4),
        ("geier", None, "EO GO SO EA GA HA SA ET", 2),
        ("farbwenz", "G", "EU GU SU GA GT GK GO G9", 0),
        ("farbwenz", "G", "EU GU HU SU GA GT GK G9", 7),
        ("farbgeier", "G", "EO GO SO GA GT GK GU G9", 0),
        ("farbgeier", "G", "EO GO HO SO GA GT GK GU", 8),
    ],
)
def test_laufende_of_a_lone_game(bid, suit, hand, count):
    assert paid_laufende(bid, suit, hand) == count


@pytest.mark.parametrize(
    ("caller", "partner", "count"),
    [
        ("EO HO E7 G7 G8 G9 S7 S8", "GO SO EA GA GT GK SA ST", 4),
        ("EO GO HO SO EU GU HU E7", "SU HA HT HK H9 H8 H7 EA", 14),
        ("GU H7 E7 G7 G8 G9 S7 S8", "HU H8 EA GA GT GK SA ST", 5),
    ],
)
def test_partners_pool_their_laufende(caller, partner, count):
    assert paid_laufende("sauspiel", "E", caller, partner) == count


@pytest.mark.parametrize(
    ("bid", "suit", "hand", "price"),
    [
        ("solo tout", "H", "EO GO HO SO EU GU HU HA", 240),
        pytest.param("solo tout", "H", SIE, 520, id="Sie"),
        pytest.param("solo", "H", SIE, 150, id="no Sie without a Tout"),
        ("wenz tout", None, "EU GU HU SU GA GT GK GO", 180),
        pytest.param("wenz tout", None, SIE, -180, id="no Sie in a Wenz"),
        pytest.param("solo tout", "H", "E7 EO HO SO EU GU HU SU", -100, id="lost"),
        pytest.param("wenz tout", None, "E7 EU GU SU GA HA SA ST", -140, id="lost with two"),
    ],
)
def test_a_tout_doubles_the_price_and_has_no_schneider(bid, suit, hand, price):
    script = Script(hand, "EA").declare(bid, suit)
    assert script.finish().returns == alone(price)


def test_all_ober_and_unter_in_a_defenders_hand_are_no_sie():
    script = Script("HA HT HK H9 H8 H7 EA GA", SIE).declare("solo tout", "H")
    assert script.finish().returns == alone(-260)


def test_a_tout_needs_every_trick_and_not_every_point():
    script = Script(*SOLO["120 in seven tricks"]).declare("solo tout", "H")
    assert script.finish().returns == alone(-100)


@pytest.mark.parametrize(
    ("hand", "tariff", "price"),
    [(SAFE_BETTEL, {}, 50), (SAFE_BETTEL, {"bettel": 30}, 30), ("EA", {"solo": 70}, -50)],
)
def test_a_bettel_has_a_flat_price(hand, tariff, price):
    script = Script(hand, contracts=("bettel",), tariff=tariff).declare("bettel")
    assert script.finish().returns == alone(price)


def test_kontra_doubles_a_bettel():
    script = Script(SAFE_BETTEL, contracts=("bettel",)).declare("bettel").play("E7, kontra")
    assert script.finish().returns == alone(100)


def ramsch(hands, **options):
    return Script(*hands, all_pass="ramsch", **options).play(ALL_PASS).finish().returns


def test_most_points_lose_a_ramsch():
    assert ramsch(RAMSCH["31 25 25 39"]) == [10, 10, 10, -30]
    assert ramsch(RAMSCH["31 25 25 39"], tariff={"ramsch": 7}) == [7, 7, 7, -21]


def test_of_tied_seats_the_best_dealt_trump_loses_a_ramsch():
    # Seat 2 was dealt the Gras Ober; seat 0 is earlier and has more tricks and trumps.
    assert ramsch(RAMSCH["42 10 42 26"]) == [10, 10, -30, 10]


@pytest.mark.parametrize(
    ("hands", "price"),
    [(RAMSCH["67 21 0 32"], -20), (RAMSCH["63 57 0 0"], -40), ([SIE], -80)],
)
def test_each_jungfrau_doubles_a_ramsch(hands, price):
    assert ramsch(hands) == alone(-10)
    assert ramsch(hands, jungfrau=True) == alone(price)


def test_a_trick_without_points_is_no_jungfrau():
    assert ramsch(RAMSCH["120 0 0 0 in seven tricks"], jungfrau=True) == alone(-40)


@pytest.mark.parametrize("jungfrau", [False, True])
def test_a_durchmarsch_collects_the_plain_price(jungfrau):
    assert ramsch([SIE], durchmarsch=True, jungfrau=jungfrau) == alone(10)


def test_a_durchmarsch_needs_every_trick():
    assert ramsch(RAMSCH["120 0 0 0 in seven tricks"], durchmarsch=True) == alone(-10)
