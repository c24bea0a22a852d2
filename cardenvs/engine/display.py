"""What people are shown of a game. The text, pictures, the replay page and `play` draw on this."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from cardenvs.engine.scene import Scene

# Card names. A card that the viewer cannot see is None, so no renderer can leak it.
Cards: TypeAlias = Sequence[str | None]
Headings: TypeAlias = Callable[[Sequence[Scene[Any]]], Iterable[str]]
Lines: TypeAlias = Callable[[Scene[Any]], Iterable[str]]
AsDealt: TypeAlias = Callable[[Scene[Any]], Scene[Any] | None]


class Face(NamedTuple):
    """How a card is named and drawn.

    Attributes:
        name: The card as a screen reader is to say it. Texts show its name in the deck.
        corner: The one or two characters in its corner.
        suit: `"Eichel"`, `"Gras"`, `"Herz"` or `"Schellen"`; `"Clubs"`, `"Diamonds"`, `"Hearts"` or
            `"Spades"`; or `None` for no suit.
        figure: `"king"`, `"queen"`, `"ober"`, `"unter"`, `"ace"` or `"joker"`; `"dog"`,
            `"sparrow"`, `"phoenix"` or `"dragon"`; or `None`.
    """

    name: str
    corner: str
    suit: str | None = None
    figure: str | None = None


class Pile(NamedTuple):
    """Cards in the middle of the table, such as a draw pile or a board.

    Attributes:
        label: The words under it.
        cards: Card names from the bottom up, with `None` for each that the viewer cannot see. Of
            a pile that is all hidden, one is enough.
    """

    label: str
    cards: Cards


@dataclass(frozen=True)
class Place:
    """One seat's part of the table. A card is its name, or `None` if the viewer cannot see it.

    Attributes:
        hand: The cards in its hand.
        status: A few words under its name, such as its role or its stake.
        face_up: The cards that lie open in front of it.
        face_down: The cards that lie under those.
    """

    hand: Cards
    status: str = ""
    face_up: Cards = ()
    face_down: Cards = ()


@dataclass(frozen=True)
class Tableau:
    """The whole table as one viewer sees it.

    Whatever it holds is shown, so it must hold nothing that `scene.seat` cannot see.

    Attributes:
        headline: One line on how the round stands after the last move.
        places: A `Place` for each seat, from seat 0.
        trick: `(seat, card)` for each card of the trick, in the order of play.
        is_trick_over: Whether that trick has been taken, and is shown as the last one.
        piles: The piles in the middle.
        notes: Further short facts, which are shown under the table.
        prompt: What the seat to act is to do, in a few words.
        face_down_piles: The indices of the piles that lie face down, so that they look it even
            where all cards are shown.
        answering_piles: The indices of the piles whose cards each answer the one at the same place
            of the pile before, as a defence does an attack. Pages draw them in pairs.
    """

    headline: str
    places: Sequence[Place]
    trick: Sequence[tuple[int, str]] = ()
    is_trick_over: bool = False
    piles: Sequence[Pile] = ()
    notes: Sequence[str] = ()
    prompt: str = ""
    face_down_piles: Sequence[int] = ()
    answering_piles: Sequence[int] = ()


Rewording: TypeAlias = Callable[[Scene[Any], Tableau], Tableau]


def spelt(cards: Cards) -> str:
    return " ".join(card or "?" for card in cards)


def spelt_trick(trick: Iterable[tuple[int, str]]) -> str:
    return "  ".join(f"{seat}:{card}" for seat, card in trick)


def marked_lines(lines: Sequence[str], others: Sequence[Sequence[str]]) -> list[str]:
    """`others` are the same lines under other guesses at the cards that a typed game left open."""
    return [line + " (a guess)" * any(line not in other for other in others) for line in lines]


def no_lines(scene: Scene[Any]) -> Iterable[str]:
    return ()


def no_headings(scenes: Sequence[Scene[Any]]) -> Iterable[str]:
    return [""] * len(scenes)


def plain_face(card: str) -> Face:
    return Face(card, card)


def plain_deed(scene: Scene[Any]) -> str:
    name = scene.action_names[scene.moves[-1].action]
    if name == "pass":
        return "passed"
    return f"played {name}" if name in scene.card_names else f"chose {name}"


@dataclass(frozen=True)
class Display:
    """How a game is shown: as text, in prompts, in pictures, in replays and in `cardenvs play`.

    Attributes:
        tableau: `(scene)` gives the `Tableau`, as `scene.seat` sees it.
        events: `(scene)` gives sentences on what the last move brought about for all to see, and
            at a round's end on how it was scored. Write them in the past tense, so that they suit
            a seat called "You" too. By default there are none.
        face: `(card name)` gives the card's `Face`. By default it shows the name.
        label: `(action name)` gives the action as people say it, with any cards by their names in
            the deck. By default it is the name.
        headings: `(the scenes before each move of a round)` gives for each move the heading under
            which the replay page lists it, such as `"Trick 3"`. By default there are none.
        as_dealt: `(a round's first scene)` gives the scene as it was dealt, if cards have changed
            hands since without a move, and otherwise `None`. Replays show it as a step of its own.
        recap: `(scene)` gives lines on what all have seen of the round so far, such as the auction.
            Only the text has them, as its reader has watched no moves. They take the place of a
            trick that is over. By default there are none.
        deed: `(scene)` tells in a prompt what the last move was, after the name of its seat, as in
            `"attacked with 7H"`. A secret move is told to its own seat only, and a play that takes
            several actions only at its end.
        briefing: `(scene)` gives a prompt's sentences on what a player keeps in mind during a
            round, such as the trumps. They must hold nothing that `scene.seat` cannot know.
        for_prompts: `(scene, its tableau)` gives the tableau for a prompt, where words that suit
            a picture would mislead. By default it is the same.
        is_quiet: `(scene)` says whether the last move is one that people at a real table would not
            make, so that prompts, the browser and the terminal leave it out. It must be public.
    """

    tableau: "Callable[[Scene[Any]], Tableau]"
    events: "Lines" = no_lines
    face: "Callable[[str], Face]" = plain_face
    label: "Callable[[str], str]" = str
    headings: "Headings" = no_headings
    as_dealt: "AsDealt" = lambda scene: None
    recap: "Lines" = no_lines
    deed: "Callable[[Scene[Any]], str]" = plain_deed
    briefing: "Lines" = no_lines
    for_prompts: "Rewording" = lambda scene, tableau: tableau
    is_quiet: "Callable[[Scene[Any]], bool]" = lambda scene: False


def text_view(display: Display, scene: Scene[Any]) -> list[str]:
    """The tableau and the recap as lines. Users' golden files hold these, so keep their form."""
    # Seats go by number here, in the game's own sentences too.
    scene = replace(scene, names=[f"Seat {seat}" for seat in range(len(scene.names))])
    tableau, recap = display.tableau(scene), list(display.recap(scene))
    lines = [tableau.headline, tableau.prompt]
    for seat, place in enumerate(tableau.places):
        layers = {"": place.hand, "face up ": place.face_up, "face down ": place.face_down}
        cards = " | ".join(name + spelt(cards) for name, cards in layers.items() if cards)
        if about := f"{cards} ({place.status})".strip() if place.status else cards:
            lines.append(f"Seat {seat}: {about}")
    lines += recap
    if tableau.trick and not (recap and tableau.is_trick_over):
        lines.append(f"Trick: {spelt_trick(tableau.trick)}")
    for label, pile in tableau.piles:  # a label may end in a count, as in "Talon: 24"
        shown = spelt(pile) or "empty"
        lines.append(f"{label} ({shown})" if ":" in label else f"{label}: {shown}")
    return [line for line in (*lines, *tableau.notes) if line]


