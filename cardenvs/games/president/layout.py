"""The fields of an observation.

A field by rank has the ranks that are in the deck, from low to high. A field by seat starts with
the observer and follows the turn order. "askers" and "announcers" are the seats, or none at all
where the options make the field pointless.
"""

from cardenvs.core.layout import AMOUNT_LIMIT, feature


class Observation:
    hand: int = feature("the seat's own cards", "ranks", high="copies")
    unseen: int = feature(
        "the cards that are neither its own, nor played, nor set aside face up",
        "ranks",
        high="copies",
    )
    top: int = feature("the play to beat", "ranks", high="copies")
    played: int = feature("what each seat has played this round", "seats", "ranks", high="copies")
    last_play: int = feature(
        "each seat's latest action, if it played or asked for cards",
        "seats",
        "ranks",
        high="copies",
    )
    last_call: int = feature(
        "each seat's latest action, if it was no play: pass, pick, revolution, foul", "seats", 4
    )
    received: int = feature("what the seat got in the exchange", "ranks", high="copies")
    given: int = feature("what it gave up or discarded", "ranks", high="copies")
    holds: int = feature(
        "what it knows each seat to hold, from the exchange or because that was shown",
        "seats",
        "ranks",
        high="copies",
    )
    lacks: int = feature("the ranks that it knows each seat to lack, likewise", "seats", "ranks")
    granted: int = feature("what each seat got by asking", "askers", "ranks", high="copies")
    refused: int = feature("the ranks that each seat asked for in vain", "askers", "ranks")
    aces: int = feature("who announced three aces; who plays open", "announcers", 2)
    moved: int = feature("how many cards each seat got in the exchange", "seats", high="cards")
    owed: int = feature("how many cards the seat to act has yet to return or discard", high="cards")
    hand_size: int = feature("how many cards each seat has", "seats", high="cards")
    office: int = feature("each seat's office, from king to last", "seats", "seats")
    out: int = feature("the place, from 1, of a seat that is out", "seats", high="seats")
    penalised: int = feature("the order, from 1, of the seats' offences", "seats", high="seats")
    passed: int = feature("whose pass stands in this trick", "seats")
    top_by: int = feature("who made the play to beat", "seats")
    to_act: int = feature("whose turn it is", "seats")
    phase: int = feature("taking, giving back, discarding, trick, revolution; none when over", 5)
    reversed: int = feature("whether a revolution has reversed the ranks")
    scores: int = feature(
        "each seat's rewards so far times (players - 1), saturating",
        "seats",
        low=-AMOUNT_LIMIT,
        high=AMOUNT_LIMIT,
    )
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(Observation):
    hands: int = feature("every seat's cards", "seats", "ranks", high="copies")
    aside: int = feature("the cards set aside or lost by a foul", "ranks", high="copies")
