"""Other worlds that a seat cannot tell from this one."""

from cardenvs.cards.counts import one, random_card, total
from cardenvs.compiler.jit import jitable
from cardenvs.engine.chance import derive
from cardenvs.games.shithead.observation import unseen_by
from cardenvs.games.shithead.options import TABLE_CARDS
from cardenvs.games.shithead.state import Rules, State, block_of


@jitable
def resample(state: State, rules: Rules, seat: int, key: int) -> None:
    """Shuffle the unseen cards. A seat may always pick up, so no play rules any card out."""
    unseen = unseen_by(state, rules, seat)
    for other in range(rules.players):
        if other != seat:
            state.hand[other] = state.known[other]
            for _ in range(state.hand_size[other] - total(state.known[other])):
                card = one(random_card(unseen, derive(key, total(unseen))))
                state.hand[other] += card
                unseen -= card
        end = block_of(state, rules, other) + TABLE_CARDS
        unseen = _fill(state, end - state.face_down[other], end, unseen, key)
    _fill(state, state.drawn_to, rules.deck_size, unseen, key)


@jitable
def _fill(state: State, start: int, end: int, unseen: int, key: int) -> int:
    for index in range(start, end):
        state.deck[index] = random_card(unseen, derive(key, total(unseen)))
        unseen -= one(state.deck[index])
    return unseen
