"""A round's history: what a seat learns besides the moves, and the way to a resampled world."""

from collections.abc import Sequence

from cardenvs.engine.bits import members
from cardenvs.engine.scene import Retold, Scene
from cardenvs.games.schafkopf.cards import CARD_NAMES
from cardenvs.games.schafkopf.options import SchafkopfOptions


def facts(scene: Scene[SchafkopfOptions], seat: int) -> dict[str, str]:
    position = (seat - scene.state.forehand) % scene.options.players
    cards = members(scene.state.dealt[position]) if position < 4 else []
    return {"dealt": " ".join(CARD_NAMES[card] for card in cards) or "nothing"}


def retell(
    past: Sequence[Scene[SchafkopfOptions]], world: Scene[SchafkopfOptions], seat: int
) -> Retold:
    deck = [card for hand in world.state.dealt[:4] for card in members(hand)]
    return Retold(deck, [move.action for move in world.moves])
