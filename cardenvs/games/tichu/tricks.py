"""The tricks: naming a play, the wish, and who is asked about a play.

The `questions` are bits, which are asked from the lowest up. The first four ask for a bomb, the
next four are turns, and the last asks for a bomb again. Each group begins at the play's maker.
"""

from cardenvs.compiler.intrinsics import either
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import first, has, next_from, only, size, without_first
from cardenvs.games.tichu import scoring
from cardenvs.games.tichu.cards import (
    CARDS,
    DOG,
    DRAGON,
    FIRST_WISH,
    GIVE_NEXT,
    MAH_JONG,
    PASS,
    PHOENIX,
    PLAY,
    PLAY_LOW,
    SEATS,
    TICHU,
    cards_of_rank,
    fives_in,
)
from cardenvs.games.tichu.combinations import (
    BOMB,
    PLAY_BITS,
    SINGLE,
    beats,
    height_of,
    kind_of,
    lower_reading,
    reading,
)
from cardenvs.games.tichu.naming import can_fulfil, next_cards, next_of_bombs
from cardenvs.games.tichu.state import (
    BOMBING,
    EVERYONE,
    FOLLOWING,
    GIVING,
    LEADING,
    WISHING,
    Rules,
    State,
    after,
    all_played,
    partner_of,
)


@jitable
def legal_actions(state: State, hand: int, named: int) -> int:
    """Of the seat to act, if it has this hand and has named these cards."""
    top, wish = state.top, binding_wish(state, hand)
    if state.phase == BOMBING:
        actions = next_of_bombs(hand, named, top, 0)
    else:
        actions = next_cards(hand, named, top, wish)
        if wish and top:
            actions |= next_of_bombs(hand, named, top, 0)
    if named:
        return actions | _endings(state, named, wish)
    may_pass = (top != 0) & (wish == 0)
    return actions | may_pass << PASS | has(state.may_call, state.player) << TICHU


@jitable
def binding_wish(state: State, hand: int) -> int:
    """The rank that the seat to act must play, or 0."""
    is_bound = state.wish and state.phase != BOMBING and can_fulfil(hand, state.top, state.wish)
    return state.wish if is_bound else 0


@jitable
def _endings(state: State, named: int, wish: int) -> int:
    top, play = state.top, reading(named, state.top)
    if kind_of(play) == BOMB and top:
        return beats(play, top) << PLAY
    if state.phase == BOMBING or (wish and not named & cards_of_rank(wish)):
        return 0
    is_higher = beats(play, top) | (named == only(PHOENIX))  # by half a rank
    return is_higher << PLAY | beats(lower_reading(named, play), top) << PLAY_LOW


@jitable
def name_card(state: State, card: int) -> None:
    if state.wished:
        state.order[size(all_played(state) | state.named)] = card
    state.named |= only(card)
    state.may_call &= ~only(state.player)


@jitable
def let_pass(state: State) -> None:
    if state.wish and state.phase == FOLLOWING:
        _note_unmet_wish(state)
    state.questions = without_first(state.questions)
    _ask_next(state)


@jitable
def play_ended_by(state: State, action: int) -> int:
    play = reading(state.named, state.top)
    return lower_reading(state.named, play) if action == PLAY_LOW else play


@jitable
def put_down(state: State, rules: Rules, action: int) -> None:
    seat, cards, play = state.player, state.named, play_ended_by(state, action)
    if state.wish:
        if cards & cards_of_rank(state.wish):
            state.wish = 0
        elif kind_of(play) != BOMB or not state.top:
            _note_unmet_wish(state)
    state.hand[seat] &= ~cards
    state.hand_size[seat] -= size(cards)
    state.played[seat] |= cards
    state.trick |= cards
    state.top, state.top_cards, state.maker, state.named = play, cards, seat, 0
    if not state.hand_size[seat]:
        scoring.go_out(state, seat)
    state.questions = 0
    if cards != only(DOG) and not scoring.is_decided(state):
        state.questions = _questions(state, rules)
    if has(cards, MAH_JONG) and state.questions:
        state.phase = WISHING
    else:
        _ask_next(state)


@seldom
def make_wish(state: State, action: int) -> None:
    if action != PASS:
        state.wish = state.wished = action - FIRST_WISH + 2
        for at in range(CARDS):
            state.unmet[at] = state.order[at] = 0
    _ask_next(state)


@jitable
def give_away(state: State, action: int) -> None:
    _collect(state, after(state.maker, 1 if action == GIVE_NEXT else -1))


@jitable
def yet_to_play(state: State) -> int:
    """The seats whose turn on the top play is still to come."""
    turns = state.questions >> SEATS & EVERYONE
    return (turns | turns << SEATS) >> after(0, -state.maker) & EVERYONE


@jitable
def _questions(state: State, rules: Rules) -> int:
    in_order = (state.still_in | state.still_in << SEATS) >> state.maker & EVERYONE
    others = in_order & ~1
    bombs = without_first(others) | (in_order & 1) << 2 * SEATS
    return others << SEATS | bombs * rules.out_of_turn


@jitable
def _ask_next(state: State) -> None:
    if state.questions:
        question = first(state.questions)
        state.player = after(state.maker, question)
        state.phase = either(question & SEATS, FOLLOWING, BOMBING)
    elif state.top_cards == only(DRAGON) and not scoring.is_double_victory(state):
        state.player, state.phase = state.maker, GIVING
    else:
        _collect(state, state.maker)


@jitable
def _collect(state: State, taker: int) -> None:
    state.taken[taker] += fives_in(state.trick)
    due = partner_of(state.maker) if state.top_cards == only(DOG) else state.maker
    state.trick = state.top_cards = state.top = 0
    state.player, state.phase = next_from(state.still_in, due), LEADING
    if scoring.is_decided(state):
        scoring.settle(state)


@seldom
def _note_unmet_wish(state: State) -> None:
    """All now know that the seat to act had no play with that rank."""
    if kind_of(state.top) <= SINGLE and height_of(state.top) < state.wish:
        state.lacking |= only(state.player)
    else:
        state.unable |= only(state.player)
        state.unmet[size(all_played(state))] |= state.top | only(PLAY_BITS + state.player)
