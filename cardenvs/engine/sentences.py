"""The moves that a text names, and whether it chooses one. In doubt it chooses none."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cardenvs.engine.notation import plain


def _set_of(words: str) -> frozenset[str]:
    return frozenset(plain(word) or word for word in words.split())


# A conclusion, as in "KS is too high, so I play QD", counts as a sentence of its own.
_SENTENCE_END = re.compile(
    r"(?<=[.!?])[*_\"')\]]{0,4}\s|[\n;]|, (?=so |therefore|thus |hence )| (?=so I\b)"
)
_TOKEN = re.compile(r"(?:[^\W_]|[♣♦♥♠])+(?:['+][^\W_]+)*|[,:?(/+&—–]| - ")
_MOST_WORDS = 16  # of one move

_FILLERS = _set_of("a an the my just simply now also den die das der meine meinen")
_VERBS = _set_of(
    "play playing choose choosing pick select lead leading lay discard say bid "
    "spiele spielen lege wähle хожу играю"
)
_CUES = _set_of("i i'll i'd will shall should must to let's so therefore thus hence ich")
# A link makes a choice only near one of those words: "my move is", but not "the trump is".
_LINKS = _set_of("is be : with for ist mit")
_CHOICES = _set_of(
    "move choice answer play action option decision best i i'll i'd let's go going "
    "attack defend beat lead open start zug antwort ich"
)
_JOINS = _set_of("and or then , / + & und oder и или")
_CLAUSE_ENDS = _set_of(", : ( — – - because since as to and for so which while but here now weil")
_DENIALS = _set_of(
    "not no never cannot can't won't don't doesn't shouldn't wouldn't isn't couldn't neither nor "
    "without except than refuse reject avoid keep keeping save saving hold holds holding has "
    "too bad worst worse risky unwise poor waste wrong illegal mistake unless whether "
    "either or ? / he she they him them opponent opponent's played led was were "
    "nicht kein keine nie oder не или"
)
_DOUBTS = _set_of("maybe perhaps possibly could might may can if also then later next vielleicht")
_COUNTED = _set_of("seat player round trick bout turn")  # so the number after it is no card
_NUMBERS = _set_of("one two three four five six seven eight nine ten eleven twelve")


class Mention(NamedTuple):
    spelling: str
    is_denied: bool  # or not meant as a move at all
    is_declared: bool  # as in "I play QD", or by standing alone


class _Place(NamedTuple):
    """The words around a move, each from the nearest."""

    before: list[str]
    after: list[str]

    @property
    def ends_clause(self) -> bool:
        return not self.after or self.after[0] in _CLAUSE_ENDS

    @property
    def is_object(self) -> bool:
        """Whether it stands alone, or as the whole object of a verb of choosing."""
        if not self.before:
            return not self.after
        is_linked = self.before[0] in _LINKS and not _CHOICES.isdisjoint(self.before)
        return self.ends_clause and (is_linked or self.before[0] in _VERBS)

    @property
    def is_cued(self) -> bool:
        nearest = next((word for word in self.before if word != ","), "")
        is_subject = self.after[:1] == ["is"] and not _CHOICES.isdisjoint(self.after[:4])
        is_object = self.is_object or nearest in _VERBS or (nearest in _CUES and self.ends_clause)
        is_own_verb = self.before[:1] in (["i"], ["i'll"]) or self.before[:2] == ["will", "i"]
        return is_object or is_subject or is_own_verb


def mentions(text: str, is_spelling: Callable[[str], bool]) -> list[list[Mention]]:
    """For each sentence that names any move."""
    sentences = map(_TOKEN.findall, _SENTENCE_END.split(text))
    return list(filter(None, (list(_in_sentence(tokens, is_spelling)) for tokens in sentences)))


def chosen(sentences: Sequence[list[Mention]], move_of: Callable[[str], object]) -> Mention | None:
    """The one move of the last sentence. If others are named too, it alone must be declared."""
    if not sentences:
        return None
    *earlier, last = sentences
    choice, move = last[0], move_of(last[0].spelling)
    is_repeated = len({each.spelling for each in last}) < len(last)  # "7 and 7" is no single 7
    if is_repeated or any(move_of(each.spelling) != move or each.is_denied for each in last):
        return None
    others = [each for found in earlier for each in found if move_of(each.spelling) != move]
    if others and (not choice.is_declared or any(each.is_declared for each in others)):
        return None
    return choice


def _in_sentence(tokens: list[str], is_spelling: Callable[[str], bool]) -> Iterator[Mention]:
    keys = list(map(plain, tokens))
    words = [key or token.strip() for key, token in zip(keys, tokens, strict=True)]
    at, last_end = 0, -2
    while at < len(tokens):
        spelling, end = _longest(keys, is_spelling, at)
        is_article = tokens[at] == "a" or (tokens[at] == "A" and not at and _is_word(tokens[1:2]))
        is_count = at > 0 and words[at - 1] in _COUNTED and spelling.isdecimal()
        if not spelling or is_article or is_count:
            at += 1
            continue
        before = [word for word in words[max(at - _MOST_WORDS, 0) : at] if word not in _FILLERS]
        place = _Place(before[::-1], words[end : end + _MOST_WORDS])
        typed = "".join(tokens[at:end])
        is_listed = last_end == at or (last_end == at - 1 and words[last_end] in _JOINS)
        # "So", "go" and "as" are cards too.
        if (
            len(typed) > 2
            or not typed.isalpha()
            or typed.isupper()
            or place.is_object
            or (is_listed and place.ends_clause)
        ):
            yield _judged(spelling, place)
            last_end = end
        at = end


def _judged(spelling: str, place: _Place) -> Mention:
    before, after = place
    clause = {*_up_to(before, {",", ":", "but"}), *_up_to(after, _CLAUSE_ENDS)}
    is_faint = spelling.isdecimal() or len(spelling) == 1 or spelling in _NUMBERS  # "3 cards"
    if clause & _DENIALS or before[:1] in (["of"], ["but"]) or (is_faint and not place.is_object):
        return Mention(spelling, True, False)
    is_sure = not _DOUBTS.intersection((*before, *clause))
    return Mention(spelling, False, is_sure and place.is_cued)


def _longest(keys: list[str], is_spelling: Callable[[str], bool], at: int) -> tuple[str, int]:
    """The longest spelling that begins at this word, and its end."""
    found, joined = ("", at), ""
    for end, key in enumerate(keys[at : at + _MOST_WORDS] if keys[at] else (), at + 1):
        joined += " " * (joined[-1:].isdecimal() and key[:1].isdecimal()) + key
        if key and is_spelling(joined):
            found = joined, end
    return found


def _up_to(words: list[str], ends: frozenset[str] | set[str]) -> Iterator[str]:
    for word in words:
        if word in ends:
            return
        yield word


def _is_word(tokens: list[str]) -> bool:
    return any(token.islower() and token not in _JOINS and token != "of" for token in tokens)
