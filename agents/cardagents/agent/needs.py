"""What an agent declares, so that the library can ask it in the fastest way that is right."""

from dataclasses import dataclass
from typing import Literal

from cardenvs.engine.events import MAX_WINDOW, USUAL_WINDOW
from cardenvs.support.checks import flag, real_number, whole_number

_LOTS = "none", "stated", "unknown"
_HANDING_OVER = 160  # microseconds of work, from which another thread pays


@dataclass(frozen=True, kw_only=True)
class Needs:
    """What an agent needs of whoever asks it. Any agent may have one as its attribute `needs`.

    The defaults are right for every agent. One that declares less gets less, and runs faster.

    Attributes:
        events: The number of its seat's latest events without which it cannot choose.
        history: Whether it reads the past where there is one, in `turn.events` or `turn.text`.
        tables: Whether it calls `turn.table`, and must have all moves so far for that.
        memory: Whether it keeps anything from one decision to the next.
        lots: `"none"` if its seed and what its seat knows fix each choice. `"stated"` if it draws
            from its `probabilities`, by a chance that depends on the table alone. Otherwise
            `"unknown"`.
        one_thread: Whether only the caller's thread may ask it.
        cpu: Whether it takes NumPy arrays only, and no tensors from a batch on the GPU.
        python: Whether its own methods must be called. Only the built-in agents do without, as
            compiled code runs their heuristic, their search or their layers in place of those.
        microseconds: Roughly what one decision takes, by which work is shared over threads.

    Raises:
        ValueError: If a value is out of range.
        TypeError: If one has the wrong type.
    """

    events: int = 0
    history: bool = True
    tables: bool = False
    memory: bool = True
    lots: Literal["none", "stated", "unknown"] = "unknown"
    one_thread: bool = True
    cpu: bool = False
    python: bool = True
    microseconds: float = 0

    def __post_init__(self) -> None:
        whole_number("events", self.events, 0, MAX_WINDOW)
        real_number("microseconds", self.microseconds, 0)
        for name in ("history", "tables", "memory", "one_thread", "cpu", "python"):
            flag(name, getattr(self, name))
        if self.lots not in _LOTS:
            raise ValueError(f"lots accepts {', '.join(_LOTS)}, not {self.lots!r}")

    @property
    def window(self) -> int:
        """How many events it gets at a single table."""
        return max(self.events, USUAL_WINDOW * self.history)

    @property
    def is_policy(self) -> bool:
        """Whether `probabilities` tells all of its play, so that exact answers need no audit."""
        return not self.memory and self.lots != "unknown"

    @property
    def is_shareable(self) -> bool:
        """Whether its games are the same on any thread, however the deals are shared out."""
        return self.is_policy and not self.one_thread

    @property
    def fewest_for_a_thread(self) -> int | None:
        """So many of its decisions are worth handing to a thread, if any number is."""
        return int(-(-_HANDING_OVER // self.microseconds)) if self.microseconds else None

    @property
    def is_slow(self) -> bool:
        """Whether a single decision is worth handing to a thread."""
        return self.microseconds >= _HANDING_OVER


CAUTIOUS = Needs()
# Of an agent whose choice is compiled code of the library's, and a function of its seat's view.
COMPILED = Needs(history=False, memory=False, lots="none", one_thread=False, cpu=True, python=False)


def needs_of(part: object, otherwise: Needs = CAUTIOUS) -> Needs:
    """A user's object may have an attribute of that name for ends of its own."""
    needs = getattr(part, "needs", None)
    return needs if isinstance(needs, Needs) else otherwise
