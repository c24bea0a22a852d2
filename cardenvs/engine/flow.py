"""The life of one table in any game: episodes, rounds, moves and legal actions."""

from cardenvs.compiler.jit import jitable
from cardenvs.compiler.simd import clear, flag_writer
from cardenvs.engine import contract
from cardenvs.engine.bits import below, has, nth, only, size
from cardenvs.engine.chance import DEALS, derive, draw, shuffle
from cardenvs.engine.contract import NOBODY, BaseRules, BaseState, deck_space
from cardenvs.engine.copies import episode_number
from cardenvs.engine.layout import saturate
from cardenvs.engine.rolls import episode_stream, forget_rolls
from cardenvs.support.arrays import Bytes, Floats

_write_32 = flag_writer(32)


@jitable
def begin_episode(state: BaseState, rules: BaseRules, episode: int) -> None:
    state.episode = episode_number(episode)
    state.moves = state.acted = 0
    _count_rounds(state, rules, 0)
    for seat in range(len(state.returns)):
        state.returns[seat] = 0
    contract.start(state, rules)


@jitable
def restart(state: BaseState, rules: BaseRules, episode: int) -> None:
    """Begin an episode, deal it, and prepare the first turn."""
    begin_episode(state, rules, episode)
    state.player = NOBODY
    carry_on(state, rules, False)


@jitable
def shuffle_deck(state: BaseState, rules: BaseRules, deck: Bytes) -> None:
    shuffle_for_round(state, rules, state.round, deck)


@jitable
def shuffle_for_round(state: BaseState, rules: BaseRules, round_number: int, deck: Bytes) -> None:
    key = derive(episode_stream(state, DEALS), round_number)
    shuffle(deck, rules.deck, rules.deck_size, key)


@jitable
def move(state: BaseState, rules: BaseRules, action: int) -> int:
    """Play a legal action, and return it as all seats saw it. `prepare_turn` must follow."""
    shown = move_unpaid(state, rules, action)
    if state.player == NOBODY:
        pay(state, rules)
    return shown


@jitable
def move_unpaid(state: BaseState, rules: BaseRules, action: int) -> int:
    """As `move`, but if the round ends, `pay` must follow."""
    state.acted |= only(state.player)
    state.rolls_made = 0
    shown = contract.play(state, rules, action)
    state.moves += 1
    return shown


@jitable
def pay(state: BaseState, rules: BaseRules) -> None:
    _count_rounds(state, rules, state.round + 1)
    for seat in range(rules.players):
        state.returns[seat] += contract.reward(state, rules, seat)


@jitable
def is_over(state: BaseState, rules: BaseRules) -> bool:
    return state.round == rules.rounds


@jitable
def _count_rounds(state: BaseState, rules: BaseRules, finished: int) -> None:
    state.round, state.rounds_left = finished, saturate(max(rules.rounds - finished - 1, 0))


@jitable
def prepare_turn(state: BaseState, rules: BaseRules) -> None:
    for word in range(len(state.legal)):
        state.legal[word] = 0
    state.fouls_below = 0
    if state.player != NOBODY:
        contract.find_legal(state, rules)


@jitable
def carry_on(state: BaseState, rules: BaseRules, autoreset: bool) -> None:
    """After a move: deal the next round or episode if it is due, and prepare the turn."""
    if state.player == NOBODY:
        deal_if_due(state, rules, autoreset)
    prepare_turn(state, rules)


@jitable
def deal_if_due(state: BaseState, rules: BaseRules, autoreset: bool) -> None:
    if autoreset and is_over(state, rules):
        begin_episode(state, rules, state.episode + 1)
    if not is_over(state, rules):
        deck = deck_space(rules)
        shuffle_deck(state, rules, deck)
        contract.deal(state, rules, deck)


@jitable
def resample(state: BaseState, rules: BaseRules, seat: int, key: int) -> None:
    """The coming deals and rolls are drawn anew as well. A finished table stays as it is."""
    if state.player != NOBODY:
        contract.resample(state, rules, seat, derive(key, 0))
        state.key, state.episode = derive(key, 1), 0
        forget_rolls(state)
        prepare_turn(state, rules)


@jitable
def is_legal(state: BaseState, action: int) -> bool:
    return 0 <= action < 64 * len(state.legal) and has(state.legal[action >> 6], action & 63)


@jitable
def is_accepted(state: BaseState, action: int) -> bool:
    return is_legal(state, action) or 0 <= action < state.fouls_below


@jitable
def count_legal(state: BaseState) -> int:
    choices = 0
    for word in range(len(state.legal)):
        choices += size(state.legal[word])
    return choices


@jitable
def random_action(state: BaseState, random: int) -> int:
    """A uniform choice among the legal actions, or -1 at a finished table."""
    choices = count_legal(state)
    if not choices:
        return -1
    if choices == size(state.legal[0]):
        return nth(state.legal[0], draw(random, size(state.legal[0])))
    choice, word = draw(random, choices), 0
    while choice >= size(state.legal[word]):
        choice, word = choice - size(state.legal[word]), word + 1
    return 64 * word + nth(state.legal[word], choice)


@jitable
def write_mask(state: BaseState, rules: BaseRules, mask: Bytes) -> None:
    """Whole stores of 32, of which the last may overlap the one before."""
    actions = rules.actions
    if actions < 32:
        for action in range(actions):
            mask[action] = has(state.legal[0], action)
        return
    for at in range(0, 64 * len(state.legal), 32):
        if at < actions - 32:
            _write_32(mask, at, state.legal[at >> 6] >> (at & 63))
    _write_32(mask, actions - 32, _legal_from(state, actions - 32))


@jitable
def _legal_from(state: BaseState, start: int) -> int:
    """The 32 or more bits of the legal actions that begin at `start`."""
    word, shift = start >> 6, start & 63
    bits = state.legal[word] >> shift
    if shift > 32:
        bits = bits & below(64 - shift) | state.legal[word + 1] << (64 - shift)
    return int(bits)


@jitable
def write_rewards(state: BaseState, rules: BaseRules, out: Floats) -> None:
    for seat in range(rules.players):
        out[seat] = contract.reward(state, rules, seat)


@jitable
def write_observation(state: BaseState, rules: BaseRules, seat: int, out: Bytes) -> None:
    clear(out, rules.observation_size)
    contract.observe(state, rules, seat, out)


@jitable
def write_turn(state: BaseState, rules: BaseRules, observation: Bytes, mask: Bytes) -> None:
    """For the seat to act; zeros at a finished table."""
    if state.player == NOBODY:
        clear(observation, rules.observation_size)
    else:
        write_observation(state, rules, state.player, observation)
    write_mask(state, rules, mask)
