"""Typed games that leave out the passes to which there was no alternative."""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from cardenvs.engine.rehearsal import Effort
from cardenvs.errors import IllegalAction
from cardenvs.play.table import Table
from cardenvs.saved.by_trial import Trials
from cardenvs.saved.deducing import completed
from cardenvs.saved.script import PASS, UNKNOWN, Passes, Script

_MOST_TRIAL_MOVES = 150_000
_SECOND_OPINIONS = 8
_MOST_ALIGNED, _MOST_LINES = 5000, 32  # moves, and ways of reading them at once


class Attempt(NamedTuple):
    deals: list[list[str]]
    script: Script  # with any shuffles that were guessed
    reached: int  # the index of the first move that is not allowed


def best_attempt(typed: Script, written: list[list[str]]) -> Attempt:
    """The first way of reading the passes that allows all moves, or else that which allows most."""
    best = _attempt(*completed(typed, written))
    if best.reached >= len(typed.moves) or not _may_lack_passes(best, written):
        return best
    for passes in [Passes.LEFT_OUT, *[Passes.MIXED] * (PASS in typed.actions)]:
        script = replace(typed, passes=passes)
        if passes is Passes.MIXED and not _has_open_cards(script, written):
            script = _aligned(script, written)
        found = _by_trial(script, written, 0, Effort(_MOST_TRIAL_MOVES))
        if found.reached == len(typed.actions):
            _check_unambiguous(found, script, written)
            return found
        best = max(best, found, key=lambda attempt: attempt.reached)
    return best


def _has_open_cards(script: Script, written: list[list[str]]) -> bool:
    return any(UNKNOWN in order for order in (*written, *script.rolls.values()))


def _aligned(script: Script, deals: list[list[str]]) -> Script:
    """Where a pass is both written and forced, it may be that one, or a later seat's free one."""
    lines, forced = [(script, script.table(deals))], [script.game._action_ids[PASS]]
    for number, name in enumerate(script.actions[:_MOST_ALIGNED]):
        lines += [
            (replace(line, free=line.free | {number}), table.copy())
            for line, table in lines
            if name == PASS and table.legal_actions() == forced
        ]
        going_on: dict[bytes, tuple[Script, Table]] = {}
        for line, table in lines:
            if not line.play(table, number, number + 1)[1]:
                going_on.setdefault(table._states.tobytes(), (line, table))
        if not going_on:
            return lines[0][0]
        lines = list(going_on.values())[:_MOST_LINES]
    (first, _), *others = lines
    for other, _ in others:
        _require_same_seats(_attempt(deals, first), _attempt(deals, other), "it is not clear")
    return first


def _require_same_seats(one: Attempt, other: Attempt, doubt: str) -> None:
    places = (each.script.places(each.deals) for each in (one, other))
    for number, (name, here, there) in enumerate(zip(one.script.actions, *places, strict=False), 1):
        if name != PASS and here != there:
            raise ValueError(
                f"move {number}: {doubt} how many seats passed before it: write the passes in"
            )


def _attempt(deals: list[list[str]], script: Script) -> Attempt:
    return Attempt(deals, script, script.play(script.table(deals))[0])


def _by_trial(script: Script, written: list[list[str]], seed: int, effort: Effort) -> Attempt:
    if not _has_open_cards(script, written):
        as_written = _attempt(written, script)
        if as_written.reached == len(script.actions) or script.game._spec.max_rolls == 1:
            return as_written
    deals, guessed, _ = Trials(script, written, Random(seed), effort).best()
    return _attempt(deals, guessed)


def _may_lack_passes(stuck: Attempt, written: list[list[str]]) -> bool:
    """It spares the trials where they cannot help, as among the tricks of Schafkopf."""
    game, script = stuck.script.game, stuck.script
    _, error = script.play(table := script.table(stuck.deals))
    if PASS not in game._action_ids or not isinstance(error, IllegalAction):
        return False
    if not game._spec.notation.deductions or not any(UNKNOWN in deal for deal in written):
        return True
    latest = script.actions[max(stuck.reached - game.num_players, 0) : stuck.reached]
    return PASS in latest or game._action_ids[PASS] in table.legal_actions()


def _check_unambiguous(found: Attempt, script: Script, written: list[list[str]]) -> None:
    """Whether a pass was forced may rest on open cards, and then so does who made the next move."""
    if found.deals == written and found.script.rolls == script.rolls:
        return
    effort = Effort(_MOST_TRIAL_MOVES)
    for seed in range(1, _SECOND_OPINIONS + 1):
        if (other := _by_trial(script, written, seed, effort)).reached == found.reached:
            _require_same_seats(found, other, f"the {UNKNOWN} cards leave it open")
