"""Typed games that leave out the passes to which there was no alternative."""

from dataclasses import replace
from random import Random

from cardenvs.engine.rehearsal import Effort
from cardenvs.episodes.episode import Episode
from cardenvs.errors import IllegalAction
from cardenvs.saved.by_trial import Trials
from cardenvs.saved.deducing import completed
from cardenvs.saved.moves import PASS, UNKNOWN, Guess, Passes, SavedMoves

_MOST_TRIAL_MOVES = 150_000
_SECOND_OPINIONS = 8
_MOST_ALIGNED, _MOST_LINES = 5000, 32  # moves, and ways of reading them at once


def best_guess(typed: SavedMoves, written: list[list[str]]) -> Guess:
    """The first way of reading the passes that allows all moves, or else that which allows most."""
    best = Guess.tried(*completed(typed, written))
    if best.reached >= len(typed.moves) or not _may_lack_passes(best, written):
        return best
    for passes in [Passes.LEFT_OUT, *[Passes.MIXED] * (PASS in typed.actions)]:
        saved = replace(typed, passes=passes)
        if passes is Passes.MIXED and not _has_open_cards(saved, written):
            saved = _aligned(saved, written)
        found = _by_trial(saved, written, 0, Effort(_MOST_TRIAL_MOVES))
        if found.allows_all:
            _check_unambiguous(found, saved, written)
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
        _require_same_seats(Guess.tried(deals, first), Guess.tried(deals, other), "it is not clear")
    return first


def _require_same_seats(one: Guess, other: Guess, doubt: str) -> None:
    places = (each.saved.places(each.deals) for each in (one, other))
    for number, (name, here, there) in enumerate(zip(one.saved.actions, *places, strict=False)):
        if name != PASS and here != there:
            raise ValueError(
                f"{one.saved.as_written(number)}: {doubt} how many seats passed before it: "
                "write the passes in"
            )


def _by_trial(saved: SavedMoves, written: list[list[str]], seed: int, effort: Effort) -> Guess:
    if not _has_open_cards(saved, written):
        as_written = Guess.tried(written, saved)
        if as_written.allows_all or saved.game.spec.max_rolls == 1:
            return as_written
    deals, guessed, _ = Trials(saved, written, Random(seed), effort).best()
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


def _check_unambiguous(found: Guess, saved: SavedMoves, written: list[list[str]]) -> None:
    """Whether a pass was forced may rest on open cards, and then so does who made the next move."""
    if found.deals == written and found.saved.rolls == saved.rolls:
        return
    effort, is_confirmed = Effort(_MOST_TRIAL_MOVES), False
    for seed in range(1, _SECOND_OPINIONS + 1):
        if (other := _by_trial(saved, written, seed, effort)).reached == found.reached:
            _require_same_seats(found, other, f"the {UNKNOWN} cards leave it open")
            is_confirmed = True
    # Trials seldom hit on hands that hold whole plays, so their silence proves nothing there.
    if saved.game.spec.notation.endings and not is_confirmed:
        raise ValueError(f"the {UNKNOWN} cards may leave it open who passed: write the passes in")
