"""The library and the plain model agree at every step."""

import random
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardenvs
from tests.schafkopf import strategies
from tests.schafkopf.model import CONTRACTS, DEFAULTS, POINTS, Model, deck_of, trumps_of


class Plan(NamedTuple):
    """What a round is steered towards: uniform bidders would nearly always lose a Tout."""

    deck: list
    bid: str | None  # None: everybody passes
    suit: str
    bidder: int  # counted from forehand
    contested: bool


def make_plan(rng, rules):
    contract = rng.choice([*rules["contracts"], rules["contracts"][0], "ramsch", "ramsch"])
    suit, bidder = rng.choice("EGHS"), rng.randrange(4)
    size = len(rules["ranks"])
    deck = rng.sample(deck_of(rules), 4 * size)
    if rng.random() < 0.6:
        # The bidder gets the best cards for the contract, give or take a few.
        trumps = trumps_of(contract, suit, deck_of(rules))
        deck.sort(key=lambda card: POINTS[card[1]], reverse=contract != "bettel")
        deck = trumps + [card for card in deck if card not in trumps]
        for _ in range(rng.choice([0, 0, 1, 3, 8])):
            one, other = rng.randrange(2 * size), rng.randrange(4 * size)
            deck[one], deck[other] = deck[other], deck[one]
        if rng.random() < 0.3:
            deck[size:] = sorted(deck[size:])  # long suits, for Davonlaufen
        deck = deck[size * (4 - bidder) :] + deck[: size * (4 - bidder)]
    bid = None if contract == "ramsch" else contract
    if bid and rules["tout"] and bid not in ("sauspiel", "bettel") and rng.random() < 0.4:
        bid += " tout"
    return Plan(deck, bid, suit, bidder, contested=rng.random() < 0.2)


def choose(rng, model, plan):
    legal = sorted(model.legal())
    wish = None
    if model.round.phase == "auction" and plan.contested:
        wish = rng.choice(["pass", None])
    elif model.round.phase == "auction":
        is_bidder = model.player == model.round.seats[plan.bidder]
        wish = f"bid {plan.bid}" if is_bidder and f"bid {plan.bid}" in legal else "pass"
    elif model.round.phase == "suit":
        wish = f"suit {plan.suit}"
    return wish if wish in legal else rng.choice(legal)


def play_in_lockstep(options, seed):
    rng = random.Random(seed)
    rules = DEFAULTS | options
    plans = [make_plan(rng, rules) for _ in range(rules["rounds"])]
    deals = [plan.deck for plan in plans]
    game = cardenvs.load("schafkopf", **options)
    table, model = game.table(deals=deals), Model(deals, **options)
    low, high = game.reward_range
    while not model.done:
        assert not table.done
        assert table.player == model.player
        assert {game.action_names[action] for action in table.legal_actions()} == model.legal()
        name = choose(rng, model, plans[len(model.finished)])
        before = list(model.returns)
        table.play(name)
        model.play(name)
        assert table.returns.tolist() == model.returns
        if model.returns != before:
            assert all(low <= reward <= high for reward in (table.returns - before).tolist())
    assert table.done
    assert len(table.legal_actions()) == 0
    compare_outcomes(table, model)
    return model


def compare_outcomes(table, model):
    outcomes, fields = table.outcomes, table.game.outcome_fields
    for number, game in enumerate(model.finished):
        for seat in range(model.rules["players"]):
            side, role = [seat], "no side" if seat in game.seats else "sat out"
            if seat in game.seats and game.declarer is not None:
                side = game.declarers() if seat in game.declarers() else game.defenders()
                role = {game.declarer: "declarer", game.partner: "partner"}.get(seat, "defender")
            expected = {
                "contract": fields["contract"].names.index(game.contract or "thrown in"),
                "tout": game.tout,
                "role": fields["role"].names.index(role),
                "partner": sum(side) - seat if len(side) == 2 else -1,
                "points": game.points[seat],
                "side_points": sum(game.points[member] for member in side),
                "tricks": game.tricks[seat],
            }
            assert {name: outcomes[name][number, seat] for name in expected} == expected


@settings(max_examples=200)
@given(options=strategies.options(), seed=st.integers(0, 2**32))
def test_any_options(options, seed):
    play_in_lockstep(options, seed)


@pytest.mark.parametrize("ranks", ["AT", "OU", "K7", "ATO", "AU9", "AK987", "ATKOU9", "TKOU987"])
def test_small_decks(ranks):
    options = {"ranks": ranks, "contracts": tuple(CONTRACTS), "rounds": 24, "all_pass": "ramsch"}
    play_in_lockstep(options | {"jungfrau": True}, seed=0)
    play_in_lockstep(options | {"durchmarsch": True, "defenders_free_at": 30}, seed=1)


def events(model):
    """The names of the rare things that happened in an episode."""
    pot_is_filled = False
    for game in model.finished:
        if game.contract is None:
            pot_is_filled = model.rules["stock"]
            yield "throw-in"
            continue
        if game.contract == "ramsch":
            yield f"ramsch, {sum(game.tricks[seat] == 0 for seat in game.seats)} without a trick"
            continue
        result = "won" if game.won() else "lost"
        lone = game.contract != "sauspiel"
        counts_points = not game.tout and game.contract != "bettel"
        happened = {
            f"{game.contract} {result}": not game.tout,
            f"tout {result}": game.tout,
            f"schwarz {result}": counts_points and game.schwarz(),
            f"stock {result}": lone and pot_is_filled,
            f"{game.laufende()} laufende": True,
            "sie": game.sie(),
            "davonlaufen": game.ran_away,
            "kontra alone": game.doublings == 1,
            "re in a lone game" if lone else "re in a sauspiel": game.doublings == 2,
        }
        yield from (name for name, it_did in happened.items() if it_did)
        if lone and game.won():
            pot_is_filled = False


def test_rare_events():
    # Fixed seeds, because what Hypothesis draws changes with its version.
    every_contract = {"contracts": tuple(CONTRACTS), "rounds": 32}
    tables = [
        every_contract | {"stock": True, "stock_doubles": True, "players": 5},
        every_contract | {"all_pass": "ramsch", "jungfrau": True, "solos_equal": True},
        {"rounds": 32, "all_pass": "ramsch", "jungfrau": True, "durchmarsch": True},
        {"rounds": 32, "stock": True, "defenders_free_at": 30},
    ]
    seen = set()
    for seed in range(24):
        seen.update(events(play_in_lockstep(tables[seed % len(tables)], seed)))

    wanted = {"throw-in", "sie", "davonlaufen", "14 laufende"}
    wanted |= {"kontra alone", "re in a lone game", "re in a sauspiel"}
    wanted |= {f"ramsch, {seats} without a trick" for seats in range(4)}
    for name in [*CONTRACTS, "tout", "schwarz", "stock"]:
        wanted |= {f"{name} won", f"{name} lost"}
    assert wanted - seen == set()
