"""The moments of a game that people are shown, each in any seat's view."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from cardenvs.engine.display import Tableau, marked_lines
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.scene import Scene
from cardenvs.episodes.episode import Episode
from cardenvs.render import guesses, narration


class View(NamedTuple):
    tableau: Tableau
    said: list[str]  # the move that led here, and what it brought about


class Moment(NamedTuple):
    game: LoadedGame
    scene: Scene[Any]
    twins: Sequence[Scene[Any]] = ()  # the same, with other guesses at the cards written as ?
    heading: str = ""  # of the move that led here
    is_passing: bool = False  # the next follows without a move, so nobody is to act

    @property
    def are_scores_guessed(self) -> bool:
        return any(twin.state.returns != self.scene.state.returns for twin in self.twins)

    def view(self, seat: int | None, names: Sequence[str]) -> View:
        shown = self._view(self.scene, seat, names)
        if not self.twins:
            return shown
        tableaux, said = zip(*(self._view(twin, seat, names) for twin in self.twins), strict=True)
        return View(guesses.marked(shown.tableau, tableaux), marked_lines(shown.said, said))

    def _view(self, scene: Scene[Any], seat: int | None, names: Sequence[str]) -> View:
        fields: dict[str, Any] = {**vars(scene), "seat": seat, "names": names}
        scene = Scene(**fields)  # `replace` is far slower
        tableau = self.game.spec.display.tableau(scene)
        if self.is_passing:
            tableau = replace(tableau, prompt="")
        return View(tableau, narration.last_move(self.game, scene))


def present(table: Episode, seat: int | None) -> Moment:
    twins = [twin.scene(None) for twin in table.twins()]
    return Moment(table.game, table.scene(seat), twins)


def moments(table: Episode, round_number: int | None) -> Iterator[Moment]:
    """Each deal, and the table after each move: of all rounds, or of one, counted from 1."""
    rounds, twins = table.chosen_rounds(round_number), table.twins()
    return (moment for number in rounds for moment in _of_round(table, twins, number))


def _of_round(table: Episode, twins: Sequence[Episode], number: int) -> Iterator[Moment]:
    game, display = table.game, table.game.spec.display
    scenes = table._history.round_so_far(number)
    opening = table._history.openings[number].tobytes()
    others = [
        history.round_so_far(number)
        for history in (twin._history for twin in twins)
        if number < len(history.openings) and history.openings[number].tobytes() != opening
    ]
    if dealt := display.as_dealt(scenes[0]):
        guessed = [display.as_dealt(other[0]) or other[0] for other in others]
        yield Moment(game, dealt, guessed, is_passing=True)
    headings = ["", *display.headings(scenes[:-1])]
    for at, (scene, heading) in enumerate(zip(scenes, headings, strict=True)):
        yield Moment(game, scene, [other[at] for other in others if at < len(other)], heading)
