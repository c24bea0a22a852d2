"""What people call cards and common moves, in English, German and Russian."""

# ruff: noqa: RUF001, RUF003

import re
from collections.abc import Iterator
from itertools import product

from cardenvs.cards.faces import SUIT_SIGNS

# The Cyrillic Т is the ace, though it looks like the T of a ten.
_LETTERS = {"T": "T 10", "J": "J B В", "Q": "Q D Д", "K": "K К", "A": "A Т А"}
_RANK_WORDS = {
    "1": "one Eins",
    "2": "two deuce Zwei двойка",
    "3": "three Drei тройка",
    "4": "four Vier четвёрка",
    "5": "five Fünf Fuenf пятёрка",
    "6": "six Sechs шестёрка шесть",
    "7": "seven Sieben Siebener семёрка семь",
    "8": "eight Acht Achter восьмёрка восемь",
    "9": "nine Neun Neuner девятка девять",
    "T": "ten Zehn Zehner десятка десять",
    "10": "ten Zehn",
    "11": "eleven Elf",
    "12": "twelve Zwölf Zwoelf",
    "J": "jack knave Bube Bauer валет",
    "Q": "queen Dame дама",
    "K": "king König Koenig король",
    "A": "ace Ass As туз",
    "X": "joker jester Narr джокер",
    "R": "red-joker roter-Joker",
}
# The English plural comes first, and then its singular.
_SUIT_WORDS = {
    "C": "clubs club Kreuz Treff треф трефы крести крестей",
    "D": "diamonds diamond Karo бубен бубны буби бубей",
    "H": "hearts heart Herz червей черви червы",
    "S": "spades spade Pik пик пики",
}
_RUSSIAN_SUITS = {"C": "т", "D": "б", "H": "ч", "S": "п"}
_JOKERS = ["X", "joker", "jester"]
_COUNTS = ["one single", "two pair-of double zwei", "three triple drei", "four vier"]
_COUNTS += ["five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_GERMAN_PLURALS = {"T": "Zehnen", "J": "Buben", "Q": "Damen", "K": "Könige Koenige", "A": "Asse"}
_CALLS = {
    "pass": "passe passen weiter done пас бито отбой",
    "take": "pick-up pick-it-up pick-them-up nehmen aufnehmen беру взять взял",
    "draw": "draw-a-card ziehen ziehe Karte-ziehen",
    "pickup": "take take-the-pile aufnehmen nehmen",
    "transfer": "transfer transfer-with schieben перевод перевожу",
    "suit": "suit suit-of wish Farbe Wunsch масть",
    "pick": "pick take give discard ask-for",
}

# For `Notation.ignored`. A small s is a suit only beside another small one, as `7s` are sevens.
ANY_SUIT = (
    r"[♣♦♥♠]|(?<=[\dTJQKA])[CDHScdh]\b|(?<=[\dTJQKA])s(?=,? (?:10|[\dTJQKA])[cdh]\b)"
    r"|(?:(?<=[\dTJQKA][cdh] [\dTJQKA])|(?<=[\dTJQKA][cdh], [\dTJQKA])|(?<=10[cdh] 10))s\b"
    r"|(?i:\bof (?:club|diamond|heart|spade)s\b|\b(?:kreuz|karo|herz|pik)\b-?)"
)
# Likewise: what joins jesters to a set, as in "two 9s with a jester" and `9x2+X`.
BEFORE_JOKERS = (
    r"(?i)(?:(?<=[\ds] )(?:and|with|plus|\+)|(?<=[\ds])\+) ?(?:a |one )?"
    r"(?=(?:two |both |2 )?(?:jokers?|jesters?|x)\b)"
)
# For `Notation.amounts`: a number, a lone capital or sign, or a word for either.
AMOUNTS = (
    r".*\d.*|[B-HJ-Z*+]|(?i:x|true|one|plus|twin|twice|thrice|both|all|another|more|second|(?:pair|paar|doub|dopp"
    r"|trip|quad|wild|joker|jester|narr|zwei|drei|vier|beide)\w*|"
    + "|".join(words.split()[0] for words in _COUNTS[1:])
    + ")"
)


def french_spellings(name: str) -> list[str]:
    """Of a card such as `TH`, or of an action such as `transfer TH`, `suit H` or `pass`."""
    verb, _, last = name.rpartition(" ")
    if last in _SUIT_WORDS:
        forms, verbs = [SUIT_SIGNS[last], *_SUIT_WORDS[last].split()], ["", *_calls(verb)]
        return [*_joined(verbs, forms), *_joined(verbs[1:], [last])]
    if len(last) == 2 and last[1] in _SUIT_WORDS:
        return _joined(_calls(verb), _french_card(last[0], last[1]))
    return _calls(name)


def _french_card(rank: str, suit: str) -> list[str]:
    letters, words = _letters(rank), _RANK_WORDS[rank].split()
    plural, singular, *foreign = _SUIT_WORDS[suit].split()
    ranks = [*letters, *words]
    pairs = [
        *product(ranks, [SUIT_SIGNS[suit], plural, *foreign]),
        *product(letters, [suit]),
        # Not with a letter, as "a heart" is no ace.
        *product([*words, *filter(str.isdecimal, letters)], [singular]),
    ]
    return [
        *(f"{one} {other}" for pair in pairs for one, other in (pair, pair[::-1])),
        *_joined(ranks, [f"of {plural}", f"of {singular}", _RUSSIAN_SUITS[suit]]),
    ]


def rank_spellings(name: str) -> list[str]:
    """Where suits play no part: of a card, a set such as `Tx2` or `9x2+1`, or another action."""
    verb, _, last = name.rpartition(" ")
    if last in _RANK_WORDS:
        forms = _ranks(last)
        return _joined(_calls(verb), forms) + _joined(forms, ["face up"] * (verb == "up"))
    if not (parts := re.fullmatch(r"(\w+)x(\d+)(?:\+(\d))?", name)):
        return _calls(name)
    rank, count, jokers = parts[1], int(parts[2]), int(parts[3] or 0)
    if not jokers:
        # "Kings" alone could be any number of them, so it is a spelling of each and is refused.
        return [*_sets(rank, count), *filter(_is_no_rank, _plurals(rank))]
    own, wild = list(_sets(rank, count)), [" ".join([each] * jokers) for each in _JOKERS]
    counted = _joined(["two", "both", "2"], _plurals("X")[:2]) if jokers > 1 else ["a jester"]
    return _joined(own, wild + counted) + _joined(wild, own[:1])


def _sets(rank: str, count: int) -> Iterator[str]:
    yield from (" ".join([form] * count) for form in _ranks(rank))
    yield from (f"{letter}x{count}" for letter in _letters(rank))
    if rank in _GERMAN_PLURALS:  # not for a number, as `3x2` is two 3s
        yield from _joined([f"{count}x"], [*_ranks(rank), *_plurals(rank)])
    counts = [str(count), *"".join(_COUNTS[count - 1 : count]).split()]
    if count > 1:
        yield from _joined(counts, _plurals(rank))
    else:
        yield from _joined(counts[1:], _ranks(rank))


def _ranks(rank: str) -> list[str]:
    return [*_letters(rank), *_RANK_WORDS[rank].split()]


def _letters(rank: str) -> list[str]:
    return _LETTERS.get(rank, rank).split()


def _plurals(rank: str) -> list[str]:
    english = _RANK_WORDS[rank].split()[: 1 + (rank == "X")]
    signs = [each for each in _letters(rank) if each == rank or each.isdecimal()]
    plurals = [word + "e" * word.endswith("x") + "s" for word in english]
    return [*plurals, *_joined(signs, ["s", "'s"]), *_GERMAN_PLURALS.get(rank, "").split()]


def _is_no_rank(plural: str) -> bool:
    return plural != "A s"  # which is the German ace


def _calls(action: str) -> list[str]:
    return [action, *_CALLS.get(action, "").split()]


def _joined(firsts: list[str], seconds: list[str]) -> list[str]:
    return [f"{first} {second}" for first, second in product(firsts, seconds)]
