"""The one reader of moves and cards, for saved games, people and agents alike."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol

from cardenvs.engine import sentences
from cardenvs.engine.notation import by_spelling, cleaned, plain
from cardenvs.engine.spec import GameSpec
from cardenvs.engine.wrappings import unwrapped, without_thoughts
from cardenvs.errors import NO_ACTION, illegal_action

MAX_LETTERS = 100_000  # of an answer, apart from its thoughts
_AROUND = " \t\r\n*_`'\"“”„«»()[]<>$.!"
_MOST_NAMED = 4


class Reading(NamedTuple):
    """What an answer says, whatever the position."""

    name: str | None  # of the action
    objection: str = ""  # if there is no name, or else if `unless` is legal
    unless: str | None = None


class Reader:
    """Its tables of spellings are made when the first text needs them."""

    def __init__(self, spec: GameSpec[Any], actions: Sequence[str], deck: Sequence[str]) -> None:
        self._notation, self._display = spec.notation, spec.display
        self._names, self._deck = actions, frozenset(deck)
        self._ids = {name: action for action, name in enumerate(actions)}

    def action(self, answer: str, seat: int, legal: Callable[[], Sequence[int]]) -> int:
        """The id, which need not be legal. It raises `IllegalAction` if there is none."""
        name, objection, unless = self.move(answer)
        if name is None or (unless in self._ids and self._ids[unless] in legal()):
            raise illegal_action(self._names, seat, answer, legal(), objection=objection)
        return self._ids[name]

    def move(self, answer: str) -> Reading:
        if answer in self._ids:
            return Reading(answer)
        if len(text := without_thoughts(answer)) > MAX_LETTERS:
            return Reading(None, f"has more than {MAX_LETTERS:,} characters besides its thoughts")
        if whole := self._whole(text):
            return whole
        marked, rest = unwrapped(text)
        if not marked:
            return self._in_words(rest)
        readings = [self._whole(part) or self._in_words(part) for part in marked]
        names = [reading.name for reading in readings]
        if None in names:
            return readings[names.index(None)]
        if len({*names, *self._rivals(rest, names[0])}) > 1:
            return self._refusal([*names, *self._rivals(rest, names[0])])
        return readings[0]

    def card(self, text: str) -> str | None:
        return text if text in self._deck else self._cards.get(self._key(text))

    def tidied(self, text: str) -> str:
        """Without all that never counts, but still in words."""
        return re.sub(self._notation.ignored, "", cleaned(text))

    @cached_property
    def _moves(self) -> dict[str, str | None]:
        labels = {name: [self._display.label(name)] for name in self._names}
        return by_spelling(labels, {name: self._notation.spellings(name) for name in self._names})

    @cached_property
    def _cards(self) -> dict[str, str | None]:
        faces = {card: [self._display.face(card).name] for card in self._deck}
        return by_spelling(faces, {card: self._notation.spellings(card) for card in self._deck})

    def _key(self, text: str) -> str:
        return plain(self.tidied(text))

    def _whole(self, text: str) -> Reading | None:
        """If the text is a spelling and nothing else."""
        keys = map(self._key, (text, text.strip(_AROUND)))
        return next((self._reading(key) for key in keys if key in self._moves), None)

    def _reading(self, spelling: str) -> Reading:
        if (name := self._moves[spelling]) is None:
            return Reading(None, "could be more than one move")
        for word, unless in self._notation.unless.items():
            if plain(word) == spelling:
                return Reading(name, f"is no move where {unless!r} is one", unless)
        return Reading(name)

    def _mentions(self, text: str) -> list[list[sentences.Mention]]:
        return sentences.mentions(self.tidied(text), self._moves.__contains__)

    def _in_words(self, text: str) -> Reading:
        found = self._mentions(text)
        if choice := sentences.chosen(found, self._moves.get):
            return self._reading(choice.spelling)
        return self._refusal(self._moves[each.spelling] for named in found for each in named)

    def _rivals(self, text: str, name: str | None) -> list[str | None]:
        """What the text offers beside a marked move, in the same sentence or after it."""
        found = self._mentions(text)
        rivals: list[sentences.Mention] = []
        for named in reversed(found):
            if own := [each for each in named if self._moves[each.spelling] == name]:
                rivals += named * any(each.is_denied for each in own)
                return [self._moves[each.spelling] for each in rivals]
            rivals += [each for each in named if each.is_declared]
        return []

    def _refusal(self, named: Iterable[str | None]) -> Reading:
        names = list(dict.fromkeys(filter(None, named)))
        if len(names) > 1:
            listed = ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)
            return Reading(None, f"names more than one move ({listed})")
        return Reading(None, f"does not clearly choose {names[0]}" if names else NO_ACTION)


class _Loaded(Protocol):
    """A `Game`, which lies a layer above."""

    _spec: GameSpec[Any]
    action_names: tuple[str, ...]
    deck: tuple[str, ...]


def reader_of(game: _Loaded) -> Reader:
    return _shared_reader(game._spec, game.action_names, game.deck)


_shared_reader = lru_cache(32)(Reader)
