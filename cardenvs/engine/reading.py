"""The one reader of moves and cards, for saved games, people and agents alike."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from cardenvs.engine.card_lists import WithCardLists
from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.notation import by_spelling, cleaned, plain
from cardenvs.engine.sentences import Role, Sentence, bare_pieces, sentences_of
from cardenvs.engine.spec import GameSpec
from cardenvs.engine.wrappings import (
    Unwrapped,
    last_answer,
    unwrapped,
    without_emphasis,
    without_thoughts,
)
from cardenvs.errors import NO_ACTION, illegal_action

MAX_LETTERS = 100_000  # of an answer, apart from its thoughts
_AROUND = " \t\r\n_`'\"“”„«»()[]<>$.!"
_MOST_NAMED, _LONGEST_PLAY = 4, 1000


class Reading(NamedTuple):
    """What an answer says, whatever the position."""

    name: str | None  # of the action, or of a whole play
    objection: str = ""  # if there is no name, or else if one of `unless` is legal
    unless: tuple[str, ...] = ()
    is_spelt_out: bool = False  # in other words than its name


_AMBIGUOUS = Reading(None, "could be more than one move")
_UNCLEAR_AMOUNT = Reading(None, "does not clearly say how many cards it plays")


class Reader:
    """Its tables of spellings are made when the first text needs them."""

    def __init__(self, spec: GameSpec[Any], actions: Sequence[str], deck: Sequence[str]) -> None:
        self._notation, self._display = spec.notation, spec.display
        self._names, self._deck = actions, frozenset(deck)
        self._ids = {name: action for action, name in enumerate(actions)}

    def action(self, answer: str, seat: int, legal: Callable[[], Sequence[int]]) -> int:
        """The id, which need not be legal. It raises `IllegalAction` if there is not just one."""
        action, *rest = self.actions(answer, seat, legal)
        if rest:
            objection = f"is a whole play of {1 + len(rest)} actions, as `read_moves` gives them"
            raise illegal_action(self._names, seat, answer, legal(), objection=objection)
        return action

    def actions(self, answer: str, seat: int, legal: Callable[[], Sequence[int]]) -> list[int]:
        """As `action`, but a whole play has several."""
        name, objection, unless, _ = reading = self.move(answer)
        if name is None or any(self._ids.get(self.parts(other)[0]) in legal() for other in unless):
            raise illegal_action(self._names, seat, answer, legal(), objection=objection)
        for earlier, meanings in self._notation.after.items():
            # Without the history, the choice that is open tells where we are.
            meant = self.meant_after(earlier, reading)
            if meant and {self._names[each] for each in legal()} <= {*meanings.values()}:
                return [self._ids[meant]]
        return [self._ids[part] for part in self.parts(name)]

    def parts(self, name: str) -> list[str]:
        """The names of a whole play's actions, or else just this one."""
        endings = () if name in self._ids else self._notation.endings
        ending = next((each for each in endings if name.endswith(f" {each}")), None)
        return [*name.removesuffix(ending).split(), ending] if ending else [name]

    def whole_play(self, text: str) -> str | None:
        """Its name, if the text is a list of cards and nothing else."""
        if not isinstance(moves := self._moves, WithCardLists) or len(text) > _LONGEST_PLAY:
            return None
        pieces = [*bare_pieces(self.tidied(text), moves.__contains__)]
        pieces = moves.grouped(pieces, is_whole_answer=True)
        is_play = len(pieces) == 1 and moves.is_play(pieces[0].spelling)
        return moves[pieces[0].spelling] if is_play else None

    def meant_after(self, earlier: str, reading: Reading) -> str | None:
        """The other action that the words stand for after this one, if any."""
        meant = self._notation.after.get(earlier, {}).get(reading.name or "")
        return meant if reading.is_spelt_out and meant in self._ids else None

    def move(self, answer: str) -> Reading:
        if answer in self._ids:
            return Reading(answer)
        if len(text := without_thoughts(answer)) > MAX_LETTERS:
            return Reading(None, f"has more than {MAX_LETTERS:,} characters besides its thoughts")
        if whole := self._whole(text := without_emphasis(text)):
            return whole
        reading = self._among_words(text, parts := unwrapped(text))
        return self._unless_ended_otherwise(reading, text, parts)

    def card(self, text: str) -> str | None:
        return text if text in self._deck else self._cards.get(self._key(text))

    def tidied(self, text: str) -> str:
        """Without all that never counts, but still in words."""
        return re.sub(self._notation.ignored, "", cleaned(text))

    @cached_property
    def _moves(self) -> dict[str, str | None]:
        labels = {name: [self._display.label(name)] for name in self._names}
        moves = by_spelling(labels, {name: self._notation.spellings(name) for name in self._names})
        if self._notation.endings:
            cards = [name for name in self._names if name in self._deck]
            return WithCardLists(moves, cards, self._notation)
        return moves

    @cached_property
    def _cards(self) -> dict[str, str | None]:
        faces = {card: [self._display.face(card).name] for card in self._deck}
        return by_spelling(faces, {card: self._notation.spellings(card) for card in self._deck})

    def _key(self, text: str) -> str:
        return plain(self.tidied(text))

    def _whole(self, text: str) -> Reading | None:
        """If the text is a spelling and nothing else."""
        if self._is_unclear(text):
            return _AMBIGUOUS
        keys = map(self._key, (text, text.strip(_AROUND)))
        if reading := next((self._reading(key) for key in keys if key in self._moves), None):
            return reading
        return Reading(play) if (play := self.whole_play(text.strip(_AROUND))) else None

    def _is_unclear(self, text: str) -> bool:
        return bool(self._notation.unclear and re.search(self._notation.unclear, text))

    def _reading(self, spelling: str) -> Reading:
        if (name := self._moves[spelling]) is None:
            return _AMBIGUOUS
        for word, unless in self._notation.unless.items():
            if plain(word) == spelling:
                return Reading(name, f"is no move where {unless!r} is one", (unless,))
        return Reading(name, is_spelt_out=spelling != plain(name))

    def _sentences(self, text: str) -> list[Sentence]:
        regroup = self._moves.grouped if isinstance(self._moves, WithCardLists) else list
        return sentences_of(self.tidied(text), self._moves.__contains__, regroup)

    def _among_words(self, text: str, parts: Unwrapped) -> Reading:
        marked, rest, fields = parts
        if not marked:
            return self._in_words(rest)
        readings = [self._whole(part) or self._in_words(part) for part in marked]
        names = [reading.name for reading in readings]
        last = self._whole(last_answer(text))
        if last and last.name and not last.is_spelt_out and {*names} <= {last.name, None}:
            return last
        if None in names:
            return readings[names.index(None)]
        if len(set(names)) > 1:
            return self._refusal(names)
        if any(self._has_amount(each) for field in fields for each in self._sentences(field)):
            return _UNCLEAR_AMOUNT
        return self._beside_marked(max(readings, key=lambda each: each.unless), rest)

    def _unless_ended_otherwise(self, reading: Reading, text: str, parts: Unwrapped) -> Reading:
        """As in "the Phoenix as a 2", which would else pass for a mere reason."""
        (*cards, ending), endings = self.parts(reading.name or ""), self._notation.endings
        if ending not in endings[:1] or not (asking := self._notation.other_ending(cards)):
            return reading
        if self._whole(last_answer(text)) == reading:
            return reading
        found = self._sentences("\n".join([parts.rest, *parts.fields]))
        words = [word for each in found for word in each.loose]
        words += [mention.spelling for each in found for mention in each.mentions]
        if not any(re.fullmatch(asking, word) for word in words):
            return reading
        objection = f"does not clearly end with {' or '.join(map(repr, endings))}"
        return Reading(None, objection) if cards else Reading(ending, objection, (*endings[1:],))

    def _in_words(self, text: str) -> Reading:
        found = self._sentences(text)
        mentions = [(n, each) for n, sentence in enumerate(found) for each in sentence.mentions]
        chosen = [(n, each.spelling) for n, each in mentions if each.role is Role.CHOSEN]
        spellings = [spelling for _, spelling in chosen]
        if len({self._moves[spelling] for spelling in spellings}) != 1:
            return self._refusal(self._moves[each.spelling] for _, each in mentions)
        at, spelling = chosen[-1]
        if len(spellings) > 1 and all(map(self._may_double, spellings)):
            return _UNCLEAR_AMOUNT
        reading = self._reading(spelling)
        return self._unless_contested(reading, found, at) if reading.name else reading

    def _beside_marked(self, reading: Reading, text: str) -> Reading:
        """A part that is set off outweighs what is only named, but not another choice after it."""
        found = self._sentences(text)
        for at in reversed(range(len(found))):
            if any(self._moves[each.spelling] == reading.name for each in found[at].mentions):
                spelling = found[at].mentions[0].spelling
                if found[:at][-1:] == [found[at]] and self._may_double(spelling):
                    return _UNCLEAR_AMOUNT
                checked = self._unless_contested(reading, found, at)
                return reading if checked.name else checked
        # With what stands around it, it has become another move.
        return _UNCLEAR_AMOUNT if self._notation.amounts else reading

    def _may_double(self, spelling: str) -> bool:
        """Whether to say it twice may be to play twice as many, as in "K; K"."""
        return plain(f"{spelling} {spelling}") in self._moves

    def _unless_contested(self, reading: Reading, found: list[Sentence], at: int) -> Reading:
        """By the sentence that chooses it, or by a later one."""
        name, rivals = reading.name, list[str]()
        mentions = [each for sentence in found[at:] for each in sentence.mentions]
        for each in mentions:
            other = self._moves[each.spelling]
            against = (Role.DOUBTED, Role.RULED_OUT) if other == name else (Role.CHOSEN,)
            if each.role in (Role.JOINED, *against):
                return self._refusal([name, other])
            if other and other != name and each.is_offered:
                rivals.append(other)
        if any(sentence.is_retraction for sentence in found[at + 1 :]):
            return self._refusal([name, *rivals])
        fields = takewhile(lambda sentence: sentence.is_field, reversed(found[:at]))
        # A move's own name says how many, so what is explained after it changes nothing.
        later = (each for each in found[at + 1 :] if each.is_addition or reading.is_spelt_out)
        if any(self._has_amount(each, name) for each in (*fields, found[at], *later)):
            return _UNCLEAR_AMOUNT
        if not rivals:
            return reading
        objection = reading.objection or self._refusal([name, *rivals]).objection
        return reading._replace(objection=objection, unless=(*reading.unless, *set(rivals)))

    def _has_amount(self, sentence: Sentence, name: str | None = None) -> bool:
        """Whether anything in it might add cards to a set of that name."""
        amounts = self._notation.amounts
        if not amounts or (name and name.isalpha()):  # as a pass has no cards
            return False
        offered = [each.spelling for each in sentence.mentions if each.is_offered]
        if len(offered) > 1 and all(map(self._may_double, offered)):
            return True
        words = [*sentence.loose, *(each for each in offered if self._moves[each] != name)]
        return any(re.fullmatch(amounts, word) for word in words)

    def _refusal(self, named: Iterable[str | None]) -> Reading:
        names = list(dict.fromkeys(filter(None, named)))
        if len(names) > 1:
            listed = ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)
            return Reading(None, f"names more than one move ({listed})")
        return Reading(None, f"does not clearly choose {names[0]}" if names else NO_ACTION)


def reader_of(game: LoadedGame) -> Reader:
    return _shared_reader(game.spec, game.action_names, game.deck)


_shared_reader = lru_cache(32)(Reader)
