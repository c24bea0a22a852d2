"""From a deal to the hands after the exchange, as far as a viewer has seen it, for `fair_deal`."""

from cardenvs.cards.climbing import after_exchange
from cardenvs.cards.counts import (
    ALL_RANKS,
    among,
    highest_cards,
    lowest,
    lowest_cards,
    one,
    total,
    without,
)
from cardenvs.cards.dealt_hands import SEEN, Deal, follow_picks, surely_dealt
from cardenvs.compiler.jit import jitable, seldom
from cardenvs.games.president.exchange import (
    citizen,
    is_asking,
    pair_of,
    picks_before,
    picks_in,
    refused_ranks,
)
from cardenvs.games.president.knowledge import (
    citizens_begun,
    contradictions,
    dealt_to,
    given_by,
    is_shown_to,
)
from cardenvs.games.president.state import (
    CHOOSE,
    HIGHEST,
    NONE,
    TAKING,
    Rules,
    State,
    note_pick,
    noted_pick,
)


@jitable
def describe(state: State, rules: Rules, viewer: int, deal: Deal) -> int:
    for position in range(rules.players):
        is_seen = position == viewer or is_shown_to(state, rules, viewer, position)
        needed = after_exchange(state, position) if is_seen else state.played[position]
        deal.dealt[position], deal.needed[position] = dealt_to(state, rules, position), needed
        deal.sure[position] = _surely_dealt(state, rules, viewer, position, needed)
        deal.giver[position] = _unseen_giver(state, rules, viewer, position)
    deal.sure[viewer] = deal.dealt[viewer]

    aside, first = rules.players, citizen(state, rules, 0)
    is_taken_up = citizens_begun(state, rules) > 0
    deal.dealt[aside] = state.received[first] if is_taken_up else state.aside
    is_seen = rules.aside_is_open or (is_taken_up and viewer == first)
    deal.sure[aside] = deal.dealt[aside] * is_seen
    deal.needed[aside], deal.giver[aside] = state.aside * rules.aside_is_open, SEEN

    made = 0
    for trade in range(rules.pairs + rules.citizens):
        pair = trade if trade < rules.pairs else (rules.players - 1) // 2
        for _ in range(picks_in(state, rules, trade)):
            deal.pickers[made] = SEEN if _sees_picks(state, rules, viewer, trade) else pair
            deal.picks[made] = noted_pick(state, made)
            made += 1
    return made


@seldom
def follow(state: State, rules: Rules, viewer: int, deal: Deal, pair: int, key: int) -> float:
    higher, lower = pair_of(state, rules, pair)
    deal.held[higher], deal.held[lower] = deal.dealt[higher], deal.dealt[lower]
    deal.got[higher] = deal.got[lower] = 0
    chance = 1.0
    if state.partner[higher] != NONE:
        chance = _follow_trade(state, rules, viewer, deal, pair, key)
    if pair == (rules.players - 1) // 2:
        chance *= _follow_citizens(state, rules, viewer, deal, key)
    fits = _fits(state, rules, deal, higher) and _fits(state, rules, deal, lower)
    return chance if fits else 0.0


@jitable
def order_unseen_picks(state: State, rules: Rules, viewer: int) -> None:
    """From low to high, after the cards that changed hands were set anew."""
    for trade in range(rules.pairs + rules.citizens):
        if picks_in(state, rules, trade) and not _sees_picks(state, rules, viewer, trade):
            start = picks_before(state, rules, trade)
            if trade < rules.pairs:
                higher, lower = pair_of(state, rules, trade)
                taken = state.received[higher] * (rules.take == CHOOSE)
                start = _note_picks(state, start, taken)
                given = state.received[lower] * rules.gives_by_choice
            else:
                given = given_by(state, rules, citizen(state, rules, trade - rules.pairs))
            _note_picks(state, start, given)


@jitable
def _note_picks(state: State, start: int, cards: int) -> int:
    """Returns where they end."""
    while cards:
        note_pick(state, start, lowest(cards))
        start, cards = start + 1, cards - one(lowest(cards))
    return start


