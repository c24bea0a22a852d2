"""The library and the plain model agree at every step."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardenvs
from tests.president import strategies
from tests.president.model import Model
from tests.president.model_options import DEFAULTS, JOKERS, action_names, deck_of, is_four, refusal


def make_deal(rng, options):
    """Half of the deals keep most ranks together: a fair shuffle seldom gives a seat a four."""
    deck = deck_of(options)
    if rng.random() < 0.5:
        return rng.sample(deck, len(deck))
    ranks = sorted(set(deck))
    deck.sort(key=rng.sample(ranks, len(ranks)).index)
    for _ in range(rng.randrange(len(deck) // 3 + 1)):
        one, other = rng.randrange(len(deck)), rng.randrange(len(deck))
        deck[one], deck[other] = deck[other], deck[one]
    return deck


def choose(rng, model):
    legal = sorted(model.legal())
    if model.round.phase not in ("lead", "follow"):
        return rng.choice(legal)
    illegal = sorted(model.actions - model.legal()) if model.may_foul() else []
    if illegal and rng.random() < 0.04:
        # The few actions that play no cards would be lost among the many that do.
        return rng.choice(rng.choice([illegal, [n for n in illegal if "x" not in n] or illegal]))
    hand = model.hands[model.player]

    def weight(name):
        if name == "pass":
            return 1
        rank, count = name[0], int(name[2:])
        if is_four(rank, count):
            return 2 if model.round.phase == "lead" else 20
        if is_four(rank, hand.count(rank)):
            return 0.2
        return 3 if count == hand.count(rank) else 1

    return rng.choices(legal, [weight(name) for name in legal])[0]


def compare(game, table, model):
    assert table.done == model.done
    if not model.done:
        assert table.player == model.player
    assert {game.action_names[action] for action in table.legal_actions()} == model.legal()
    assert table.returns.tolist() == pytest.approx(model.returns)
    for seat, hand in enumerate(model.hands):
        counts = [hand.count(rank) for rank in model.round.ranks]
        assert table.observe(seat)[game.layout["hand"]].tolist() == counts


def events(model, name):
    """The rare things that this action is about to bring about."""
    now = model.round
    if name not in model.legal():
        return {f"foul to {now.phase}": True, "foul with a pick": name.startswith("pick")}
    if now.phase == "revolution":
        return {
            "revolution declined": name == "pass",
            "revolution": name == "revolution" and not now.reversed,
            "counter-revolution": name == "revolution" and now.reversed,
            "revolution after going out": name == "revolution" and not model.hands[now.player],
        }
    if name.startswith("pick"):
        return {
            now.phase: True,
            "refusal": now.phase == "ask" and name[-1] not in model.hands[now.trades[-1].lower],
            "second citizen": now.phase == "discard"
            and model.rules["second_citizen"]
            and now.player == now.offices[3],
        }
    if name == "pass":
        return {}
    rank, count = name[0], int(name[2:])
    top, goes_out = now.top, count == len(model.hands[now.player])
    bomb = now.is_bomb(rank, count)
    return {
        "bomb led": bomb and top is None,
        f"bomb {model.rules['bomb']}": bomb and top is not None,
        "bomb on a joker": bomb and top is not None and top.rank in JOKERS,
        "out with a bomb": bomb and goes_out,
        "five or more": count > 4,
        "ace finish": goes_out and rank == "A" and model.rules["ace_finish_is_last"],
        "joker on a set": rank in JOKERS and top is not None and top.count > count,
        "red joker on a joker": rank == "R" and top is not None and top.rank == "X",
        "joker in a revolution": rank in JOKERS and top is not None and now.reversed,
        "follow in a revolution": rank not in JOKERS and top is not None and now.reversed,
        "play after a final pass": model.rules["pass_is_final"] and bool(now.passed),
    }


def round_events(finished):
    return {
        "reseated": finished.after(0) != [*range(1, len(finished.order)), 0],
        "two penalties": len(finished.penalised) > 1,
        "fewer than the count": any(len(trade.taken) < trade.count for trade in finished.trades),
        "more than the count": any(len(trade.taken) > trade.count for trade in finished.trades),
    }


def compare_outcomes(outcomes, rounds):
    for number, played in enumerate(rounds):
        for seat, hand in enumerate(played.hands):
            expected = {
                "place": 1 + played.places().index(seat),
                "role": 1 + played.offices.index(seat) if played.offices else 0,
                "penalised": seat in played.penalised,
                **({} if seat in played.penalised else {"cards_left": len(hand)}),
            }
            assert {name: outcomes[name][number, seat] for name in expected} == expected


def play_in_lockstep(options, seed):
    """Play an episode and return the names of the rare things that happened in it."""
    rng = random.Random(seed)
    deals = [make_deal(rng, options) for _ in range((DEFAULTS | options)["rounds"])]
    game = cardenvs.load("president", **options)
    table, model = game.table(seed, deals=deals), Model(deals, **options)
    happenings = []
    while not model.done:
        if model.candidates:
            model.drawn(table.player)
            happenings.append({"random leader": True})
        if not model.may_foul() and rng.random() < 0.05:
            # Comparing afterwards shows that a rejected action changed nothing.
            for name in rng.sample(sorted(model.actions), 2):
                if name not in model.legal():
                    with pytest.raises(cardenvs.IllegalAction):
                        table.play(name)
        compare(game, table, model)
        name = choose(rng, model)
        happenings.append(events(model, name))
        table.play(name)
        model.play(name)
    compare(game, table, model)
    assert len(table.legal_actions()) == 0
    compare_outcomes(table.outcomes, model.finished)
    happenings += [round_events(finished) for finished in model.finished]
    return {name for happened in happenings for name, it_did in happened.items() if it_did}


@settings(max_examples=220)
@given(options=strategies.options(), seed=st.integers(0, 2**32))
def test_any_options(options, seed):
    play_in_lockstep(options, seed)


def test_rare_events():
    # Fixed seeds, because what Hypothesis draws changes with its version.
    jokers = {"jokers": 3, "red_joker_high": True, "joker_beats_sets": True}
    penalties = {"ace_finish_is_last": True, "foul_is_last": True}
    citizens = {"players": 6, "surplus": "citizen", "second_citizen": True}
    tables = [
        jokers | {"bomb": "any", "revolution": True, "take": "choose", "reseat": True},
        jokers | {"decks": 2, "deck": (4, 4, 4, 4), "revolution": True, "pass_is_final": True},
        penalties | citizens | {"take": "ask_until", "give_back": "choice", "reseat": True},
        penalties | {"players": 5, "surplus": "citizen", "lead_after_out": "random"},
        {"players": 3, "bomb": "aces", "revolution": True, "take": "ask"},
        {"bomb": "aces", "take": "ask_both", "lead_after_out": "highest_office"},
    ]
    seen = set()
    for seed in range(60):
        seen |= play_in_lockstep(tables[seed % len(tables)], seed)

    wanted = {"choose", "ask", "refusal", "give back", "discard", "second citizen"}
    wanted |= {"fewer than the count", "more than the count"}
    wanted |= {"bomb led", "bomb any", "bomb aces", "bomb on a joker", "out with a bomb"}
    wanted |= {"revolution", "counter-revolution", "revolution declined", "five or more"}
    wanted |= {"revolution after going out", "follow in a revolution", "joker in a revolution"}
    wanted |= {"joker on a set", "red joker on a joker", "play after a final pass"}
    wanted |= {"ace finish", "foul to lead", "foul to follow", "foul with a pick", "two penalties"}
    wanted |= {"reseated", "random leader"}
    assert wanted - seen == set()


@settings(max_examples=100)
@given(options=strategies.options())
def test_the_game_has_the_fewest_actions_that_its_options_allow(options):
    game = cardenvs.load("president", **options)
    assert sorted(game.action_names) == sorted(action_names(options))


@pytest.mark.slow
@settings(max_examples=500)
@given(options=strategies.any_options())
def test_load_refuses_exactly_what_the_rules_forbid(options):
    try:
        cardenvs.load("president", **options)
    except ValueError as error:
        complaint = str(error)
    else:
        complaint = None
    assert (complaint is None) == (refusal(options) is None), complaint or refusal(options)
