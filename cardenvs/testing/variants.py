"""The sets of options under which a game is checked."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from cardenvs.play.game import Game, load
from cardenvs.support.checks import real_number
from cardenvs.testing.trial import Announced, Policy, Trial, Unseen

_MOST_ROUNDS = 10
_LEAST_SHARE = 0.05  # of the effort, for one of many variants


def trials_of(
    game: Game | str,
    variants: Iterable[Mapping[str, Any]] | None = None,
    policy: Policy | None = None,
    unseen: Unseen | None = None,
    announced: Announced | None = None,
    effort: float = 1,
) -> list[Trial]:
    """The game itself gets the whole effort. Extremes share as much between them."""
    if not isinstance(game, Game | str):
        raise TypeError(f"game must be a Game or a registered name, not {game!r}")
    if real_number("effort", effort, 0) == 0:
        raise ValueError("effort must be more than 0")
    if announced and not unseen:
        raise TypeError("announced is of use only together with unseen")
    first = load(game) if isinstance(game, str) else game
    is_extreme = variants is None and isinstance(game, str)
    found = _extremes(first) if is_extreme else (_changed(first, v) for v in variants or ())
    others = [other for other in dict.fromkeys(found) if other != first]
    share = max(1 / max(len(others), 1), _LEAST_SHARE) if is_extreme else 1
    return [
        Trial(each, policy, unseen, announced, effort * (1 if each is first else share))
        for each in (first, *others)
    ]


def _changed(game: Game, options: Mapping[str, Any]) -> Game:
    if not isinstance(options, Mapping):
        raise TypeError(f"variants must be a list of dicts of options, not of {options!r}")
    return load(game.id, **{**game.rules, **options})


def _extremes(game: Game) -> Iterator[Game]:
    """Each option in turn at each of its extremes, or at 3 if that makes too many rounds."""
    for info in game.rules.describe():
        for extreme in info.kind.extremes:
            other = _if_valid(game, f"{info.name}={extreme}")
            if other and _is_too_long(other, game):
                other = _if_valid(game, f"{info.name}=3")
            if other and not _is_too_long(other, game):
                yield other


def _is_too_long(game: Game, default: Game) -> bool:
    return game.num_rounds > max(default.num_rounds, _MOST_ROUNDS)


def _if_valid(game: Game, setting: str) -> Game | None:
    try:
        options = game.rules.checked(game.rules.parse([setting]))
    except ValueError:  # it does not go together with the other defaults
        return None
    return load(game.id, **options)
