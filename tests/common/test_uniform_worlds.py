"""Worlds are uniform over the deals that agree with what a seat saw.

Secret picks count as uniformly random, and public choices carry no weight. Schafkopf's own tests
check the same for it.
"""

import random
from collections import Counter
from functools import cache
from itertools import permutations, product
from math import prod

import numpy as np
import pytest

import cardenvs
from tests.common.exact_worlds import (
    Worlds,
    all_views,
    assert_drawn_by,
    every_deal,
    orders,
    parts,
    splits,
    tally,
)

slow = pytest.mark.slow
BY_CHOICE = {"take": "choose", "give_back": "choice"}
THREE_SEATS = {"players": 3, "deck": (3, 2, 2, 2), "exchange_counts": (2,)}
TWO_SEATS = {"players": 2, "deck": (3, 3, 2, 2), "hand_size": 3, "surplus": "remove_hidden"}
TWO_SEATS |= {"exchange_counts": (2,)}
CITIZENS = {"players": 6, "deck": (3, 3, 2), "surplus": "citizen", "second_citizen": True}


def random_play(game, seed):
    """The same table at each of its positions."""
    table, chance = game.table(seed), random.Random(seed)
    while not table.done:
        yield table
        table.play(chance.choice(table.legal_actions()))


def check_a_round(game, blocks, seed, seats, draws=3000):
    """At each position. Returns the most worlds that a seat had."""
    deals, chance, most = every_deal(game, blocks), random.Random(seed), 0
    views = [Worlds(game.table(seed), seat, deals) for seat in seats]
    while not (table := views[0].table).done:
        most = max(most, *(view.check(draws) for view in views))
        fouls = int(table._states["fouls_below"][0]) * (chance.random() < 0.3)
        action = chance.choice(range(fouls) or table.legal_actions())
        for view in views:
            view.play(action)
    return most


def president(**options):
    seats = tuple(range(options.get("players", 4)))
    return cardenvs.load("president", **{"offices": seats, "rounds": 1} | options)


SMALL_PRESIDENTS = [
    THREE_SEATS | {"offices": None},
    THREE_SEATS,
    THREE_SEATS | BY_CHOICE | {"exchange_aces": False, "offices": (2, 0, 1), "reseat": True},
    THREE_SEATS | {"take": "ask", "asks": 2, "foul_is_last": True},
    THREE_SEATS | {"deck": (2, 3, 4), "announce_aces": True, "exchange_counts": (1,)},
    TWO_SEATS | {"give_back": "choice"},
    TWO_SEATS | {"take": "ask_until", "give_back": "choice"},
    {"players": 4, "deck": (3, 3, 3), "surplus": "remove_open", "take": "choose"},
    {"players": 3, "deck": (3, 3, 2), "surplus": "citizen", "take": "ask_both", "asks": 1},
    CITIZENS | {"exchange_counts": (0, 1, 0)},
]


@pytest.mark.parametrize(
    "options",
    [pytest.param(each, marks=[slow] * (n != 5)) for n, each in enumerate(SMALL_PRESIDENTS)],
)
def test_president_on_small_decks(options):
    game = president(**options)
    assert check_a_round(game, game._setup.piles, 1, range(game.num_players)) > 5


@slow
@pytest.mark.parametrize(
    ("name", "options", "blocks", "worlds"),
    [("leduc", {}, [1, 1, 1, 3], 20), ("durak", {"ranks": 2, "hand_size": 3}, [3, 3, 1, 1], 4)],
)
def test_leduc_and_durak_on_small_decks(name, options, blocks, worlds):
    assert check_a_round(cardenvs.load(name, rounds=1, **options), blocks, 3, range(2)) == worlds


def cards_of(counts):
    return Counter({rank: int(count) for rank, count in enumerate(counts) if count})


def by_seat(table, name):
    layout = table.game.state_layout
    rows = table.state()[layout[name]].reshape(table.game.num_players, -1)
    return [cards_of(row) for row in np.roll(rows, table.player, axis=0)]


def counts_in(hands, ranks):
    return np.array([[hand[rank] for rank in range(ranks)] for hand in hands], np.int8).tobytes()


def drawn_hands(table, seat, draws):
    game = table.game
    batch = game.batch_from([table], repeats=draws)
    batch.resample(seat, seed=0)
    hands = batch.state()[:, game.state_layout["hands"]].reshape(draws, game.num_players, -1)
    return tally(np.roll(hands, table.player, axis=1))


