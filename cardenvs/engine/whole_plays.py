"""A play that takes several actions, as one move. Its name is theirs, as in `3H 3S play`."""

from collections.abc import Iterator, Sequence

from cardenvs.compiler.interpreter import opened
from cardenvs.compiler.records import copied
from cardenvs.engine.loaded import LoadedGame
from cardenvs.errors import illegal_action
from cardenvs.support.arrays import Records


def as_move(game: LoadedGame, actions: Sequence[int]) -> int | str:
    """As `Table.play` takes it."""
    return actions[0] if len(actions) == 1 else name_of(game, actions)


def name_of(game: LoadedGame, actions: Sequence[int]) -> str:
    return " ".join(game.action_names[action] for action in actions)


def label_of(game: LoadedGame, actions: Sequence[int]) -> str:
    """The usual ending goes without saying."""
    *cards, last = (game.spec.display.label(game.action_names[action]) for action in actions)
    if cards and game.action_names[actions[-1]] in game.spec.notation.endings[1:]:
        return f"{' '.join(cards)} ({last})"
    return " ".join(cards) or last


def is_mid_play(game: LoadedGame, records: Records) -> bool:
    return bool(game.spec.is_mid_play(opened(records, 0), game._plain_rules))


def legal_moves(game: LoadedGame, records: Records) -> Iterator[tuple[int, ...]]:
    """Each legal action, with every way in which a play that it begins can go on."""
    kernel, endings = game.kernel, game.spec.notation.endings
    for action in kernel.legal_actions(records):
        if endings and game.action_names[action] in game._card_ids:
            kernel.play(later := copied(records), action)
            if is_mid_play(game, later):
                yield from ((action, *rest) for rest in legal_moves(game, later))
                continue
        yield (action,)


def objection_to(game: LoadedGame, records: Records, actions: Sequence[int]) -> str:
    """Why this whole play is not allowed, or empty text."""
    kernel, names, records = game.kernel, game.action_names, copied(records)
    for made, action in enumerate(actions):
        if made and not is_mid_play(game, records):
            return "has several cards, though here they go one at a time"
        if made and action not in (legal := kernel.legal_actions(records)):
            options = ", ".join(names[each] for each in legal)
            return f"is no legal play, as only {options} may follow {name_of(game, actions[:made])}"
        if not kernel.play(records, action):
            return f"is no legal play, as none begins with {names[action]}"
    return ""


def check_play(game: LoadedGame, records: Records, actions: Sequence[int], said: str) -> None:
    if objection := objection_to(game, records, actions):
        seat, legal = int(records["player"][0]), game.kernel.legal_actions(records)
        raise illegal_action(game.action_names, seat, said, legal, objection=objection)
