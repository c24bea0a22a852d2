"""The fields of an observation.

A field by rank has the ranks that are in the deck, from low to high. A field by seat starts with
the observer and follows the turn order. "askers" and "announcers" are the seats, or none at all
where the options make the field pointless.
"""

from cardenvs.cards.places import scores_feature
from cardenvs.engine.layout import AMOUNT_LIMIT, feature
from cardenvs.games.president.options import MAX_PLAYERS


class Observation:
    hand: int = feature("the seat's own cards", "ranks", high="copies")
    unseen: int = feature(
        "the cards that are neither its own, nor played, nor set aside face up",
        "ranks",
        high="copies",
    )
    received: int = feature("what the seat got in the exchange", "ranks", high="copies")
    given: int = feature("what it gave up or discarded", "ranks", high="copies")
    played: int = feature("what each seat has played this round", "seats", "ranks", high="copies")
    holds: int = feature(
        "what it knows each other seat to hold, from the exchange or because that was shown",
        "seats",
        "ranks",
        high="copies",
    )
    lacks: int = feature("the ranks that it knows each to lack, likewise", "seats", "ranks")
    hand_size: int = feature("how many cards each seat has", "seats", high="cards")
    moved: int = feature("how many cards each seat got in the exchange", "seats", high="cards")
    office: int = feature("each seat's office, from 1 for the king", "seats", high="seats")
    finish: int = feature(
        "n for the n-th seat to go out, -n for the n-th to be penalised",
        "seats",
        low=-MAX_PLAYERS,
        high="seats",
    )
    scores: int = scores_feature()
    passed: int = feature("whose pass stands in this trick", "seats")
    last_action: int = feature(
        "each seat's latest action: the cards that it played; pass, pick, revolution or foul; "
        "negative for the card that it asked for, or for those that a foul showed it to lack",
        "seats",
        "ranks_and_calls",
        low=-8,
        high="copies",
    )
    top: int = feature("the play to beat", "ranks", high="copies")
    top_by: int = feature("who made it", "seats")
    to_act: int = feature("whose turn it is", "seats")
    phase: int = feature("taking, giving back, discarding, trick, revolution; none when over", 5)
    owed: int = feature("how many cards the seat to act has yet to return or discard", high="cards")
    reversed: int = feature("whether a revolution has reversed the ranks")
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)
    granted: int = feature("what each seat got by asking", "askers", "ranks", high="copies")
    refused: int = feature("the ranks that each seat asked for in vain", "askers", "ranks")
    aces: int = feature("who announced three aces; who plays open", "announcers", 2)


class FullView(Observation):
    hands: int = feature("every seat's cards", "seats", "ranks", high="copies")
    aside: int = feature("the cards set aside or lost by a foul", "ranks", high="copies")
