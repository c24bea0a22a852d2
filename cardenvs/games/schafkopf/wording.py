"""What cards, actions, contracts and positions are called."""

from cardenvs.cards.faces import rank_face
from cardenvs.engine.bits import has
from cardenvs.engine.display import Face
from cardenvs.engine.scene import Scene
from cardenvs.games.schafkopf.actions import BID_NAMES
from cardenvs.games.schafkopf.cards import CARD_NAMES, NAMES_A_SUIT, SAUSPIEL, SUIT_NAMES
from cardenvs.games.schafkopf.options import SchafkopfOptions
from cardenvs.games.schafkopf.state import State

SUITS = ("Eichel", "Gras", "Herz", "Schellen")
_RANKS = {"A": "Sau", "K": "König", "O": "Ober", "U": "Unter"}


def face(card: str) -> Face:
    suit, rank = SUITS[SUIT_NAMES.index(card[0])], rank_face(card[1])
    return rank._replace(name=f"{suit} {_RANKS.get(card[1], rank.name)}", suit=suit)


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
    if not (state.trumps and has(NAMES_A_SUIT, state.contract)):
        return name
    suit = SUITS[state.suit]
    return f"{name} with the {suit} Sau" if state.contract == SAUSPIEL else f"{name} in {suit}"


def names_by_position(scene: Scene[SchafkopfOptions]) -> list[str]:
    return [scene.names[seat] for seat in seats_by_position(scene)]
