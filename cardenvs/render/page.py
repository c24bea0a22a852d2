"""A game as one HTML page that needs nothing else. Its script draws it from the game's data."""

import json
from collections.abc import Iterable, Mapping
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from cardenvs.engine.loaded import LoadedGame
from cardenvs.episodes.episode import Episode
from cardenvs.render import art, guesses, narration
from cardenvs.render.frames import Frames
from cardenvs.render.moments import moments
from cardenvs.render.svg import Writer
from cardenvs.support.file_kinds import FileKind
from cardenvs.support.files import PathLike, write_whole

MAX_MOVES = 5000
PAGE = FileKind.beginning_with(
    "a replay page",
    rb"<!doctype html>.*default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'",
)
_SCRIPTS = ("game.js", "table.js", "analysis.js", "plot.js", "controls.js")


def save_page(
    table: Episode,
    path: PathLike,
    round_number: int | None,
    analysis: Mapping[str, Any] | None = None,
) -> None:
    PAGE.check_may_replace(path)
    write_whole(path, replay_page(table, round_number, analysis))


def check_page(table: Episode, path: PathLike, round_number: int | None) -> None:
    """Before an analysis, which takes long."""
    _check_length(table, round_number)
    PAGE.check_output(path)


def _check_length(table: Episode, round_number: int | None) -> None:
    rounds = table.chosen_rounds(round_number)
    if (moves := sum(move[0] in rounds for move in table._history.moves)) > MAX_MOVES:
        advice = ": pick one round" * (len(rounds) > 1)
        raise ValueError(f"a page holds at most {MAX_MOVES:,} moves, not {moves:,}{advice}")


def replay_page(
    table: Episode, round_number: int | None, analysis: Mapping[str, Any] | None = None
) -> str:
    """`analysis` is as from `cardagents.Analysis.to_dict`."""
    _check_length(table, round_number)
    game, display = table.game, table.game.spec.display
    names, writer = narration.short_names(table.names), Writer()
    frames = Frames(game, names)
    data = frames.data(moments(table, round_number))
    data |= {"names": names, "fullNames": table.names, "faces": _faces(game, frames.cards, writer)}
    data["digits"] = narration.digits_of_values(game)
    if analysis:
        data |= {
            "analysis": analysis,
            "hasCopies": len(game.deck) > len(game.card_names),
            "actionLabels": [(name, display.label(name)) for name in game.action_names],
            "cardNames": game.card_names,
        }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Template(_source("page.html")).substitute(
        title=escape(f"{game.spec.title}: {', '.join(names)}"),
        note=escape(table.note),
        warning=f"{guesses.WARNING}." * table.has_guessed_cards,
        art=writer.definitions(),
        style=_source("page.css"),
        script="\n".join(map(_source, _SCRIPTS)),
        data=text.replace("<", "\\u003c"),  # so that nothing in it can close the script
    )


def _faces(game: LoadedGame, cards: Iterable[str | None], writer: Writer) -> list[dict[str, Any]]:
    faces: list[dict[str, Any]] = []
    for card in cards:
        name, is_guess = guesses.unmarked(card or "")
        face = game.spec.display.face(name) if card else None
        faces.append({"art": writer.define(art.unlettered(face))})
        if face:
            lettering = {"corner": face.corner, "colour": art.COLOURS[face.suit]}
            faces[-1] |= {"name": face.name, **lettering, "isGuess": is_guess}
    return faces


def _source(name: str) -> str:
    return (files(__package__) / "web" / name).read_text(encoding="utf-8")
