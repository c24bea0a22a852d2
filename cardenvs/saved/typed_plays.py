"""Typed games that give a whole play as one move."""

from dataclasses import replace
from itertools import accumulate, dropwhile

from cardenvs.engine.reading import reader_of
from cardenvs.saved.moves import PASS, SavedMoves


def card_by_card(saved: SavedMoves) -> SavedMoves:
    """With an entry for each action."""
    if not saved.game.spec.notation.endings:
        return saved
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
        singles=frozenset(starts[number] for number in _singles(saved)),
        numbers=[number for number, each in enumerate(parts, 1) for _ in each],
    )


def _singles(saved: SavedMoves) -> list[int]:
    """The lone cards that do not lead up to an ending."""
    cards, endings, names = saved.game._card_ids, saved.game.spec.notation.endings, saved.actions
    # A table may have been saved in the middle of a play, but never with a whole one.
    later = dropwhile(lambda name: name not in cards, names)
    has_whole_plays = any(name == PASS or name not in saved.game._action_ids for name in later)
    singles, is_alone = [], has_whole_plays and not any(name in endings for name in names)
    for number in reversed(range(len(names))):
        if names[number] not in cards:
            is_alone = names[number] not in endings
        elif is_alone:
            singles.append(number)
    return singles
