"""A round as people see it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardenvs.cards.counts import cards_in, spell
from cardenvs.cards.faces import rank_face, rank_label
from cardenvs.engine.bits import members
from cardenvs.engine.display import Cards, Display, Pile, Place, Tableau, spelt
from cardenvs.engine.scene import Scene
from cardenvs.games.president.knowledge import is_shown_to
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

_TASKS = {
    TAKING: "is taking cards",
    GIVING: "is giving cards back",
    DISCARDING: "is discarding",
    REVOLUTION: "may call a revolution",
}
_ASIDE = "Set aside"
_PHASES = {
    TAKING: "Exchange: taking cards",
    GIVING: "Exchange: giving cards back",
    DISCARDING: "Exchange: discarding",
    REVOLUTION: "A revolution may be called",
    OVER: "The round is over",
}


def office_names(players: int) -> list[str]:
    """The outer offices are filled first, and any seats between them are citizens."""
    vice = players >= 4
    citizens = players - 2 - 2 * vice
    middle = ["Bürger"] * ((citizens + 1) // 2) + ["Vize-Bürger"] * (citizens // 2)
    return ["König", *["Vizekönig"] * vice, *middle, *["Vize-Arschloch"] * vice, "Arschloch"]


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
        piles.append(Pile(_ASIDE, _cards(scene, state.aside, is_open)))
    spoken = [rank_face(card).name for card in scene.card_names]
    played = sum(state.played[:players])
    notes = [f"Played: {spell(played, spoken)}"] * bool(played)
    notes += exchange(replace(scene, card_names=spoken), scene.names)
    headline = _PHASES.get(state.phase, "A new trick" if state.top == NONE else "Beat it or pass")
    turned = " (revolution: low beats high)" * (state.reversed and state.phase != OVER)
    return Tableau(headline + turned, places, piles=piles, notes=notes)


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


def exchange(scene: Scene[PresidentOptions], names: Sequence[str]) -> Iterator[str]:
    state: State = scene.state
    players, asking = scene.options.players, scene.options.take.startswith("ask")
    for office in range(players * bool(state.has_offices)):
        position, pair = state.holder[office], min(office, players - 1 - office)
        seat, is_trader = state.seat[position], pair < len(scene.options.trades())
        giver = state.seat[state.holder[players - 1 - office]]
        asked = asking and is_trader and office == pair
        if cards := state.received[position]:
            # The first citizen knows what the second takes up, but not the other way round.
            knows = (seat, giver) if is_trader or office > pair else (seat,)
            is_shown = asked or scene.seat in (None, *knows)
            source = names[giver] if is_trader else "the surplus"
            yield f"{names[seat]} got {spelt(_cards(scene, cards, is_shown))} from {source}"
        if asked and state.refused[pair]:
            ranks = " ".join(scene.card_names[rank] for rank in members(state.refused[pair]))
            yield f"{names[seat]} asked in vain for {ranks}"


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


def _player(scene: Scene[PresidentOptions], position: int, hand: Cards) -> str:
    state: State = scene.state
    seat, finish = state.seat[position], state.finish[position]
    title = f"Seat {seat}"
    if state.has_offices:
        title += f", {office_names(scene.options.players)[state.office[position] - 1]}"
    if finish > 0:
        return f"{title}: out in place {finish}"
    if finish < 0:
        return f"{title}: penalised for {'a foul' if state.hand[position] else 'aces'}"
    marks = marks_of(state, position)
    return f"{title}: {spelt(hand)}" + (f"  ({', '.join(marks)})" if marks else "")


def marks_of(state: State, position: int) -> list[str]:
    marks = {
        "passed": state.passed,
        "announced three aces": state.three_aces,
        "plays open": state.open_hands,
    }
    return [mark for mark, positions in marks.items() if position in members(positions)]


def is_hand_shown(scene: Scene[PresidentOptions], position: int) -> bool:
    state: State = scene.state
    return scene.seat in (None, state.seat[position]) or is_shown_to(
        state, scene.rules, list(state.seat).index(scene.seat), position
    )


def _cards(scene: Scene[PresidentOptions], counts: int, is_shown: bool) -> Cards:
    return [scene.card_names[rank] if is_shown else None for rank in cards_in(counts)]


DISPLAY = Display(tableau, events, rank_face, rank_label)
