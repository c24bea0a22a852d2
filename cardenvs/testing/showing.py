"""The game's `display` and `view` cope with every position."""

from itertools import islice
from xml.etree import ElementTree

from cardenvs.play.table import Table
from cardenvs.render import narration
from cardenvs.testing.faults import Fault
from cardenvs.testing.trial import Trial, last, positions


def display(trial: Trial) -> int:
    """Every move is told, a secret one only to its mover, and positions are drawn."""
    game, looked = trial.game, 0
    for seed in trial.seeds(1):
        for table in islice(positions(game.table(seed + 5), seed), trial.scaled(300)):
            if table._history.moves:
                _tell(table)
            if looked % (3 if trial.is_short else 40) == 0:
                _draw(table)
            looked += 1
        _draw(last(positions(table)))
    return looked


def _tell(table: Table) -> None:
    game, (_, mover, action) = table.game, table._history.moves[-1]
    scenes = [table.last_scene(seat) for seat in (mover, mover - 1 if mover else 1)]
    own, others = (narration.last_move(game, scene) for scene in scenes)
    if not all(isinstance(line, str) for line in own + others):
        raise Fault(f"the display's events must be text, not {own[1:]}", table)
    said = f"Seat {mover}: {game.spec.display.label(game.action_names[action])}"
    if own[0] != said or (others[0] == said) != (scenes[0].state.shown == action):
        raise Fault(f"the mover is told {own[0]!r}, and the others {others[0]!r}", table, mover)


def _draw(table: Table) -> None:
    for seat in (None, len(table._history.moves) % table.game.num_players):
        table.render(seat)
        checked_svg(table, seat)


def checked_svg(table: Table, seat: int | None) -> str:
    try:
        ElementTree.fromstring(svg := table.picture(seat).svg())
    except ElementTree.ParseError as error:
        raise Fault(f"the picture is not valid SVG: {error}", table, seat) from error
    return svg
