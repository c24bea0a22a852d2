"""Typed games that leave out the passes to which there was no alternative."""

from bisect import bisect_left
from dataclasses import replace
from random import Random
from typing import TypeAlias

from cardenvs.engine.rehearsal import Effort
from cardenvs.episodes.episode import Episode
from cardenvs.errors import IllegalAction
from cardenvs.saved.by_trial import Trials
from cardenvs.saved.deducing import completed
from cardenvs.saved.moves import PASS, UNKNOWN, Guess, Passes, SavedMoves

_MOST_TRIAL_MOVES = 150_000
_SECOND_OPINIONS = 32
# Trials seldom carry the true reading of a long game to its end, so a short rival must do.
_MOVES_OF_A_RIVAL = 4
_MOST_ALIGNED, _MOST_LINES = 5000, 32  # moves, and ways of reading them at once

_Reading: TypeAlias = tuple[int, ...]  # where in a table's history the moves are that are no passes


def best_guess(typed: SavedMoves, written: list[list[str]]) -> Guess:
    """The first way of reading the passes that allows all moves, or else that which allows most."""
    best = Guess.tried(*completed(typed, written))
    if best.reached >= len(typed.moves) or not _may_lack_passes(best, written):
        return best
    for passes in [Passes.LEFT_OUT, *[Passes.MIXED] * (PASS in typed.actions)]:
        saved = replace(typed, passes=passes)
        if passes is Passes.MIXED and not _has_open_cards(saved, written):
            saved = _aligned(saved, written)
        readings = set[_Reading]()
        found = _by_trial(saved, written, 0, Effort(_MOST_TRIAL_MOVES), readings)
        if found.allows_all:
            _check_unambiguous(found, saved, written, readings)
            return found
        best = max(best, found, key=lambda guess: guess.reached)
    return best


def _has_open_cards(saved: SavedMoves, written: list[list[str]]) -> bool:
    return any(UNKNOWN in order for order in (*written, *saved.rolls.values()))


def _aligned(saved: SavedMoves, deals: list[list[str]]) -> SavedMoves:
    """Where a pass is both written and forced, it may be that one, or a later seat's free one."""
    lines, forced = [(saved, saved.table(deals))], [saved.game._action_ids[PASS]]
    for number, name in enumerate(saved.actions[:_MOST_ALIGNED]):
        lines += [
            (replace(line, free=line.free | {number}), table.copy())
            for line, table in lines
            if name == PASS and table.legal_actions() == forced
        ]
        going_on: dict[bytes, tuple[SavedMoves, Episode]] = {}
        for line, table in lines:
            if not line.play(table, number, number + 1)[1]:
                going_on.setdefault(table._states.tobytes(), (line, table))
        if not going_on:
            return lines[0][0]
        lines = list(going_on.values())[:_MOST_LINES]
    (first, _), *others = lines
    for other, _ in others:
        _require_same_seats(Guess.tried(deals, first), Guess.tried(deals, other))
    return first


def _require_same_seats(one: Guess, other: Guess) -> None:
    places = (each.saved.places(each.deals) for each in (one, other))
    for number, (name, here, there) in enumerate(zip(one.saved.actions, *places, strict=False)):
        if name != PASS and here != there:
            raise _who_passed(one.saved, number, "it is not clear")


def _who_passed(saved: SavedMoves, number: int, doubt: str) -> ValueError:
    return ValueError(
        f"{saved.as_written(number)}: {doubt} how many seats passed before it: write the passes in"
    )


def _by_trial(
    saved: SavedMoves, written: list[list[str]], seed: int, effort: Effort, readings: set[_Reading]
) -> Guess:
    """Each attempt adds to the `readings`, however far it gets."""
    if not _has_open_cards(saved, written):
        as_written = Guess.tried(written, saved)
        if as_written.allows_all or saved.game.spec.max_rolls == 1:
            return as_written

    def note(table: Episode) -> None:
        readings.add(_reading_at(table))

    deals, guessed, _ = Trials(saved, written, Random(seed), effort, on_attempt=note).best()
    return Guess.tried(deals, guessed)


def _may_lack_passes(stuck: Guess, written: list[list[str]]) -> bool:
    """It spares the trials where they cannot help, as among the tricks of Schafkopf."""
    game, saved = stuck.saved.game, stuck.saved
    _, error = saved.play(table := saved.table(stuck.deals))
    if PASS not in game._action_ids or not isinstance(error, IllegalAction):
        return False
    if not game.spec.notation.deductions or not any(UNKNOWN in deal for deal in written):
        return True
    latest = saved.actions[max(stuck.reached - game.num_players, 0) : stuck.reached]
    return PASS in latest or game._action_ids[PASS] in table.legal_actions()


def _check_unambiguous(
    found: Guess, saved: SavedMoves, written: list[list[str]], readings: set[_Reading]
) -> None:
    """Whether a pass was forced may rest on open cards, and then so does who made the next move."""
    if found.deals == written and found.saved.rolls == saved.rolls:
        return
    own, effort, is_confirmed = _reading_at(found.played()), Effort(_MOST_TRIAL_MOVES), False
    for seed in range(1, _SECOND_OPINIONS + 1):
        is_confirmed |= _by_trial(saved, written, seed, effort, readings).allows_all
        if doubted := [place for other in readings for place in _doubted(own, other)]:
            number = bisect_left(found.saved.places(found.deals), min(doubted))
            raise _who_passed(saved, number, f"the {UNKNOWN} cards may leave it open")
        if effort.left <= 0:
            break
        readings.clear()
    if not is_confirmed:  # so the trials are too weak here for their silence to mean anything
        raise ValueError(f"the {UNKNOWN} cards may leave it open who passed: write the passes in")


def _reading_at(table: Episode) -> _Reading:
    passing = table.game._action_ids[PASS]
    return tuple(place for place, each in enumerate(table._history.actions) if each != passing)


def _doubted(own: _Reading, other: _Reading) -> list[int]:
    """The place where the other reading parts from this one, unless it soon comes to grief."""
    pairs = enumerate(zip(own, other, strict=False))
    parting = next((count for count, (here, there) in pairs if here != there), None)
    if parting is None or len(other) < min(parting + _MOVES_OF_A_RIVAL, len(own)):
        return []
    return [own[parting]]
