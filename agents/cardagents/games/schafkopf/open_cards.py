"""What each card pays in Schafkopf, if all cards are known and both sides play their best."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from cardagents.games.schafkopf.open_search import DEEPEST, TABLE_BITS, Question, is_reached
from cardenvs import Table
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine.bits import first
from cardenvs.games.schafkopf import SPEC
from cardenvs.games.schafkopf.cards import BETTEL, RAMSCH
from cardenvs.games.schafkopf.settlement import judge, reward, settle
from cardenvs.games.schafkopf.state import EVERYONE, KONTRA_ROUND, SETTLED, TRICKS, after
from cardenvs.games.schafkopf.tricks import play_card
from cardenvs.play import access
from cardenvs.support.arrays import Records


def open_values(table: Table) -> dict[int, float]:
    """Solve a round of Schafkopf with open cards, for each card that may be played now.

    Every seat knows all cards, and each side plays for its own payout. That includes Kontra, if it
    can still be said: defenders who will win say it. The values use the table's true hands, so an
    agent that looks at them cheats.

    Args:
        table: A table of Schafkopf at which a card is to be played. It does not change.

    Returns:
        For the action id of each legal card, what the round then pays the seat to act.

    Raises:
        ValueError: If the game is not Schafkopf, no card is to be played, it is a Ramsch, which
            has no two sides, or a typed game leaves it open who holds a card of this round.
        TypeError: If `table` is no `Table`.
    """
    _check(table)
    states, options = access.states_of(table), access.rules_of(table.game)
    return solved(states, options, table.legal_actions(), TABLE_BITS)


def has_open_values(table: Table) -> bool:
    with suppress(ValueError):
        _check(table)
        return True
    return False


def is_round_known(table: Table, twins: Sequence[Table]) -> bool:
    """Whether all guesses at a typed game's open cards give this round the same ones."""
    return all(np.array_equal(twin.state(), table.state()) for twin in twins)


def solved(states: Records, options: Records, cards: list[int], bits: int) -> dict[int, float]:
    """At the first record. The transposition table has 2 to the power of `bits` entries."""
    steps, path = _steps(states[0], options[0]), states[:1].repeat(DEEPEST)
    known, values = np.zeros(1 << bits, np.int64), {}

    def is_missed(question: Question) -> bool:
        return not access.compiled(SPEC, is_reached)(path, options, known, question)

    for card in cards:
        path[0] = states[0]
        may_double = access.compiled(SPEC, _play)(path, options, card)
        reached = steps[: bisect_left(steps, True, key=is_missed)]
        tricks, points = (
            max((step.needed for step in reached if step.counts_tricks == kind), default=0)
            for kind in (True, False)
        )
        path[0] = states[0]
        values[card] = access.compiled(SPEC, _payout)(path, options, points, tricks, may_double)
    return values


def _check(table: Table) -> None:
    if not isinstance(table, Table):
        raise TypeError(f"table must be a Table, not {table!r}")
    if access.spec_of(table.game) is not SPEC:
        raise ValueError(f"only Schafkopf can be solved with open cards, not {table.game.id}")
    phase, contract = access.states_of(table)[["phase", "contract"]].item()
    if phase == SETTLED:
        raise ValueError("the episode is over, so no card is to be played")
    if phase != TRICKS:
        legal = ", ".join(table.game.action_names[action] for action in table.legal_actions())
        raise ValueError(f"seat {table.player} is not to play a card, but to choose from {legal}")
    if contract == RAMSCH:
        raise ValueError("a Ramsch has no two sides, and so no value with open cards")
    if not is_round_known(table, access.twins(table)):
        raise ValueError(
            "solving with open cards needs all the cards, but some are written as ?, "
            "and the typed moves do not tell who holds them: write them in"
        )


def _steps(state: Any, rules: Any) -> list[Question]:
    """Where the payout changes. Whoever reaches one has reached all before it."""
    total, every_trick = int(rules["deck_points"]), Question(True, int(rules["hand_size"]))
    if state["contract"] == BETTEL:
        return [Question(True, 1)]
    if state["tout"]:
        return [every_trick]
    points = total // 4 + 1, total // 2 + 1, total - int(rules["defenders_free_at"]) + 1
    return [Question(True, 1), *(Question(False, needed) for needed in points), every_trick]


def _play(path: Records, options: Records, card: int) -> bool:
    """Returns whether Kontra could be said after it. That is skipped, as it changes no play."""
    state = state_at(path, 0)
    play_card(state, rules_at(options, 0), card)
    if state.phase != KONTRA_ROUND:
        return False
    state.phase, state.turn = TRICKS, after(state.leader)
    return True


def _payout(path: Records, options: Records, points: int, tricks: int, may_double: bool) -> float:
    """To the seat to act, if the declaring side ends with so many card points and tricks."""
    state, rules = state_at(path, 0), rules_at(options, 0)
    for position in range(4):
        state.points[position] = points * (position == state.declarer)
        state.tricks[position] = tricks * (position == state.declarer)
    if may_double and not judge(state, rules)[0]:
        state.kontra_by = first(EVERYONE & ~state.declaring)
    settle(state, rules)
    return float(reward(state, rules, state.player))
