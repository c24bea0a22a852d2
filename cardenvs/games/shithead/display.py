"""A round as people see it."""

from collections.abc import Iterator

from cardenvs.cards.counts import cards_in, spell
from cardenvs.cards.faces import rank_face, rank_label
from cardenvs.engine.display import Cards, Display, Pile, Place, Tableau, spelt
from cardenvs.engine.scene import Scene
from cardenvs.games.shithead.options import RANK_NAMES, ShitheadOptions
from cardenvs.games.shithead.pile import SEVEN, TWO
from cardenvs.games.shithead.state import BLIND_FAILED, BLIND_FITTED, NONE, State, face_down_card

_SPOKEN = [rank_face(rank).name for rank in RANK_NAMES]
_LABELS = {"pickup": "pick up the pile", "blind": "turn a card blind"}
_TURNS_WORTH_TELLING = 100


def label(action: str) -> str:
    if action.startswith("up "):
        return f"{rank_label(action.removeprefix('up '))} face up"
    return _LABELS.get(action) or rank_label(action)


def tableau(scene: Scene[ShitheadOptions]) -> Tableau:
    state: State = scene.state
    undrawn = _draw_pile(scene)
    piles = [
        Pile(f"Draw pile: {len(undrawn)}", undrawn[:1]),
        Pile(f"Pile: {len(cards_in(state.pile))}", [RANK_NAMES[state.run_rank]] * state.run_length),
    ]
    counted = {"In the pile": state.pile, "Burnt": state.burnt}
    notes = [f"{name}: {spell(cards, _SPOKEN)}" for name, cards in counted.items() if cards]
    if state.still_in and state.turns_left <= _TURNS_WORTH_TELLING:
        notes.insert(0, f"Turns until the cards are counted: {state.turns_left}")
    places = [_place(scene, seat) for seat in range(scene.options.players)]
    return Tableau(_headline(state), places, piles=piles, notes=notes)


def view(scene: Scene[ShitheadOptions]) -> list[str]:
    """The tableau as text."""
    state: State = scene.state
    shown, undrawn = tableau(scene), _draw_pile(scene)
    lines = [f"Seat {seat}: {_layers(place)}" for seat, place in enumerate(shown.places)]
    lines.append(f"Pile: {_pile(state, shown.piles[1].cards)}")
    lines.append(f"Draw pile: {len(undrawn)}" + f" ({spelt(undrawn)})" * any(undrawn))
    if state.burnt:
        lines.append(f"Burnt: {spell(state.burnt, RANK_NAMES)}")
    if scene.moves:
        lines.append(f"Last move: {_last_move(scene)}")
    if not state.still_in:
        *others, loser = state.ranking[: scene.options.players]
        how = "" if state.turns_left else " by count"
        lines.append(
            f"Places{how}: {', '.join(f'seat {n}' for n in others)}, Shithead seat {loser}"
        )
    else:
        lines.append("Swapping" if state.swaps_left else f"Turns left: {state.turns_left}")
    return lines


def events(scene: Scene[ShitheadOptions]) -> Iterator[str]:
    state: State = scene.state
    seat = scene.moves[-1].seat
    name, call, card = scene.names[seat], state.last_call[seat], _SPOKEN[state.last_rank[seat]]
    if call == BLIND_FITTED:
        yield f"The {card} fitted"
    elif call == BLIND_FAILED:
        yield f"The {card} did not fit, and {name} took the pile"
    if call in (NONE, BLIND_FITTED) and not state.pile:
        yield "The pile burnt"
    if not (state.hand[seat] or state.face_up[seat] or state.face_down[seat]):
        yield f"{name} went out in place {state.finish[seat]}"
    if not state.still_in:
        loser = scene.names[state.ranking[scene.options.players - 1]]
        how = "" if state.turns_left else ", by count when the turns ran out"
        yield f"{loser} became the Shithead{how}"


def _headline(state: State) -> str:
    if not state.still_in:
        return "The round is over"
    if state.swaps_left:
        return "The swap: choose three cards to lie face up"
    if state.counts in (NONE, TWO):
        return "Any card fits"
    return f"Play {_SPOKEN[state.counts]} or {'lower' if state.counts == SEVEN else 'higher'}"


def _place(scene: Scene[ShitheadOptions], seat: int) -> Place:
    state: State = scene.state
    known = state.hand[seat] if scene.seat in (None, seat) else state.known[seat]
    unknown = len(cards_in(state.hand[seat] - known))
    down = [face_down_card(state, scene.rules, seat, n) for n in range(state.face_down[seat])]
    place = state.finish[seat]
    status = "Shithead" if place == scene.options.players else f"place {place}" * bool(place)
    return Place(
        hand=[*[None] * unknown, *(RANK_NAMES[rank] for rank in cards_in(known))],
        status=status,
        face_up=[RANK_NAMES[rank] for rank in cards_in(state.face_up[seat])],
        face_down=_face_down(scene, down),
    )


def _draw_pile(scene: Scene[ShitheadOptions]) -> Cards:
    """From the top."""
    return _face_down(scene, scene.state.deck[scene.state.drawn_to : scene.rules.deck_size])


def _face_down(scene: Scene[ShitheadOptions], ranks: list[int]) -> Cards:
    return [RANK_NAMES[rank] if scene.seat is None else None for rank in ranks]


def _layers(place: Place) -> str:
    hand = sorted(place.hand, key=lambda card: card is None)
    layers = {"hand": hand, "face up": place.face_up, "face down": place.face_down}
    return " | ".join(f"{name} {spelt(cards)}" for name, cards in layers.items() if cards) or "out"


def _pile(state: State, run: Cards) -> str:
    if not state.pile:
        return "empty"
    counts = "nothing" if state.counts == NONE else RANK_NAMES[state.counts]
    return f"{spelt(run)} on top, {counts} counts (all: {spell(state.pile, RANK_NAMES)})"


def _last_move(scene: Scene[ShitheadOptions]) -> str:
    state: State = scene.state
    _, seat, action = scene.moves[-1]
    outcome = {BLIND_FITTED: "fits", BLIND_FAILED: "fails"}.get(state.last_call[seat])
    card = f", {RANK_NAMES[state.last_rank[seat]]} {outcome}" if outcome else ""
    return f"seat {seat} {scene.action_names[action]}{card}"


DISPLAY = Display(tableau, events, rank_face, label)
