"""Cards for the `?` in a typed deal, from what the moves tell of them."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from random import Random

from cardenvs.compiler.records import copied
from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Effort, GivingUp, Rehearsal
from cardenvs.play.table import Table
from cardenvs.saved.by_trial import Trials, filled_at_random
from cardenvs.saved.script import UNKNOWN, Script

_MOST_MOVES = 200_000  # which take up to ten seconds
_MORE_FOR_EACH_MOVE = 200
_MOST_TRIAL_MOVES = 2_000_000  # which are quicker
# A round can end in several ways, as by an unknown blind card, and only the next one shows which.
# The search for another end stops after so many decks in a row that bring none.
_MOST_REPEATS = 30


def completed(script: Script, written: list[list[str]]) -> tuple[list[list[str]], Script]:
    """Deals and shuffles that allow all the moves, or else as many as any do."""
    game, chance = script.game, Random(0)
    deals = filled_at_random(game.deck, written, chance)
    if deals == written and not _has_open_shuffles(script, deals):
        return deals, script
    if game._spec.notation.deductions:
        search = _Search(script, written, deals, chance, effort_for(script))
        with suppress(GivingUp):
            if found := search.up_to(len(script.moves)):
                return found, script
            counts = range(len(script.moves))
            too_many = bisect_left(counts, True, key=lambda moves: not search.up_to(moves))
            return search.up_to(max(too_many - 1, 0)) or deals, script
    filled = Trials(script, written, Random(0), Effort(_MOST_TRIAL_MOVES)).best()
    if game._spec.notation.deductions and not filled.allows_all:
        raise ValueError(
            f"the moves leave the {UNKNOWN} cards too open to search: write more of them in, "
            "first any that were turned blind or that a foul rests on"
        )
    return filled.deals, filled.script


def _has_open_shuffles(script: Script, deals: list[list[str]]) -> bool:
    """One that is not written comes from the seed, unless the moves do not allow that."""
    if any(UNKNOWN in rolls for rolls in script.rolls.values()):
        return True
    return script.game._spec.max_rolls > 1 and script.play(script.table(deals))[1] is not None


def deduced(
    script: Script, written: list[list[str]], chance: Random, effort: Effort
) -> list[list[str]] | None:
    """One more guess that allows all the moves, in a game that has deductions."""
    deals = filled_at_random(script.game.deck, written, chance)
    return _Search(script, written, deals, chance, effort).up_to(len(script.moves))


def effort_for(script: Script) -> Effort:
    return Effort(_MOST_MOVES + _MORE_FOR_EACH_MOVE * len(script.moves))


class _Search:
    def __init__(
        self,
        script: Script,
        written: list[list[str]],
        deals: list[list[str]],
        chance: Random,
        effort: Effort,
    ) -> None:
        self._script, self._written, self._chance = script, written, chance
        self._opening, self._effort = script.table(deals), effort

    def up_to(self, end: int) -> list[list[str]] | None:
        """Deals that allow the first `end` moves. Depth first, a round at a time."""
        rounds, tried = [self._round(self._opening, 0, end)], set()
        while rounds:
            if (found := next(rounds[-1], None)) is None:
                rounds.pop()
                continue
            table, at = found
            if at == end:
                return [[table.game._card_names[card] for card in deck] for deck in table._deals]
            if (start := (at, table._round, table.player, *table.returns)) not in tried:
                tried.add(start)
                rounds.append(self._round(table, at, end))
        return None

    def _round(self, opening: Table, at: int, end: int) -> Iterator[tuple[Table, int]]:
        """The table after this round's moves, for each deck that allows them."""
        ends, repeats = set(), 0
        for table in self._dealt(opening, at, end):
            reached, error = self._script.play(table, at, end, one_round=True)
            self._effort.spend(reached - at + 1)
            if not error and (reached == end or not table.done):
                yield table, reached
                repeats = repeats + 1 if (reached, *table.returns) in ends else 0
                ends.add((reached, *table.returns))
                if repeats == _MOST_REPEATS:
                    return

    def _dealt(self, opening: Table, at: int, end: int) -> Iterator[Table]:
        game, number = opening.game, opening._round
        deductions = game._spec.notation.deductions
        if not deductions or number >= len(self._written) or UNKNOWN not in self._written[number]:
            yield opening.copy()
            return
        ids = game._card_ids
        written = [None if card == UNKNOWN else ids[card] for card in self._written[number]]
        rules, states = (game._rules_record, game._plain_rules), copied(opening._states)
        moves = self._script.moves[:end]
        rehearsal = Rehearsal(game._engine, *rules, states, moves, at, self._effort)
        clues = Clues([ids[card] for card in game.deck], written, self._chance)
        for case in deductions(rehearsal, clues):
            if deck := case.deck():
                table = opening.copy()
                table._replace_deal(deck)
                yield table
