"""The plain Python: what people are shown, and the deal behind a resampled table."""

from collections.abc import Iterator, Sequence

from cardenvs.engine.bits import members
from cardenvs.engine.display import Place, Tableau
from cardenvs.engine.scene import Retold, Scene
from highcard.records import CARDS, NAMES, HighcardOptions


def tableau(scene: Scene[HighcardOptions]) -> Tableau:
    state, players = scene.state, scene.options.players
    places = [
        Place(
            [NAMES[card] if scene.seat in (None, seat) else None for card in members(hand)],
            f"tricks: {state.tricks[seat]}",
        )
        for seat, hand in enumerate(state.hand[:players])
    ]
    cards = [(move.seat, NAMES[move.action]) for move in scene.moves]
    trick = cards[-(len(cards) % players or players) :]
    return Tableau("The highest card wins", places, trick, is_trick_over=not state.trick)


def events(scene: Scene[HighcardOptions]) -> Iterator[str]:
    if not scene.state.trick:
        yield f"{scene.names[scene.state.winner]} took the trick"


def retell(
    past: Sequence[Scene[HighcardOptions]], world: Scene[HighcardOptions], seat: int
) -> Retold:
    deck = [card for other in range(world.options.players) for card in _dealt(world, other)]
    deck += [card for card in range(CARDS) if card not in deck]
    return Retold(deck, [move.action for move in world.moves])


def _dealt(scene: Scene[HighcardOptions], seat: int) -> list[int]:
    return members(scene.state.hand[seat] | scene.state.played[seat])
