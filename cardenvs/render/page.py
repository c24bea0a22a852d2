"""A game as one HTML page that needs nothing else."""

import json
from dataclasses import replace
from html import escape
from importlib.resources import files
from string import Template

from cardenvs.play.table import Table
from cardenvs.render import narration
from cardenvs.render.seating import draw
from cardenvs.render.svg import OPENING, Writer
from cardenvs.support.files import PathLike, check_holds_no_record, write_whole

MAX_MOVES = 5000


def save_page(table: Table, path: PathLike, round_number: int | None) -> None:
    check_holds_no_record(path)
    write_whole(path, replay_page(table, round_number))


def replay_page(table: Table, round_number: int | None) -> str:
    game, history = table.game, table._history
    rounds = history.chosen_rounds(round_number)
    if (moves := sum(move[0] in rounds for move in history.moves)) > MAX_MOVES:
        advice = ": pick one round" * (len(rounds) > 1)
        raise ValueError(f"a page holds at most {MAX_MOVES:,} moves, not {moves:,}{advice}")

    writer, pieces, frames = Writer(), dict[str, int](), []
    for scene in table._scenes(rounds):
        views = []
        for seat in (None, *range(game.num_players)):
            view = replace(scene, seat=seat)
            drawn = [pieces.setdefault(writer.one(part), len(pieces)) for part in draw(game, view)]
            said = narration.last_move(game, view) or [f"{narration.title(game, view)}: the deal"]
            views.append({"pieces": drawn, "said": ". ".join(said)})
        frames.append({"move": scene.state.moves, "views": views})

    data = json.dumps({"pieces": list(pieces), "frames": frames}, separators=(",", ":"))
    labels = enumerate(["All cards", *table.names])
    template = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
    return Template(template).substitute(
        title=escape(f"{game._spec.name.title()}: {', '.join(table.names)}"),
        note=escape(table.note),
        views="".join(f'<button data-view="{n}">{escape(label)}</button>' for n, label in labels),
        picture=f'{OPENING}{writer.definitions()}<g id="scene"></g></svg>',
        data=data.replace("<", "\\u003c"),  # so that nothing in it can close the script
    )
