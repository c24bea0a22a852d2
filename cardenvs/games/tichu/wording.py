"""Cards and plays in words."""

from collections.abc import Sequence

from cardenvs.cards.faces import french_face
from cardenvs.cards.spellings import french_spellings
from cardenvs.cards.suited import RANKS
from cardenvs.engine.bits import members, only, set_of
from cardenvs.engine.display import Face
from cardenvs.games.tichu.cards import CARD_NAMES, PHOENIX
from cardenvs.games.tichu.combinations import (
    BOMB,
    FULL_HOUSE,
    KIND_NAMES,
    RUN_OF_PAIRS,
    SINGLE,
    STRAIGHT,
    height_of,
    kind_of,
    length_of,
    lower_reading,
    reading,
)

RANK_NAMES = ["dog", "1", *RANKS, "dragon"]
KINDS = (
    *KIND_NAMES[SINGLE:],
    *("three of a kind", "four of a kind", "consecutive pairs", "run", "straight flush"),
    *("Paar", "Drilling", "Treppe", "Straße", "Bombe"),
)

_SPECIAL_FACES = {
    "dog": Face("Dog", "Do", figure="dog"),
    "mahjong": Face("Mah Jong", "1", figure="sparrow"),
    "phoenix": Face("Phoenix", "Ph", figure="phoenix"),
    "dragon": Face("Dragon", "Dr", figure="dragon"),
}
_SPELLINGS = {
    "dog": "dogs hound Hund Hunde",
    "mahjong": "mah-jongg majong MJ sparrow Spatz",
    "phoenix": "Ph Phönix Phenix",
    "dragon": "Dr Drache Drachen",
    "tichu": "small-tichu little-tichu kleines-Tichu",
    "grand tichu": "grand large-tichu big-tichu großes-Tichu",
    "give next": "give-it-to-the-next-seat give-to-next",
    "give previous": "give-it-to-the-previous-seat give-to-previous",
}
_WISHES = {"T": "10 ten", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
_LOW_OR_A_RANK = (
    r"[TJQKA]|(?i:.*low(er|est)?|bottom|foot|below|under|small\w*|(tief|niedrig|klein|unte)\w*|"
    r"(\d+|two|deuce|three|four|five|six|seven|eight|nine|ten|jack|queen|king|ace)('?e?s)?|[tjqk]s)"
)


def face(card: str) -> Face:
    return _SPECIAL_FACES.get(card) or french_face(card)


def spellings(name: str) -> list[str]:
    if name.startswith("wish "):
        ranks = [name[-1], *_WISHES.get(name[-1], "").split()]
        verbs = "wish", "wish for", "wish for a", "wish for an", "Wunsch"
        return [f"{verb} {rank}" for verb in verbs for rank in ranks]
    return _SPELLINGS[name].split() if name in _SPELLINGS else french_spellings(name)


def other_ending(names: Sequence[str]) -> str:
    cards = set_of(*map(CARD_NAMES.index, names))
    return _LOW_OR_A_RANK if not cards or lower_reading(cards, reading(cards, 0)) else ""


def names_of(cards: int) -> list[str]:
    return [CARD_NAMES[card] for card in members(cards)]


def spelt(cards: int) -> str:
    return " ".join(names_of(cards))


def described(cards: int, play: int) -> str:
    """With what the Phoenix makes of it, as in "5C 5D 6H phoenix, a run of pairs up to 6"."""
    kind, rank = kind_of(play), RANK_NAMES[height_of(play)]
    if kind == SINGLE:
        return spelt(cards) + f", as half a rank above {rank}" * (cards == only(PHOENIX))
    is_run = kind in (RUN_OF_PAIRS, STRAIGHT) or (kind == BOMB and length_of(play) > 4)
    how = f" up to {rank}" if is_run else f" with three of rank {rank}" * (kind == FULL_HOUSE)
    return f"{spelt(cards)}, a {KIND_NAMES[kind - 1]}{how}"


def what_beats(play: int) -> str:
    kind, length, rank = kind_of(play), length_of(play), RANK_NAMES[height_of(play)]
    if kind == BOMB:
        return f"a bomb of {length} cards above {rank}, or a longer one"
    if rank == "dragon":
        return "a bomb"
    cards = f" of {length} cards that ends" * (kind in (RUN_OF_PAIRS, STRAIGHT))
    triple = " with a triple" * (kind == FULL_HOUSE)
    return f"a {KIND_NAMES[kind - 1]}{cards}{triple} above {rank}, or any bomb"
