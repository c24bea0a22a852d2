"""The fields of an observation.

A field by rank goes from 2 to A. A field by seat starts with the observer and goes clockwise.
"""

from cardenvs.cards.places import scores_feature
from cardenvs.engine.layout import AMOUNT_LIMIT, feature
from cardenvs.games.shithead.options import RANKS, TABLE_CARDS

TURN_DIGITS = 5


class Observation:
    hand: int = feature("the seat's own hand", RANKS, high="copies")
    unseen: int = feature("the cards that it cannot place", RANKS, high="copies")
    pile: int = feature("the pile's cards", RANKS, high="copies")
    burnt: int = feature("the burnt cards", RANKS, high="copies")
    face_up: int = feature("each seat's face-up cards", "seats", RANKS, high=TABLE_CARDS)
    known: int = feature(
        "what all know each hand to hold, from the swap and from pick-ups",
        "seats",
        RANKS,
        high="copies",
    )
    hand_size: int = feature("how many cards each hand has", "seats", high="cards")
    face_down: int = feature("how many face-down cards each seat has", "seats", high=TABLE_CARDS)
    out: int = feature("the place, from 1, of a seat that is out", "seats", high="seats")
    scores: int = scores_feature()
    run: int = feature("the cards of one rank that lie on top of the pile", RANKS, high=3)
    counts: int = feature("the card that counts: the topmost that is not transparent", RANKS)
    last_cards: int = feature(
        "what each seat played, turned over or laid face up with its latest action",
        "seats",
        RANKS,
        high="copies",
    )
    last_call: int = feature(
        "each seat's latest action, if it was no play: up, blind that fitted, blind that failed, "
        "pickup",
        "seats",
        4,
    )
    dealer: int = feature("the dealer; ties in a count go to the seats just after it", "seats")
    to_act: int = feature("whose turn it is", "seats")
    swapping: int = feature("whether the swap is going on")
    draw_pile: int = feature("how many cards are left to draw", high="cards")
    turns_left: int = feature(
        "the turns until the count, as decimal digits from the units up", TURN_DIGITS, high=10
    )
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(Observation):
    hands: int = feature("every hand", "seats", RANKS, high="copies")
    face_down_cards: int = feature(
        "each seat's face-down cards, the next one first", "seats", TABLE_CARDS, RANKS
    )
    undrawn: int = feature("the draw pile's cards", RANKS, high="copies")
    draw_order: int = feature(
        "the draw pile from the top, as 1 for a 2 up to 13 for an ace", "draws", high=RANKS
    )
