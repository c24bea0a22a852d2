"""Deals that reach the rare rules, and tables at a chosen position."""

import cardenvs
from tests.tichu.model_plays import DECK

GAME = cardenvs.load("tichu")


def lumpy_deal(rng):
    """Stretches of the deck by rank or by suit stay together, which makes long plays and bombs."""
    cards = sorted(
        DECK, key=rng.choice([DECK.index, lambda card: card[-1], lambda _: rng.random()])
    )
    if rng.random() < 0.3:  # for runs of pairs
        cards = sorted(DECK, key=lambda card: card[-1] in "CD")
    for _ in range(rng.choice([2, 8, 20])):
        cards.insert(rng.randrange(56), cards.pop(rng.randrange(56)))
    cards.insert(rng.randrange(56), cards.pop(cards.index("phoenix")))
    cut = rng.randrange(56)
    return cards[cut:] + cards[:cut]


def deal_and_gifts(*hands):
    """After these gifts the seats hold these cards, and others from the low end of the deck."""
    hands = [hand.split() for hand in hands]
    rest = [card for card in DECK[::-1] if not any(card in hand for hand in hands)]
    for hand in hands:
        hand += [rest.pop() for _ in range(14 - len(hand))]
    gifts = [[hands[(seat + n) % 4][-n] for n in (1, 2, 3)] for seat in range(4)]
    deal = [card for seat in range(4) for card in hands[seat][:11] + gifts[seat]]
    return deal, [card for cards in gifts for card in cards]


def at_the_first_lead(*hands, game=GAME, calls=("pass",) * 8):
    deal, gifts = deal_and_gifts(*hands)
    table = game.table(0, deals=[deal])
    for name in (*calls, *gifts):
        table.play(name)
    return table


def legal(table):
    return {table.game.action_names[action] for action in table.legal_actions()}
