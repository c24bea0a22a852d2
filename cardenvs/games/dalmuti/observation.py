"""What a seat knows, as bytes. A field by seat starts with the observer, in the turn order."""

from cardenvs.cards.climbing import ClimbingRules, observe_played
from cardenvs.cards.counts import without
from cardenvs.cards.marks import mark_seat, or_zero
from cardenvs.cards.padded_writes import write_padded_counts, write_padded_seats, write_padded_set
from cardenvs.cards.places import scores_feature
from cardenvs.compiler.jit import jitable
from cardenvs.engine.contract import NOBODY, BaseRules
from cardenvs.engine.layout import AMOUNT_LIMIT, feature
from cardenvs.games.dalmuti.actions import ALL_CARDS, RANK_OF, RANKS, SIZE_OF
from cardenvs.games.dalmuti.kernel import State, given_by, partner_of
from cardenvs.support.arrays import Bytes


class Observation:
    hand: int = feature("the seat's own cards", RANKS, high=12)
    unseen: int = feature("the cards that are neither its own nor played", RANKS, high=12)
    received: int = feature("what it got in the tax", RANKS, high=2)
    given: int = feature("what it gave, or has picked to give", RANKS, high=2)
    partner_holds: int = feature("those of them that its partner must still have", RANKS, high=2)
    played: int = feature("what each seat has played this round", "seats", RANKS, high=12)
    hand_size: int = feature("how many cards each seat has", "seats", high=20)
    finish: int = feature("the place, from 1, of a seat that is out", "seats", high="seats")
    scores: int = scores_feature()
    passed: int = feature("who has passed since the last play", "seats")
    top: int = feature("the set to beat: its size, at its rank", RANKS, high=14)
    top_by: int = feature("who played it", "seats")
    first_office: int = feature("who holds it; the other offices follow in turn", "seats")
    rebel: int = feature("who called a revolution, and so was dealt both jesters", "seats")
    to_act: int = feature("whose turn it is", "seats")
    phase: int = feature("asking for a revolution, tax, tricks; none when over", 3)
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(Observation):
    hands: int = feature("every seat's cards", "seats", RANKS, high=12)


@jitable
def still_with_partner(state: State, rules: BaseRules, office: int) -> int:
    partner = partner_of(rules, office)
    return without(state.received[partner], state.played[partner])


@jitable
def observe(state: State, rules: ClimbingRules, seat: int, out: Bytes) -> None:
    at, players, viewer = rules.at, rules.players, state.position[seat]
    write_padded_counts(out, at.hand, state.hand[viewer])
    write_padded_counts(out, at.unseen, ALL_CARDS - state.hand[viewer] - state.all_played)
    write_padded_counts(out, at.received, state.received[viewer])
    write_padded_counts(out, at.given, given_by(state, rules, viewer))
    write_padded_counts(out, at.partner_holds, still_with_partner(state, rules, viewer))
    observe_played(state, rules, viewer, out)
    write_padded_seats(out, at.hand_size, state.hand_size, viewer, players)
    write_padded_seats(out, at.finish, state.finish, viewer, players)
    write_padded_seats(out, at.scores, state.score, viewer, players)
    write_padded_set(out, at.passed, state.passed, viewer, players)
    out[at.top + RANK_OF[or_zero(state.top)]] = SIZE_OF[or_zero(state.top)]
    mark_seat(out, at.top_by, viewer, state.top_by, players)
    mark_seat(out, at.first_office, viewer, 0, players)
    mark_seat(out, at.rebel, viewer, state.rebel, players)
    if state.player != NOBODY:
        mark_seat(out, at.to_act, viewer, state.turn, players)
        out[at.phase + state.phase] = 1
    out[at.rounds_left] = state.rounds_left
