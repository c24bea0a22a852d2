"""Saved games: JSON that a person can read and type."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from cardenvs.engine.loaded import LoadedGame
from cardenvs.engine.reading import reader_of
from cardenvs.engine.whole_plays import is_mid_play
from cardenvs.episodes.episode import Episode
from cardenvs.errors import IllegalAction
from cardenvs.saved.guessing import OtherGuesses
from cardenvs.saved.moves import PASS, UNKNOWN, Guess, SavedMoves, WrittenRolls, written_rolls
from cardenvs.saved.passes import best_guess
from cardenvs.saved.typed_deals import check_hands, written_cards
from cardenvs.saved.typed_plays import guessed_with_plays
from cardenvs.support.checks import whole_number
from cardenvs.support.file_kinds import FileKind
from cardenvs.support.files import PathLike, read_limited, write_whole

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
    "guess": dict,
}
_IN_JSON = {int: "a whole number", str: "text", list: "a list", dict: "an object"}
_LARGEST_INDEX = 2**62


def save(table: Episode, path: PathLike) -> None:
    game, history = table.game, table._history
    decks = [*history.decks, *table._deals[len(history.decks) :]]
    extras = {"note": table.note, "names": table._names}
    position = {"row": table._row, "episode": table._episode}
    deals = [[game.card_names[card] for card in deck] for deck in decks]
    rolls: Mapping[int, WrittenRolls]
    rolls = {move: written_rolls(game, state) for move, state in history.after_rolls()}
    guess: dict[str, dict[str, Any]] = {}
    if isinstance(table._other_guesses, OtherGuesses):
        # The guess is kept beside the open cards, as no search is sure to find one again.
        typed = table._other_guesses.at(table)
        guess = {"guess": {"deals": deals, **_numbered(rolls)}}
        if (typed_moves := table._other_guesses.shared_moves(table)) < len(history.moves):
            guess["guess"]["typed"] = typed_moves
        shuffles = (move for move, each in rolls.items() if isinstance(each[0], str))
        unknown = {move: [UNKNOWN] * len(rolls[move]) for move in shuffles}
        deals, rolls = typed.written, dict(sorted({**unknown, **typed.saved.rolls}.items()))
    record = {
        "format": FORMAT_VERSION,
        "game": game.id,
        **{key: value for key, value in extras.items() if value},
        "rules": game.rules.to_dict(),
        "seed": table._seed,
        **{key: value for key, value in position.items() if value},
        "deals": deals,
        "actions": [game.action_names[action] for action in history.actions],
        **_numbered(rolls),
        **guess,
    }
    members = ",\n".join(f'  "{key}": {_laid_out(key, value)}' for key, value in record.items())
    content = f"{{\n{members}\n}}\n".encode()
    if len(content) > MAX_BYTES:
        raise ValueError(f"this game is too long to save: the limit is {MAX_BYTES >> 20} MiB")
    SAVED_GAME.check_may_replace(path)
    write_whole(path, content)


def _is_saved_game(path: PathLike) -> bool:
    try:
        _parsed(read_limited(path, MAX_BYTES, "a saved game"))
    except (RecursionError, ValueError):
        return False
    return True


SAVED_GAME = FileKind("a saved game", _is_saved_game)


def _numbered(rolls: Mapping[int, WrittenRolls]) -> dict[str, Any]:
    """The key "rolls", if there are any."""
    is_plain = all(len(each) == 1 and isinstance(each[0], int) for each in rolls.values())
    by_move = {str(move + 1): each[0] if is_plain else each for move, each in rolls.items()}
    return {"rolls": by_move} if rolls else {}


def _laid_out(key: str, value: Any) -> str:
    """A line for each deal and shuffle, and for each ten actions, to find a move by."""
    if key == "rolls" and isinstance(next(iter(value.values())), list):
        lines = (json.dumps({move: rolls})[1:-1] for move, rolls in value.items())
        return "{\n    " + ",\n    ".join(lines) + "\n  }"
    if key not in ("deals", "actions") or not value:
        return json.dumps(value, ensure_ascii=False)
    each = 1 if key == "deals" else 10
    lines = (json.dumps(value[at : at + each])[1:-1] for at in range(0, len(value), each))
    return "[\n    " + ",\n    ".join(lines) + "\n  ]"


def read(
    path: PathLike,
    moves: int | None,
    load: Callable[[str, Mapping[str, Any]], LoadedGame],
    table_class: Callable[..., Episode],
) -> Episode:
    """As `cardenvs.replay`, which says how to load a game and to make its tables."""
    content = read_limited(path, MAX_BYTES, "a saved game")
    with _blaming(str(path)):
        record = _parsed(content)
        typed = _saved_moves(record, load(record["game"], record.get("rules", {})), table_class)
        written = _deals(typed.game, record.get("deals", []))
        typed, (deals, saved, _) = guessed_with_plays(
            typed, lambda each: _kept_guess(each, written, record) or best_guess(each, written)
        )
        is_guessed = deals != written or saved.rolls != typed.rolls
        table, guesses = _played(saved, deals, is_guessed), None
        if is_guessed:
            places = saved.places(deals)
            count = record.get("guess", {}).get("typed", len(places))
            places = places[: whole_number('"typed" in "guess"', count, 0)]
            own = Guess.allowing_all(deals, saved.in_full(table, places))
            guesses = OtherGuesses(typed.in_full(table, places), written, own)
        if moves is not None:
            whole, table = table._history, saved.table(deals)
            count = whole_number("moves", moves, 0, len(whole.moves))
            table._follow(whole.actions[:count], whole.rolls)
        table.note, table._other_guesses = record.get("note", ""), guesses
        if "names" in record:
            table.names = record["names"]
        return table


def _played(saved: SavedMoves, deals: list[list[str]], is_guessed: bool) -> Episode:
    number, error = saved.play(table := saved.table(deals))
    if not error:
        return table
    is_known_move = number < len(saved.moves) and not table.done
    if is_guessed and isinstance(error, IllegalAction) and is_known_move:
        legal = [saved.game.action_names[each] for each in table.legal_actions()]
        may_lack_passes = PASS in legal or is_mid_play(saved.game, table._states)
        error = IllegalAction(
            f"no guess at the {UNKNOWN} cards was found that lets seat {table.player} play "
            f"{saved.actions[number]!r}; the best guess allows {', '.join(legal)}"
            + ". If passes are left out, write them in"
            * may_lack_passes
        )
    raise type(error)(f"{saved.as_written(number)}: {error}")


def _saved_moves(
    record: dict[str, Any], game: LoadedGame, table_class: Callable[..., Episode]
) -> SavedMoves:
    actions, doubtful = _actions(game, record.get("actions", []))
    rolls = _rolls(game, record.get("rolls", {}), len(actions))
    seed = whole_number("seed", record.get("seed", 0), 0)
    row, episode = (
        whole_number(key, record.get(key, 0), 0, _LARGEST_INDEX) for key in ("row", "episode")
    )
    table = partial(table_class, game, seed, row=row, episode=episode)
    return SavedMoves(game, actions, rolls, table, doubtful)


def _kept_guess(
    typed: SavedMoves, written: list[list[str]], record: dict[str, Any]
) -> Guess | None:
    """The one that was saved, unless the file has been edited so that it fits no longer."""
    if "guess" not in record:
        return None
    with suppress(AttributeError, TypeError, ValueError):
        deals = _deals(typed.game, record["guess"].get("deals", []))[: len(written)]
        rolls = _rolls(typed.game, record["guess"].get("rolls", {}), len(typed.actions))
        orders = [*zip(written, deals, strict=True)]
        pairs = [*orders, *((each, rolls.get(move, ())) for move, each in typed.rolls.items())]
        is_open = any(UNKNOWN in known for known, _ in pairs)
        if is_open and all(
            card in (UNKNOWN, guessed)
            for known, guess in pairs
            for card, guessed in zip(known, guess, strict=True)
        ):
            saved = replace(typed, rolls=rolls)
            if not saved.play(saved.table(deals))[1]:
                return Guess.allowing_all(deals, saved)
    return None


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        kind = IllegalAction if isinstance(error, IllegalAction) else ValueError
        raise kind(f"{where}: {error}") from None
    except RecursionError:
        raise ValueError(f"{where}: its brackets are nested too deeply for a saved game") from None


def _parsed(content: bytes) -> dict[str, Any]:
    try:
        record = json.loads(content, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise ValueError("it is not text in UTF-8: save it in that encoding") from None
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


def _actions(game: LoadedGame, written: list[Any]) -> tuple[list[str], dict[int, str]]:
    """The names, up to the first move that has none; and those that are `doubtful`."""
    for number, action in enumerate(written, 1):
        if not isinstance(action, str):
            raise ValueError(f"move {number}: an action goes by its name, not {_brief(action)}")
    names, doubtful, reader = list(written), {}, reader_of(game)
    read, latest = cache(reader.move), ""
    for number, action in enumerate(written):
        reading = read(action)
        name = reader.meant_after(latest, reading) or reading.name
        if reading.objection:
            doubtful[number] = action
        if name is None:
            break
        names[number], latest = name, latest if name == PASS else name
    return names, doubtful


def _deals(game: LoadedGame, written: list[Any]) -> list[list[str]]:
    deals = []
    for number, deal in enumerate(written):
        if len((order := written_cards(game, deal)).cards) < 2:
            raise ValueError(f"deals[{number}] must hold a round's whole deck, not {_brief(deal)}")
        if number == game.num_rounds:
            raise ValueError(f"deals has more deck orders than the game's {number} round(s)")
        with _blaming(f"deals[{number}]"):
            check_hands(game, order)
        deals.append(order.cards)
    return deals


def _rolls(game: LoadedGame, written: dict[str, Any], moves: int) -> dict[int, WrittenRolls]:
    """Each from a number, from a list of numbers and cards, or from cards as text."""
    rolls = dict[int, WrittenRolls]()
    for move, value in written.items():
        if not (move.isdecimal() and 1 <= int(move) <= moves):
            raise ValueError(f'"rolls" names the move {move!r}, but the moves are 1 to {moves}')
        entries = written_cards(game, value).cards if isinstance(value, str) else value
        if entries == []:
            raise ValueError(f'"rolls" has nothing for the move {move}')
        rolls[int(move) - 1] = [
            reader_of(game).card(entry) or entry[:40]
            if isinstance(entry, str)
            else whole_number(f"move {move}: the roll", entry, 0)
            for entry in (entries if isinstance(entries, list) else [entries])
        ]
    return rolls


def _brief(value: Any) -> str:
    text = json.dumps(value)
    return text if len(text) <= 40 else f"{text[:40]}..."
