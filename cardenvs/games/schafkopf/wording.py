"""What cards, actions, contracts and positions are called."""

from itertools import islice

from cardenvs.engine.bits import members
from cardenvs.engine.display import Face
from cardenvs.engine.scene import Scene
from cardenvs.games.schafkopf.actions import BID_NAMES, PASS
from cardenvs.games.schafkopf.cards import CARD_NAMES, NAMES_A_SUIT, SAUSPIEL, SUIT_NAMES
from cardenvs.games.schafkopf.options import SchafkopfOptions
from cardenvs.games.schafkopf.state import NONE, State

SUITS = ("Eichel", "Gras", "Herz", "Schellen")
_RANKS = {
    "A": ("Sau", "A", "ace"),
    "T": ("10", "10", None),
    "K": ("König", "K", "king"),
    "O": ("Ober", "O", "ober"),
    "U": ("Unter", "U", "unter"),
}


def face(card: str) -> Face:
    suit = SUITS[SUIT_NAMES.index(card[0])]
    name, index, figure = _RANKS.get(card[1], (card[1], card[1], None))
    return Face(f"{suit} {name}", index, suit, figure)


def label(action: str) -> str:
    if action in CARD_NAMES:
        return action
    kind, _, rest = action.partition(" ")
    if kind == "suit":
        return SUITS[SUIT_NAMES.index(rest)]
    return action if action == "pass" else (rest or kind).title()


def seats_by_position(scene: Scene[SchafkopfOptions]) -> list[int]:
    players = scene.options.players
    return [(scene.state.forehand + position) % players for position in range(players)]


def contract_name(state: State) -> str:
    name = BID_NAMES[state.best_bid].title()
    if not (state.trumps and state.contract in members(NAMES_A_SUIT)):
        return name
    suit = SUITS[state.suit]
    return f"{name} with the {suit} Sau" if state.contract == SAUSPIEL else f"{name} in {suit}"


def names_by_position(scene: Scene[SchafkopfOptions]) -> list[str]:
    return [scene.names[seat] for seat in seats_by_position(scene)]


def latest_trick(scene: Scene[SchafkopfOptions]) -> list[tuple[int, str]]:
    """A full one stays on the table until the next is led."""
    size = (scene.state.trick.bit_count() or 4) * any(
        card != NONE for card in scene.state.last_card
    )
    cards = (
        (seat, CARD_NAMES[action]) for _, seat, action in reversed(scene.moves) if action < PASS
    )
    return list(islice(cards, size))[::-1]
