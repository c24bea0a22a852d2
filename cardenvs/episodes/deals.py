"""Deck orders that a caller gives."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from cardenvs.engine.loaded import LoadedGame
from cardenvs.support.checks import shown


def checked_deals(game: LoadedGame, deals: Iterable[Sequence[str]]) -> list[Sequence[int]]:
    if not isinstance(deals, Iterable):
        raise TypeError(f"deals must be a list with a deck order for each round, not {deals!r}")
    checked: list[Sequence[int]] = []
    for number, deal in enumerate(deals):
        if isinstance(deal, str) or not isinstance(deal, Iterable):
            raise TypeError(
                f"deals[{number}] must be a list of card names, not {deal!r}: "
                "deals holds one such list for each round"
            )
        if number == game.num_rounds:
            raise ValueError(f"deals has more deck orders than the game's {number} round(s)")
        cards = [
            shown(c) if isinstance(c, list) else str(c) for c in islice(deal, 2 * len(game.deck))
        ]
        given, wanted = Counter(cards), Counter(game.deck)
        faults = [
            f"{label}: {' '.join(wrong.elements())}"
            for label, wrong in (
                ("missing", wanted - given),
                ("surplus or unknown", given - wanted),
            )
            if wrong
        ]
        if faults:
            raise ValueError(
                f"deals[{number}] must order the deck's {len(game.deck)} cards; {'; '.join(faults)}"
            )
        checked.append([game._card_ids[card] for card in cards])
    return checked
