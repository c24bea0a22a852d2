"""Where everything lies on the table. Seat 0 is at the bottom, and the others follow clockwise."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby
from textwrap import wrap
from typing import TypeAlias

from cardenvs.engine.display import Cards, Face, Pile, Place, Tableau
from cardenvs.render import art, guesses, narration
from cardenvs.render.moments import Moment
from cardenvs.render.shapes import Group, Part, Shape, Text, box

WIDTH, HEIGHT = 1088, 768  # multiples of 16, as video encoders like them

_DARK, _WOOD, _FELT, _PLATE = "#1c1f1d", "#6b4423", "#1f6b45", "#14452e"
_LIGHT, _DIM = "#f6f1e3", "#b9d3bf"
_CENTRE, _CELL = (544, 368), (340, 204)
_FAN, _WIDE_FAN = 316, 900  # the latter where no seat is in the way
_CROWDED = 0.6  # the scale of three piles or more between seats
_PITCH = 18  # at which a covered card can still be read
_LETTERS = 132  # that fit across the picture, at size 14
_MOST_SHOWN_SINGLY = 14
# Clockwise from the bottom, as (column, row) around the centre.
Spot: TypeAlias = tuple[float, float]
_RING = [(0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1)]
_SPOTS: dict[int, Sequence[Spot]] = {
    2: [(0, 1), (0, -1)],
    3: [(0, 1), (-0.95, -0.8), (0.95, -0.8)],
    4: _RING[::2],
    5: [(0, 1), (-1, 0.15), (-0.55, -1), (0.55, -1), (1, 0.15)],
    6: [(0, 1), (-1, 0.5), (-1, -0.5), (0, -1), (1, -0.5), (1, 0.5)],
    7: [*_RING[:3], (-0.55, -1), (0.55, -1), *_RING[6:]],
    8: _RING,
}

Faces = Callable[[str], Face]


def draw(moment: Moment, *, is_guessed: bool) -> list[Part]:
    game = moment.game
    scene = replace(moment.scene, names=narration.short_names(moment.scene.names))
    (tableau, said), face = moment.view(scene.seat, scene.names), game.spec.display.face
    spots = _SPOTS[game.num_players]
    fan, middle = (_WIDE_FAN if game.num_players <= most else _FAN for most in (2, 3))
    scale = _CROWDED if len(tableau.piles) > 2 and middle == _FAN else 1
    places = [
        Group(_place(place, moment, seat, face, fan), *_at(*spots[seat]))
        for seat, place in enumerate(tableau.places)
    ]
    view = "all cards" if scene.seat is None else f"as seen by {scene.names[scene.seat]}"
    title = f"{narration.title(game, scene)}, {view}" + f". {guesses.WARNING}" * is_guessed
    size = min(16, _LETTERS * 14 / 1.15 / max(len(tableau.headline), 1))
    header = [
        Text(title, 20, 16, 12, _DIM),
        Text(tableau.headline, 20, 35, size, _LIGHT, is_bold=True),
    ]
    piles = Group(_piles(tableau, face, middle / scale, scale), scale=scale)
    centre = Group([*_trick(tableau, spots, face), piles], *_CENTRE)
    happened = [*said, narration.to_act(scene, tableau)]
    unreadable = [
        *_long_hands(tableau.places, scene.names, fan),
        *_long_piles(tableau.piles, middle / scale),
    ]
    footer = _footer(happened, [*unreadable, *tableau.notes])
    return [_table(), *header, *places, centre, footer]


def _table() -> Group:
    parts = [
        Shape(box(0, 0, WIDTH, HEIGHT), _DARK),
        Shape(box(8, 42, WIDTH - 16, 652, 46), _WOOD, "#3f2813", 2),
        Shape(box(20, 54, WIDTH - 40, 628, 36), _FELT, "#123d28", 3),
    ]
    return Group(parts, name="table")


def _at(column: float, row: float) -> tuple[float, float]:
    return _CENTRE[0] + column * _CELL[0], _CENTRE[1] + row * _CELL[1]


def _place(place: Place, moment: Moment, seat: int, face: Faces, fan: float) -> list[Part]:
    """The hand, and under it a name plate with any cards on the table beside it."""
    scene, has_table_cards = moment.scene, bool(place.face_down or place.face_up)
    left, width = (-158, 180) if has_table_cards else (-125, 250)
    rim = art.GOLD if seat == scene.state.player else None
    score = narration.signed(scene.state.returns[seat]) if scene.state.round else ""
    score += "?" * moment.are_scores_guessed
    status = place.status or f"{len(place.hand)} in hand" * bool(place.hand)
    name = narration.short_names(scene.names, (width - 20) // 10 - len(score))[seat]
    parts: list[Part] = [
        *_fan(place.hand, face, 0, -88, fan),
        Shape(box(left, 20, width, 48, 10), _PLATE, rim, 2.5),
        Text(name, left + 10, 40, 15, _LIGHT, is_bold=True),
        Text(score, left + width - 10, 40, 14, art.GOLD, "end", is_bold=True),
        Text(status, left + 10, 59, min(12, 1.75 * (width - 20) / max(len(status), 1)), _DIM),
    ]
    for cards, x, y, is_down in ((place.face_down, 28, 11, True), (place.face_up, 31, 34, False)):
        parts += [_card(card, face, x + 44 * n, y, 0.62, is_down) for n, card in enumerate(cards)]
    return parts


def _fan(
    cards: Cards, face: Faces, middle: float, top: float, width: float, is_down: bool = False
) -> list[Part]:
    """A hand too long to read shows each kind of card once, with its number."""
    kinds = [(card, 1) for card in cards]
    if len(cards) > _MOST_SHOWN_SINGLY:
        kinds = [(card, len(list(same))) for card, same in groupby(cards)]
    gap = min(36, (width - art.WIDTH) / max(len(kinds) - 1, 1))
    left, parts = middle - (art.WIDTH + gap * (len(kinds) - 1)) / 2, list[Part]()
    for number, (card, copies) in enumerate(kinds):
        x = left + gap * number
        parts.append(_card(card, face, x, top, is_down=is_down))
        if copies > 1:
            parts += _badge(str(copies), x + 1.5, top + 74, 16, art.INK, _LIGHT, 10)
    return parts


def _trick(tableau: Tableau, spots: Sequence[Spot], face: Faces) -> list[Part]:
    """Each card lies on a cell of its own, towards its seat."""
    parts: list[Part] = []
    for number, (seat, card) in enumerate(tableau.trick):
        column, row = ((each > 0) - (each < 0) for each in spots[seat])
        column *= 2 if len(spots) > 6 and not row else 1
        x, y = 72 * column - art.WIDTH / 2, 52 * row - art.HEIGHT / 2 - 10
        parts.append(_card(card, face, x, y))
        if not number:
            parts.append(Shape(box(x, y, art.WIDTH, art.HEIGHT, 6), None, art.GOLD, 3))
            parts += _badge("led", x + 1.5, y + 77, 28, art.GOLD, art.INK)
    return parts


def _piles(tableau: Tableau, face: Faces, room: float, scale: float) -> list[Part]:
    piles, parts = tableau.piles, list[Part]()
    for number, (label, cards) in enumerate(piles):
        width = min(room / len(piles), _FAN)
        middle, top = width * (number + 0.5 - len(piles) / 2), cards[-_readable(width - 16) :]
        outline = box(middle - art.WIDTH / 2, -64, art.WIDTH, art.HEIGHT, 6)
        is_down = number in tableau.face_down_piles
        parts += _fan(top, face, middle, -64, width - 16, is_down) or [Shape(outline, None, _DIM)]
        size = min(13 / scale, 1.7 * width / max(len(label), 1))
        parts.append(Text(label, middle, 41 + size, size, _LIGHT, "middle"))
    return parts


def _readable(width: float) -> int:
    """So many cards can be read in a fan."""
    return 1 + max(int(width - art.WIDTH) // _PITCH, 0)


def _long_piles(piles: Sequence[Pile], room: float) -> Iterator[str]:
    for label, cards in piles:
        if len(cards) > _readable(min(room / len(piles), _FAN) - 16) and any(cards):
            yield f"{label} (from the bottom: {_in_words(cards)})"


def _long_hands(places: Sequence[Place], names: Sequence[str], fan: float) -> Iterator[str]:
    for name, place in zip(names, places, strict=True):
        if len(set(place.hand)) > _readable(fan) + 1:
            yield f"{name} holds {_in_words(place.hand)}"


def _in_words(cards: Cards) -> str:
    seen = [guesses.unmarked(card) for card in cards if card]
    return " ".join(name + "?" * is_guess for name, is_guess in seen)


def _footer(happened: Sequence[str], notes: Sequence[str]) -> Group:
    """In letters as small as it takes to hold all of it."""
    texts = {_LIGHT: ". ".join(filter(None, happened)), _DIM: "; ".join(notes)}
    for rows in count(3):
        pitch = 62 / rows
        size = min(14, round(0.86 * pitch, 1))
        room = int(_LETTERS * 14 / size)
        lines = [(line, colour) for colour, text in texts.items() for line in wrap(text, room)]
        if len(lines) <= rows:
            break
    return Group(
        [
            Text(line, 20, round(697 + pitch * n, 1), size, colour)
            for n, (line, colour) in enumerate(lines, 1)
        ]
    )


def _card(
    card: str | None, face: Faces, x: float, y: float, scale: float = 1, is_down: bool = False
) -> Group:
    name, is_guess = guesses.unmarked(card or "")
    drawn = (art.face_down if is_down else art.card)(face(name)) if card else art.card(None)
    if is_guess:
        is_covered = is_down and scale < 1  # but for its top, by a face-up card
        left, top = (44, 10) if is_covered else (1.5, 44)
        drawn = Group([drawn, *_badge("?", left, top, 16, art.RED, _LIGHT, 14)])
    return drawn._replace(x=round(x, 1), y=y, scale=scale)


def _badge(
    text: str, x: float, y: float, width: float, fill: str, ink: str, size: float = 11
) -> list[Part]:
    label = Text(text, x + width / 2, y + 8.5 + 0.36 * size, size, ink, "middle", is_bold=True)
    return [Shape(box(x, y, width, 17, 5), fill), label]
