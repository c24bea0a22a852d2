"""Cards for the `?` in a typed deal, from what the moves tell of them."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from random import Random

from cardenvs.compiler.records import copied
from cardenvs.engine.clues import Clues
from cardenvs.engine.rehearsal import Effort, GivingUp, Rehearsal
from cardenvs.engine.whole_plays import is_mid_play
from cardenvs.episodes.episode import Episode
from cardenvs.saved.by_trial import Trials, filled_at_random
from cardenvs.saved.moves import UNKNOWN, SavedMoves

_MOST_MOVES = 200_000  # which take up to ten seconds
_MORE_FOR_EACH_MOVE = 200
_MOST_TRIAL_MOVES = 2_000_000  # which are quicker
# A round can end in several ways, as by an unknown blind card, and only the next one shows which.
# The search for another end stops after so many decks in a row that bring none.
_MOST_REPEATS = 30


def completed(saved: SavedMoves, written: list[list[str]]) -> tuple[list[list[str]], SavedMoves]:
    """Deals and shuffles that allow all the moves, or else as many as any do."""
    game, chance = saved.game, Random(0)
    deals = filled_at_random(game.deck, written, chance)
    if deals == written and not _has_open_shuffles(saved, deals):
        return deals, saved
    if game.spec.notation.deductions:
        search = _Search(saved, written, deals, chance, effort_for(saved))
        with suppress(GivingUp):
            if found := search.up_to(len(saved.moves)):
                return found, saved
            counts = range(len(saved.moves))
            too_many = bisect_left(counts, True, key=lambda moves: not search.up_to(moves))
            return search.up_to(max(too_many - 1, 0)) or deals, saved
    filled = Trials(saved, written, Random(0), Effort(_MOST_TRIAL_MOVES)).best()
    if game.spec.notation.deductions and not filled.allows_all:
        raise ValueError(
            f"the moves leave the {UNKNOWN} cards too open to search: write more of them in, "
            "first any that were turned blind or that a foul rests on"
        )
    return filled.deals, filled.saved


def _has_open_shuffles(saved: SavedMoves, deals: list[list[str]]) -> bool:
    """One that is not written comes from the seed, unless the moves do not allow that."""
    if any(UNKNOWN in rolls for rolls in saved.rolls.values()):
        return True
    return saved.game.spec.max_rolls > 1 and saved.play(saved.table(deals))[1] is not None


def deduced(
    saved: SavedMoves, written: list[list[str]], chance: Random, effort: Effort
) -> list[list[str]] | None:
    """One more guess that allows all the moves, in a game that has deductions."""
    deals = filled_at_random(saved.game.deck, written, chance)
    return _Search(saved, written, deals, chance, effort).up_to(len(saved.moves))


def effort_for(saved: SavedMoves) -> Effort:
    return Effort(_MOST_MOVES + _MORE_FOR_EACH_MOVE * len(saved.moves))


class _Search:
    def __init__(
        self,
        saved: SavedMoves,
        written: list[list[str]],
        deals: list[list[str]],
        chance: Random,
        effort: Effort,
    ) -> None:
        self._saved, self._written, self._chance = saved, written, chance
        self._opening, self._effort = saved.table(deals), effort

    def up_to(self, end: int) -> list[list[str]] | None:
        """Deals that allow the first `end` moves. Depth first, a round at a time."""
        rounds, tried = [self._round(self._opening, 0, end)], set()
        while rounds:
            if (found := next(rounds[-1], None)) is None:
                rounds.pop()
                continue
            table, at = found
            if at == end:
                return [[table.game.card_names[card] for card in deck] for deck in table._deals]
            if (start := (at, table._round, table.player, *table.returns)) not in tried:
                tried.add(start)
                rounds.append(self._round(table, at, end))
        return None

    def _round(self, opening: Episode, at: int, end: int) -> Iterator[tuple[Episode, int]]:
        """The table after this round's moves, for each deck that allows them."""
        ends, repeats = set(), 0
        for table in self._dealt(opening, at, end):
            reached, error = self._saved.play(table, at, end, one_round=True)
            self._effort.spend(reached - at + 1)
            if not error and (reached == end or not table.done):
                yield table, reached
                repeats = repeats + 1 if (reached, *table.returns) in ends else 0
                ends.add((reached, *table.returns))
                if repeats == _MOST_REPEATS:
                    return

    def _dealt(self, opening: Episode, at: int, end: int) -> Iterator[Episode]:
        game, number = opening.game, opening._round
        deductions = game.spec.notation.deductions
        if not deductions or number >= len(self._written) or UNKNOWN not in self._written[number]:
            yield opening.copy()
            return
        ids = game._card_ids
        written = [None if card == UNKNOWN else ids[card] for card in self._written[number]]
        states, moves = copied(opening._states), self._saved.moves[:end]
        rest = moves, at, self._effort, partial(is_mid_play, game)
        rehearsal = Rehearsal(game.kernel, game._plain_rules, states, *rest)
        clues = Clues([ids[card] for card in game.deck], written, self._chance)
        for case in deductions(rehearsal, clues):
            if deck := case.deck():
                table = opening.copy()
                table._replace_deal(deck)
                yield table
