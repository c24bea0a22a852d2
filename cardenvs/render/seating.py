"""Where everything lies on the table. Seat 0 is at the bottom, and the others follow clockwise."""

from collections.abc import Callable, Sequence
from itertools import groupby
from textwrap import wrap
from typing import Any, TypeAlias

from cardenvs.engine.display import Cards, Face, Place, Tableau
from cardenvs.engine.scene import Scene
from cardenvs.play.game import Game
from cardenvs.render import art, narration
from cardenvs.render.shapes import Group, Part, Shape, Text, box

WIDTH, HEIGHT = 1088, 768  # multiples of 16, as video encoders like them

_DARK, _WOOD, _FELT, _PLATE = "#1c1f1d", "#6b4423", "#1f6b45", "#14452e"
_LIGHT, _DIM = "#f6f1e3", "#b9d3bf"
_CENTRE, _CELL = (544, 368), (340, 204)
_FAN = 316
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


def draw(game: Game, scene: Scene[Any]) -> list[Part]:
    """Pieces that change independently, so that a replay can store each once."""
    display = game._spec.display
    tableau, spots = display.tableau(scene), _SPOTS[game.num_players]
    places = [
        Group(_place(place, scene, seat, display.face), *_at(*spots[seat]))
        for seat, place in enumerate(tableau.places)
    ]
    view = "all cards" if scene.seat is None else f"as seen by {scene.names[scene.seat]}"
    title = Text(_cut(f"{narration.title(game, scene)}, {view}", 52), 20, 28, 15, _DIM)
    headline = Text(_cut(tableau.headline, 58), WIDTH - 20, 28, 16, _LIGHT, "end", is_bold=True)
    centre = Group(_centre(tableau, spots, display.face), *_CENTRE)
    footer = _footer(narration.last_move(game, scene), tableau)
    return [_table(), Group([title, headline]), *places, centre, footer]


def _table() -> Group:
    parts = [
        Shape(box(0, 0, WIDTH, HEIGHT), _DARK),
        Shape(box(8, 42, WIDTH - 16, 652, 46), _WOOD, "#3f2813", 2),
        Shape(box(20, 54, WIDTH - 40, 628, 36), _FELT, "#123d28", 3),
    ]
    return Group(parts, name="table")


def _at(column: float, row: float) -> tuple[float, float]:
    return _CENTRE[0] + column * _CELL[0], _CENTRE[1] + row * _CELL[1]


def _place(place: Place, scene: Scene[Any], seat: int, face: Faces) -> list[Part]:
    """The hand, and under it a name plate with any cards on the table beside it."""
    has_table_cards = bool(place.face_down or place.face_up)
    left, width = (-158, 180) if has_table_cards else (-125, 250)
    rim = art.GOLD if seat == scene.state.player else None
    score = narration.signed(scene.state.returns[seat]) if scene.state.round else ""
    held = f"{len(place.hand)} in hand" * bool(place.hand)
    room = (width - 20) // 10 - len(score)
    parts: list[Part] = [
        *_fan(place.hand, face, 0, -88, _FAN),
        Shape(box(left, 20, width, 48, 10), _PLATE, rim, 2.5),
        Text(_cut(scene.names[seat], room), left + 10, 40, 15, _LIGHT, is_bold=True),
        Text(score, left + width - 10, 40, 14, art.GOLD, "end", is_bold=True),
        Text(_cut(place.status or held, width // 7), left + 10, 59, 12, _DIM),
    ]
    for cards, x, y in ((place.face_down, 28, 14), (place.face_up, 31, 30)):
        parts += [_card(card, face, x + 44 * n, y, 0.62) for n, card in enumerate(cards)]
    return parts


def _fan(cards: Cards, face: Faces, middle: float, top: float, width: float) -> list[Part]:
    """A hand too long to read shows each kind of card once, with its number."""
    kinds = [(card, 1) for card in cards]
    if len(cards) > _MOST_SHOWN_SINGLY:
        kinds = [(card, len(list(same))) for card, same in groupby(cards)]
    gap = min(36, (width - art.WIDTH) / max(len(kinds) - 1, 1))
    left, parts = middle - (art.WIDTH + gap * (len(kinds) - 1)) / 2, list[Part]()
    for number, (card, count) in enumerate(kinds):
        x = left + gap * number
        parts.append(_card(card, face, x, top))
        if count > 1:
            parts.append(Shape(box(x + 1.5, top + 74, 16, 17, 5), art.INK))
            parts.append(Text(str(count), x + 9.5, top + 86.5, 10, _LIGHT, "middle", is_bold=True))
    return parts


def _centre(tableau: Tableau, spots: Sequence[Spot], face: Faces) -> list[Part]:
    parts: list[Part] = []
    for seat, card in tableau.trick:
        column, row = spots[seat]
        x, y = 72 * column - art.WIDTH / 2, 52 * row - art.HEIGHT / 2 - 10
        parts.append(_card(card, face, x, y))
    width = _FAN / max(len(tableau.piles), 1)
    for number, (label, cards) in enumerate(tableau.piles):
        middle = width * (number + 0.5) - _FAN / 2
        outline = box(middle - art.WIDTH / 2, -64, art.WIDTH, art.HEIGHT, 6)
        parts += _fan(cards, face, middle, -64, width - 16) or [Shape(outline, None, _DIM)]
        parts.append(Text(_cut(label, int(width // 7.5)), middle, 54, 13, _LIGHT, "middle"))
    return parts


def _footer(happened: list[str], tableau: Tableau) -> Group:
    story = [(line, _LIGHT) for line in wrap(". ".join(happened), 132)]
    notes = [(line, _DIM) for line in wrap("; ".join(tableau.notes), 132)]
    lines = enumerate([*story, *notes][:3])
    return Group([Text(line, 20, 716 + 20 * n, 14, colour) for n, (line, colour) in lines])


def _card(card: str | None, face: Faces, x: float, y: float, scale: float = 1) -> Group:
    return art.card(face(card) if card else None)._replace(x=round(x, 1), y=y, scale=scale)


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: max(room - 1, 1)]}…"
