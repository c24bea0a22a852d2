"""What people and information states are told of hands and draw piles."""

from collections.abc import Sequence
from typing import Any

from cardenvs.cards.counts import cards_in, named
from cardenvs.cards.suited import names_of
from cardenvs.engine.display import Cards, Pile
from cardenvs.engine.scene import Scene


def hand_of(scene: Scene[Any], seat: int) -> Cards:
    """As the scene's own seat sees it."""
    state = scene.state
    seen = state.hand[seat] & (-1 if scene.seat in (None, seat) else state.known)
    return [*[None] * (state.hand_size[seat] - seen.bit_count()), *names_of(seen, scene.card_names)]


def cards_of(names: Sequence[str], counts: int, is_shown: bool) -> Cards:
    """Of cards without suits."""
    return named(counts, names) if is_shown else [None] * len(cards_in(counts))


def draw_pile(scene: Scene[Any], title: str) -> Pile:
    """A seat sees one back, on top of any card that lies open."""
    state = scene.state
    cards = state.deck[state.drawn_to : scene.rules.deck_size][::-1]
    seen = [card for card in cards if scene.seat is None or state.known >> card & 1]
    backs = [None] * (len(seen) < len(cards))
    return Pile(f"{title}: {len(cards)}", [*(scene.card_names[card] for card in seen), *backs])


def own_hand(scene: Scene[Any], seat: int) -> dict[str, str]:
    return {"hand": " ".join(names_of(scene.state.hand[seat], scene.card_names)) or "empty"}


def counted(cards: int) -> str:
    return f"{cards} card{'s' * (cards != 1)}"
