"""Events for several cards without suits."""

from cardenvs.cards.counts import lowest, one
from cardenvs.compiler.jit import jitable
from cardenvs.engine.events import EventLog, tell


@jitable
def tell_cards(log: EventLog, observer: int, kind: int, seat: int, counts: int) -> None:
    """An event for each card, from low to high, so that their order gives nothing away."""
    while counts:
        rank = lowest(counts)
        tell(log, observer, kind, seat, rank)
        counts -= one(rank)
