"""The cards: German and French suits, and a star for games in which suits play no part."""

from functools import cache

from cardenvs.engine.display import Face
from cardenvs.render.shapes import Group, Part, Shape, Text, box, disc

WIDTH, HEIGHT = 66, 96

INK, PAPER, SKIN = "#2b2620", "#fdf9ee", "#f3cfa6"
RED, GREEN, GOLD, BROWN, BLUE = "#c62f2a", "#2e7d32", "#eeb422", "#7a4a1c", "#27477f"
COLOURS: dict[str | None, str] = {
    **{"Eichel": BROWN, "Gras": GREEN, "Herz": RED, "Schellen": "#a86a00"},
    **{"Clubs": INK, "Diamonds": RED, "Hearts": RED, "Spades": INK},
    None: BLUE,
}
_STEM = "M -1 2 Q -1 8 -4 10 L 4 10 Q 1 8 1 2 Z"

# Each lies within 10 of the origin.
_SIGNS: dict[str | None, list[Part]] = {
    "Eichel": [
        Shape("M -0.9 6 L 0.9 6 L 1.4 10.5 L -1.4 10.5 Z", BROWN),
        Shape("M -4.6 1 C -5.4 -5 -3 -8.5 0 -10.5 C 3 -8.5 5.4 -5 4.6 1 Z", "#d98e2b", INK, 0.6),
        Shape("M 0 -10.5 C 3 -8.5 5.4 -5 4.6 1 L 1.4 1 C 2.2 -4 1.6 -7 0 -10.5 Z", "#b2541e"),
        Shape("M -6.4 0.4 Q 0 -1.6 6.4 0.4 C 6.4 9 -6.4 9 -6.4 0.4 Z", "#5d7c2a", INK, 0.6),
        Shape("M -5 3 Q 0 1.4 5 3 M -2 0 L -2 6 M 2 0 L 2 6", None, "#33480f", 0.5),
    ],
    "Gras": [
        Shape(
            "M 0 -10.5 C 2 -6 8.5 -4 8.5 2 C 8.5 7 3 8 0 5 C -3 8 -8.5 7 -8.5 2 "
            "C -8.5 -4 -2 -6 0 -10.5 Z",
            GREEN,
            INK,
            0.6,
        ),
        Shape("M 0 -10 C -2 -6 -8.2 -4 -8.2 2 C -8.2 6.7 -3 7.7 0 4.7 Z", "#6aaa3c"),
        Shape(
            "M 0 -6 L 0 7 Q 0 9.5 2 10.5 M -5 0 L 0 3 L 5 0 M -3 -3 L 0 -1 L 3 -3", None, INK, 0.6
        ),
    ],
    "Herz": [
        Shape(
            "M 0 9.5 C -3 5 -9 2 -9 -3.5 C -9 -9.5 -1.5 -10 0 -4.5 C 1.5 -10 9 -9.5 9 -3.5 "
            "C 9 2 3 5 0 9.5 Z",
            RED,
            INK,
            0.6,
        ),
        Shape("M -6.5 -3 Q -6.5 -6 -4 -6", None, "#f6a79a", 1.1),
    ],
    "Schellen": [
        Shape(disc(0, -8.2, 1.9), None, INK, 1),
        Shape(disc(0, 1.2, 8.2), GOLD, INK, 0.6),
        Shape("M -8 -0.8 Q 0 -2.6 8 -0.8 L 8 2.6 Q 0 0.8 -8 2.6 Z", RED, INK, 0.5),
        Shape("M 0 5 L 0 9.3", None, INK, 1),
        Shape(disc(0, 4.8, 1.3), INK),
    ],
    "Clubs": [
        *(Shape(disc(x, y, 4.3), INK) for x, y in ((0, -5.7), (-5.2, 2), (5.2, 2))),
        Shape("M 0 -4 L 3 2 L -3 2 Z", INK),
        Shape(_STEM, INK),
    ],
    "Diamonds": [
        Shape("M 0 -10 Q 3.2 -4.4 7.6 0 Q 3.2 4.4 0 10 Q -3.2 4.4 -7.6 0 Q -3.2 -4.4 0 -10 Z", RED)
    ],
    "Hearts": [
        Shape(
            "M 0 10 C -2 5 -9 1 -9 -4 C -9 -10.5 -1 -10.5 0 -4.5 C 1 -10.5 9 -10.5 9 -4 "
            "C 9 1 2 5 0 10 Z",
            RED,
        )
    ],
    "Spades": [
        Shape(
            "M 0 -10 C 2 -6 8.5 -2.5 8.5 2 C 8.5 7.5 1.5 7.5 0 3 C -1.5 7.5 -8.5 7.5 -8.5 2 "
            "C -8.5 -2.5 -2 -6 0 -10 Z",
            INK,
        ),
        Shape(_STEM, INK),
    ],
    None: [
        Shape("M 0 -10 Q 1.6 -1.6 9 0 Q 1.6 1.6 0 10 Q -1.6 1.6 -9 0 Q -1.6 -1.6 0 -10 Z", BLUE),
        Shape(disc(0, 0, 1.3), GOLD),
    ],
}

