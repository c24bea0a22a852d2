"""Typed games that give a whole play as one move."""

from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, dropwhile

from cardenvs.engine.reading import reader_of
from cardenvs.saved.moves import PASS, Guess, SavedMoves


def guessed_with_plays(
    saved: SavedMoves, guess_at: Callable[[SavedMoves], Guess]
) -> tuple[SavedMoves, Guess]:
    """The moves with an entry for each action, and the guess at them."""
    if not (endings := saved.game.spec.notation.endings):
        return saved, guess_at(saved)
    names = [*dropwhile(lambda name: name not in saved.game._card_ids, saved.actions)]
    is_spelt_out = any(name in endings for name in names)
    if is_spelt_out or all(name != PASS and name in saved.game._action_ids for name in names):
        # The last cards may begin a play, in which a table was saved. That writes every ending.
        guess = guess_at(typed := _card_by_card(saved, last_are_singles=False))
        if is_spelt_out or (guess.allows_all and not _has_ended_a_play(guess)):
            return typed, guess
    return (typed := _card_by_card(saved, last_are_singles=True)), guess_at(typed)


def _has_ended_a_play(guess: Guess) -> bool:
    game = guess.saved.game
    return game._action_ids[game.spec.notation.endings[0]] in guess.played()._history.actions


def _card_by_card(saved: SavedMoves, last_are_singles: bool) -> SavedMoves:
    reader = reader_of(saved.game)
    unread = (number for number, text in saved.doubtful.items() if not reader.move(text).name)
    known = next(unread, len(saved.actions))
    parts = [*map(reader.parts, saved.actions[:known]), *([name] for name in saved.actions[known:])]
    starts = list(accumulate(map(len, parts), initial=0))
    return replace(
        saved,
        actions=[name for each in parts for name in each],
        rolls={starts[number]: rolls for number, rolls in saved.rolls.items()},
        doubtful={starts[number]: text for number, text in saved.doubtful.items()},
        singles=frozenset(starts[number] for number in _singles(saved, last_are_singles)),
        numbers=[number for number, each in enumerate(parts, 1) for _ in each],
    )


def _singles(saved: SavedMoves, last_are_singles: bool) -> list[int]:
    """The lone cards that do not lead up to an ending."""
    cards, endings, names = saved.game._card_ids, saved.game.spec.notation.endings, saved.actions
    singles, is_alone = [], last_are_singles
    for number in reversed(range(len(names))):
        if names[number] not in cards:
            is_alone = names[number] not in endings
        elif is_alone:
            singles.append(number)
    return singles
