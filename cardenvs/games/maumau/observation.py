"""What a seat knows, as bytes. A field by seat starts with the observer and goes clockwise."""

from cardenvs.cards.drawing import DrawingView, pile_size
from cardenvs.cards.marks import mark_seat
from cardenvs.cards.padded_writes import write_padded_seats
from cardenvs.cards.places import scores_feature
from cardenvs.cards.seats import place_after
from cardenvs.cards.suited import write_cards
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below, only, size
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.layout import AMOUNT_LIMIT, feature, saturate
from cardenvs.games.maumau.turns import CARDS, Rules, State
from cardenvs.support.arrays import Bytes


class Observation:
    hand_size: int = feature("how many cards each seat has", "seats", high=CARDS)
    scores: int = scores_feature()
    hand: int = feature("the seat's own cards", CARDS)
    drawn: int = feature("the one that it has just drawn, while it may still play that", CARDS)
    top: int = feature("the top card", CARDS)
    covered: int = feature("the played cards under it", CARDS)
    unseen: int = feature("the hidden cards that may still be in the draw pile", CARDS)
    held: int = feature("the hidden cards that must be in another hand", CARDS)
    holders: int = feature("how many of `held` each seat has", "seats", high=CARDS)
    suit: int = feature("the suit in force: clubs, diamonds, hearts or spades", 4)
    owed: int = feature("the cards that the seat to act owes for 7s", high=8)
    draw_pile: int = feature("how many cards are left to draw", high=CARDS)
    dealer: int = feature("the dealer; ties in a count go to the seats just after it", "seats")
    to_act: int = feature("whose turn it is", "seats")
    phase: int = feature("a turn's beginning, after its draw, naming a suit; none when over", 3)
    turns_left: int = feature("the turns until the count, saturating", high=AMOUNT_LIMIT)
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(DrawingView, Observation):
    pass


@jitable
def unseen_by(state: State, seat: int) -> int:
    return int(below(CARDS) & ~(state.hand[seat] | state.covered | only(state.top)))


@jitable
def observe(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, players, unseen = rules.at, rules.players, unseen_by(state, seat)
    held = unseen & ~state.shuffled
    write_padded_seats(out, at.hand_size, state.hand_size, seat, players)
    write_padded_seats(out, at.scores, state.score, seat, players)
    write_cards(out, at.hand, state.hand[seat], CARDS)
    write_cards(out, at.drawn, state.drawn & state.hand[seat], CARDS)
    out[at.top + state.top] = out[at.suit + state.suit] = 1
    write_cards(out, at.covered, state.covered, CARDS)
    write_cards(out, at.unseen, unseen ^ held, CARDS)
    write_cards(out, at.held, held, CARDS)
    for slot in range(1, players):
        out[at.holders + slot] = size(state.hand[place_after(seat, slot, players)] & held)
    out[at.draw_pile] = pile_size(state, rules)
    mark_seat(out, at.dealer, seat, state.dealer, players)
    if state.player != NOBODY:
        mark_seat(out, at.to_act, seat, state.player, players)
        out[at.owed], out[at.phase + state.phase] = state.owed, 1
    out[at.turns_left], out[at.rounds_left] = saturate(state.turns_left), state.rounds_left
