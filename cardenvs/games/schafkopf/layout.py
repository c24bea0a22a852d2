"""The fields of an observation. A field by seat starts with the observer and goes clockwise."""

from cardenvs.engine.layout import AMOUNT_LIMIT, feature


class Observation:
    hand: int = feature("the seat's own cards", 32)
    trumps: int = feature("the trumps, once they are settled", 32)
    trick: int = feature("the cards in the open trick", 32)
    played: int = feature(
        "the cards that each seat has played, the open trick included", "seats", 32
    )
    last_card: int = feature("the card that each seat played last", "seats", 32)
    last_call: int = feature(
        "each seat's latest action, if it was no card: pass, bid, suit, kontra, re", "seats", 5
    )
    bids: int = feature(
        "each seat's bids: sauspiel, bettel, farbgeier, geier, farbwenz, wenz, solo, any Tout",
        "seats",
        8,
    )
    passed: int = feature("who has passed in the auction", "seats")
    phase: int = feature("auction, naming a suit, Kontra, Re, tricks; none when over", 5)
    to_act: int = feature("whose turn it is", "seats")
    forehand: int = feature("forehand; of five seats, the one before it sits out", "seats")
    declarer: int = feature("the declarer, or the holder of the best bid", "seats")
    contract: int = feature("the contract or best bid, in the order of `bids`; then Ramsch", 8)
    tout: int = feature("whether that is a Tout")
    suit: int = feature("the suit named: E, G, H, S", 4)
    sau_bound: int = feature("whether the called Sau is still bound by its rules")
    declaring: int = feature("who the seat knows to be on the declaring side", "seats")
    defending: int = feature("who the seat knows to be a defender", "seats")
    kontra: int = feature("who said Kontra", "seats")
    re: int = feature("who said Re", "seats")
    leader: int = feature("who leads or led the open trick", "seats")
    winning: int = feature("who is winning the open trick", "seats")
    lacks: int = feature("what each seat has failed to follow: E, G, H, S, trumps", "seats", 5)
    tricks: int = feature("each seat's tricks", "seats", high=8)
    points: int = feature("each seat's card points, as tens and units", "seats", 2, high=12)
    scores: int = feature(
        "each seat's rewards so far in Sauspiel prices, rounded towards zero and saturating",
        "seats",
        low=-AMOUNT_LIMIT,
        high=AMOUNT_LIMIT,
    )
    pot: int = feature("the Stock, in throw-ins' worth and saturating", high=AMOUNT_LIMIT)
    rounds_left: int = feature("the rounds after this one, saturating", high=AMOUNT_LIMIT)


class FullView(Observation):
    hands: int = feature("every seat's cards", "seats", 32)
    sides: int = feature("who is on the declaring side", "seats")
