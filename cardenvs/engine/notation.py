"""How people type a game in: their spellings, the moves they leave out, the cards they lack."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Rehearsal


@dataclass(frozen=True)
class Notation:
    """The spellings and shortcuts that people may use when they type a game in.

    Every part is optional. Case, spaces, hyphens and the dots on ö and ü never count.

    Attributes:
        spellings: `(name of a card or an action)` gives its other spellings.
        implied: `(state record, next written action)` gives the id of a move before that one
            which goes without saying, or `None`.
        deductions: `(a round's moves, what is written of its deck)` yields each way in which the
            deck might allow the moves. One that proves wrong is passed over. Without this,
            unknown cards are found by trial.
        needs: `(action name)` gives the cards that a seat must hold for it, if its label does not
            name them. That speeds the trials up.
    """

    spellings: Callable[[str], Iterable[str]] = lambda name: ()
    implied: Callable[[Any, int], int | None] = lambda state, action: None
    deductions: Callable[[Rehearsal, Clues], Iterator[Clues]] | None = None
    needs: Callable[[str], Iterable[str]] = lambda action: ()


def plain(text: str) -> str:
    """What is left to compare when case, spaces, hyphens and umlauts do not count."""
    letters = "".join(text.casefold().replace("-", "").split())
    return letters.replace("ö", "o").replace("ü", "u").replace("\N{COMBINING DIAERESIS}", "")


def by_spelling(spellings: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """Each name, by its `plain` spellings. A name itself always wins."""
    found = {plain(each): name for name, others in spellings.items() for each in others}
    return found | {plain(name): name for name in spellings}
