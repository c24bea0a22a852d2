"""A round as people see it."""

from collections.abc import Iterator
from dataclasses import replace

from cardenvs.core.contract import Scene
from cardenvs.core.counts import cards_in, spell
from cardenvs.core.display import Cards, Display, Pile, Place, Tableau, rank_face, rank_label
from cardenvs.games.president.options import PresidentOptions
from cardenvs.games.president.state import (
    DISCARDING,
    FOULED,
    GIVING,
    NONE,
    OVER,
    PASSED,
    REVOLUTION,
    TAKING,
    TRICK,
    State,
)
from cardenvs.games.president.view import exchange, is_hand_shown, marks_of, office_names

_PHASES = {
    TAKING: "Exchange: taking cards",
    GIVING: "Exchange: giving cards back",
    DISCARDING: "Exchange: discarding",
    REVOLUTION: "A revolution may be called",
    OVER: "The round is over",
}


def tableau(scene: Scene[PresidentOptions]) -> Tableau:
    state: State = scene.state
    players = scene.options.players
    places = [_place(scene, list(state.seat).index(seat)) for seat in range(players)]
    piles = []
    if state.top != NONE:
        top = [scene.card_names[scene.rules.rank_of[state.top]]] * scene.rules.count_of[state.top]
        piles.append(Pile(f"Played by {scene.names[state.seat[state.top_by]]}", top))
    if state.aside:
        is_open = scene.seat is None or scene.options.surplus == "remove_open"
        piles.append(Pile("Set aside", _cards(scene, state.aside, is_open)))
    spoken = [rank_face(card).name for card in scene.card_names]
    played = sum(state.played[:players])
    notes = [f"Played: {spell(played, spoken)}"] * bool(played)
    notes += exchange(replace(scene, card_names=spoken), scene.names)
    headline = _PHASES.get(state.phase, "A new trick" if state.top == NONE else "Beat it or pass")
    turned = " (revolution: low beats high)" * (state.reversed and state.phase != OVER)
    return Tableau(headline + turned, places, piles=piles, notes=notes)


def events(scene: Scene[PresidentOptions]) -> Iterator[str]:
    state: State = scene.state
    seat = scene.moves[-1].seat
    name, position = scene.names[seat], list(state.seat).index(seat)
    call, finish = state.last_column[position] - scene.rules.ranks, state.finish[position]
    has_played = call < 0 < state.last_value[position]
    if call == FOULED:
        yield f"{name} fouled, and dropped to the last free place"
    elif has_played and finish > 0:
        yield f"{name} went out in place {finish}"
    elif has_played and finish < 0:
        yield f"{name} finished with aces, and dropped to the last free place"
    if state.phase == OVER:
        places = zip(office_names(scene.options.players), state.ranking, strict=False)
        yield ", ".join(f"{office} {scene.names[seat]}" for office, seat in places)
    elif state.phase == TRICK and state.top == NONE and (has_played or call == PASSED):
        yield f"The trick closed, and the lead went to {scene.names[state.player]}"


def _place(scene: Scene[PresidentOptions], position: int) -> Place:
    state: State = scene.state
    finish, marks = state.finish[position], marks_of(state, position)
    if finish:
        marks = [f"out in place {finish}" if finish > 0 else "penalised"]
    if state.has_offices:
        marks.insert(0, office_names(scene.options.players)[state.office[position] - 1])
    hand = () if finish else _cards(scene, state.hand[position], is_hand_shown(scene, position))
    return Place(hand, ", ".join(marks))


def _cards(scene: Scene[PresidentOptions], counts: int, is_shown: bool) -> Cards:
    return [scene.card_names[rank] if is_shown else None for rank in cards_in(counts)]


DISPLAY = Display(tableau, events, rank_face, rank_label)
