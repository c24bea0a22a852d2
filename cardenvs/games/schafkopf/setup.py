"""From the options to the numbers that the kernel and the engine work with."""

from cardenvs.engine.bits import set_of
from cardenvs.engine.setup import Setup
from cardenvs.games.schafkopf.actions import ACTION_NAMES, BID_NAMES, FIRST_TOUT, contract_of
from cardenvs.games.schafkopf.cards import (
    BETTEL,
    CARD_NAMES,
    CONTRACT_NAMES,
    SAUSPIEL,
    SOLO,
    points_of,
    trump_order,
)
from cardenvs.games.schafkopf.options import SchafkopfOptions

_BIDS = range(len(BID_NAMES))


def setup(options: SchafkopfOptions) -> Setup:
    offered = [
        bid
        for bid in _BIDS
        if CONTRACT_NAMES[contract_of(bid)] in options.contracts
        and (options.tout or bid < FIRST_TOUT)
    ]
    rank = [_rank(bid, options.solos_equal) for bid in _BIDS]
    deck = [card for card, name in enumerate(CARD_NAMES) if name[1] in options.ranks]
    deck_points = points_of(set_of(*deck))
    flags = ("kontra", "jungfrau", "durchmarsch", "stock", "stock_doubles")
    return Setup(
        players=options.players,
        rounds=options.rounds,
        action_names=ACTION_NAMES,
        card_names=CARD_NAMES,
        deck=deck,
        piles=[len(options.ranks)] * 4,
        reward_range=_reward_range(options, offered),
        is_zero_sum=not options.stock,
        # Each bid can be made by every seat; then the passes, a suit, the cards, Kontra and Re.
        most_moves=4 * len(offered) + 4 + 1 + len(deck) + 6,
        rules={
            "all_cards": set_of(*deck),
            "hand_size": len(options.ranks),
            "deck_points": deck_points,
            "offered_bids": set_of(*offered) & ~(("A" not in options.ranks) << SAUSPIEL),
            "bids_above": [set_of(*(b for b in _BIDS if rank[b] > best)) for best in rank],
            "bids_level_with": [set_of(*(b for b in _BIDS if rank[b] == best)) for best in rank],
            "ramsch": options.all_pass == "ramsch",
            "defenders_free_at": deck_points // 4 + options.defenders_free_at - 30,
            **{name: options[name] for name in flags},
            **{f"{name}_price": price for name, price in options.tariff.items()},
        },
    )


def _rank(bid: int, solos_equal: bool) -> int:
    if solos_equal and bid != SAUSPIEL:
        return BETTEL if bid < FIRST_TOUT else FIRST_TOUT
    return bid


def _reward_range(options: SchafkopfOptions, offered: list[int]) -> tuple[int, int]:
    tariff = options.tariff
    most = max(_dearest(options, bid) for bid in offered) * (4 if options.kontra else 1)
    if options.all_pass == "ramsch":
        most = max(most, 3 * tariff.ramsch * (8 if options.jungfrau else 1))
    if not options.stock:
        return -most, most
    pot = 0
    for _ in range(options.rounds - 1):
        pot = max(pot + 4 * tariff.sauspiel, 2 * pot if options.stock_doubles else 0)
    return -max(most + (pot if options.stock_doubles else 0), tariff.sauspiel), most + pot


def _dearest(options: SchafkopfOptions, bid: int) -> int:
    """A bound on what the declarer of this bid wins or loses, before any Kontra."""
    tariff, contract = options.tariff, contract_of(bid)
    laufende = tariff.laufende * sum(
        CARD_NAMES[card][1] in options.ranks for card in trump_order(contract, 0)
    )
    if contract == SAUSPIEL:
        return tariff.sauspiel + 2 * tariff.schneider + laufende
    if contract == BETTEL:
        return 3 * tariff.bettel
    if bid < FIRST_TOUT:
        return 3 * (tariff.solo + 2 * tariff.schneider + laufende)
    sie = (
        4 * (tariff.solo + 8 * tariff.laufende)
        if contract == SOLO and len(options.ranks) == 8
        else 0
    )
    return 3 * max(2 * (tariff.solo + laufende), sie)
