"""The compiled steps of a walk through a game's whole tree.

A layer holds histories of one length. They are grouped into public nodes, in which every seat has
seen the same moves, so an information state never reaches beyond its node. Each node can therefore
be followed to its end, and then forgotten, without regard to the others.
"""

from typing import Any, NamedTuple

from cardagents.networks.tabular import with_events
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import LANES, clear, copy_state, prefetch_state
from cardenvs.compiler.views import rest_of, row_at, rules_at, state_at
from cardenvs.engine import contract, flow, journal
from cardenvs.engine.bits import first, last, without_first
from cardenvs.engine.contract import NOBODY, SECRET
from cardenvs.engine.journal import ACTION_BITS, JournalArrays
from cardenvs.support.arrays import Bools, Bytes, Floats, Ints, Records, Words

NONE = -1
ROLL_AT = 24  # above a move's action: 1 + the outcome of its roll, or 0

_AHEAD = 4


class Layer(NamedTuple):
    """The first six arrays have a row for each history."""

    states: Records
    keys: Ints  # by seat: a hash of all its events
    # By seat: the chance that the others and the cards lead here; then that of all. Once all below
    # is known, a seat's column has that chance times what its best response earns from here.
    weights: Floats
    parents: Words  # rows of the layer above
    moves: Words  # an action with its roll, or -1 less the number of a deal
    choices: Words  # the move's place in the layer above, or NONE for a deal
    order: Words  # the rows that are not finished, node by node
    node_ends: Words  # in `order`, after a 0


class Decisions(NamedTuple):
    """A layer's information states. Their legal actions, or choices, are numbered in one run."""

    of_history: Words  # by row, or NONE where the cards are to be dealt
    examples: Words  # by information state: one of its rows
    seats: Bytes
    matters: Bools  # whether any other seat's best response can meet it
    choice_ends: Words  # after a 0
    node_ends: Words  # by node, after a 0


def begin(layer: Layer, options: Records) -> None:
    state = state_at(layer.states, 0)
    flow.begin_episode(state, rules_at(options, 0), 0)
    state.player = NOBODY


def find_decisions(layer: Layer, found: Decisions, slots: Words) -> int:
    """Returns their number. `slots` is room for a hash table of four times the largest node."""
    order, ends, table = row_at(layer.order, 0), row_at(layer.node_ends, 0), row_at(slots, 0)
    of_history, examples = row_at(found.of_history, 0), row_at(found.examples, 0)
    choice_ends, count = row_at(found.choice_ends, 0), 0
    choice_ends[0] = found.node_ends[0] = 0
    for node in range(len(layer.node_ends) - 1):
        seat = state_at(layer.states, order[ends[node]]).player
        mask = (4 << last(ends[node + 1] - ends[node])) - 1
        clear(table, mask + 1)
        for at in range(ends[node], ends[node + 1]):
            row = order[at]
            if seat == NOBODY:
                of_history[row] = NONE
                continue
            key = row_at(layer.keys, row)[seat]
            slot = key & mask
            while table[slot] and row_at(layer.keys, examples[table[slot] - 1])[seat] != key:
                slot = slot + 1 & mask
            if not table[slot]:
                examples[count], found.seats[count], found.matters[count] = row, seat, False
                legal = flow.count_legal(state_at(layer.states, row))
                choice_ends[count + 1] = choice_ends[count] + legal
                count += 1
                table[slot] = count
            of_history[row], weights = table[slot] - 1, row_at(layer.weights, row)
            for other in range(layer.keys.shape[1]):
                row_at(found.matters, 0)[table[slot] - 1] |= (other != seat) & (weights[other] > 0)
        found.node_ends[node + 1] = count
    return count


class Branches(NamedTuple):
    """The chances of all that can follow a layer."""

    decisions: Decisions
    of_choices: Floats
    decks: Bytes
    of_deals: Floats


class Room(NamedTuple):
    arrays: JournalArrays  # of one row
    # By the public move and the next seat: 1 + the first and the last such child of this node.
    firsts: Words
    lasts: Words
    met: Words  # the entries of those that are in use
    links: Words  # by child: 1 + the next one of its node


