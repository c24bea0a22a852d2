"""What players call the cards and the calls."""

from collections.abc import Iterator
from itertools import product

_SUIT_WORDS = {
    "E": "Eichel Eicheln acorns",
    "G": "Gras Grün Gruen Blatt Laub leaves",
    "H": "Herz Rot hearts ♥",
    "S": "Schellen Schelln Schelle Schell bells",
}
_ENGLISH_SUITS = {"E": "acorns", "G": "leaves", "H": "hearts", "S": "bells"}
_RANK_WORDS = {
    "A": "Sau Ass As Daus ace",
    "T": "Zehn Zehner ten",
    "K": "König Koenig king",
    "O": "Ober",
    "U": "Unter",
    "9": "Neun Neuner nine",
    "8": "Acht Achter eight",
    "7": "Sieben Siebener Siebner seven",
}
# Only the article tells an Ober from a Sau: der Alte, die Alte.
_NICKNAMES = {"E": "Alte Oide", "G": "Blaue Grüne Gruene", "H": "Rote", "S": "Runde"}
_SCHELLEN_SAU = "Bumpel Pumpel Pumpe Bumbl Kugel Hundsgfickte"
_CALLS = {
    "pass": "weiter weg passe passen",
    "bid sauspiel": "Rufspiel",
    "kontra": "Contra Stoß Spritze",
    "re": "Retour Rekontra",
}
# For `Notation.after`: to name a Sau is to call it.
CALLED = {"bid sauspiel": {f"{suit}A": f"suit {suit}" for suit in "EGS"}}


def spellings(name: str) -> Iterator[str]:
    yield from _CALLS.get(name, "").split()
    if name.startswith("suit "):
        for word in _SUIT_WORDS[name[-1]].split():
            yield from (word, f"suit {word}", f"auf die {word} Sau", f"mit der {word} Sau")
        for nickname in _NICKNAMES[name[-1]].split():
            yield from (f"auf die {nickname}", f"mit der {nickname}n")
        for nickname in _SCHELLEN_SAU.split() * (name == "suit S"):
            yield from (f"auf die {nickname}", f"mit der {nickname}", f"mit der {nickname}n")
    elif name[0] in _SUIT_WORDS:
        yield from _card_spellings(name[0], name[1])
        yield from _nicknames(name[0], name[1])


def _card_spellings(suit: str, rank: str) -> Iterator[str]:
    signs = ["T", "Z", "X", "10"] if rank == "T" else [rank]
    ranks = signs + _RANK_WORDS[rank].split()
    for one, other in (*product(suit, signs), *product(_SUIT_WORDS[suit].split(), ranks)):
        yield from (one + other, other + one)
    yield from (f"{each} of {_ENGLISH_SUITS[suit]}" for each in ranks)


def _nicknames(suit: str, rank: str) -> Iterator[str]:
    for word in _NICKNAMES[suit].split():
        if rank == "O":
            yield from (word, f"der {word}", f"den {word}n", f"{word}r")
        if rank == "A":
            yield from (word, f"die {word}", f"{word} Sau", f"die {word} Sau")
    for word in _SCHELLEN_SAU.split() * (suit + rank == "SA"):
        yield from (word, f"die {word}")
