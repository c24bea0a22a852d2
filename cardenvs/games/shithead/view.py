"""A round as text."""

from cardenvs.core.contract import Scene
from cardenvs.core.counts import spell
from cardenvs.games.shithead.options import RANK_NAMES, ShitheadOptions
from cardenvs.games.shithead.state import BLIND_FAILED, BLIND_FITTED, NONE, State, face_down_card


def view(scene: Scene[ShitheadOptions]) -> list[str]:
    state: State = scene.state
    options = scene.options
    lines = [_seat(scene, seat) for seat in range(options.players)]
    lines.append(f"Pile: {_pile(state)}")
    undrawn = state.deck[state.drawn_to : 52 * options.decks]
    order = f" ({' '.join(RANK_NAMES[card] for card in undrawn)})" if len(undrawn) else ""
    lines.append(f"Draw pile: {len(undrawn)}{order if scene.seat is None else ''}")
    if state.burnt:
        lines.append(f"Burnt: {spell(state.burnt, RANK_NAMES)}")
    if scene.moves:
        lines.append(f"Last move: {_last_move(scene)}")
    if not state.still_in:
        *others, loser = state.ranking[: options.players]
        how = "" if state.turns_left else " by count"
        lines.append(
            f"Places{how}: {', '.join(f'seat {n}' for n in others)}, Shithead seat {loser}"
        )
    else:
        lines.append("Swapping" if state.swaps_left else f"Turns left: {state.turns_left}")
    return lines


def _seat(scene: Scene[ShitheadOptions], seat: int) -> str:
    state: State = scene.state
    known = state.hand[seat] if scene.seat in (None, seat) else state.known[seat]
    hand = f"{spell(known, RANK_NAMES)} {spell(state.hand[seat] - known, '?' * len(RANK_NAMES))}"
    down = [face_down_card(state, scene.rules, seat, n) for n in range(state.face_down[seat])]
    layers = {
        "hand": hand.strip(),
        "face up": spell(state.face_up[seat], RANK_NAMES),
        "face down": " ".join(RANK_NAMES[card] if scene.seat is None else "?" for card in down),
    }
    text = " | ".join(f"{name} {cards}" for name, cards in layers.items() if cards)
    return f"Seat {seat}: {text or 'out'}"


def _pile(state: State) -> str:
    if not state.pile:
        return "empty"
    run = " ".join(RANK_NAMES[state.run_rank] * state.run_length)
    counts = "nothing" if state.counts == NONE else RANK_NAMES[state.counts]
    return f"{run} on top, {counts} counts (all: {spell(state.pile, RANK_NAMES)})"


def _last_move(scene: Scene[ShitheadOptions]) -> str:
    state: State = scene.state
    _, seat, action = scene.moves[-1]
    outcome = {BLIND_FITTED: "fits", BLIND_FAILED: "fails"}.get(state.last_call[seat])
    card = f", {RANK_NAMES[state.last_rank[seat]]} {outcome}" if outcome else ""
    return f"seat {seat} {scene.action_names[action]}{card}"
