"""How cards look and are called in games in which suits play no part."""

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


def rank_face(rank: str) -> Face:
    """For games in which suits play no part."""
    return _RANKS.get(rank) or plain_face(rank)


def rank_label(action: str) -> str:
    """`Tx2` as `10 10`, and `pick T` as `pick 10`."""
    rank, _, count = action.partition("x")
    if count.isdecimal():
        return " ".join([rank_face(rank).name] * int(count))
    return " ".join(rank_face(word).name for word in action.split())
