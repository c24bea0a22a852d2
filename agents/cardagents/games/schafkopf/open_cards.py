"""What each card pays in Schafkopf, if all cards are known and both sides play their best."""

from bisect import bisect_left
from typing import Any

import numpy as np

from cardagents.games.schafkopf.open_search import DEEPEST, TABLE_BITS, Question, is_reached
from cardenvs import Table
from cardenvs.compiler.views import rules_at, state_at
from cardenvs.engine.bits import first
from cardenvs.games.schafkopf import SPEC
from cardenvs.games.schafkopf.cards import BETTEL, RAMSCH
from cardenvs.games.schafkopf.settlement import judge, reward, settle
from cardenvs.games.schafkopf.state import EVERYONE, KONTRA_ROUND, TRICKS, after
from cardenvs.games.schafkopf.tricks import play_card
from cardenvs.support.arrays import Records


def open_values(table: Table) -> dict[int, float]:
    """Kontra counts if it can still be said: defenders who will win say it."""
    states, options = table.records, table.game.kernel.rules
    phase, contract = states[["phase", "contract"]].item()
    if phase != TRICKS:
        legal = ", ".join(table.game.action_names[action] for action in table.legal_actions())
        raise ValueError(f"seat {table.player} is not to play a card, but to choose from {legal}")
    if contract == RAMSCH:
        raise ValueError("a Ramsch has no two sides, and so no value with open cards")
    return solved(states, options, table.legal_actions(), TABLE_BITS)


def solved(states: Records, options: Records, cards: list[int], bits: int) -> dict[int, float]:
    """At the first record. The transposition table has 2 to the power of `bits` entries."""
    steps, path = _steps(states[0], options[0]), states[:1].repeat(DEEPEST)
    known, values = np.zeros(1 << bits, np.int64), {}

    def is_missed(question: Question) -> bool:
        return not SPEC.compiled(is_reached)(path, options, known, question)

    for card in cards:
        path[0] = states[0]
        may_double = SPEC.compiled(_play)(path, options, card)
        reached = steps[: bisect_left(steps, True, key=is_missed)]
        tricks, points = (
            max((step.needed for step in reached if step.counts_tricks == kind), default=0)
            for kind in (True, False)
        )
        path[0] = states[0]
        values[card] = SPEC.compiled(_payout)(path, options, points, tricks, may_double)
    return values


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
