"""A Tichu player who makes the play that leaves the lightest hand, and spares its partner."""

from cardagents.games.tichu.hands import (
    NO_OUTLOOK,
    burden_in,
    burden_of,
    in_flushes,
    outlook_as_named,
    outlook_of,
    play_in,
    threats_to,
)
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.engine.bits import first, has, last, only, size, without_first
from cardenvs.games.tichu.cards import (
    ACE,
    ALL_CARDS,
    DOG,
    FIRST_WISH,
    GIVE_NEXT,
    GIVE_PREVIOUS,
    GRAND_TICHU,
    HAND,
    PASS,
    PHOENIX,
    PLAY,
    SUITED,
    TICHU,
    cards_of_rank,
    fives_in,
    rank_of,
)
from cardenvs.games.tichu.combinations import BOMB, SINGLE, height_of, kind_of, length_of
from cardenvs.games.tichu.state import (
    BOMBING,
    CALLS,
    EXCHANGE,
    GIFTS,
    GRAND_CALLS,
    LEADING,
    WISHING,
    Rules,
    State,
    after,
    all_played,
    gift_at,
    given_by,
    partner_of,
)
from cardenvs.games.tichu.tricks import binding_wish

_POWER_FOR_GRAND = 3  # an ace has 1, and the Phoenix and the Dragon 2
_SHORT_HAND = 8  # cards
_NEVER = -1 << 20
# In terms of a hand's burden. Like its own numbers, they were tuned in play against itself.
_LIGHT_ENOUGH_TO_CALL, _LIGHT_ENOUGH_TO_KEEP, _EACH_CARD_GONE = 16, 38, 2
_TAKING_THE_LEAD, _OVER_THE_PARTNER, _RUNNING_OUT = 20, -4, 68
_STOPPING_A_CALL, _STOPPING_A_FINISH, _OWN_CALL, _PARTNERS_CALL = 16, 20, 18, -20
_EACH_CARD_LED, _DOG_FOR_A_CALL, _BLOCKING, _BREAKING_A_FLUSH = 2, 30, 4, 20


@jitable
def choose(state: State, rules: Rules) -> int:
    if not LEADING <= state.phase <= BOMBING:
        return _choose_between_tricks(state)
    if not state.legal[0] & ALL_CARDS:
        return PLAY if state.named else PASS
    return _choose_in_a_trick(state)


@seldom
def _choose_between_tricks(state: State) -> int:
    seat, hand = state.player, state.hand[state.player]
    if state.phase == GRAND_CALLS:
        power = size(hand & cards_of_rank(ACE)) + 2 * size(hand >> PHOENIX)
        is_free = not has(state.grand_tichu, partner_of(seat))
        return GRAND_TICHU if power >= _POWER_FOR_GRAND and is_free else PASS
    if state.phase == CALLS:
        return PASS  # it can still call when it has seen its gifts
    if state.phase == EXCHANGE:
        return _gift(state, seat, hand - given_by(state, seat))
    if state.phase == WISHING:  # for what it gave to the next seat
        gift = only(state.gifts[gift_at(seat, after(seat, 1))]) & SUITED & ~all_played(state)
        return FIRST_WISH + rank_of(first(gift)) - 2 if gift else PASS
    is_next_slower = state.hand_size[after(seat, 1)] >= state.hand_size[after(seat, -1)]
    return GIVE_NEXT if is_next_slower else GIVE_PREVIOUS


@jitable
def _gift(state: State, seat: int, hand: int) -> int:
    callers, slot = state.tichu | state.grand_tichu, state.picked - GIFTS * seat
    if slot == 1 and not has(callers, seat):
        is_weak = burden_of(hand) > _LIGHT_ENOUGH_TO_KEEP
        if is_weak or has(callers, partner_of(seat)):
            return last(hand)
    cards = hand & ~(only(DOG) * (slot != 1 and has(callers, partner_of(seat))))
    best, least = first(cards), 1 << 30
    while cards:
        card, cards = first(cards), without_first(cards)
        burden = burden_of(hand - only(card)) + _BREAKING_A_FLUSH * has(in_flushes(hand), card)
        if burden < least:
            best, least = card, burden
    return best


@seldom
def _choose_in_a_trick(state: State) -> int:
    seat, hand, named, top = state.player, state.hand[state.player], state.named, state.top
    wish, cards, flushes = binding_wish(state, hand), state.legal[0] & ALL_CARDS, in_flushes(hand)
    best, least = first(cards), burden_in(NO_OUTLOOK)
    if has(state.legal[0], PASS):
        best, least = PASS, burden_of(hand)
    elif has(state.legal[0], PLAY):
        best, least = PLAY, burden_in(outlook_as_named(hand, named, top, wish))
    while cards:
        card = first(cards)
        # The other cards of a rank do no more than its first, but for a bomb.
        alike = cards_of_rank(rank_of(card)) & SUITED * (not flushes) * (card > 1)
        cards &= ~(only(card) | alike)
        outlook = outlook_of(hand, named | only(card), top, wish)
        play = play_in(outlook)
        cost = burden_in(outlook) + _BREAKING_A_FLUSH * (
            has(flushes, card) & (kind_of(play) < BOMB)
        )
        cost -= 0 if named else _merit(state, play)
        if cost < least:
            best, least = card, cost
    if best != PASS and has(state.legal[0], TICHU) and _should_call(state, seat):
        return TICHU
    return best


@jitable
def _should_call(state: State, seat: int) -> bool:
    fewest = min(state.hand_size[after(seat, 1)], state.hand_size[after(seat, -1)])
    burden = burden_of(state.hand[seat]) + _EACH_CARD_GONE * (HAND - fewest)
    is_open = size(state.still_in) == 4 and not state.tichu | state.grand_tichu
    return is_open and burden <= _LIGHT_ENOUGH_TO_CALL


@jitable
def _merit(state: State, play: int) -> int:
    """What a play is worth besides the cards that it sheds."""
    seat, callers = state.player, state.tichu | state.grand_tichu
    callers *= size(state.still_in) == 4  # later, all calls are decided
    hand, partner = state.hand[seat], partner_of(seat)
    is_safe = height_of(play) and not threats_to(play, ALL_CARDS - hand - all_played(state))
    merit = _RUNNING_OUT if is_safe and size(hand) - length_of(play) <= 1 else 0
    if not state.top:
        merit += _EACH_CARD_LED * length_of(play)
        if kind_of(play) == SINGLE and 1 in (
            state.hand_size[after(seat, 1)],
            state.hand_size[after(seat, -1)],
        ):
            merit -= _BLOCKING * (ACE - height_of(play))
        return merit + _DOG_FOR_A_CALL * (not height_of(play)) * has(callers, partner)
    merit += _OWN_CALL * has(callers, seat)
    if state.maker == partner:
        return merit + _OVER_THE_PARTNER + _PARTNERS_CALL * has(callers, partner)
    if state.maker == seat:
        return 0 if size(hand) == length_of(play) else _NEVER
    merit += _STOPPING_A_CALL * has(callers, state.maker)
    merit += _STOPPING_A_FINISH * (0 < state.hand_size[state.maker] <= _SHORT_HAND)
    if is_safe:
        is_kept = height_of(play) <= ACE  # the Dragon gives its trick away
        merit += _TAKING_THE_LEAD + fives_in(state.trick) * is_kept
    return int(merit)
