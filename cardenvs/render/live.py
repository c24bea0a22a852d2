"""One seat's view of a round that is still being played, for a page that follows it."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

from cardenvs.compiler.records import copied
from cardenvs.engine.display import Tableau
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.scene import Scene
from cardenvs.episodes.episode import Episode
from cardenvs.render import narration

_MOST_RECALLED = 24  # moves under one heading


class Told(NamedTuple):
    """A move as the seat saw it."""

    said: list[str]  # the move, and what it brought about
    cards: list[str]


class LiveRound:
    """It looks at each move once."""

    def __init__(self, table: Episode, number: int, seat: int, names: list[str]) -> None:
        self.table, self.number, self._seat, self._names = table, number, seat, names
        self._states = copied(table._history.openings[number])
        self._scenes = [replace(table._history.scene(self._states, number, seat), names=names)]
        self._told: list[Told | None] = []  # None within a play, and for a quiet move
        self._begun = 0  # actions of a play

    def catch_up(self) -> Scene[Any]:
        """Returns the scene after the round's latest move."""
        history = self.table._history
        most = len(history.moves)
        for scene in history.latest_scenes(self._states, self.number, self._seat, most):
            self._scenes.append(scene := replace(scene, names=self._names))
            self._told.append(self._tell(scene))
        return self._scenes[-1]

    def _tell(self, scene: Scene[Any]) -> Told | None:
        game, actions = self.table.game, self._begun + 1
        self._begun = actions * game.spec.is_mid_play(scene.state, scene.rules)
        if self._begun or game.spec.display.is_quiet(scene):
            return None
        made = [] if narration.is_last_move_hidden(scene) else scene.moves[-actions:]
        cards = cards_of(game, [move.action for move in made])
        return Told(narration.last_move(game, scene, actions), cards)

    def tableau(self) -> Tableau:
        """Its headline tells of the move to come, as a prompt's does."""
        display, scene = self.table.game.spec.display, self._scenes[-1]
        tableau = display.tableau(scene)
        return replace(tableau, headline=display.for_prompts(scene, tableau).headline)

    def latest_moves(self) -> list[tuple[str, list[Told]]]:
        """Under the last two headings, such as those of this trick and the one before."""
        headings = self.table.game.spec.display.headings(self._scenes[:-1])
        groups = groupby(zip(headings, self._told, strict=True), lambda pair: pair[0])
        listed = [(heading, [told for _, told in pairs if told]) for heading, pairs in groups]
        return [(heading, moves[-_MOST_RECALLED:]) for heading, moves in listed[-2:] if moves]


def cards_of(game: LoadedGame, actions: Iterable[int]) -> list[str]:
    """Those that their labels name."""
    labels = (game.spec.display.label(game.action_names[action]) for action in actions)
    parts = ([label] if label in game.card_names else label.split() for label in labels)
    return [word for words in parts for word in words if word in game.card_names]
