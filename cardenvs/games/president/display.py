"""A round as people see it."""

from copy import copy
from dataclasses import replace
from functools import lru_cache

from cardenvs.cards.counts import spell
from cardenvs.cards.faces import rank_face, rank_label
from cardenvs.cards.showing import cards_of
from cardenvs.engine.display import Cards, Display, Pile, Place, Tableau, spelt
from cardenvs.engine.scene import Scene
from cardenvs.games.president.commentary import (
    events,
    exchange,
    headings,
    headline,
    office_names,
    prompt,
)
from cardenvs.games.president.knowledge import dealt_to, is_shown_to
from cardenvs.games.president.options import PresidentOptions
from cardenvs.games.president.state import (
    DISCARDING,
    GIVING,
    NONE,
    OVER,
    REVOLUTION,
    TAKING,
    State,
)

_TASKS = {
    TAKING: "is taking cards",
    GIVING: "is giving cards back",
    DISCARDING: "is discarding",
    REVOLUTION: "may call a revolution",
}
_ASIDE = "Set aside"


def tableau(scene: Scene[PresidentOptions]) -> Tableau:
    state: State = scene.state
    cards, positions = tuple(scene.card_names), list(state.seat).index
    places = [_place(scene, positions(seat), cards) for seat in range(scene.options.players)]
    piles = []
    if state.top != NONE:
        top = [cards[scene.rules.rank_of[state.top]]] * scene.rules.count_of[state.top]
        piles.append(Pile(f"Played by {scene.names[state.seat[state.top_by]]}", top))
    is_down = scene.options.surplus != "remove_open"
    if state.aside:
        piles.append(Pile(_ASIDE, cards_of(cards, state.aside, scene.seat is None or not is_down)))
    notes = [f"Played: {spell(state.all_played, cards)}"] * bool(state.all_played)
    if scene.options.reseat:
        order = (scene.names[seat] for seat in state.seat[: scene.options.players])
        notes.append(f"Order of play: {', '.join(order)}")
    return Tableau(
        headline(scene),
        places,
        piles=piles,
        notes=[*notes, *exchange(scene, scene.names, is_spoken=True)],
        prompt=prompt(scene),
        face_down_piles=[len(piles) - 1] * (is_down and bool(state.aside)),
    )


def as_dealt(scene: Scene[PresidentOptions]) -> Scene[PresidentOptions] | None:
    """Whatever part of the exchange leaves no choice is over before the first move."""
    state, players = copy(scene.state), scene.options.players
    if not any(state.moved):
        return None
    state.hand = [dealt_to(state, scene.rules, position) for position in range(players)]
    state.aside = scene.rules.all_cards - sum(state.hand)
    state.received = state.moved = [0] * players
    state.partner, state.three_aces, state.open_hands = [NONE] * players, 0, 0
    return replace(scene, state=state)


def view(scene: Scene[PresidentOptions]) -> list[str]:
    """The tableau as text."""
    state: State = scene.state
    shown, players = tableau(scene), scene.options.players
    trades = exchange(scene, [f"seat {seat}" for seat in range(players)])
    lines = [line[0].upper() + line[1:] for line in trades]
    lines += [_player(scene, n, shown.places[state.seat[n]].hand) for n in range(players)]
    lines += [f"{label}: {spelt(cards)}" for label, cards in shown.piles if label == _ASIDE]
    if played := sum(state.played[:players]):
        lines.append(f"Played: {spell(played, scene.card_names)}")
    if state.reversed:
        lines.append("Revolution: low ranks beat high ones")
    if state.phase == OVER:
        places = zip(office_names(players), state.ranking, strict=False)
        lines.append(f"Places: {', '.join(f'{name} seat {seat}' for name, seat in places)}")
    elif state.phase in _TASKS:
        lines.append(f"Seat {state.player} {_TASKS[state.phase]}")
    elif state.top == NONE:
        lines.append("To beat: nothing, a new trick")
    else:
        lines.append(f"To beat: {scene.action_names[state.top]} by seat {state.seat[state.top_by]}")
    return lines


def _place(scene: Scene[PresidentOptions], position: int, cards: tuple[str, ...]) -> Place:
    state: State = scene.state
    about = scene.options.players, state.office[position], state.finish[position]
    hand = state.hand[position], is_hand_shown(scene, position)
    return _laid_out(cards, *hand, *about, *marks_of(state, position))


@lru_cache(256)  # a move changes few places, and a replay asks for all of them in each view
def _laid_out(
    cards: tuple[str, ...],
    hand: int,
    is_shown: bool,
    players: int,
    office: int,
    finish: int,
    *marks: str,
) -> Place:
    if finish:
        marks = (f"out in place {finish}" if finish > 0 else "penalised",)
    title = [office_names(players)[office - 1]] if office else []
    return Place(cards_of(cards, hand, is_shown), ", ".join((*title, *marks)))


def _player(scene: Scene[PresidentOptions], position: int, hand: Cards) -> str:
    state: State = scene.state
    seat, finish = state.seat[position], state.finish[position]
    title = f"Seat {seat}"
    if state.has_offices:
        title += f", {office_names(scene.options.players)[state.office[position] - 1]}"
    if finish > 0:
        return f"{title}: out in place {finish}"
    if finish < 0:
        held = f", holding {spelt(hand)}" * (scene.seat is None and bool(hand))
        return f"{title}: penalised for {'a foul' if hand else 'aces'}{held}"
    marks = marks_of(state, position)
    return f"{title}: {spelt(hand)}" + (f"  ({', '.join(marks)})" if marks else "")


def marks_of(state: State, position: int) -> list[str]:
    if not (state.passed | state.three_aces | state.open_hands) >> position & 1:
        return []
    marks = {
        "passed": state.passed,
        "announced three aces": state.three_aces,
        "plays open": state.open_hands,
    }
    return [mark for mark, positions in marks.items() if positions >> position & 1]


def is_hand_shown(scene: Scene[PresidentOptions], position: int) -> bool:
    """A seat that fouled keeps its cards, but shows them no longer."""
    state: State = scene.state
    if scene.seat in (None, state.seat[position]):
        return True
    viewer = list(state.seat).index(scene.seat)
    return not state.finish[position] and is_shown_to(state, scene.rules, viewer, position)


DISPLAY = Display(tableau, events, rank_face, rank_label, headings, as_dealt)
