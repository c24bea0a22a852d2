"""A round as people see it, and its price in their words."""

from collections.abc import Iterator

from cardenvs.core.bits import has, members
from cardenvs.core.contract import Scene
from cardenvs.core.display import Display, Face, Place, Tableau
from cardenvs.games.schafkopf.actions import BID_NAMES, PASS
from cardenvs.games.schafkopf.cards import (
    BETTEL,
    CARD_NAMES,
    CONTRACT_NAMES,
    RAMSCH,
    SAUSPIEL,
    SUIT_NAMES,
    points_of_card,
)
from cardenvs.games.schafkopf.options import SchafkopfOptions
from cardenvs.games.schafkopf.settlement import judge, paid_laufende, tout_factor
from cardenvs.games.schafkopf.state import AUCTION, NONE, SETTLED, State
from cardenvs.games.schafkopf.view import SUITS, contract_name, seats_by_position, sorted_hand

_RANKS = {
    "A": ("Sau", "A", "ace"),
    "T": ("10", "10", None),
    "K": ("König", "K", "king"),
    "O": ("Ober", "O", "ober"),
    "U": ("Unter", "U", "unter"),
}


def face(card: str) -> Face:
    suit = SUITS[SUIT_NAMES.index(card[0])]
    name, index, figure = _RANKS.get(card[1], (card[1], card[1], None))
    return Face(f"{suit} {name}", index, suit, figure)


def label(action: str) -> str:
    if action in CARD_NAMES:
        return face(action).name
    kind, _, rest = action.partition(" ")
    if kind == "suit":
        return SUITS[SUIT_NAMES.index(rest)]
    return action if action == "pass" else (rest or kind).title()


def tableau(scene: Scene[SchafkopfOptions]) -> Tableau:
    seats = seats_by_position(scene)
    places = [_place(scene, seats.index(seat), seat) for seat in range(len(seats))]
    notes = [f"Stock: {scene.state.pot}"] * scene.options.stock
    return Tableau(
        _headline(scene), places, _latest_trick(scene), not scene.state.trick, notes=notes
    )


def events(scene: Scene[SchafkopfOptions]) -> Iterator[str]:
    state: State = scene.state
    names = _names(scene)
    if scene.moves[-1].action < PASS and not state.trick:
        points = sum(points_of_card(CARD_NAMES.index(card)) for _, card in _latest_trick(scene))
        yield f"{names[state.turn]} took the trick, with {points} points"
    if state.phase != SETTLED:
        return
    if state.contract == RAMSCH:
        yield from _ramsch(scene)
    elif state.declarer == NONE:
        stake = f", and each paid {state.price} into the Stock" if state.price else ""
        yield f"All passed: the cards were thrown in{stake}"
    else:
        yield from _settlement(scene)


def _settlement(scene: Scene[SchafkopfOptions]) -> Iterator[str]:
    state: State = scene.state
    tariff, side = scene.options.tariff, members(state.declaring)
    won, schneider, schwarz = judge(state, scene.rules)
    who = " and ".join(_names(scene)[position] for position in side)
    points = sum(state.points[position] for position in side)
    how = "" if state.tout or state.contract == BETTEL else f", taking {points} points"
    yield f"{who} {'won' if won else 'lost'} the {contract_name(state)}{how}"

    base = {SAUSPIEL: tariff.sauspiel, BETTEL: tariff.bettel}.get(state.contract, tariff.solo)
    run = paid_laufende(state) if state.contract != BETTEL else 0
    parts = [f"{CONTRACT_NAMES[state.contract].title()} {base}"]
    parts += [f"Schneider {tariff.schneider}"] * schneider
    parts += [f"Schwarz {tariff.schneider}"] * schwarz
    parts += [f"{run} Laufende {run * tariff.laufende}"] * bool(run)
    factors = ["Sie ×4" if tout_factor(state) == 4 else "Tout ×2"] * state.tout
    factors += ["Kontra ×2"] * (state.kontra_by != NONE) + ["Re ×2"] * (state.re_by != NONE)
    price = ", ".join([" + ".join(parts), *factors])
    total = f" = {abs(state.price)}" if len(parts) + len(factors) > 1 else ""
    each = "" if state.contract == SAUSPIEL else f", {'from' if won else 'to'} each of the three"
    yield f"{price}{total}{each}"
    if state.from_pot:
        yield f"{who} {'took' if won else 'doubled'} the Stock of {abs(state.from_pot)}"


def _ramsch(scene: Scene[SchafkopfOptions]) -> Iterator[str]:
    state: State = scene.state
    (position,) = members(state.paid_side)
    name, price = _names(scene)[position], f"Ramsch {scene.options.tariff.ramsch}"
    if scene.options.durchmarsch and state.tricks[position] == 8:
        yield f"{name} took every trick: Durchmarsch"
        yield f"{price}, from each of the three"
        return
    yield f"{name} lost the Ramsch with {state.points[position]} points"
    maidens = list(state.tricks[:4]).count(0) * scene.options.jungfrau
    total = f" = {-state.price}" if maidens else ""
    yield f"{price}{', Jungfrau ×2' * maidens}{total}, to each of the three"


def _headline(scene: Scene[SchafkopfOptions]) -> str:
    state: State = scene.state
    if state.contract == RAMSCH:
        return "Ramsch"
    if state.declarer == NONE:
        return "Auction" if state.phase == AUCTION else "Thrown in"
    name = _names(scene)[state.declarer]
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


def _latest_trick(scene: Scene[SchafkopfOptions]) -> list[tuple[int, str]]:
    """A full one stays on the table until the next is led."""
    cards = [(move.seat, CARD_NAMES[move.action]) for move in scene.moves if move.action < PASS]
    return cards[-(len(cards) % 4 or 4) :]


def _names(scene: Scene[SchafkopfOptions]) -> list[str]:
    return [scene.names[seat] for seat in seats_by_position(scene)]


DISPLAY = Display(tableau, events, face, label)
