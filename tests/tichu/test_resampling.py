"""Worlds fit the exchange, a wish and a play that is begun, and each is as likely as any other."""

import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import cardagents
from cardenvs.testing.worlds import require_a_sound_world
from tests.common.exact_worlds import assert_drawn_by
from tests.tichu.helpers import GAME, at_the_first_lead, lumpy_deal
from tests.tichu.model import Model
from tests.tichu.test_rules import IN_TURN, after


def drawn_hands(table, seat, draws):
    """(draws, seats, cards)."""
    game = table.game
    batch = game.batch_from([table], repeats=draws)
    batch.resample(seat, seed=0)
    hands = batch.state()[:, game.state_layout["hands"]].reshape(draws, 4, -1)
    return np.roll(hands, table.player, axis=1)


def count(hands, seat, *cards):
    return hands[:, seat, [GAME.deck.index(card) for card in cards]].sum(axis=1)


def test_its_gifts_stay_where_they_went_and_the_first_leader_has_the_mah_jong():
    table = at_the_first_lead("", "", "mahjong", "")
    gifts = [GAME.action_names[move.action] for move in table.history[8:11]]
    hands = drawn_hands(table, 0, 500)
    assert all(count(hands, 1 + n, card).all() for n, card in enumerate(gifts))
    assert count(hands, 2, "mahjong").all()
    assert ((hands.mean(axis=0) > 0.2) & (hands.mean(axis=0) < 0.5)).sum() == 3 * (42 - 4)


def test_a_seat_that_passed_under_a_wish_had_no_play_with_that_rank():
    hands = "mahjong 2C 2D", "KC", "KD", "KH KS"
    table = after(at_the_first_lead(*hands, game=IN_TURN), "mahjong play", "wish A", "pass", "pass")
    aces = [f"A{suit}" for suit in "CDHS"]
    drawn = drawn_hands(table, 0, 500)
    assert not count(drawn, 1, *aces).any()
    assert not count(drawn, 2, *aces).any()

    table = at_the_first_lead("mahjong 2C 3D 4C 5D", "", "", "", game=IN_TURN)
    drawn = drawn_hands(after(table, "mahjong 2C 3D 4C 5D", "wish A", "pass"), 0, 3000)
    has_rank = {r: count(drawn, 1, *(r + suit for suit in "CDHS")) > 0 for r in "TJQKA"}
    enough = sum(has_rank.values()) + count(drawn, 1, "phoenix") >= 5
    assert has_rank["A"].any()
    assert not (has_rank["A"] & enough).any()


def test_the_first_card_of_a_bomb_that_no_random_deal_has_is_no_obstacle():
    flushes = [" ".join(rank + suit for rank in "23456789TJQKA") for suit in "CD"]
    table = at_the_first_lead(f"mahjong {flushes[0]}", flushes[1], "", "", game=IN_TURN)
    after(table, flushes[0][:-3], "3D")
    assert count(drawn_hands(table, 2, 20), 1, *flushes[1].split()[1:]).min() == 12
    require_a_sound_world(table, 2, 0)


def late_positions(seed):
    """With a wish that some seat could not meet, or a play that is begun, and few hidden cards."""
    rng, heuristic = random.Random(seed), cardagents.make("heuristic", GAME)
    table = GAME.table(deals=[lumpy_deal(rng)])
    while not table.done:
        state = table.records[0]
        if state["unable"] or state["lacking"] or state["named"]:
            seat = int(state["hand_size"].argmax())
            if 4 <= state["hand_size"].sum() - state["hand_size"][seat] <= 7:
                yield table, seat
        wishes = [a for a in table.legal_actions() if GAME.action_names[a].startswith("wish")]
        table.play(rng.choice(wishes) if wishes else heuristic.act(table))


def worlds_by_the_model(table, seat):
    """Each way to part the hidden cards under which the plain model allows all moves."""
    names, (deal,) = [GAME.action_names[move.action] for move in table.history], table.deals
    model = Model([deal])
    for name in names:
        model.play(name)
    hands, gifts = model.hands, model.round.gifts
    hidden = [card for other in range(4) if other != seat for card in hands[other]]
    first_gift = next(at for at, name in enumerate(names) if name in GAME.deck)

    def parts(cards, seats):
        if not seats:
            yield []
        for hand in combinations(cards, len(hands[seats[0]])) if seats else ():
            for rest in parts([card for card in cards if card not in hand], seats[1:]):
                yield [*hand, *rest]

    for order in parts(hidden, [other for other in range(4) if other != seat]):
        new = dict(zip(hidden, order, strict=True))
        holder = {new.get(card, card): other for other in range(4) for card in hands[other]}
        if any(
            holder.get(card, (seat + n) % 4) != (seat + n) % 4
            for n, card in enumerate(gifts[seat], 1)
        ):
            continue
        # Within a hand, a card that the seat has seen keeps its name.
        for card in [*gifts[seat], *model.round.named, "mahjong"]:
            if card in new and card in hands[holder[card]]:
                source = next(each for each in hidden if new[each] == card)
                new[source], new[card] = new[card], card
        twin = Model([[new.get(card, card) for card in deal]])
        try:
            for at, (name, move) in enumerate(zip(names, table.history, strict=True)):
                if twin.player != move.seat:
                    raise ValueError("another seat is to act")
                twin.play(new.get(name, name) if first_gift <= at < first_gift + 12 else name)
        except ValueError:
            continue
        if twin.player == table.player:
            yield np.array([[card in hand for card in GAME.deck] for hand in twin.hands], np.int8)


@pytest.mark.slow
def test_late_in_a_round_the_worlds_are_just_the_models_and_all_as_likely():
    kinds = Counter()
    for seed in range(400):
        for table, seat in late_positions(seed):
            state = table.records[0]
            kind = next(name for name in ("unable", "lacking", "named") if state[name])
            if kinds[kind] < 6 and (kind != "named" or seat != table.player):
                weights = {world.tobytes(): 1 for world in worlds_by_the_model(table, seat)}
                drawn = Counter(world.tobytes() for world in drawn_hands(table, seat, 6000))
                assert drawn.keys() == weights.keys()
                assert_drawn_by(weights, drawn)
                kinds[kind] += len(weights) > 2
                break
    assert min(kinds[name] for name in ("unable", "lacking", "named")) >= 3
