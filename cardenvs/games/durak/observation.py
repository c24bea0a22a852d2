"""What a seat knows, as bytes. A field by seat starts with the observer and goes clockwise."""

from cardenvs.cards.drawing import DrawingView, pile_size
from cardenvs.cards.marks import mark_seat
from cardenvs.cards.padded_writes import write_padded_counts, write_padded_seats
from cardenvs.cards.places import scores_feature
from cardenvs.cards.seats import place_after
from cardenvs.cards.suited import ranks_in_suit, suit_of, write_cards
from cardenvs.compiler.jit import jitable
from cardenvs.engine.bits import below
from cardenvs.engine.contract import NOBODY
from cardenvs.engine.layout import AMOUNT_LIMIT, feature, saturate
from cardenvs.games.durak.bouts import Rules, State
from cardenvs.support.arrays import Bytes


class Observation:
    trumps: int = feature("the trumps that the seat holds, and those that are unseen", 2, "ranks")
    hand_size: int = feature("how many cards each seat has", "seats", high="cards")
    scores: int = scores_feature()
    hand: int = feature("the seat's own cards", "cards")
    known: int = feature(
        "what all know each hand to hold: cards that it took, and the shown trump", "seats", "cards"
    )
    unseen: int = feature("the cards that it cannot place", "cards")
    discarded: int = feature("the cards that have left the round", "cards")
    attacks: int = feature("the bout's attacking cards", "cards")
    defences: int = feature("its beating cards", "cards")
    to_beat: int = feature("the oldest attacking card that is unbeaten", "cards")
    trump_suit: int = feature("clubs, diamonds, hearts or spades", 4)
    trump_rank: int = feature("the rank of the card that showed it", "ranks")
    talon: int = feature("how many cards are left to draw", high="cards")
    attacker: int = feature("who attacks", "seats")
    defender: int = feature("who defends", "seats")
    to_act: int = feature("whose turn it is", "seats")
    gave_up: int = feature("whether the defender has said `take`")
    room: int = feature("how many more attacking cards the bout may have", high="attacks")
    bouts_left: int = feature("the bouts until the count, saturating", high=AMOUNT_LIMIT)
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(DrawingView, Observation):
    pass


@jitable
def unseen_by(state: State, rules: Rules, seat: int) -> int:
    seen = state.hand[seat] | state.known | state.discarded | state.attacking | state.defending
    return int(below(rules.deck_size) & ~seen)


@jitable
def observe(state: State, rules: Rules, seat: int, out: Bytes) -> None:
    at, players, cards, trumps = rules.at, rules.players, rules.deck_size, suit_of(state.trump_card)
    hand, unseen = state.hand[seat], unseen_by(state, rules, seat)
    write_padded_counts(out, at.trumps, ranks_in_suit(hand, trumps))
    write_padded_counts(out, at.trumps + cards // 4, ranks_in_suit(unseen, trumps))
    write_padded_seats(out, at.hand_size, state.hand_size, seat, players)
    write_padded_seats(out, at.scores, state.score, seat, players)
    write_cards(out, at.hand, hand, cards)
    for slot in range(players):
        known = state.hand[place_after(seat, slot, players)] & state.known
        write_cards(out, at.known + slot * cards, known, cards)
    write_cards(out, at.unseen, unseen, cards)
    write_cards(out, at.discarded, state.discarded, cards)
    write_cards(out, at.attacks, state.attacking, cards)
    write_cards(out, at.defences, state.defending, cards)
    out[at.to_beat + state.attack[state.beaten]] = state.beaten < state.attacks
    out[at.trump_suit + trumps] = out[at.trump_rank + state.trump_card // 4] = 1
    out[at.talon], out[at.gave_up] = pile_size(state, rules), state.gave_up
    if state.player != NOBODY:
        mark_seat(out, at.attacker, seat, state.attacker, players)
        mark_seat(out, at.defender, seat, state.defender, players)
        mark_seat(out, at.to_act, seat, state.player, players)
        out[at.room] = state.limit - state.attacks
    out[at.bouts_left], out[at.rounds_left] = saturate(state.bouts_left), state.rounds_left
