"""The library and the plain model agree at every step."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardenvs
from tests.shithead import strategies
from tests.shithead.model import DEFAULTS, RANKS, Model, full_deck

CHEAPEST_FIRST = "456789JQKA32T"


def counts(cards):
    return [cards.count(rank) for rank in RANKS]


def joined(rows):
    return [value for row in rows for value in row]


def views(model):
    """For each seat, the fields that it should observe."""
    by_seat = {
        "face_up": [counts(cards) for cards in model.face_up],
        "known": [counts(cards) for cards in model.known],
        "hand_size": [[len(cards)] for cards in model.hands],
        "face_down": [[len(cards)] for cards in model.face_down],
    }
    shared = {
        "pile": counts(model.pile),
        "burnt": counts(model.burnt),
        "draw_pile": [len(model.draw_pile)],
    }
    return [
        {"hand": counts(model.hands[seat])}
        | {name: joined(rows[seat:] + rows[:seat]) for name, rows in by_seat.items()}
        | shared
        for seat in model.seats
    ]


def hidden_fields(model, first):
    seats = model.seats[first:] + model.seats[:first]
    slots = [model.face_down[seat][slot : slot + 1] for seat in seats for slot in range(3)]
    return {
        "hands": joined(counts(model.hands[seat]) for seat in seats),
        "face_down_cards": joined(counts(slot) for slot in slots),
        "undrawn": counts(model.draw_pile),
    }


def fields(array, layout, names):
    values = array.tolist()
    return {name: values[layout[name]] for name in names}


def compare(game, table, model):
    assert table.done == model.done
    assert model.done or table.player == model.player
    assert {game.action_names[action] for action in table.legal_actions()} == model.legal()
    assert table.returns.tolist() == pytest.approx(model.returns)

    expected = views(model)
    for seat, view in enumerate(expected):
        assert fields(table.observe(seat), game.layout, view) == view

    first = 0 if model.done else model.player
    everything = expected[first] | hidden_fields(model, first)
    state = fields(table.state(), game.state_layout, everything)
    places = ["hands", "face_up", "face_down_cards", "pile", "burnt", "undrawn"]
    cards = joined(state[place] for place in places)
    assert [sum(cards[rank::13]) for rank in range(13)] == [4 * model.rules["decks"]] * 13
    assert state == everything


def choose(rng, model, whim):
    """Mostly all the cards of the lowest rank that fits: uniform players seldom go out."""
    legal = sorted(model.legal())
    if model.swaps_left[model.player] or rng.random() < whim:
        return rng.choice(legal)
    plays = [name for name in legal if name not in ("blind", "pickup")]
    if plays:
        return min(plays, key=lambda name: (CHEAPEST_FIRST.index(name[0]), -int(name[2:])))
    return "blind" if "blind" in legal else "pickup"


def steps_in_lockstep(options, seed):
    """Play an episode, and yield the model and the chosen action before each step."""
    rng = random.Random(seed)
    rules = DEFAULTS | options
    deck = full_deck(rules["decks"])
    deals = [rng.sample(deck, len(deck)) for _ in range(rules["rounds"])]
    whim = rng.choice([0.02, 0.1, 0.1, 0.3, 1])
    game = cardenvs.load("shithead", **options)
    table, model = game.table(seed, deals=deals), Model(deals, **options)
    compare(game, table, model)
    while not model.done:
        name = choose(rng, model, whim)
        yield model, name
        table.play(name)
        model.play(name)
        compare(game, table, model)


@settings(max_examples=60)
@given(options=strategies.options(), seed=st.integers(0, 2**32))
def test_any_options(options, seed):
    for _ in steps_in_lockstep(options, seed):
        pass


def events(model, name):
    """The rare things that an action is about to bring on, each with whether it does."""
    if name.startswith("up "):
        return {}
    seat, top = model.player, model.card_that_counts()
    blind = name == "blind"
    if name == "pickup":
        played = []
    elif blind:
        played = [rank for rank in model.face_down[seat][:1] if model.fits(rank)]
    else:
        played = [name[0]] * int(name[2:])
    rank = played[0] if played else None
    cards = model.hands[seat] or model.face_up[seat]
    covered = top is not None and top != model.pile[-1]
    four = rank not in (None, "T") and (model.pile + played)[-4:] == [rank] * 4
    burns = four or rank == "T"
    goes_out = len(played) == model.cards_left(seat)
    ends = goes_out and len(model.out) == len(model.seats) - 2
    by_count = not ends and model.turns + 1 == model.rules["max_turns"]
    return {
        "end by going out": ends,
        "end by count": by_count and not model.out,
        "end by count with a seat out": by_count and model.out,
        "another round": (ends or by_count) and model.round + 1 < model.rules["rounds"],
        "burn by a ten": rank == "T",
        "burn by four at once": four and len(played) == 4,
        "burn by four from several seats": four and len(played) < 4,
        "burn by more than four": four and (model.pile + played)[-5:] == [rank] * 5,
        "burn by a blind fourth": four and blind,
        "out on a burn": goes_out and burns and not ends,
        "out on a burn that ends the round": burns and ends,
        "out from the hand": goes_out and not blind,
        "blind success": blind and played and top,
        "blind failure": blind and not played,
        "blind failure through a transparent card": blind and not played and covered,
        "last blind card fails": blind and not played and model.cards_left(seat) == 1,
        "pickup by choice": name == "pickup" and cards and len(model.legal()) > 1,
        "pickup instead of a blind card": name == "pickup" and not cards,
        "pickup with face-up cards to play": name == "pickup" and cards and not model.hands[seat],
        "lower on a seven": top == "7" and rank in ("4", "5", "6"),
        "higher refused on a seven": top == "7" and "A" in cards,
        "seven through a three": top == "7" and covered,
        "ten on a seven": top == "7" and rank == "T",
        "ten refused on a seven": top == "7" and "T" in cards and not model.fits("T"),
        "transparent seven on a higher card": rank == "7" and top in ("8", "9", "J", "Q", "K", "A"),
    }


def test_rare_events():
    # Fixed seeds, because what Hypothesis draws changes with its version.
    tables = [
        {"players": 5, "rounds": 3, "max_turns": 120, "reward": "rank"},
        {"players": 4, "rounds": 3, "max_turns": 200, "hand_size": 5, "ten_on_seven": False},
        {"players": 2, "rounds": 3, "max_turns": 150, "seven": "transparent", "swap": False},
        {"players": 8, "decks": 2, "max_turns": 300, "reward": "rank"},
    ]
    happened = {}
    for seed in range(24):
        for model, name in steps_in_lockstep(tables[seed % len(tables)], seed):
            for event, it_did in events(model, name).items():
                happened[event] = happened.get(event) or bool(it_did)
    assert happened
    assert [event for event, it_did in happened.items() if not it_did] == []