# Around a head at the origin.
_HATS: dict[str, list[Part]] = {
    "king": [
        Shape("M -7.5 2 Q -6 15 0 16 Q 6 15 7.5 2 Q 0 9 -7.5 2 Z", "#d9d4c7", INK, 0.6),
        Shape("M -8 -5 L -10 -16 L -4 -11 L 0 -18 L 4 -11 L 10 -16 L 8 -5 Z", GOLD, INK, 0.7),
    ],
    "queen": [
        Shape("M -7 -5 Q -13 4 -10 12 L -6 7 Z M 7 -5 Q 13 4 10 12 L 6 7 Z", BROWN),
        Shape(
            "M -8 -4 L -7 -12 L -3 -9 L 0 -14 L 3 -9 L 7 -12 L 8 -4 Q 0 -7 -8 -4 Z", GOLD, INK, 0.7
        ),
    ],
    "ober": [
        Shape("M 4 -11 Q 8 -20 15 -18 Q 12 -11 4 -9 Z", RED, INK, 0.5),
        Shape("M -13 -4 L -7 -7 L -5 -14 L 5 -14 L 7 -7 L 13 -4 Z", "#35553a", INK, 0.7),
        Shape("M -5 4.5 Q -2 2 0 3.4 Q 2 2 5 4.5", None, INK, 1.2),
    ],
    "unter": [Shape("M -9 -3 C -12 -14 10 -15 9 -6 L 12 -4 Z", RED, INK, 0.7)],
    "joker": [
        Shape(
            "M -8 -4 L -15 -12 Q -7 -14 -3 -9 L 0 -19 L 3 -9 Q 7 -14 15 -12 L 8 -4 Z", GREEN, INK
        ),
        *(Shape(disc(x, y, 2), GOLD, INK, 0.5) for x, y in ((-15, -12), (0, -19), (15, -12))),
    ],
}
# Each lies within 24 of the origin.
_EMBLEMS: dict[str | None, list[Part]] = {
    "dog": [
        Shape("M -10 -15 Q 0 -21 10 -15 L 12 4 Q 8 19 0 19 Q -8 19 -12 4 Z", "#d9a566", INK, 0.8),
        Shape(
            "M -9 -16 Q -24 -13 -19 7 Q -11 6 -9 -16 Z M 9 -16 Q 24 -13 19 7 Q 11 6 9 -16 Z", BROWN
        ),
        Shape("M -3 14 Q 0 27 3 14 Z", RED),
        *(Shape(disc(x, y, r), INK) for x, y, r in ((-5, -4, 1.6), (5, -4, 1.6), (0, 7, 3))),
        Shape("M -6 12 Q -2 16 0 10 Q 2 16 6 12", None, INK, 0.9),
    ],
    "sparrow": [
        Shape("M -3 11 L -4 20 M 3 11 L 3 20 M -15 20 L 16 20", None, INK, 1.2),
        Shape(
            "M -14 -8 C -14 -20 0 -20 2 -8 L 22 -4 L 15 2 C 10 18 -18 14 -14 -8 Z", "#c99a5b", INK
        ),
        Shape("M -4 -3 Q 8 -7 15 0 Q 3 11 -4 -3 Z", BROWN),
        Shape("M -13 -13 L -21 -9 L -14 -7 Z", GOLD, INK, 0.6),
        Shape(disc(-8.5, -11, 1.4), INK),
    ],
    "phoenix": [
        Shape("M 0 4 Q -14 12 -9 23 L -3 16 L 0 24 L 3 16 L 9 23 Q 14 12 0 4 Z", GOLD, RED, 0.8),
        Shape(
            "M 0 -3 Q -14 -5 -20 -21 Q -25 -9 -18 -4 L -22 -3 Q -16 8 0 7 Q 16 8 22 -3 L 18 -4 "
            "Q 25 -9 20 -21 Q 14 -5 0 -3 Z",
            RED,
        ),
        Shape("M 0 12 Q -7 2 -3 -9 L -9 -11 L -3 -15 L 4 -23 L 3 -13 Q 8 2 0 12 Z", GOLD, RED, 0.8),
        Shape(disc(-1, -12, 1), INK),
    ],
    "dragon": [
        Shape("M 5 -12 L 18 -22 L 14 -9 L 23 -6 L 16 0 L 23 6 L 16 10 L 21 18 L 10 20 Z", RED),
        Shape(
            "M -21 -7 L -7 -9 Q 2 -19 11 -12 Q 20 0 14 22 L -3 22 Q 5 10 1 5 L -15 8 L -6 0 "
            "L -21 -1 Z",
            GREEN,
            INK,
            0.8,
        ),
        Shape("M -9 2 Q -20 0 -23 11 Q -17 4 -9 2 Z", GOLD, RED, 0.6),
        Shape(disc(0, -8, 2), GOLD, INK, 0.6),
    ],
}
_MIDDLE = 40  # right of the corner's mark, which is all that shows in a fan