def chance_to_pick(hand, cards):
    def in_order(picks):
        return prod(1 / len(hand - Counter(picks[:made])) for made in range(len(picks)))

    return sum(map(in_order, set(permutations(cards.elements()))))


@cache
def deals_behind(high, low, count, is_dalmuti, seen):
    """Of two hands after a trade. `seen` is what went up and down, if the viewer knows."""
    high, low, weight = Counter(high), Counter(low), 0
    for up, down in (
        [map(Counter, seen)] if seen else product(parts(high, count), parts(low, count))
    ):
        if up <= high and down <= low:
            was_high, was_low = high - up + down, low - down + up
            best = sorted(was_low.elements(), reverse=not is_dalmuti)[:count]
            worst = Counter(sorted(was_high.elements())[:count])
            if Counter(best) == up:
                chance = chance_to_pick(was_high, down) if is_dalmuti else worst == down
                weight += chance * orders(was_high) * orders(was_low)
    return weight


@slow
@pytest.mark.parametrize(
    ("name", "options", "hidden"),
    [("president", {"offices": (0, 1, 2, 3)}, 7), ("dalmuti", {"players": 5}, 6)],
)
def test_full_decks_late_in_the_round(name, options, hidden):
    """So few deals fit by then that the worlds come from the walk."""
    game, checked = cardenvs.load(name, rounds=1, **options), 0
    players, ranks = game.num_players, len(set(game.deck))
    for seat in range(players):
        for table in random_play(game, seat + 10):
            hands, played = by_seat(table, "hands"), by_seat(table, "played")
            others = hands.copy()
            others[seat] = Counter()
            if (pool := sum(others, Counter())).total() <= hidden:
                break
        view = table.observe(seat)
        got, gave = (cards_of(view[game.layout[field]]) for field in ("received", "given"))
        seen = (got, gave) if 2 * seat < players else (gave, got)
        seen = tuple(tuple(cards.elements()) for cards in seen)
        weights = {}
        for world in splits(pool, [hand.total() for hand in others]):
            world[seat] = hands[seat]
            held = [hand + cards for hand, cards in zip(world, played, strict=True)]
            weight = orders(held[2]) if players == 5 else 1
            for high, low in [(0, players - 1), (1, players - 2)]:
                known = seen if seat in (high, low) else None
                pair = (tuple(sorted(held[each].elements())) for each in (high, low))
                weight *= deals_behind(*pair, 2 - high, name == "dalmuti", known)
            if weight:
                weights[counts_in(world, ranks)] = weight
        assert_drawn_by(weights, drawn_hands(table, seat, 4000))
        checked += len(weights) > 5
    assert checked >= 2


def assert_true_on_average(batch, offices):
    """For each office as the viewer. `offices` indexes the record's fields for each table."""
    tables, true_states = np.arange(len(batch))[:, None], batch._states.copy()

    def cards_by_office():
        cards = [batch._states[field][tables, offices] for field in ("hand", "received")]
        if "picked" in true_states.dtype.names:
            cards.append(batch._states["picked"][:, None])
        return np.hstack(cards)[..., None] >> 4 * np.arange(13) & 15

    truth = cards_by_office()
    for office in range(batch.game.num_players):
        batch._states[:] = true_states
        batch.resample(true_states["ranking"][:, office], seed=office)
        errors = cards_by_office() - truth
        assert errors.any()
        bound = 5 * (errors.std(axis=0) + 0.02) / len(batch) ** 0.5
        assert (abs(errors.mean(axis=0)) <= bound).all()
    batch._states[:] = true_states


@slow
@pytest.mark.parametrize("options", [{}, {"players": 5, "surplus": "citizen", **BY_CHOICE}])
def test_presidents_averages_at_the_second_rounds_first_lead_are_the_true_ones(options):
    game = cardenvs.load("president", **options)
    batch, in_a_trick = game.batch(5000, seed=0), game.state_layout["phase"].start + 3
    while (is_early := (batch._states["round"] == 0) | (batch.state()[:, in_a_trick] == 0)).any():
        batch.step(batch.random_actions(), active=is_early)
    assert_true_on_average(batch, batch._states["holder"][:, : game.num_players].copy())


