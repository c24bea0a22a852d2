"""How cards look and are called: with French suits, or in games in which suits play no part."""

from itertools import permutations, product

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


def french_label(action: str) -> str:
    """`transfer TH` as `transfer 10♥`, and `suit H` as `suit ♥`."""
    *words, last = action.split()
    is_card = len(last) == 2 and last[1] in _SUITS
    return " ".join([*words, french_face(last).name if is_card else SUIT_SIGNS.get(last, last)])


def french_spellings(name: str) -> list[str]:
    """Of a card, or of an action that ends in a card or a suit: `10H`, `H10`, `♥10`, `hearts`."""
    *words, last = name.split()
    if last in _SUITS:
        suit = _SUITS[last]
        return [SUIT_SIGNS[last], suit, " ".join([*words, suit])]
    if len(last) != 2:
        return []
    pairs = product({last[0], rank_face(last[0]).name}, (last[1], SUIT_SIGNS[last[1]]))
    return [" ".join([*words, *order]) for pair in pairs for order in permutations(pair)]


def rank_face(rank: str) -> Face:
    """For games in which suits play no part."""
    return _RANKS.get(rank) or plain_face(rank)


def rank_label(action: str) -> str:
    """`Tx2` as `10 10`, and `pick T` as `pick 10`."""
    rank, _, count = action.partition("x")
    if count.isdecimal():
        return " ".join([rank_face(rank).name] * int(count))
    return " ".join(rank_face(word).name for word in action.split())
