"""Typed games that leave out the passes to which there was no alternative."""

from bisect import bisect_left
from dataclasses import replace
from itertools import compress
from random import Random

from cardenvs.engine.rehearsal import Effort
from cardenvs.episodes.episode import Episode
from cardenvs.errors import IllegalAction
from cardenvs.saved.by_trial import Trials, open_places
from cardenvs.saved.deducing import completed
from cardenvs.saved.moves import PASS, UNKNOWN, Guess, Passes, SavedMoves, WrittenRolls

_MOST_TRIAL_MOVES = 150_000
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
        if (found := _by_trial(saved, written)).allows_all:
            _require_known_hands(found, saved, written)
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


def _by_trial(saved: SavedMoves, written: list[list[str]]) -> Guess:
    if not _has_open_cards(saved, written):
        as_written = Guess.tried(written, saved)
        if as_written.allows_all or saved.game.spec.max_rolls == 1:
            return as_written
    deals, guessed, _ = Trials(saved, written, Random(0), Effort(_MOST_TRIAL_MOVES)).best()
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


def _require_known_hands(found: Guess, typed: SavedMoves, written: list[list[str]]) -> None:
    """Only a seat's hand tells whether it had to pass, and so who made the next move.

    No search for other readings could stand in for this, as one may need a rare hand.
    """
    if found.deals == written and found.saved.rolls == typed.rolls:
        return
    game, history = typed.game, found.played()._history
    passing = game._action_ids[PASS]
    if history.actions.count(passing) == typed.actions.count(PASS):
        return
    guessed = [_guessed(*orders) for orders in zip(found.deals, written, strict=True)]
    guessed += [set() for _ in history.openings[len(guessed) :]]
    table, places = typed.table(found.deals), found.saved.places(found.deals)
    shuffles = {places[n]: _guessed(o, typed.rolls.get(n)) for n, o in found.saved.rolls.items()}
    for place, _ in enumerate(table._following(history.actions, history.rolls)):
        if guessed[table._round] and passing in table.legal_actions():
            hand = game.spec.display.tableau(table.scene()).places[table.player].hand
            if guessed[table._round].intersection(hand):
                raise _who_passed(typed, bisect_left(places, place), "unknown cards leave it open")
        guessed[table._round] |= shuffles.get(place, set())


def _guessed(order: WrittenRolls, typed: WrittenRolls | None) -> set[int | str]:
    return set(compress(order, open_places(order, typed)))
