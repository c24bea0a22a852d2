"""A round's history: what a seat learns besides the moves, and the way to a resampled world."""

from collections.abc import Sequence
from itertools import count

from cardenvs.cards.counts import cards_in, spell
from cardenvs.engine.bits import members
from cardenvs.engine.contract import SECRET
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.president.knowledge import dealt_to, given_by, has_fouled, is_shown_to
from cardenvs.games.president.options import PresidentOptions
from cardenvs.games.president.state import State, noted_pick


def facts(scene: Scene[PresidentOptions], seat: int) -> dict[str, str]:
    state: State = scene.state
    viewer = list(state.seat).index(seat)
    cards = {"dealt": dealt_to(state, scene.rules, viewer), "got": state.received[viewer]}
    cards["gave"] = given_by(state, scene.rules, viewer)
    if scene.rules.aside_is_open:
        cards["set aside"] = state.aside
    seen = {}
    for position in range(scene.options.players):
        other = f"seat {state.seat[position]}"
        if state.moved[position]:
            seen[f"{other} got"] = f"{state.moved[position]} card(s)"
        if position in members(state.three_aces):
            seen[f"{other} announces"] = "three aces"
        if has_fouled(state, scene.rules, position):
            seen[other] = "fouls"
        if position != viewer and is_shown_to(state, scene.rules, viewer, position):
            cards[f"{other} shows"] = state.hand[position] + state.played[position]
    return {name: spell(held, scene.card_names) for name, held in cards.items() if held} | seen


def retell(
    past: Sequence[Scene[PresidentOptions]], world: Scene[PresidentOptions], seat: int
) -> Retold:
    state: State = world.state
    players = world.options.players
    dealer, first_citizen = state.holder[players - 1], state.holder[(players - 1) // 2]
    deck = [
        card
        for block in range(1, players + 1)
        for card in cards_in(dealt_to(state, world.rules, (dealer + block) % players))
    ]
    has_taken_up = world.rules.citizens and state.received[first_citizen]
    deck += cards_in(state.received[first_citizen] if has_taken_up else state.aside)

    picks = (world.rules.first_pick + noted_pick(state, number) for number in count())
    actions = [
        next(picks) if after.state.shown == SECRET else move.action
        for after, move in zip(past[1:], world.moves, strict=True)
    ]
    return Retold(deck, actions)
