"""Chance in play: rolls and shuffles, whose outcomes the engine keeps, and may also dictate.

A shuffle counts as a roll for each card, and that roll's outcome is the card.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

from cardenvs.compiler.jit import jitable
from cardenvs.engine.chance import IN_PLAY, derive, draw
from cardenvs.engine.contract import BaseState
from cardenvs.support.arrays import Bytes, Records

# The outcomes of one move's rolls, in their order.
Rolls: TypeAlias = Sequence[int]


@jitable
def episode_stream(state: BaseState, stream: int) -> int:
    return derive(derive(state.key, state.episode), stream)


@jitable
def roll(state: BaseState, choices: int) -> int:
    """Draw a uniformly random outcome, for chance that comes during play.

    Call it from the kernel `play`, at most `GameSpec.max_rolls` times in a move. The engine keeps
    the outcome for saved games, datasets and OpenSpiel, and the deals do not depend on it. No seat
    is told of it, except through the game's own observation and events.

    Args:
        state: The table's record.
        choices: The number of outcomes, from 1 to 127. That is not checked.

    Returns:
        One of `range(choices)`.
    """
    outcome = draw(_next_random(state, _stream_of_move(state)), choices)
    # One from a damaged file is kept in range, so that its reader lives to see the difference.
    if state.rolls_made < state.rolls_given:
        outcome = max(min(state.rolled[state.rolls_made], choices - 1), 0)
    _keep(state, choices, outcome)
    return outcome


@jitable
def shuffle_cards(state: BaseState, cards: Bytes, begin: int, end: int) -> None:
    """Put some cards into a uniformly random order, during play.

    It is as `roll`, and counts as one roll for each card. A game that hides the new order needs
    its own `resample`, and a `retell` that gives a `RetoldWithRolls`.

    Args:
        state: The table's record.
        cards: An array field of it, which holds indices into `Setup.card_names`.
        begin: The first place that is shuffled.
        end: The place after the last.
    """
    stream = _stream_of_move(state)
    for place in range(begin, end):
        source = place + draw(_next_random(state, stream), end - place)
        if state.rolls_made < state.rolls_given:
            for other in range(place, end):
                source = other if cards[other] == state.rolled[state.rolls_made] else source
        cards[place], cards[source] = cards[source], cards[place]
        _keep(state, place - end, cards[place])


@jitable
def give_rolls(state: BaseState, outcomes: Bytes, start: int, count: int) -> None:
    """The next move's first rolls are to have these outcomes. `rolls_given` must then be reset."""
    state.rolls_given = min(count, len(state.rolled))
    for number in range(state.rolls_given):
        state.rolled[number] = outcomes[start + number]


@jitable
def forget_rolls(state: BaseState) -> None:
    state.rolls_made = 0
    for number in range(len(state.rolled)):
        state.rolled[number] = state.roll_choices[number] = 0


def dictate(states: Records, rolls: Rolls) -> None:
    """As `give_rolls`, from Python."""
    states["rolls_given"], states["rolled"][0, : len(rolls)] = len(rolls), rolls


def check_room(made: int, max_rolls: int) -> None:
    if made > max_rolls:
        raise ValueError(f"a move made {made} rolls, but the GameSpec has max_rolls={max_rolls}")


def rolls_of(state: Any) -> tuple[int, ...]:
    """Of the last move, from a scene's state."""
    check_room(state.rolls_made, len(state.rolled))
    return tuple(state.rolled[: state.rolls_made])


def is_card(state: Any, number: int) -> bool:
    """Whether that roll of the last move was part of a shuffle."""
    return bool(state.roll_choices[number] < 0)


def possible_outcomes(state: Any, number: int) -> Counter[int]:
    """Of that roll of the last move, after those before it. Each copy is as likely as any other."""
    choices = state.roll_choices[number]
    return Counter(range(choices) if choices > 0 else state.rolled[number : number - choices])


@jitable
def _stream_of_move(state: BaseState) -> int:
    return derive(episode_stream(state, IN_PLAY), state.moves)


@jitable
def _next_random(state: BaseState, stream: int) -> int:
    return derive(stream, state.rolls_made) if state.rolls_made else stream


@jitable
def _keep(state: BaseState, choices: int, outcome: int) -> None:
    """One too many is only counted, for the common tests to find."""
    if state.rolls_made < len(state.rolled):
        state.rolled[state.rolls_made], state.roll_choices[state.rolls_made] = outcome, choices
    state.rolls_made = min(state.rolls_made + 1, 127)
