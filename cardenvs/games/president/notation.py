"""Typed games: what the moves tell of the hands.

The exchange changes no hand's size, so the tricks can be followed without it, and show what each
hand held afterwards. `tracing.py` then finds the deals from which the exchange leads there.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from cardenvs.core.bits import has
from cardenvs.core.clues import Clues
from cardenvs.core.counts import count_of, one
from cardenvs.core.notation import Notation
from cardenvs.core.rehearsal import Rehearsal
from cardenvs.games.president.state import REVOLUTION, TRICK
from cardenvs.games.president.tracing import Exchange, Shown


def deductions(rehearsal: Rehearsal, clues: Clues) -> Iterator[Clues]:
    state, rules = rehearsal.state, rehearsal.rules
    holders, has_offices = state["holder"][: rules.players].tolist(), bool(state["has_offices"])
    hands, places = [list[int]() for _ in holders], iter(range(rules.deck_size))
    for block in range(rules.players):
        position = (holders[-1] + block + 1) % rules.players
        hands[position] += islice(places, rules.hand_size + (block < rules.longer_hands))
        state["hand_size"][position] = len(hands[position])
    hands.append(list(places))  # the cards that are set aside

    picks = []
    every_pick = range(rules.first_pick, rules.first_pick + rules.ranks)
    while (
        has_offices and every_pick[-1] < rules.actions and (action := rehearsal.action) is not None
    ):
        if action not in every_pick:
            break
        picks.append(action - rules.first_pick)
        rehearsal.skip()
    is_cut_short = rehearsal.action is None

    state["phase"], state["turn"] = TRICK, holders[-1] if has_offices else 0
    state["player"] = state["seat"][state["turn"]]
    every_play = (1 << rules.pass_action) - 1
    state["legal"] = np.frombuffer(every_play.to_bytes(state["legal"].nbytes, "little"), "<i8")
    state["fouls_below"] = rules.actions * rules.foul_is_last
    for bluffs in range(rules.players if rules.foul_is_last else 1):
        for shown in _tricks(rehearsal.copy(), [Shown() for _ in holders], bluffs):
            exchange = Exchange(
                rules, holders * has_offices, picks, is_cut_short, shown, rehearsal.effort
            )
            yield from exchange.deals(clues, hands)


def _tricks(rehearsal: Rehearsal, shown: list[Shown], bluffs: int) -> Iterator[list[Shown]]:
    """What each position has shown, if so many plays were fouls for lack of the cards.

    Every hand is given the whole deck, so that the legal moves are those that the table allows.
    """
    state, rules = rehearsal.state, rehearsal.rules
    while (action := rehearsal.action) is not None:
        state["hand"], position = rules.all_cards, int(state["turn"])
        is_legal = has(int(state["legal"][action >> 6]), action & 63)
        if is_legal and state["phase"] != REVOLUTION and action < rules.pass_action:
            rank, count = rules.rank_of[action], rules.count_of[action]
            if bluffs:
                branch, seen = rehearsal.copy(), shown.copy()
                seen[position] = shown[position]._replace(bluff=(rank, count))
                branch.state["legal"] = 0
                if branch.play():
                    yield from _tricks(branch, seen, bluffs - 1)
            left = int(state["hand_size"][position]) - count
            if left < 0 or count_of(rules.all_cards - int(state["all_played"]), rank) < count:
                return
            state["hand"][position] = count * one(rank) + rules.all_cards * (left > 0)
            shown[position] = Shown(shown[position].cards + (rank,) * count)
        if not rehearsal.play():
            return
    if not bluffs:
        yield shown


NOTATION = Notation(deductions=deductions)