def expand(
    node: int,
    layer: Layer,
    options: Records,
    branches: Branches,
    room: Room,
    enough: int,
    children: Layer,
    values: Floats,
) -> tuple[int, int, int]:
    """Fill `children` from this node on, until there are enough or no more fit.

    Returns the node at which to go on, and the numbers of the children and of their nodes. The
    finished ones add their share of each seat's mean return to `values`.
    """
    rules, order, ends = rules_at(options, 0), row_at(layer.order, 0), row_at(layer.node_ends, 0)
    count = nodes = children.node_ends[0] = 0
    while node < len(layer.node_ends) - 1 and count < enough:
        made, met = count, 0
        for at in range(ends[node], ends[node + 1]):
            prefetch_state(state_at(layer.states, order[min(at + _AHEAD, len(layer.order) - 1)]))
            made, met = _expand_row(order[at], layer, rules, branches, room, children, made, met)
            if made > len(children.states):
                clear(row_at(room.firsts, 0), len(room.firsts))
                return node, count, nodes
        nodes = _group(room, met, children, nodes)
        _pay(children, rules, count, made, row_at(values, 0))
        node, count = node + 1, made
    return node, count, nodes


@jitable
def _expand_row(
    row: int,
    layer: Layer,
    rules: Any,
    branches: Branches,
    room: Room,
    children: Layer,
    made: int,
    met: int,
) -> tuple[int, int]:
    """Returns the new `made` and `met`. If the children do not fit, `made` is past their end."""
    parent = state_at(layer.states, row)
    is_deal, choice, word, legal = parent.player == NOBODY, NONE, 0, parent.legal[0]
    if not is_deal:
        decision = row_at(branches.decisions.of_history, 0)[row]
        choice = row_at(branches.decisions.choice_ends, 0)[decision]
    move = deal = roll = 0
    while True:
        if is_deal:
            if deal == len(branches.decks):
                return made, met
            move, deal = -1 - deal, deal + 1
        else:
            while not legal:
                word += 1
                if word == len(parent.legal):
                    return made, met
                legal = parent.legal[word]
            move = 64 * word + first(legal) | roll + 1 << ROLL_AT
        if made == len(children.states):
            return made + 1, met

        state = state_at(children.states, made)
        copy_state(state, parent)
        shown = _observed_move(state, rules, move, branches.decks, room.arrays)
        _note_child(row, layer, rules, branches, room.arrays, children, made, choice, move)
        if state.player != NOBODY or not flow.is_over(state, rules):
            met = _link(room, (shown + 1) * (rules.players + 1) + state.player + 1, made, met)
        made += 1

        roll += 1
        if not is_deal and roll >= _outcomes_of_roll(state):
            legal, choice, roll = without_first(legal), choice + 1, 0


@jitable
def _outcomes_of_roll(state: Any) -> int:
    """Of the last move's one roll, or 0 if it had none."""
    return int(abs(state.roll_choices[0]) * state.rolls_made)


@jitable
def _observed_move(state: Any, rules: Any, move: int, decks: Bytes, arrays: JournalArrays) -> int:
    """It leaves only the new events in the arrays."""
    told = state_at(arrays.tracks, 0).told
    for seat in range(rules.players):
        told[seat] = 0
    return make_move(state, rules, move, decks, arrays)


@jitable
def make_move(state: Any, rules: Any, move: int, decks: Bytes, arrays: JournalArrays) -> int:
    """One of `Layer.moves`. Returns it as all seats saw it."""
    shown, state.rolls_made = SECRET, 0
    if move < 0:
        contract.deal(state, rules, row_at(decks, -1 - move))
        journal.open_round(state, rules, arrays, 0)
    else:
        state.rolls_given, state.rolled[0] = move >> ROLL_AT > 0, (move >> ROLL_AT) - 1
        shown = journal.move(state, rules, move & ACTION_BITS, arrays, 0)
        state.rolls_given = 0
        if state.player == NOBODY and not flow.is_over(state, rules):
            journal.close_round(state, rules, arrays, 0)
    flow.prepare_turn(state, rules)
    return shown


