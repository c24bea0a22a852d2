"""A scene in words that suit any game."""

from collections.abc import Iterable, Sequence
from typing import Any

from cardenvs.engine.contract import NOBODY, SECRET
from cardenvs.engine.display import Tableau
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.scene import Scene
from cardenvs.engine.whole_plays import label_of


def title(game: LoadedGame, scene: Scene[Any]) -> str:
    number = scene.state.round + (scene.state.player != NOBODY)
    return game.spec.title + f", round {number} of {game.num_rounds}" * (game.num_rounds > 1)


def is_last_move_hidden(scene: Scene[Any]) -> bool:
    return scene.state.shown == SECRET and scene.seat not in (None, scene.moves[-1].seat)


def last_move(game: LoadedGame, scene: Scene[Any], actions: int = 1) -> list[str]:
    """The move that led to the scene as its seat saw it, and then what it brought about.

    A whole play is the last so many `actions`.
    """
    if not scene.moves:
        return []
    made = [move.action for move in scene.moves[-actions:]]
    said = "a secret choice" if is_last_move_hidden(scene) else label_of(game, made)
    return [f"{scene.names[scene.moves[-1].seat]}: {said}", *game.spec.display.events(scene)]


def to_act(scene: Scene[Any], tableau: Tableau) -> str:
    seat = scene.state.player
    return (
        f"{scene.names[seat]} to act: {tableau.prompt}" if tableau.prompt and seat != NOBODY else ""
    )


def short_names(names: Sequence[str], room: int = 24) -> list[str]:
    """One that is cut, or that two seats share, ends in its seat's number."""
    shortened = []
    for seat, name in enumerate(names):
        if len(name) > room or names.count(name) > 1:
            number = f" #{seat}"
            name = _cut(name.removesuffix(number), room - len(number)) + number
        shortened.append(name)
    return shortened


def _cut(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: max(room - 1, 1)]}…"


def digits_of_values(game: LoadedGame) -> int:
    """After the point, for an expected reward."""
    return 1 if game.reward_range[1] > 10 else 3


def scores(names: Iterable[str], amounts: Iterable[float]) -> str:
    return ", ".join(
        f"{name} {signed(amount)}" for name, amount in zip(names, amounts, strict=True)
    )


def signed(score: float) -> str:
    return f"{round(score, 2):+.12g}" if round(score, 2) else "0"
