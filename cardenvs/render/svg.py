"""Shapes as SVG."""

from collections.abc import Iterable
from html import escape

from cardenvs.render.seating import HEIGHT, WIDTH
from cardenvs.render.shapes import Group, Part, Shape, Text

OPENING = (
    f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
    f'viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" height="{HEIGHT}" role="img" '
    'style="max-width:100%;height:auto" stroke-linejoin="round" stroke-linecap="round" '
    'font-family="DejaVu Sans,Verdana,sans-serif">'
)


class Writer:
    """Writes parts, and keeps the named groups that they refer to."""

    def __init__(self) -> None:
        self._named: dict[str, str] = {}

    def definitions(self) -> str:
        groups = (f'<g id="{name}">{content}</g>' for name, content in self._named.items())
        return f"<defs>{''.join(groups)}</defs>"

    def all_of(self, parts: Iterable[Part]) -> str:
        return "".join(map(self.one, parts))

    def one(self, part: Part) -> str:
        if isinstance(part, Shape):
            line = f' stroke="{part.stroke}" stroke-width="{part.width:g}"' if part.stroke else ""
            return f'<path d="{part.outline}" fill="{part.fill or "none"}"{line}/>'
        if isinstance(part, Text):
            weight = ' font-weight="bold"' * part.is_bold
            return (
                f'<text x="{part.x:g}" y="{part.y:g}" font-size="{part.size:g}" fill="{part.fill}" '
                f'text-anchor="{part.anchor}"{weight}>{escape(part.text)}</text>'
            ) * bool(part.text)
        moved = f'transform="translate({part.x:g} {part.y:g}) scale({part.scale:g})"'
        if not part.name:
            return f"<g {moved}>{self.all_of(part.parts)}</g>"
        return f'<use xlink:href="#{self.define(part)}" {moved}/>'

    def define(self, group: Group) -> str:
        """Returns the id of this named group."""
        name = f"cardenvs-{group.name}"  # a notebook's pictures share one document
        if name not in self._named:
            self._named[name] = self.all_of(group.parts)
        return name


def as_svg(parts: Iterable[Part]) -> str:
    writer = Writer()
    body = writer.all_of(parts)
    return f"{OPENING}{writer.definitions()}{body}</svg>"
