"""A round as people see it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from cardenvs.engine.bits import has, members
from cardenvs.engine.display import Display, Place, Tableau, spelt
from cardenvs.engine.scene import Scene
from cardenvs.games.schafkopf.actions import BID_NAMES, FIRST_SUIT, PASS
from cardenvs.games.schafkopf.cards import (
    CARD_NAMES,
    RAMSCH,
    SAUSPIEL,
    TRUMP,
    strength,
    suit_of,
    trumps_of,
)
from cardenvs.games.schafkopf.commentary import events
from cardenvs.games.schafkopf.options import SchafkopfOptions
from cardenvs.games.schafkopf.state import (
    AUCTION,
    KONTRA_ROUND,
    NAMING,
    NONE,
    RE_ROUND,
    SETTLED,
    TRICKS,
    State,
)
from cardenvs.games.schafkopf.wording import (
    contract_name,
    face,
    label,
    latest_trick,
    names_by_position,
    seats_by_position,
)

_PROMPTS = {
    AUCTION: "Bid or pass",
    NAMING: "Name a suit",
    KONTRA_ROUND: "Kontra?",
    RE_ROUND: "Re?",
    TRICKS: "Play a card",
    SETTLED: "",
}


def tableau(scene: Scene[SchafkopfOptions]) -> Tableau:
    seats = seats_by_position(scene)
    places = [_place(scene, seats.index(seat), seat) for seat in range(len(seats))]
    notes = [f"Stock: {scene.state.pot}"] * scene.options.stock
    trick, prompt = (latest_trick(scene), not scene.state.trick), _PROMPTS[scene.state.phase]
    return Tableau(_headline(scene), places, *trick, notes=notes, prompt=prompt)


def headings(scenes: Sequence[Scene[SchafkopfOptions]]) -> Iterator[str]:
    for state in (scene.state for scene in scenes):
        yield "Auction" if state.phase <= NAMING else f"Trick {sum(state.tricks) + 1}"


def view(scene: Scene[SchafkopfOptions]) -> list[str]:
    """The tableau as text."""
    state: State = scene.state
    shown, seats = tableau(scene), seats_by_position(scene)
    auction = list(
        takewhile(lambda move: PASS <= move.action < FIRST_SUIT, scene.moves),
    )
    lines = []
    if auction:
        said = (f"seat {move.seat} {scene.action_names[move.action]}" for move in auction)
        lines.append(f"Auction: {', '.join(said)}")
    if state.phase != AUCTION:
        lines.append(_contract(state, seats))

    cards = [f"{move.seat}:{CARD_NAMES[move.action]}" for move in scene.moves if move.action < PASS]
    for start in range(0, len(cards), 4):
        lines.append(f"Trick {start // 4 + 1}: {'  '.join(cards[start : start + 4])}")

    if not scene.moves:
        lines += _without_history(state, seats)

    for seat, place in enumerate(shown.places):
        lines.append(f"Seat {seat}: {_player(state, seats.index(seat), place)}")
    return [*lines, *shown.notes]


def _without_history(state: State, seats: list[int]) -> Iterator[str]:
    """What the record alone says of the earlier moves."""
    if state.phase == AUCTION and state.best_bid != NONE:
        yield f"Auction: seat {seats[state.declarer]} has bid {BID_NAMES[state.best_bid]}"
    for position in range(4):
        if played := members(state.dealt[position] & ~state.hand[position]):
            yield f"Seat {seats[position]} has played {' '.join(CARD_NAMES[c] for c in played)}"
    if state.trick:
        order = [(state.leader + number) % 4 for number in range(len(members(state.trick)))]
        cards = (f"{seats[each]}:{CARD_NAMES[state.last_card[each]]}" for each in order)
        yield f"Open trick: {'  '.join(cards)}"


def sorted_hand(state: State, position: int) -> list[int]:
    """Until the trumps are settled, players sort their cards as for a Sauspiel."""
    game = (SAUSPIEL, 0) if state.leader == NONE else (state.contract, state.suit)
    return list(_sorted(state.hand[position], *game))


@lru_cache(64)  # a replay asks for each hand in each view
def _sorted(hand: int, contract: int, suit: int) -> tuple[int, ...]:
    trumps = trumps_of(contract, suit)

    def order(card: int) -> tuple[int, int]:
        return (suit_of(card, trumps) + 1) % (TRUMP + 1), -strength(contract, suit, card)

    return tuple(sorted(members(hand), key=order))


def _contract(state: State, seats: list[int]) -> str:
    if state.contract == RAMSCH:
        return "Ramsch"
    if state.phase == SETTLED and state.declarer == NONE:
        return "Thrown in"
    text = f"Seat {seats[state.declarer]} plays {contract_name(state)}"
    for call, position in (("Kontra", state.kontra_by), ("Re", state.re_by)):
        if position != NONE:
            text += f", {call} by seat {seats[position]}"
    return text


def _player(state: State, position: int, place: Place) -> str:
    if position == 4:
        return place.status
    taken = f"  (tricks {state.tricks[position]}, points {state.points[position]})"
    return (spelt(place.hand, "??") or "no cards") + taken * bool(state.tricks[position])


def _headline(scene: Scene[SchafkopfOptions]) -> str:
    state: State = scene.state
    if state.contract == RAMSCH:
        return "Ramsch"
    if state.declarer == NONE:
        return "Auction" if state.phase == AUCTION else "Thrown in"
    name = names_by_position(scene)[state.declarer]
    if state.phase == AUCTION:
        return f"Auction: {BID_NAMES[state.best_bid].title()}, bid by {name}"
    doubles = ", Kontra" * (state.kontra_by != NONE) + ", Re" * (state.re_by != NONE)
    return f"{contract_name(state)}, declared by {name}{doubles}"


def _place(scene: Scene[SchafkopfOptions], position: int, seat: int) -> Place:
    state: State = scene.state
    if position == 4:
        return Place((), "deals and sits out")
    is_shown = scene.seat in (None, seat)
    hand = [CARD_NAMES[card] if is_shown else None for card in sorted_hand(state, position)]
    if state.phase == AUCTION:
        bid = BID_NAMES[state.best_bid].title() if position == state.declarer else ""
        marks = {"forehand": not position, "passed": has(state.passed, position), bid: bid}
    else:
        is_known = is_shown or state.phase == SETTLED or members(state.maybe_partner) == [position]
        is_partner = position != state.declarer and has(state.declaring, position)
        marks = {
            "declarer": position == state.declarer,
            "partner": is_partner and is_known,
            "Kontra": position == state.kontra_by,
            "Re": position == state.re_by,
            f"{state.points[position]} points": state.tricks[position],
        }
    return Place(hand, ", ".join(mark for mark, applies in marks.items() if applies))


DISPLAY = Display(tableau, events, face, label, headings)
