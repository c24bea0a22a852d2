"""Events for several cards at once. They go from low to high, so their order tells nothing."""

from cardenvs.cards.counts import lowest, one
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import first, without_first
from cardenvs.engine.events import EventLog, tell


@jitable
def tell_cards(log: EventLog, observer: int, kind: int, seat: int, counts: int) -> None:
    while counts:
        rank = lowest(counts)
        tell(log, observer, kind, seat, rank)
        counts -= one(rank)


@jitable
def tell_set(log: EventLog, observer: int, kind: int, seat: int, cards: int) -> None:
    while cards:
        tell(log, observer, kind, seat, first(cards))
        cards = without_first(cards)