def plain_view(display: Display, scene: Scene[Any]) -> list[str]:
    """The tableau for a prompt. It needs no legend, and its reader need not count."""
    tableau = display.for_prompts(scene, display.tableau(scene))
    lines = [tableau.headline]
    for name, place in zip(scene.names, tableau.places, strict=True):
        layers = {"hand": place.hand, "face up": place.face_up, "face down": place.face_down}
        parts = [f"{layer}: {_in_words(cards)}" for layer, cards in layers.items() if cards]
        if about := "; ".join(filter(None, [*parts, place.status])):
            lines.append(f"{name} - {about}")
    if tableau.trick:
        played = ", ".join(f"{card} by {scene.names[seat]}" for seat, card in tableau.trick)
        lines.append(f"{'The last' if tableau.is_trick_over else 'This'} trick: {played}")
    for label, pile in tableau.piles:
        shown = " ".join(filter(None, pile))
        if ":" not in label:
            lines.append(f"{label}: {shown or ('face down' if pile else 'none')}")
        else:  # it ends in the number of cards
            how = "seen from the bottom up" if None in pile else "from the bottom up"
            lines.append(f"{label} in all" + f"; {how}: {shown}" * bool(shown))
    task = tableau.prompt if scene.state.player == scene.seat else ""
    return [line for line in (*lines, *tableau.notes, task and f"Your task: {task}") if line]


def _in_words(cards: Cards) -> str:
    seen, hidden = " ".join(filter(None, cards)), sum(card is None for card in cards)
    unseen = f"{hidden} hidden card{'s' * (hidden > 1)}" * bool(hidden)
    return " and ".join(filter(None, [seen, unseen]))