@slow
def test_dalmutis_averages_after_each_pick_are_the_true_ones():
    game = cardenvs.load("dalmuti")
    batch = game.batch(5000, seed=0)
    for _ in range(game.num_players):  # no seat calls a revolution, so passing tells nothing
        batch.step(np.zeros(len(batch), int))
    for _ in range(3):  # the last leads to the first trick
        batch.step(batch.random_actions())
        assert_true_on_average(batch, np.arange(game.num_players))


def ways_to_hold(story):
    """How many sequences of dealt and drawn ranks leave this hand, going back through its story."""

    @cache
    def ways(length, cards):
        if not length:
            return int(not cards)
        what, rank = story[length - 1]
        hand = Counter(cards)
        if what == "laid":
            earlier = [hand + Counter([rank])]
        elif what == "took":
            earlier = [hand - Counter([rank])] if hand[rank] else []
        else:
            earlier = [hand - Counter([each]) for each in hand]
        return sum(ways(length - 1, tuple(sorted(each.elements()))) for each in earlier)

    return lambda hand: ways(len(story), tuple(sorted(hand.elements())))


@slow
@pytest.mark.parametrize(
    ("options", "unseen"),
    [({"players": 2}, 39), ({"players": 3}, 15), ({"players": 4}, 16)],
)
def test_shithead(options, unseen):
    game = cardenvs.load("shithead", swap=False, **options)
    seats, before = range(game.num_players), None
    stories = [[("drew", None)] * 3 for _ in seats]
    for table in random_play(game, 5):
        hands, drawn_to = by_seat(table, "hands"), int(table._states["drawn_to"][0])
        if before:
            mover, old, old_drawn_to = before
            drew = Counter(table._states["deck"][0, old_drawn_to:drawn_to].tolist())
            story, kept = stories[mover], hands[mover] - drew
            story += [("laid", rank) for rank in (old[mover] - kept).elements()]
            story += [("took", rank) for rank in (kept - old[mover]).elements()]
            story += [("drew", None)] * drew.total()
        before = table.player, hands, drawn_to
        pool = cards_of(table.observe(0)[game.layout["unseen"]])
        if pool.total() <= unseen:
            break

    known, ways = by_seat(table, "known"), [ways_to_hold(story) for story in stories]
    sizes = [(hands[seat] - known[seat]).total() * (seat > 0) for seat in seats]
    weights = {}
    for unknown in splits(pool, sizes):
        world = [hands[0]] + [known[seat] + unknown[seat] for seat in seats[1:]]
        rest = orders(pool - sum(unknown, Counter()))
        weights[counts_in(world, 13)] = rest * prod(ways[seat](world[seat]) for seat in seats[1:])
    assert len(weights) > 20
    assert_drawn_by(weights, drawn_hands(table, 0, 50_000))


@slow
@pytest.mark.parametrize("seed", [0, 1])
def test_maumau_after_a_shuffle(seed):
    game = cardenvs.load("maumau", players=2)
    for table in random_play(game, seed):
        hidden = np.flatnonzero(table.observe(0)[game.layout["unseen"]]).tolist()
        has_drawn = table.player == 1 and table._states["drawn"][0]
        if table._states["shuffles"][0] and has_drawn and 4 <= len(hidden) <= 5:
            break
    assert not table.done

    # The deck order, and that of each shuffle. A hidden card is moved in the last that has it.
    stacks = {-1: table._history.decks[0].tolist()} | table._history.all_rolls()
    last = {card: move for move, cards in stacks.items() for card in cards}
    weights = Counter()
    for order in permutations(hidden):
        new = dict(zip(hidden, order, strict=True))
        if any(last[card] != last[new[card]] for card in hidden):
            continue
        told = {
            move: tuple(new.get(card, card) if last[card] == move else card for card in cards)
            for move, cards in stacks.items()
        }
        world = game.table(0, deals=[[game.deck[card] for card in told[-1]]])
        for number, move in enumerate(table.history):
            world.play_with_rolls(move.action, told.get(number, ()))
        assert world.information_state(0) == table.information_state(0)
        weights[all_views(world).tobytes()] += 1
    batch = game.batch_from([table], repeats=5000)
    batch.resample(0, seed=0)
    assert len(weights) > 3
    assert_drawn_by(weights, tally(all_views(batch)))
