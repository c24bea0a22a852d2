"""A scene in words that suit any game."""

from collections.abc import Iterable
from typing import Any

from cardenvs.engine.contract import NOBODY, SECRET
from cardenvs.engine.scene import Scene
from cardenvs.play.game import Game


def title(game: Game, scene: Scene[Any]) -> str:
    number = scene.state.round + (scene.state.player != NOBODY)
    return game._spec.name.title() + f", round {number} of {game.num_rounds}" * (
        game.num_rounds > 1
    )


def last_move(game: Game, scene: Scene[Any]) -> list[str]:
    """The move that led to the scene as its seat saw it, and then what it brought about."""
    if not scene.moves:
        return []
    display, (_, seat, action) = game._spec.display, scene.moves[-1]
    is_hidden = scene.state.shown == SECRET and scene.seat not in (None, seat)
    said = "a secret choice" if is_hidden else display.label(game.action_names[action])
    return [f"{scene.names[seat]}: {said}", *display.events(scene)]


def scores(names: Iterable[str], amounts: Iterable[float]) -> str:
    return ", ".join(
        f"{name} {signed(amount)}" for name, amount in zip(names, amounts, strict=True)
    )


def signed(score: float) -> str:
    return f"{round(score, 2):+.12g}" if round(score, 2) else "0"
