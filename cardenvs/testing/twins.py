"""Pairs of tables with the same moves and different deals, which a seat cannot tell apart."""

import random
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from cardenvs.engine.rolls import Rolls, possible_outcomes, rolls_of
from cardenvs.play.table import Table
from cardenvs.testing.comparing import Parts, difference
from cardenvs.testing.faults import Fault, deal_of
from cardenvs.testing.trial import Trial

# (table, seat)
Aspect: TypeAlias = Callable[[Table, int], Parts]


class Twins(NamedTuple):
    table: Table
    twin: Table
    seat: int

    def require_alike(self, what: str, *aspects: Aspect, in_order: bool = True) -> None:
        table, twin, seat = self
        for aspect in aspects:
            if how := difference(aspect(table, seat), aspect(twin, seat), in_order=in_order):
                raise Fault(f"{what}: {how}\n  against the deal: {deal_of(twin)}", table, seat)


def by_unseen(trial: Trial, attempts: int) -> Iterator[Twins]:
    """They differ in cards that the author's `unseen` names."""
    unseen, announced, rng = trial.unseen, trial.announced, random.Random(0)
    if not unseen:
        return
    for _ in range(attempts):
        table, deal, seat = _in_the_first_round(trial, rng)
        hidden = list(unseen(table, deal, seat))
        places = rng.sample(hidden, min(len(hidden), rng.choice((2, 4, len(hidden)))))
        other = _rotated(deal, places)
        twin = other != deal and _replayed(table, other)
        if twin and (not announced or announced(twin, other) == announced(table, deal)):
            yield Twins(table, twin, seat)


def by_information_state(trial: Trial, attempts: int) -> Iterator[Twins]:
    """They differ in two cards or a roll, and the game's own `facts` make no difference of it."""
    rng = random.Random(1)
    for _ in range(attempts):
        table, _, seat = _in_the_first_round(trial, rng)
        for _ in range(4):
            twin = with_cards_swapped(table, rng)
            if twin and twin.information_state(seat) == table.information_state(seat):
                yield Twins(table, twin, seat)
                break


def with_cards_swapped(table: Table, rng: random.Random) -> Table | None:
    """Its first round so far with two cards swapped or a roll changed, if the moves allow it."""
    deal = [table.game.card_names[card] for card in table._history.decks[0]]
    if (rolled := list(table._history.after_rolls())) and rng.random() < 0.5:
        number, state = rng.choice(rolled)
        rolls, at = rolls_of(state), rng.randrange(state.rolls_made)
        outcome = rng.choice(sorted(possible_outcomes(state, at)))
        changed = {number: (*rolls[:at], outcome)}
        return _replayed(table, deal, changed) if outcome != rolls[at] else None
    other = _rotated(deal, rng.sample(range(len(deal)), min(len(deal), 2)))
    return _replayed(table, other) if other != deal else None


def _in_the_first_round(trial: Trial, rng: random.Random) -> tuple[Table, list[str], int]:
    """Before its payout, which tells of the hidden cards."""
    game = trial.game
    deal = rng.sample(game.deck, len(game.deck))
    table, whim = game.table(0, deals=[deal]), rng.choice((1, 0.1))
    for _ in range(rng.randrange(rng.choice((2, 5, 16) if trial.is_short else (10, 40, 100)))):
        table.play(trial.choose(table, rng, whim))
        if table.rounds_over:
            table._go_back(0, len(table._history.moves) - 1)
            break
    return table, deal, rng.choice((table.player, rng.randrange(game.num_players)))


def _rotated(deal: list[str], places: list[int]) -> list[str]:
    other = deal.copy()
    for place, source in zip(places, places[1:] + places[:1], strict=True):
        other[place] = deal[source]
    return other


def _replayed(table: Table, deal: list[str], changed: Mapping[int, Rolls] = {}) -> Table | None:
    twin, rolls = table.game.table(0, deals=[deal]), {**table._history.all_rolls(), **changed}
    for number, (*_, action) in enumerate(table._history.moves):
        if action not in twin.legal_actions():
            return None
        twin.play_with_rolls(action, rolls.get(number, ()))
        if twin.rounds_over:
            return None
    return twin
