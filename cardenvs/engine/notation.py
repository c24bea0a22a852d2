"""How people type a game in: their spellings, the moves they leave out, the cards they lack."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Rehearsal


@dataclass(frozen=True)
class Notation:
    """Every part is optional."""

    # (a card's or an action's name): its other spellings.
    spellings: Callable[[str], Iterable[str]] = lambda name: ()
    # (the state record, the next written action): a move before it that goes without saying.
    implied: Callable[[Any, int], int | None] = lambda state, action: None
    # (a round, what is written of its deck): each way in which the deck might allow the moves.
    # One that proves wrong is passed over. Without this, unknown cards are found by trial.
    deductions: Callable[[Rehearsal, Clues], Iterator[Clues]] | None = None


def plain(text: str) -> str:
    """What is left to compare when case, spaces, hyphens and umlauts do not count."""
    letters = "".join(text.casefold().replace("-", "").split())
    return letters.replace("ö", "o").replace("ü", "u").replace("\N{COMBINING DIAERESIS}", "")


def by_spelling(spellings: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """Each name, by its `plain` spellings. A name itself always wins."""
    found = {plain(each): name for name, others in spellings.items() for each in others}
    return found | {plain(name): name for name in spellings}