@cache
def card(face: Face | None) -> Group:
    """With its top left corner at the origin. None is a card's back."""
    drawn = unlettered(face)
    if face is None:
        return drawn
    colour, size = COLOURS[face.suit], 15 if len(face.corner) == 1 else 12
    corner = Text(face.corner, 10, 17, size, colour, "middle", is_bold=True)
    return Group([*drawn.parts, corner], name=f"card-{_id(face)}")


@cache
def unlettered(face: Face | None) -> Group:
    """For a page, whose letters keep their size when the card shrinks."""
    blank = Shape(box(0, 0, WIDTH, HEIGHT, 6), PAPER, "#5c5648", 0.8)
    if face is None:
        return Group([blank, *_back()], name="back")
    has_sign = bool(face.suit) and face.figure != "joker"
    return Group(
        [blank, *_artwork(face), *[_sign(face, 10, 29, 0.72)] * has_sign], name=f"art-{_id(face)}"
    )


@cache
def face_down(face: Face) -> Group:
    """A card's back, with the corner of the face that no seat can see."""
    patch = Shape(box(1, 1, WIDTH - 2, 32, 5), BLUE)
    size = 18 if len(face.corner) == 1 else 12
    corner = Text(face.corner, 11, 24, size, PAPER, "middle", is_bold=True)
    sign: list[Part] = (
        [Shape(disc(10.5, 38, 8.5), PAPER), _sign(face, 10.5, 38, 0.62)] if face.suit else []
    )
    return Group([card(None), patch, corner, *sign], name=f"down-{_id(face)}")


def _id(face: Face) -> str:
    return "-".join(part.encode().hex() for part in map(str, face[1:]))


def _artwork(face: Face) -> list[Part]:
    if face.figure in _HATS:
        return _figure(face, _HATS[face.figure])
    if face.figure in _EMBLEMS:
        return [Group(_EMBLEMS[face.figure], _MIDDLE - 3, 54)]
    pips = int(face.corner) if face.corner.isdecimal() else 0
    if not 2 <= pips <= 12:
        return [
            Shape(disc(_MIDDLE - 2, 54, 23), "#f4e9c8", GOLD),
            _sign(face, _MIDDLE - 2, 54, 1.9),
        ]
    rows = pips // 2
    gap = 14.5 if pips > 10 else 17 if rows > 3 else 22
    top = HEIGHT / 2 - gap * (rows - 1 + pips % 2) / 2
    spots = [
        (_MIDDLE + side, top + gap * (row + pips % 2)) for row in range(rows) for side in (-10, 10)
    ]
    return [
        _sign(face, x, y, 0.7 if pips > 10 else 0.8)
        for x, y in [*spots, *[(_MIDDLE, top)] * (pips % 2)]
    ]


def _figure(face: Face, hat: list[Part]) -> list[Part]:
    """An Unter has its suit below it, and the others have theirs above."""
    is_low = face.figure == "unter"
    bust = [
        Shape("M -18 30 C -18 14 -10 10 0 10 C 10 10 18 14 18 30 Z", COLOURS[face.suit], INK, 0.7),
        Shape("M -6 10.5 L 0 19 L 6 10.5 Z", PAPER, INK, 0.5),
        *(Shape(disc(0, y, 1.1), GOLD) for y in (22, 26.5)),
        Shape(disc(0, 1, 8.2), SKIN, INK, 0.7),
        *(Shape(disc(x, 0, 0.9), INK) for x in (-3, 3)),
        Shape("M -2.4 5 Q 0 6.8 2.4 5", None, INK, 0.6),
        *hat,
    ]
    sign = [] if face.figure == "joker" else [_sign(face, _MIDDLE, 78 if is_low else 19, 1.2)]
    return [Group(bust, _MIDDLE, 28 if is_low else 57), *sign]


def _sign(face: Face, x: float, y: float, scale: float) -> Group:
    return Group(_SIGNS[face.suit], x, y, scale, f"sign-{face.suit}")


def _back() -> list[Part]:
    lozenges = " ".join(
        f"M {x} {y - 7} L {x + 4.5} {y} L {x} {y + 7} L {x - 4.5} {y} Z"
        for x in (10.5 + 9 * column for column in range(6))
        for y in range(13, HEIGHT - 10, 14)
    )
    return [Shape(box(4, 4, WIDTH - 8, HEIGHT - 8, 3), "#2f5fa5"), Shape(lozenges, "#9dbbe4")]