@jitable
def _sees_picks(state: State, rules: Rules, viewer: int, trade: int) -> bool:
    if trade < rules.pairs:
        return viewer in pair_of(state, rules, trade)
    return viewer == citizen(state, rules, trade - rules.pairs)


@jitable
def _unseen_giver(state: State, rules: Rules, viewer: int, position: int) -> int:
    giver = state.partner[position]
    if giver == NONE:
        first = citizen(state, rules, 0)
        giver = rules.players if position == first else first
    return int(giver) if state.moved[position] and viewer not in (position, giver) else SEEN


@jitable
def _surely_dealt(state: State, rules: Rules, viewer: int, position: int, needed: int) -> int:
    partner, any_cards = state.partner[position], min(state.moved[position], 8) * ALL_RANKS
    if partner == NONE:
        return without(needed, any_cards)
    is_higher = state.office[position] < state.office[partner]
    knows_got = partner == viewer or (is_asking(rules) and is_higher)
    knows_gave = partner == viewer or (is_asking(rules) and not is_higher)
    got = state.received[position] if knows_got else any_cards
    gave = state.received[partner] * knows_gave
    return surely_dealt(needed, got, gave, is_higher and rules.gives_by_choice)


@jitable
def _fits(state: State, rules: Rules, deal: Deal, position: int) -> bool:
    held = deal.held[position]
    return not (
        without(deal.needed[position], held) or contradictions(state, rules, position, held)
    )


@jitable
def _follow_trade(
    state: State, rules: Rules, viewer: int, deal: Deal, pair: int, key: int
) -> float:
    higher, lower = pair_of(state, rules, pair)
    is_party = viewer in (higher, lower)
    taken, chance = _follow_taking(state, rules, deal, pair, is_party, key)
    if not chance or (is_party and taken != state.received[higher]):
        return 0.0

    returned, returns = state.received[lower], state.moved[lower]
    if not rules.gives_by_choice:
        returned = lowest_cards(deal.dealt[higher], returns)
    elif viewer != higher:
        start = picks_before(state, rules, pair + 1) - returns
        cards, key = deal.dealt[higher] + taken, key * (not is_party)
        returned, chance_to_return = follow_picks(cards, deal.picks, start, returns, key)
        chance *= chance_to_return
    if is_party and returned != state.received[lower]:
        return 0.0
    deal.got[higher], deal.got[lower] = taken, returned
    deal.held[higher] += taken - returned
    deal.held[lower] += returned - taken
    return chance


@jitable
def _follow_taking(
    state: State, rules: Rules, deal: Deal, pair: int, is_party: bool, key: int
) -> tuple[int, float]:
    """The cards that the higher office took, and the chance of that."""
    higher, lower = pair_of(state, rules, pair)
    offered, takes = among(deal.dealt[lower], rules.takeable), state.moved[higher]
    if is_asking(rules):
        taken = state.received[higher]
        kept = among(without(offered, taken), refused_ranks(state, rules, pair))
        return taken, 0.0 if kept or without(taken, offered) else 1.0
    if state.phase == TAKING and state.trade == pair:
        if total(offered) <= takes:
            return 0, 0.0
    elif takes != min(total(offered), rules.exchange_counts[pair]):
        return 0, 0.0
    if rules.take == HIGHEST:
        return highest_cards(offered, takes), 1.0
    if is_party:  # which both saw what there was to choose from
        return state.received[higher], 1.0
    return follow_picks(offered, deal.picks, picks_before(state, rules, pair), takes, key)


@jitable
def _follow_citizens(state: State, rules: Rules, viewer: int, deal: Deal, key: int) -> float:
    aside, chance = deal.dealt[rules.players], 1.0
    for number in range(citizens_begun(state, rules)):
        position, trade = citizen(state, rules, number), rules.pairs + number
        cards, deal.got[position] = deal.dealt[position] + aside, aside
        if position == viewer:
            if aside != state.received[viewer]:
                return 0.0
            aside = given_by(state, rules, viewer)
        else:
            start, made = picks_before(state, rules, trade), picks_in(state, rules, trade)
            aside, chance_to_discard = follow_picks(cards, deal.picks, start, made, key)
            chance *= chance_to_discard
        deal.held[position] = cards - aside
    deal.held[rules.players] = aside
    return chance
