"""What people are shown of a game. Pictures, the replay page and `play` all draw on this."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from cardenvs.engine.scene import Scene

# Card names. A card that the viewer cannot see is None, so no renderer can leak it.
Cards: TypeAlias = Sequence[str | None]


class Face(NamedTuple):
    name: str  # as people say it
    corner: str
    suit: str | None = None  # Eichel, Gras, Herz or Schellen
    figure: str | None = None  # king, queen, ober, unter, ace or joker


class Pile(NamedTuple):
    label: str
    cards: Cards  # from the bottom; a few from the top are enough


@dataclass(frozen=True)
class Place:
    """One seat's part of the table."""

    hand: Cards
    status: str = ""
    face_up: Cards = ()
    face_down: Cards = ()  # under those that are face up


@dataclass(frozen=True)
class Tableau:
    headline: str
    places: Sequence[Place]
    trick: Sequence[tuple[int, str]] = ()  # (seat, card), in the order of play
    is_trick_over: bool = False
    piles: Sequence[Pile] = ()
    notes: Sequence[str] = ()


def spelt(cards: Cards, hidden: str = "?") -> str:
    return " ".join(card or hidden for card in cards)


def no_events(scene: Scene[Any]) -> Iterable[str]:
    return ()


def plain_face(card: str) -> Face:
    return Face(card, card)


@dataclass(frozen=True)
class Display:
    """Sentences are in the past tense, so that they suit a seat called "You" too."""

    tableau: Callable[[Scene[Any]], Tableau]
    # What the last move brought about for all to see; at a round's end, how it was scored.
    events: Callable[[Scene[Any]], Iterable[str]] = no_events
    face: Callable[[str], Face] = plain_face
    label: Callable[[str], str] = str  # an action's name, as people say it