@jitable
def _note_child(
    row: int,
    layer: Layer,
    rules: Any,
    branches: Branches,
    arrays: JournalArrays,
    children: Layer,
    child: int,
    choice: int,
    move: int,
) -> None:
    mover = state_at(layer.states, row).player
    rolls = _outcomes_of_roll(state_at(children.states, child))
    if move < 0:
        luck, chosen = row_at(branches.of_deals, 0)[-1 - move], 1.0
    else:
        move &= -1 if rolls else ACTION_BITS
        luck, chosen = 1 / rolls if rolls else 1.0, row_at(branches.of_choices, 0)[choice]
    before, after = row_at(layer.weights, row), row_at(children.weights, child)
    for seat in range(rules.players + 1):
        after[seat] = before[seat] * luck * chosen
    if move >= 0:
        after[mover] = before[mover] * luck
    told = state_at(arrays.tracks, 0).told
    for seat in range(rules.players):
        events = rest_of(journal.ring_of(arrays, 0, seat), LANES)
        key = with_events(row_at(layer.keys, row)[seat], events, told[seat])
        row_at(children.keys, child)[seat] = key
    row_at(children.parents, 0)[child], row_at(children.moves, 0)[child] = row, move
    row_at(children.choices, 0)[child] = choice


@jitable
def _link(room: Room, entry: int, child: int, met: int) -> int:
    firsts, lasts, links = row_at(room.firsts, 0), row_at(room.lasts, 0), row_at(room.links, 0)
    if firsts[entry]:
        links[lasts[entry] - 1] = child + 1
    else:
        firsts[entry], row_at(room.met, 0)[met] = child + 1, entry
        met += 1
    lasts[entry], links[child] = child + 1, 0
    return met


@jitable
def _group(room: Room, met: int, children: Layer, nodes: int) -> int:
    """Turn the linked children into nodes. Returns how many there now are."""
    firsts, links = row_at(room.firsts, 0), row_at(room.links, 0)
    ends = row_at(children.node_ends, 0)
    at = ends[nodes]
    for number in range(met):
        entry = row_at(room.met, 0)[number]
        link, firsts[entry] = firsts[entry], 0
        while link:
            row_at(children.order, 0)[at] = link - 1
            link, at = links[link - 1], at + 1
        ends[nodes + number + 1] = at
    return nodes + met


@jitable
def _pay(children: Layer, rules: Any, begin: int, end: int, values: Floats) -> None:
    for child in range(begin, end):
        state, weights = state_at(children.states, child), row_at(children.weights, child)
        if flow.is_over(state, rules):
            for seat in range(rules.players):
                values[seat] += weights[rules.players] * state.returns[seat]
                weights[seat] *= state.returns[seat]


def back_up(
    layer: Layer, found: Decisions, first_node: int, end_node: int, children: Layer, gains: Floats
) -> None:
    """From the best responses' earnings at the children to those at these nodes.

    `gains` has a zero for each choice of the layer.
    """
    parents, choices = row_at(children.parents, 0), row_at(children.choices, 0)
    of_history, seats, gain = row_at(found.of_history, 0), row_at(found.seats, 0), row_at(gains, 0)
    for child in range(len(children.parents)):
        if choices[child] != NONE:
            seat = seats[of_history[parents[child]]]
            gain[choices[child]] += row_at(children.weights, child)[seat]
    ends = row_at(found.choice_ends, 0)
    for decision in range(found.node_ends[first_node], found.node_ends[end_node]):
        best = ends[decision]
        for choice in range(best + 1, ends[decision + 1]):
            best = choice if gain[choice] > gain[best] else best
        for choice in range(ends[decision], ends[decision + 1]):
            gain[choice] = choice == best
    for child in range(len(children.parents)):
        above, below = row_at(layer.weights, parents[child]), row_at(children.weights, child)
        if not child or parents[child] != parents[child - 1]:
            clear(above, layer.keys.shape[1])
        if choices[child] != NONE:
            below[seats[of_history[parents[child]]]] *= gain[choices[child]]
        for seat in range(layer.keys.shape[1]):
            above[seat] += below[seat]


def retrace_events(
    states: Records, options: Records, paths: Words, decks: Bytes, arrays: JournalArrays, out: Words
) -> None:
    """For each row of `paths`, the latest events of the seat that is to act at its end."""
    state, rules = state_at(states, 0), rules_at(options, 0)
    for row in range(len(paths)):
        journal.begin_episode(state, rules, 0, arrays, 0)
        for depth in range(paths.shape[1]):
            make_move(state, rules, row_at(paths, row)[depth], decks, arrays)
        journal.write_events(arrays, 0, state.player, row_at(out, row))
