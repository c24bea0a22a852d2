"""The moves that a text names, and whether it chooses one. In doubt it chooses none.

A move is chosen only if each word of its clause is known to leave it at that. So a word that the
lists lack leads to a refusal, and not to another move.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from cardenvs.engine.notation import plain


def _set_of(words: str) -> frozenset[str]:
    return frozenset(plain(word) or word for word in words.split())


# A conclusion, as in "KS is too high, so I play QD", counts as a sentence of its own.
_SENTENCE_END = re.compile(
    r"(?<=[.!?])[_\"')\]]{0,4}\s|(?<!:)[\n;]|, (?=so |therefore|thus |hence )| (?=so I\b)"
)
_AFTER_COLON = re.compile(r":\s+")
_TOKEN = re.compile(r"(?:[^\W_]|[♣♦♥♠])+(?:['+][^\W_]+)*|[,:?(/+&—–*]| - ")
_PICTURE = re.compile(r"(?![♣♦♥♠])[\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff]")
_MOST_WORDS = 16  # of one move, and of a clause
_MOST_WORDS_OF_A_FIELD = 3  # such as "Count: 2"
_MOVE = "§"  # stands for a move among the words

_ARTICLES = _set_of("a an the my your den die das der ein eine einen meine meinen")
_FILLERS = _ARTICLES - {"your"} | _set_of("just simply now also card * mir")
_MARKS = _set_of(", : ( — – -")
_SPEAKERS = _set_of("i i'll i'd i'm i've we we'll let's ich я")
_INTERJECTIONS = _set_of("so therefore thus hence ok okay well alright sure yes hmm finally")
_AUXILIARIES = _set_of("will would shall should must to me therefore thus werde")
_BEFORE_A_VERB = _SPEAKERS - {"i'm", "i've"} | _AUXILIARIES
_LEAD_INS = _SPEAKERS | _INTERJECTIONS | _AUXILIARIES
_LEAD_INS |= _set_of("am have need want like going decide decided think believe let")
_VERBS = _set_of(
    "play playing choose choosing chose pick select lead leading lay put down throw in discard use "
    "say bid declare call wish for rufe spiele spielen lege wähle wünsche хожу играю"
)
_VERBS_BEFORE_WITH = _set_of(
    "go going attack defend beat cover respond answer lead open start follow steche"
)
_CHOICES = _set_of("move choice answer play action option decision zug antwort")
_PRAISE = _set_of(
    "is be ist here this it's best final right correct safest optimal chosen selected"
)
_OBJECT = re.compile(rf"it|them( all)?|((all )?(the|your)|two) (cards?|pile|{_MOVE})( up)?")
_REASONS = _set_of("because since as to please weil")
_CLAUSE_ENDS = _MARKS | _REASONS | _set_of("and for so which while here now")
_CLAUSE_ENDS |= _set_of("on onto against over instead rather from this")
_GLOSSES = _set_of("it it's this which my the")  # as in "QD, my lowest trump"
_JOINS = _set_of("and or then , / + & und oder и или")
_RULING_OUT = _set_of("not than of nicht statt")
_SETTING_ASIDE = _set_of(
    "beat beats beating cover covers on against over your keep keeping save saving waste wasting "
    "facing"
)
_DENIALS = _set_of(
    "not no never cannot can't won't don't doesn't shouldn't wouldn't isn't couldn't neither nor "
    "too bad worst worse risky unwise poor wrong illegal mistake blunder terrible or ? / "
    "nicht kein keine nie oder не или"
)
_CONDITIONS = _set_of("if unless whether when once maybe perhaps later next wenn vielleicht")
_CONTRASTS = _set_of("but however or aber oder")
_RETRACTIONS = _CONTRASTS | _set_of("wait actually oops sorry alternatively nein")
_ADDING = _set_of("add adding also plus another")
_COUNTED = _set_of("seat player round trick bout turn")  # so the number after it is no card


class Role(Enum):
    CHOSEN = auto()  # as in "I play QD", or by standing alone
    JOINED = auto()  # to the move before it, as in "QD and KS"
    SET_ASIDE = auto()  # as in "it beats the 7D"
    RULED_OUT = auto()  # as in "instead of KS"
    DOUBTED = auto()
    NAMED = auto()


class Piece(NamedTuple):
    typed: str  # a word or a move
    spelling: str  # of the move, and else empty


Regroup: TypeAlias = Callable[[list[Piece]], list[Piece]]


class Mention(NamedTuple):
    spelling: str
    role: Role

    @property
    def is_offered(self) -> bool:
        """Whether it may be meant as the move."""
        return self.role not in (Role.SET_ASIDE, Role.RULED_OUT)


class Sentence(NamedTuple):
    mentions: list[Mention]
    loose: list[str]  # the words as typed that belong to no move
    is_retraction: bool

    @property
    def is_field(self) -> bool:
        return len(self.mentions) + len(self.loose) <= _MOST_WORDS_OF_A_FIELD

    @property
    def is_addition(self) -> bool:
        """Whether it may go on with the move of an earlier sentence."""
        first = "".join(self.loose[:1]).lower()
        return self.is_field or first in ("and", "with") or bool(_ADDING.intersection(self.loose))


def sentences_of(text: str, is_spelling: Callable[[str], bool], regroup: Regroup) -> list[Sentence]:
    text = _PICTURE.sub("*", _AFTER_COLON.sub(": ", text))  # either sign may stand for a jester
    parts = map(_TOKEN.findall, _SENTENCE_END.split(text))
    return [_sentence(regroup([*_pieces(tokens, is_spelling)])) for tokens in parts if tokens]


def bare_pieces(text: str, is_spelling: Callable[[str], bool]) -> Iterator[Piece]:
    """Each spelling counts here, even if it looks like a word."""
    tokens = _TOKEN.findall(text)
    keys, at = list(map(plain, tokens)), 0
    while at < len(tokens):
        spelling, end = _longest(keys, is_spelling, at)
        yield Piece(tokens[at], spelling)
        at = max(end, at + 1)


def _sentence(pieces: list[Piece]) -> Sentence:
    words, loose, found = list[str](), list[str](), dict[int, str]()
    for typed, spelling in pieces:
        if spelling:
            found[len(words)] = spelling
        elif not (words and words[-1] in _COUNTED and typed.isdecimal()):
            loose.append(typed)
        words.append(_MOVE if spelling else plain(typed) or typed.strip())
    turns = [at for at in range(len(words)) if _retracts(words, at)]
    mentions = []
    for at, spelling in found.items():
        before, after = words[max(at - _MOST_WORDS, 0) : at], words[at + 1 : at + _MOST_WORDS]
        role = _role(before, after)
        is_doubted = any(at < turn for turn in turns[-1:]) and role in (Role.CHOSEN, Role.NAMED)
        mentions.append(Mention(spelling, Role.DOUBTED if is_doubted else role))
    # A contrast within a sentence takes nothing back from an earlier one.
    return Sentence(mentions, loose, any(not at or words[at] not in _CONTRASTS for at in turns))


def _retracts(words: list[str], at: int) -> bool:
    """Whether a clause begins here that takes back what was said."""
    is_no = words[at] == "no" and _MARKS.issuperset(words[at + 1 : at + 2])
    return (not at or words[at - 1] in (*_MARKS, "no")) and (is_no or words[at] in _RETRACTIONS)


def _pieces(tokens: list[str], is_spelling: Callable[[str], bool]) -> Iterator[Piece]:
    keys, at, last_end = list(map(plain, tokens)), 0, -2
    while at < len(tokens):
        spelling, end = _longest(keys, is_spelling, at)
        typed, last = "".join(tokens[at:end]), keys[at - 1] if at else ""
        is_article = tokens[at] == "a" or (tokens[at] == "A" and not at and _is_word(tokens[1:2]))
        is_count = last in _COUNTED and spelling.isdecimal()
        # "So", "go" and "as" are cards too.
        is_word = len(typed) <= 2 and typed.isalpha() and not typed.isupper()
        if is_word and (end == len(tokens) or keys[end] in _CLAUSE_ENDS):
            is_word = not (
                len(tokens) == end - at or last in _VERBS - {"say"} or at - last_end in (0, 1)
            )
        if not spelling or is_article or is_count or is_word:
            yield Piece(tokens[at], "")
            at += 1
        else:
            yield Piece(typed, spelling)
            at = last_end = end


def _role(before: list[str], after: list[str]) -> Role:
    led = [word for word in before if word not in _FILLERS]
    if led[-1:] == [_MOVE] and before[-1] in ("the", "your"):  # "I call the bet"
        return Role.SET_ASIDE
    if not _RULING_OUT.isdisjoint(led[-1:]) or after[:2] == ["is", "too"]:
        return Role.RULED_OUT
    if led[-2:] == [_MOVE, "to"] or (led and led[-1] in _SETTING_ASIDE):
        return Role.SET_ASIDE
    if _MOVE in led and {*led[len(led) - led[::-1].index(_MOVE) :]} <= _JOINS:
        return Role.JOINED
    if "?" not in after and _CONDITIONS.isdisjoint(before) and _is_chosen(led, after):
        return Role.CHOSEN
    clause = {*_up_to(led[::-1], _MARKS), *_up_to(after, _CLAUSE_ENDS)}
    return Role.DOUBTED if clause & _DENIALS else Role.NAMED


def _is_chosen(before: list[str], after: list[str]) -> bool:
    if before[-1:] == [":"] or (before[-1:] == ["("] and not _VERBS.isdisjoint(before[-2:])):
        before = before[:-1]
    clause = _up_to(before[::-1], _MARKS | {"and", "but", "so"})[::-1]
    said = [word for word in clause if word not in _LEAD_INS]
    is_first = {*before[: len(before) - len(clause)]} <= _LEAD_INS | _MARKS
    has_speaker = not _SPEAKERS.isdisjoint(clause)
    follows_on = before[-len(clause) - 1 :][:1] in (["and"], ["but"]) and not has_speaker
    if follows_on and before[0] not in _SPEAKERS:
        return False
    predicate = {*_up_to(after, _CLAUSE_ENDS)} - _FILLERS
    if not said and after[:1] == ["is"]:  # "QD is my move"
        return bool(predicate & (_CHOICES | {"best"})) and predicate <= _CHOICES | _PRAISE
    if not said and has_speaker:  # "I fold", but not "I have QD"
        return clause[-1] in _BEFORE_A_VERB and _ends_clause(after, is_verb=True)
    if not said:
        is_bare = {*clause} <= _INTERJECTIONS and (is_first or before[-1] == "so")
        return is_bare and _stands_alone(after)
    is_linked = not _CHOICES.isdisjoint(said) and {*said} <= _CHOICES | _PRAISE
    is_means = said[0] in _VERBS_BEFORE_WITH and said[-1] in ("with", "mit", "for")
    is_means = is_means and {*said[1:-1]} <= {_MOVE, "it", "that", "attack", "trick", "against"}
    return (is_linked or is_means or {*said} <= _VERBS) and _ends_clause(after, is_verb=False)


def _ends_clause(after: list[str], *, is_verb: bool) -> bool:
    """Whether nothing more is said of the move, or no more than "the cards" or "your bet"."""
    words = _up_to(after, _CLAUSE_ENDS)
    rest = after[len(words) :]
    if rest[:1] == ["and"] and not _ARTICLES.isdisjoint(rest[1:2]):  # and something else with it
        return False
    if not _CONDITIONS.isdisjoint(rest[:3]):
        return False
    said = " ".join(word for word in words if word != "*")
    return not said or (is_verb and bool(_OBJECT.fullmatch(said)))


def _stands_alone(after: list[str]) -> bool:
    """Or with a reason, or with a gloss that says nothing against it."""
    after = [word for word in after if word != "*"]
    if not after or after[0] in _REASONS or _OBJECT.fullmatch(" ".join(after)):
        return True
    if after[0] not in _MARKS and after[0] not in ("instead", "rather"):
        return False
    if after[1:3] == ["not", _MOVE]:
        return True
    is_gloss = _MOVE in after or not (_GLOSSES | _REASONS).isdisjoint(after[1:2])
    return is_gloss and _DENIALS.isdisjoint(after)


def _longest(keys: list[str], is_spelling: Callable[[str], bool], at: int) -> tuple[str, int]:
    """The longest spelling that begins at this word, and its end."""
    found, joined = ("", at), ""
    for end, key in enumerate(keys[at : at + _MOST_WORDS] if keys[at] else (), at + 1):
        joined += " " * (joined[-1:].isdecimal() and key[:1].isdecimal()) + key
        if key and is_spelling(joined):
            found = joined, end
    return found


def _up_to(words: Sequence[str], ends: frozenset[str]) -> list[str]:
    return list(takewhile(lambda word: word not in ends, words))


def _is_word(tokens: list[str]) -> bool:
    return any(token.islower() and token not in _JOINS and token != "of" for token in tokens)
