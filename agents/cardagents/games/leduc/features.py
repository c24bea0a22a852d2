"""What a network is told about Leduc: that the suits make no difference."""

from cardagents.agent.features import Features, Symmetry
from cardenvs import Game


def symmetries(game: Game) -> list[Symmetry]:
    suits = (range(suit, len(game.card_names), 2) for suit in range(2))
    entries = [dict.fromkeys(["hand", "board", "shown", "hidden"], cards) for cards in suits]
    return [Symmetry(entries, [[], []])]


FEATURES = Features("leduc-1", symmetries=symmetries)
