"""Saved games: JSON that a person can read and type."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from cardenvs.core.checks import whole_number
from cardenvs.core.drivers import ILLEGAL
from cardenvs.errors import IllegalAction
from cardenvs.files import PathLike, read_limited, write_whole
from cardenvs.game import Game, load
from cardenvs.guessing import UNKNOWN, fill_in
from cardenvs.table import Table

FORMAT_VERSION = 1
MAX_BYTES = 8 * 2**20

_KEYS = {
    "format": int,
    "game": str,
    "note": str,
    "names": list,
    "rules": dict,
    "seed": int,
    "row": int,
    "episode": int,
    "deals": list,
    "actions": list,
    "rolls": dict,
}
_IN_JSON = {int: "a whole number", str: "text", list: "a list", dict: "an object"}
_LARGEST_INDEX = 2**62


def save(table: Table, path: PathLike) -> None:
    game, history = table.game, table._history
    decks = [*history.decks, *table._deals[len(history.decks) :]]
    extras = {"note": table.note, "names": table._names}
    position = {"row": table._row, "episode": table._episode}
    rolls = history.all_rolls()
    record = {
        "format": FORMAT_VERSION,
        "game": game.id,
        **{key: value for key, value in extras.items() if value},
        "rules": game.rules.to_dict(),
        "seed": table._seed,
        **{key: value for key, value in position.items() if value},
        "deals": [[game._card_names[card] for card in deck] for deck in decks],
        "actions": [game.action_names[action] for _, _, action in history.moves],
        **({"rolls": {str(move + 1): roll for move, roll in rolls.items()}} if rolls else {}),
    }
    members = ",\n".join(f'  "{key}": {_laid_out(key, value)}' for key, value in record.items())
    content = f"{{\n{members}\n}}\n".encode()
    if len(content) > MAX_BYTES:
        raise ValueError(f"this game is too long to save: the limit is {MAX_BYTES >> 20} MiB")
    write_whole(path, content)


def _laid_out(key: str, value: Any) -> str:
    """A line for each deal, and for each ten actions, so that a move is found by its number."""
    if key not in ("deals", "actions") or not value:
        return json.dumps(value, ensure_ascii=False)
    each = 1 if key == "deals" else 10
    lines = (json.dumps(value[at : at + each])[1:-1] for at in range(0, len(value), each))
    return "[\n    " + ",\n    ".join(lines) + "\n  ]"


def replay(path: PathLike, moves: int | None = None) -> Table:
    """The table of a saved game, after all its moves or the first `moves` of them.

    A ValueError names the cause, and the move if it is one.
    """
    return _replay(path, moves, guess=0)


def is_view_guessed(path: PathLike, moves: int | None) -> bool:
    """Whether the seat to act would have seen some of the cards that the file leaves open."""
    tables = [_replay(path, moves, guess) for guess in range(3)]
    return len({table.information_state(max(table.player, 0)) for table in tables}) > 1


def _replay(path: PathLike, moves: int | None, guess: int) -> Table:
    content = read_limited(path, MAX_BYTES, "a saved game")
    with _blaming(str(path)):
        record = _parsed(content)
        script = _Script(record)
        written = [_deal(script.game, *each) for each in enumerate(record.get("deals", []))]
        deals = fill_in(script.game.deck, written, script.legal_moves, script.named_moves, guess)
        table, error = script.play(deals)
        if error:
            number = len(table._history.moves)
            if deals != written and number < script.named_moves and not table.done:
                seat, action = table.player, script.actions[number]
                cause = f"no guess at the {UNKNOWN} cards was found that lets seat {seat} play"
                error = IllegalAction(f"{cause} {action!r}")
            raise type(error)(f"move {number + 1}: {error}")
        if moves is not None:
            table, _ = script.play(deals, whole_number("moves", moves, 0, len(script.actions)))
        table.note, table._is_guessed = record.get("note", ""), deals != written
        if "names" in record:
            table.names = record["names"]
        return table


class _Script:
    """All that a saved game says but its deals, which may have to be guessed."""

    def __init__(self, record: dict[str, Any]) -> None:
        self.game = load(record["game"], **record.get("rules", {}))
        self.actions = _actions(self.game, record.get("actions", []))
        unknown = (n for n, name in enumerate(self.actions) if name not in self.game._action_ids)
        self.named_moves = next(unknown, len(self.actions))
        self._rolls = _rolls(record.get("rolls", {}), len(self.actions))
        self._seed = whole_number("seed", record.get("seed", 0), 0)
        self._place = [
            whole_number(key, record.get(key, 0), 0, _LARGEST_INDEX) for key in ("row", "episode")
        ]

    def play(
        self, deals: list[list[str]], moves: int | None = None
    ) -> tuple[Table, ValueError | None]:
        """As far as the moves are legal."""
        table = Table(self.game, self._seed, deals, *self._place)
        for number, action in enumerate(islice(self.actions, moves)):
            try:
                if number in self._rolls:
                    _check_roll(table, action, self._rolls[number])
                table._play_with_roll(action, self._rolls.get(number))
            except ValueError as error:
                return table, error
        return table, None

    def legal_moves(self, deals: list[list[str]]) -> int:
        return len(self.play(deals)[0]._history.moves)


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        kind = IllegalAction if isinstance(error, IllegalAction) else ValueError
        raise kind(f"{where}: {error}") from None


def _parsed(content: bytes) -> dict[str, Any]:
    try:
        record = json.loads(content, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise ValueError("it is not text in UTF-8: save it in that encoding") from None
    except RecursionError:
        raise ValueError("its brackets are nested too deeply for a saved game") from None
    except json.JSONDecodeError as error:
        near = error.doc[max(error.pos - 12, 0) : error.pos + 12]
        raise ValueError(
            f"it is not valid JSON at line {error.lineno}, column {error.colno}, near {near!r}: "
            f"{error.msg} (JSON takes straight double quotes, no comments and no last comma)"
        ) from None
    if not isinstance(record, dict) or "game" not in record:
        raise ValueError('a saved game is a JSON object with at least the key "game"')
    version = record.get("format", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise ValueError(f"it has format {version!r}, but this cardenvs reads {FORMAT_VERSION}")
    for key, value in record.items():
        if key not in _KEYS:
            raise ValueError(f"unknown key {key!r}; the keys are {', '.join(_KEYS)}")
        if value is not None and type(value) is not _KEYS[key]:
            raise ValueError(f'"{key}" must be {_IN_JSON[_KEYS[key]]}, not {_brief(value)}')
    return {key: value for key, value in record.items() if value is not None or key == "game"}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"the key {key!r} stands twice")
    return dict(pairs)


def _actions(game: Game, written: list[Any]) -> list[str]:
    names = _spellings(game.action_names, game._spec.display.label)
    for number, action in enumerate(written, 1):
        if not isinstance(action, str):
            raise ValueError(f"move {number}: an action goes by its name, not {_brief(action)}")
    return [names.get(_plain(action), action[:40]) for action in written]


def _deal(game: Game, number: int, written: Any) -> list[str]:
    """From a list of cards, or from text with any of space, comma, / and | between them."""
    cards = re.findall(r"[^\s,/|]+", written) if isinstance(written, str) else written
    if not isinstance(cards, list) or len(cards) == 1:
        raise ValueError(f"deals[{number}] must hold a round's whole deck, not {_brief(written)}")
    names = _spellings(game.deck, lambda card: game._spec.display.face(card).name)
    return [names.get(_plain(str(card)), str(card)[:40]) for card in cards]


def _rolls(written: dict[str, Any], moves: int) -> dict[int, int]:
    for move in written:
        if not (move.isdecimal() and 1 <= int(move) <= moves):
            raise ValueError(f'"rolls" names the move {move!r}, but the moves are 1 to {moves}')
    return {int(m) - 1: whole_number(f"move {m}: the roll", r, 0) for m, r in written.items()}


def _check_roll(table: Table, action: str, roll: int) -> None:
    """By a trial move, as nothing unchecked may reach a kernel."""
    game, trial = table.game, table._states.copy()
    if game._engine.play_table(trial, game._rules_record, table._action_id(action)) == ILLEGAL:
        table.play(action)  # which says why
    if roll >= (choices := int(trial["roll_choices"][0])):
        raise ValueError(f"its roll is {roll}, but chance has {choices} outcomes there, from 0")


def _spellings(names: Sequence[str], spoken: Callable[[str], str]) -> dict[str, str]:
    """People also copy what `play` and `replay` print."""
    return {_plain(spoken(name)): name for name in names} | {_plain(name): name for name in names}


def _plain(name: str) -> str:
    return "".join(name.casefold().split())


def _brief(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else f"{text[:40]}..."
