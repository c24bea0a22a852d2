"""A round's history: what a seat learns besides the moves, and the way to a resampled world."""

from collections.abc import Sequence
from itertools import pairwise

from cardenvs.cards.counts import cards_in, spell
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.shithead.options import RANK_NAMES, TABLE_CARDS, ShitheadOptions
from cardenvs.games.shithead.state import BLIND_FAILED, BLIND_FITTED, State, block_of


def facts(scene: Scene[ShitheadOptions], seat: int) -> dict[str, str]:
    state: State = scene.state
    seen = {"hand": spell(state.hand[seat], RANK_NAMES) or "empty"}
    if not scene.moves:
        for other in range(scene.options.players):
            seen[f"seat {other} shows"] = spell(state.face_up[other], RANK_NAMES)
    elif state.last_call[mover := scene.moves[-1].seat] in (BLIND_FITTED, BLIND_FAILED):
        card = RANK_NAMES[state.last_rank[mover]]
        seen[f"seat {mover} turns"] = f"{card}, {state.face_down[mover]} left"
    return seen


def retell(
    past: Sequence[Scene[ShitheadOptions]], world: Scene[ShitheadOptions], seat: int
) -> Retold:
    """Where a card came out of a hidden hand, it is taken to be the one held longest."""
    state: State = world.state
    deck, unknown = list(past[0].state.deck[: state.drawn_to]), {}
    deck += state.deck[state.drawn_to : world.rules.deck_size]
    for other in range(world.options.players):
        up = block_of(state, world.rules, other) + TABLE_CARDS
        hand, end = up + TABLE_CARDS, up + TABLE_CARDS + world.options.hand_size
        deck[up - TABLE_CARDS : up] = state.deck[up - TABLE_CARDS : up]
        # Nobody can tell in which order such cards were dealt.
        deck[up:hand], deck[hand:end] = sorted(deck[up:hand]), sorted(deck[hand:end])
        unknown[other] = list(range(hand, end))

    for (before, after), move in zip(pairwise(past), world.moves, strict=True):
        start, end = before.state.drawn_to, after.state.drawn_to
        deck[start:end] = sorted(deck[start:end])
        places = unknown[move.seat]
        places += range(start, end)
        while move.seat != seat and len(places) > len(_unknown_cards(after.state, move.seat)):
            deck[places.pop(0)] = after.state.last_rank[move.seat]

    del unknown[seat]
    for other, places in unknown.items():
        for place, card in zip(places, _unknown_cards(state, other), strict=True):
            deck[place] = card
    return Retold(deck, [move.action for move in world.moves])


def _unknown_cards(state: State, seat: int) -> list[int]:
    return cards_in(state.hand[seat] - state.known[seat])
