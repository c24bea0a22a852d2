"""What a seat is shown besides the moves, and what came of a round for it."""

from cardenvs.cards.counts import gather, spell
from cardenvs.cards.places import place_of
from cardenvs.cards.seats import counted_from
from cardenvs.cards.telling import tell_cards
from cardenvs.compiler.jit import jitable
from cardenvs.engine.events import EventLog, Events, own_kinds, tell_all
from cardenvs.engine.outcomes import OutcomeField, Outcomes
from cardenvs.engine.scene import Scene
from cardenvs.games.shithead.options import RANK_NAMES, ShitheadOptions
from cardenvs.games.shithead.state import BLIND_FAILED, BLIND_FITTED, Rules, State, cards_left
from cardenvs.games.shithead.turns import playable_cards

_KINDS = {
    "dealt": "the observer is dealt a card of this rank into its hand",
    "face_up": "the seat is dealt a card of this rank face up",
    "drew": "the observer draws a card of this rank",
    "turned": "the seat turns over a face-down card of this rank",
}
DEALT, FACE_UP, DREW, TURNED = own_kinds(_KINDS)
_OUTCOMES = {
    "place": OutcomeField("from 1 for the first seat out; the last is the Shithead"),
    "role": OutcomeField("when the seat first played: 1 for the first, and last for the dealer"),
    "cards_left": OutcomeField("the cards that it still had, on the table too"),
    "by_count": OutcomeField("whether the round reached `max_turns`", ("no", "yes")),
}


def facts(scene: Scene[ShitheadOptions], seat: int) -> dict[str, str]:
    state: State = scene.state
    seen = {"hand": spell(state.hand[seat], RANK_NAMES) or "empty"}
    if not scene.moves:
        for other in range(scene.options.players):
            seen[f"seat {other} shows"] = spell(state.face_up[other], RANK_NAMES)
    elif state.last_call[mover := scene.moves[-1].seat] in (BLIND_FITTED, BLIND_FAILED):
        card = RANK_NAMES[state.last_rank[mover]]
        seen[f"seat {mover} turns"] = f"{card}, {state.face_down[mover]} left"
    return seen


@jitable
def after_deal(state: State, rules: Rules, log: EventLog) -> None:
    for observer in range(rules.players):
        tell_cards(log, observer, DEALT, observer, state.hand[observer])
        for seat in range(rules.players):
            tell_cards(log, observer, FACE_UP, seat, state.face_up[seat])


@jitable
def may_show(state: State, rules: Rules) -> bool:
    """Whether the seat may draw, or has only face-down cards."""
    is_blind = not playable_cards(state, state.player)
    return bool((state.drawn_to < rules.deck_size) | is_blind)


@jitable
def after_move(before: State, state: State, rules: Rules, log: EventLog) -> None:
    seat = before.player
    drawn = gather(state.deck, before.drawn_to, state.drawn_to - before.drawn_to)
    tell_cards(log, seat, DREW, seat, drawn)
    if state.face_down[seat] < before.face_down[seat]:
        tell_all(log, TURNED, seat, state.last_rank[seat])


@jitable
def outcome(state: State, rules: Rules, seat: int) -> tuple[int, ...]:
    role = 1 + counted_from(state.dealer + 1, seat, rules.players)
    holders = 0
    for other in range(rules.players):
        holders += cards_left(state, other) > 0
    return 1 + place_of(state.ranking, seat), role, cards_left(state, seat), int(holders > 1)


EVENTS = Events(_KINDS, after_deal, after_move, lambda setup: len(setup.deck), may_show)
OUTCOMES = Outcomes(_OUTCOMES, outcome)
