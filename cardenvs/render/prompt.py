"""A seat's position in words, for a reader who has the rules and has seen nothing else."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from cardenvs.compiler.records import copied
from cardenvs.engine.scene import Scene
from cardenvs.episodes.episode import Episode
from cardenvs.episodes.history import History
from cardenvs.render.narration import is_last_move_hidden, scores
from cardenvs.support.arrays import Records

MOST_MOVES = 64
_ACTIONS_A_PLAY = 8  # a generous mean, with the quiet moves around it


class _Told(NamedTuple):
    """How far a round has been told to a seat."""

    round: int
    states: Records
    earlier: tuple[str, ...]  # how the round before it ended
    moves: tuple[str, ...]  # empty within a play, and for a quiet move


def prompt_lines(table: Episode, seat: int) -> list[str]:
    game, history = table.game, table._history
    names = [name + " (you)" * (number == seat) for number, name in enumerate(game._seat_names)]
    round_number = len(history.openings) - 1
    scene = replace(history.scene(table.records, round_number, seat), names=names)
    title = f"You are seat {seat} in {game.spec.title}."
    title += f" This is round {round_number + 1} of {game.num_rounds}." * (game.num_rounds > 1)
    lines = [title, "", "What has happened:", *_past(history, scene), "", "What you see:"]
    lines += game.spec.plain_view(scene)
    if table.done:
        return [*lines, "", f"The game is over. The rewards are: {scores(names, table.returns)}."]
    lines += map(_sentence, game.spec.display.briefing(scene))
    if round_number:
        lines.append(f"The rewards so far are: {scores(names, table.returns)}.")
    if seat != table.player:
        return [*lines, "", f"It is the turn of {names[table.player]}."]
    legal = ", ".join(game.action_names[action] for action in table.legal_actions())
    return [*lines, "", "It is your turn. Choose one of your legal moves.", f"Legal moves: {legal}"]


def _past(history: History, now: Scene[Any]) -> list[str]:
    """Each move is put into words only once."""
    if not history.is_whole:
        return ["The moves so far were not kept.", *history.game.spec.display.recap(now)]
    round_number, seat = len(history.openings) - 1, now.seat
    told = history.prompted.get(seat)
    if told is None or told.round != round_number:
        earlier = tuple(_ending(history, round_number - 1, now)) if round_number else ()
        told = _Told(round_number, history.openings[round_number], earlier, ())
    states = copied(told.states)
    most = MOST_MOVES * (_ACTIONS_A_PLAY if history.game.spec.notation.endings else 1)
    news = _moves(history, history.latest_scenes(states, round_number, seat, most), now)
    moves = (*told.moves, *news)[-most:]
    history.prompted[seat] = _Told(round_number, states, told.earlier, moves)
    dealt = "The cards were dealt" + " anew" * bool(round_number) + "."
    lines = [line for line in moves if line]
    if left_out := len(now.moves) - len(moves) + len(lines[:-MOST_MOVES]):
        cut = f"{dealt} The first {left_out:,} of this round's moves are left out."
        return [cut, *lines[-MOST_MOVES:]]
    return [*told.earlier, dealt, *lines]


def _ending(history: History, round_number: int, now: Scene[Any]) -> Iterator[str]:
    before, after = history.openings[round_number : round_number + 2]
    last = history.latest_scenes(copied(before), round_number, now.seat, 1)
    yield f"Round {round_number + 1} ended like this: {' '.join(_moves(history, last, now))}"
    paid = (after["returns"] - before["returns"])[0, : len(now.names)].tolist()
    yield f"Its rewards were: {scores(now.names, paid)}."


def _moves(history: History, scenes: Iterable[Scene[Any]], now: Scene[Any]) -> Iterator[str]:
    spec, display = history.game.spec, history.game.spec.display
    for scene in (replace(scene, names=now.names) for scene in scenes):
        if spec.is_mid_play(scene.state, scene.rules) or display.is_quiet(scene):
            yield ""
            continue
        mover = scene.moves[-1].seat
        deed = "made a secret choice" if is_last_move_hidden(scene) else display.deed(scene)
        yield " ".join(map(_sentence, [f"{scene.names[mover]} {deed}", *display.events(scene)]))


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."
