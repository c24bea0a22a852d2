"""How cards look: with French suits, or in games in which suits play no part."""

from cardenvs.engine.display import Face, plain_face

_RANKS = {
    "T": Face("10", "10"),
    "J": Face("J", "J", figure="unter"),
    "U": Face("U", "U", figure="unter"),
    "Q": Face("Q", "Q", figure="queen"),
    "O": Face("O", "O", figure="ober"),
    "K": Face("K", "K", figure="king"),
    "A": Face("A", "A", figure="ace"),
    "X": Face("Joker", "★", figure="joker"),
    "R": Face("Red Joker", "★", "Herz", "joker"),
}
_SUITS = {"C": "Clubs", "D": "Diamonds", "H": "Hearts", "S": "Spades"}
SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def french_face(card: str) -> Face:
    """`TH` is the 10♥."""
    rank = rank_face(card[0])
    return rank._replace(name=rank.name + SUIT_SIGNS[card[1]], suit=_SUITS[card[1]])


def rank_face(rank: str) -> Face:
    """For games in which suits play no part."""
    return _RANKS.get(rank) or plain_face(rank)


def rank_label(action: str) -> str:
    """`Tx2` as `T T`."""
    rank, _, count = action.partition("x")
    return " ".join([rank] * int(count)) if count.isdecimal() else action
