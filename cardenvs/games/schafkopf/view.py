"""A round as text."""

from itertools import takewhile

from cardenvs.core.bits import members
from cardenvs.core.contract import Scene
from cardenvs.games.schafkopf.actions import BID_NAMES, FIRST_SUIT, PASS
from cardenvs.games.schafkopf.cards import (
    CARD_NAMES,
    NAMES_A_SUIT,
    RAMSCH,
    SAUSPIEL,
    TRUMP,
    strength,
    suit_of,
    trumps_of,
)
from cardenvs.games.schafkopf.options import SchafkopfOptions
from cardenvs.games.schafkopf.state import AUCTION, NONE, SETTLED, State

SUITS = ("Eichel", "Gras", "Herz", "Schellen")


def view(scene: Scene[SchafkopfOptions]) -> list[str]:
    state: State = scene.state
    players = scene.options.players
    seats = seats_by_position(scene)
    auction = list(
        takewhile(lambda move: PASS <= move.action < FIRST_SUIT, scene.moves),
    )
    lines = []
    if auction:
        said = (f"seat {move.seat} {scene.action_names[move.action]}" for move in auction)
        lines.append(f"Auction: {', '.join(said)}")
    if state.phase != AUCTION:
        lines.append(_contract(state, seats))

    cards = [f"{move.seat}:{CARD_NAMES[move.action]}" for move in scene.moves if move.action < PASS]
    for start in range(0, len(cards), 4):
        lines.append(f"Trick {start // 4 + 1}: {'  '.join(cards[start : start + 4])}")

    for seat in range(players):
        lines.append(
            f"Seat {seat}: {_player(state, seats.index(seat), scene.seat in (seat, None))}"
        )
    if scene.options.stock:
        lines.append(f"Stock: {state.pot}")
    return lines


def seats_by_position(scene: Scene[SchafkopfOptions]) -> list[int]:
    players = scene.options.players
    return [(scene.state.forehand + position) % players for position in range(players)]


def contract_name(state: State) -> str:
    name = BID_NAMES[state.best_bid].title()
    if not (state.trumps and state.contract in members(NAMES_A_SUIT)):
        return name
    suit = SUITS[state.suit]
    return f"{name} with the {suit} Sau" if state.contract == SAUSPIEL else f"{name} in {suit}"


def sorted_hand(state: State, position: int) -> list[int]:
    """Until the trumps are settled, players sort their cards as for a Sauspiel."""
    game = (SAUSPIEL, 0) if state.leader == NONE else (state.contract, state.suit)
    trumps = trumps_of(*game)
    return sorted(
        members(state.hand[position]),
        key=lambda card: ((suit_of(card, trumps) + 1) % (TRUMP + 1), -strength(*game, card)),
    )


def _contract(state: State, seats: list[int]) -> str:
    if state.contract == RAMSCH:
        return "Ramsch"
    if state.phase == SETTLED and state.declarer == NONE:
        return "Thrown in"
    text = f"Seat {seats[state.declarer]} plays {contract_name(state)}"
    for call, position in (("Kontra", state.kontra_by), ("Re", state.re_by)):
        if position != NONE:
            text += f", {call} by seat {seats[position]}"
    return text


def _player(state: State, position: int, is_shown: bool) -> str:
    if position == 4:
        return "deals and sits out"
    hand = sorted_hand(state, position)
    cards = " ".join(CARD_NAMES[card] if is_shown else "??" for card in hand) or "no cards"
    if not state.tricks[position]:
        return cards
    return f"{cards}  (tricks {state.tricks[position]}, points {state.points[position]})"
