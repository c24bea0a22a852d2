"""Rewrite the docs' tables of options, fields, events and outcomes from the code.

A table stands between a mark such as `<!-- options GAME -->` or `<!-- recipe -->`, and
`<!-- end -->`.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path

import cardenvs
from cardagents.agent.kit import kits
from cardagents.training.recipe import Recipe
from cardenvs.engine.events import COMMON_KINDS
from cardenvs.play import access

TUNED = {kit.spec.id: kit.recipe for kit in kits() if kit.recipe}

DOCS = Path(__file__).parents[1] / "docs"
_BLOCK = re.compile(r"(<!-- (\w+) (\S+ )?-->\n).*?(<!-- end -->)", re.DOTALL)


def with_fresh_tables(page: str) -> str:
    def fresh(block: re.Match[str]) -> str:
        if not block[3]:
            common = _recipe() if block[2] == "recipe" else _kinds(COMMON_KINDS)
            return f"{block[1]}{common}{block[4]}"
        table = _OF_A_GAME[block[2]]
        return f"{block[1]}{table(cardenvs.load(block[3].strip()))}{block[4]}"

    return _BLOCK.sub(fresh, page)


def _options(game: cardenvs.Game) -> str:
    rows = (
        (f"`{info.name}`", f"`{info.default}`", info.kind.accepts, info.meaning)
        for info in game.rules.describe()
    )
    return _markdown(("option", "default", "accepts", "meaning"), rows)


def _layout(game: cardenvs.Game) -> str:
    rows = (
        (
            f"`{name}`",
            f"{field.slice.start}:{field.slice.stop}",
            " x ".join(map(str, field.shape)),
            f"{field.low} to {field.high}",
            field.meaning if name in game.layout else f"`state()` only: {field.meaning}",
        )
        for name, field in game.state_layout.fields.items()
    )
    return _markdown(("field", "slice", "shape", "values", "meaning"), rows)


def _events(game: cardenvs.Game) -> str:
    return _kinds(access.spec_of(game).events.kinds)


def _kinds(kinds: Mapping[str, str]) -> str:
    return _markdown(("kind", "meaning"), ((f"`{name}`", text) for name, text in kinds.items()))


def _outcomes(game: cardenvs.Game) -> str:
    rows = (
        (
            f"`{name}`",
            "a seat, or -1" if field.is_seat else ", ".join(field.names) or "a number",
            field.meaning,
        )
        for name, field in access.spec_of(game).outcomes.fields.items()
    )
    return _markdown(("outcome", "values", "meaning"), rows)


_OF_A_GAME = {"options": _options, "layout": _layout, "events": _events, "outcomes": _outcomes}


def _recipe() -> str:
    rows = (
        (
            f"`{setting.name}`",
            f"{setting.default:,}",
            *(f"{each[setting.name]:,}" if setting.name in each else "" for each in TUNED.values()),
            setting.metadata["meaning"],
        )
        for setting in fields(Recipe)
    )
    games = (game.partition("-")[0].title() for game in TUNED)
    return _markdown(("setting", "default", *games, "meaning"), rows)


def _markdown(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(with_fresh_tables(path.read_text(encoding="utf-8")), encoding="utf-8")
