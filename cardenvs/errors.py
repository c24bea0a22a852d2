"""The library's own errors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

NO_ACTION = "is no action of this game"
_LONGEST_SHOWN = 100  # letters of an answer, as a language model may write pages


class IllegalAction(ValueError):
    """An action that the rules do not allow here.

    It is a `ValueError` whose message names the seat, the action and the legal actions. Nothing
    was played, at any table, except under the GPU's `step_async`.
    """


def illegal_action(
    names: Sequence[str],
    seat: int,
    action: int | str,
    legal: Sequence[int],
    row: int | None = None,
    objection: str = NO_ACTION,
) -> IllegalAction:
    def spell(action: int | str) -> str:
        if isinstance(action, str):
            shown = action[:_LONGEST_SHOWN] + "..." * (len(action) > _LONGEST_SHOWN)
            return f"{shown!r}, which {objection}"
        if not 0 <= action < len(names):
            return f"action {action}, as the ids are 0 to {len(names) - 1}"
        return f"{names[action]!r} ({action})"

    where = "" if row is None else f"row {row}: "
    if not legal:
        return IllegalAction(f"{where}the game is over, so nobody can play {spell(action)}")
    return IllegalAction(
        f"{where}seat {seat} cannot play {spell(action)}; legal: {', '.join(map(spell, legal))}"
    )


@contextmanager
def missing_extra(library: str, *extras: str) -> Iterator[None]:
    """Around the import of an optional library."""
    try:
        yield
    except ModuleNotFoundError as error:
        names = " or ".join(f"cardenvs[{extra}]" for extra in extras)
        raise ModuleNotFoundError(
            f"this needs {library}: install the extra {names}", name=error.name
        ) from error
