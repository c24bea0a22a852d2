"""Whether two hands can have come out of a trade, and by which cards."""

from cardenvs.cards.climbing import after_exchange
from cardenvs.cards.counts import (
    among,
    common,
    highest,
    lowest,
    lowest_cards,
    ranks_above,
    ranks_below,
    total,
    without,
)
from cardenvs.compiler.jit import jitable
from cardenvs.games.president.exchange import is_asking, pair_of, refused_ranks
from cardenvs.games.president.state import CHOOSE, HIGHEST, TAKING, Rules, State


@jitable
def explain_trade(state: State, rules: Rules, pair: int, viewer: int) -> int:
    """Set what the two received, unless `viewer` is one of them. Returns the cards out of place."""
    if viewer in pair_of(state, rules, pair):
        return _misplaced(state, rules, pair)
    fewest = rules.deck_size
    for least_taken in range(rules.ranks - 1 if rules.take == HIGHEST else 0, -1, -1):
        _guess_cards(state, rules, pair, least_taken)
        fewest = min(fewest, _misplaced(state, rules, pair))
        if not fewest:
            break
    return fewest


@jitable
def _is_taking(state: State, pair: int) -> bool:
    return state.phase == TAKING and state.trade == pair


@jitable
def _emptied_ranks(state: State, rules: Rules, pair: int, least_taken: int) -> int:
    """The ranks of which the lower office had none left when the taking ended."""
    if is_asking(rules):
        return refused_ranks(state, rules, pair)
    fell_short = state.moved[state.holder[pair]] < rules.exchange_counts[pair]
    if fell_short and not _is_taking(state, pair):
        return rules.takeable
    return rules.takeable & ranks_above(least_taken) if rules.take == HIGHEST else 0


@jitable
def _guess_cards(state: State, rules: Rules, pair: int, least_taken: int) -> None:
    """The best guess at the cards, if none below `least_taken` was taken."""
    higher, lower = pair_of(state, rules, pair)
    high_hand, low_hand = after_exchange(state, higher), after_exchange(state, lower)
    takes, returns = state.moved[higher], state.moved[lower]
    wanted = 8 * (rules.takeable & ~ranks_below(least_taken))
    if is_asking(rules):
        wanted = state.received[higher]

    emptied = _emptied_ranks(state, rules, pair, least_taken)
    returned = lowest_cards(among(low_hand, emptied), returns)
    if rules.gives_by_choice:  # a taken card may have gone straight back
        missing = max(takes - total(common(high_hand + returned, wanted)), 0)
        candidates = common(low_hand - returned, without(wanted, high_hand + returned))
        returned += lowest_cards(candidates, min(missing, returns - total(returned)))
    returned += lowest_cards(low_hand - returned, returns - total(returned))
    state.received[lower] = returned
    if not is_asking(rules):
        source = high_hand + returned * rules.gives_by_choice
        state.received[higher] = lowest_cards(common(source, wanted), takes)


@jitable
def _misplaced(state: State, rules: Rules, pair: int) -> int:
    higher, lower = pair_of(state, rules, pair)
    high_hand, low_hand = after_exchange(state, higher), after_exchange(state, lower)
    taken, returned = state.received[higher], state.received[lower]
    source = high_hand + returned * rules.gives_by_choice
    count = state.moved[higher] - total(common(taken, source)) + total(without(returned, low_hand))
    emptied = _emptied_ranks(state, rules, pair, lowest(taken) if taken else 0)
    count += total(among(without(low_hand, returned), emptied))
    if returned and not rules.gives_by_choice:
        count += total(among(without(high_hand, taken), ranks_below(highest(returned))))
    if rules.take == CHOOSE and _is_taking(state, pair):
        count += among(low_hand, rules.takeable) == 0
    return int(count)
