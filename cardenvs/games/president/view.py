"""A round as text."""

from collections.abc import Iterator, Sequence

from cardenvs.core.bits import members
from cardenvs.core.contract import Scene
from cardenvs.core.counts import spell
from cardenvs.games.president.knowledge import is_shown_to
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


def office_names(players: int) -> list[str]:
    """The outer offices are filled first, and any seats between them are citizens."""
    vice = players >= 4
    citizens = players - 2 - 2 * vice
    middle = ["Bürger"] * ((citizens + 1) // 2) + ["Vize-Bürger"] * (citizens // 2)
    return ["König", *["Vizekönig"] * vice, *middle, *["Vize-Arschloch"] * vice, "Arschloch"]


def view(scene: Scene[PresidentOptions]) -> list[str]:
    state: State = scene.state
    players = scene.options.players
    lines = [*map(_capitalised, exchange(scene, [f"seat {n}" for n in range(players)]))]
    lines += [_player(scene, position) for position in range(players)]
    if state.aside:
        is_shown = scene.seat is None or scene.options.surplus == "remove_open"
        lines.append(f"Set aside: {_cards(scene, state.aside, is_shown)}")
    if played := sum(map(int, state.played[:players])):
        lines.append(f"Played: {_cards(scene, played, True)}")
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
            yield f"{names[seat]} got {_cards(scene, cards, is_shown)} from {source}"
        if asked and state.refused[pair]:
            ranks = " ".join(scene.card_names[rank] for rank in members(state.refused[pair]))
            yield f"{names[seat]} asked in vain for {ranks}"


def _player(scene: Scene[PresidentOptions], position: int) -> str:
    state: State = scene.state
    seat, finish = state.seat[position], state.finish[position]
    title = f"Seat {seat}"
    if state.has_offices:
        title += f", {office_names(scene.options.players)[state.office[position] - 1]}"
    if finish > 0:
        return f"{title}: out in place {finish}"
    if finish < 0:
        return f"{title}: penalised for {'a foul' if state.hand[position] else 'aces'}"
    cards = _cards(scene, state.hand[position], is_hand_shown(scene, position))
    marks = marks_of(state, position)
    return f"{title}: {cards}" + (f"  ({', '.join(marks)})" if marks else "")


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


def _capitalised(line: str) -> str:
    return line[0].upper() + line[1:]


def _cards(scene: Scene[PresidentOptions], counts: int, is_shown: bool) -> str:
    return spell(counts, scene.card_names if is_shown else "?" * len(scene.card_names))
