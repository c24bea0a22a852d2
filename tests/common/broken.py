"""A tiny game, and variants of it with one fault each. Importing this registers them all.

Of six cards each seat gets one, and one more lies face down. The seats check or raise in turn,
and the third card is turned after two moves. Whose card is nearer to it wins the stake.

Run as a program, it prints what the checks say of each variant.
"""

import json
import sys
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import count

import numpy as np

import cardenvs
from cardenvs import testing
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine import defaults
from cardenvs.engine.contract import NOBODY, BaseState, allow
from cardenvs.engine.display import Display, Face, Pile, Place, Tableau
from cardenvs.engine.events import Events, own_kinds, tell, tell_all
from cardenvs.engine.layout import feature
from cardenvs.engine.options import Options, Whole, option
from cardenvs.engine.rolls import roll
from cardenvs.engine.setup import Setup
from cardenvs.engine.spec import GameSpec

FOLD, CHECK, RAISE = range(3)
BOARD, MOVES = 2, 4


@dataclass(frozen=True, eq=False)
class ToyOptions(Options):
    cards: int = option(6, Whole(4, 8), "in the deck")
    rounds: int = option(1, Whole(1, 1000), "deals in an episode")


class State(BaseState):
    deck = member(np.int8, "cards")
    turn = member(np.int8)
    stake = member(np.int8)
    folded = member(np.int8)


class Observation:
    hand = feature("the seat's card", "cards")
    board = feature("the third card, once it is turned", "cards")
    stake = feature("what the winner gets", high=1 + MOVES)


def setup(options):
    return Setup(
        players=2,
        rounds=getattr(options, "rounds", 1),
        action_names=("fold", "check", "raise"),
        card_names="ABCDEFGH"[: (cards := getattr(options, "cards", 6))],
        reward_range=(-1 - MOVES, 1 + MOVES),
        is_zero_sum=True,
        most_moves=MOVES,
        sizes={"cards": cards},
    )


@jitable
def deal(state, rules, deck):
    state.player, state.turn, state.stake, state.folded = 0, 0, 1, NOBODY


@jitable
def find_legal(state, rules):
    allow(state, 0, 0b110 | (state.stake > 1))


@jitable
def play(state, rules, action):
    if action == FOLD:
        state.folded = state.player
    state.turn, state.stake = state.turn + 1, state.stake + (action == RAISE)
    state.player = NOBODY if action == FOLD or state.turn == MOVES else 1 - state.player
    return action


@jitable
def reward(state, rules, seat):
    lead = abs(state.deck[1 - seat] - state.deck[BOARD]) - abs(state.deck[seat] - state.deck[BOARD])
    if state.folded != NOBODY:
        lead = -1 if state.folded == seat else 1
    return float(state.stake * ((lead > 0) - (lead < 0)))


@jitable
def has_seen(state, rules, seat, place):
    return place == seat or (place == BOARD and state.turn >= 2)


@jitable
def observe(state, rules, seat, out):
    out[rules.at.hand + state.deck[seat]] = 1
    out[rules.at.board + state.deck[BOARD]] = has_seen(state, rules, seat, BOARD)
    out[rules.at.stake] = state.stake


def card(scene, place):
    is_seen = scene.seat is None or has_seen(scene.state, scene.rules, scene.seat, place)
    return scene.card_names[scene.state.deck[place]] if is_seen else None


def tableau(scene):
    places = [Place([card(scene, seat)]) for seat in range(2)]
    return Tableau("Toy", places, piles=[Pile("Board", [card(scene, BOARD)])])


def facts(scene, seat):
    seen = replace(scene, seat=seat)
    return {"hand": card(seen, seat), "board": card(seen, BOARD) or "hidden"}


def unseen(table, deal, seat):
    seen = {seat, BOARD} if len(table.history) >= 2 else {seat}
    return [place for place in range(len(deal)) if place not in seen]


PARTS = {
    "options": ToyOptions,
    "setup": setup,
    "state": State,
    "observation": Observation,
    "deal": deal,
    "find_legal": find_legal,
    "play": play,
    "reward": reward,
    "observe": observe,
    "has_seen": has_seen,
    "facts": facts,
    "display": Display(tableau),
}
# For a variant that has no `has_seen`, by which the engine would keep the deck.
BY_HAND = {"has_seen": None, "deal": defaults.keeping_the_deck(deal)}
SHOWS_IN = {}


def variant(name, *checks, **parts):
    """Register the game with these parts, whose fault each of `checks` must find."""
    cardenvs.register(GameSpec(name=f"toy_{name}", **PARTS | parts))
    SHOWS_IN[name] = checks


def changed_setup(**changes):
    return lambda options: replace(setup(options), **changes)


def deal_without_the_stake(state, rules, deck):
    state.player, state.turn, state.folded = 0, 0, NOBODY
    state.stake = max(state.stake, 1)


def deal_only_the_first_round_whole(state, rules, deck):
    stake = state.stake
    deal(state, rules, deck)
    state.stake = stake if state.round else 1


def deal_by_the_last_fold(state, rules, deck):
    starter = int(state.round > 0 and state.folded != NOBODY)
    deal(state, rules, deck)
    state.player = starter


def deal_with_a_roll(state, rules, deck):
    deal(state, rules, deck)
    state.player = roll(state, 2)


def play_with_a_counter(state, rules, action, calls=count()):  # noqa: B008
    shown = play(state, rules, action)
    state.stake = 1 + next(calls) % 3
    return shown


def play_for_ever(state, rules, action):
    state.player = 1 - state.player
    return action


def play_and_return_nonsense(state, rules, action):
    return play(state, rules, action) + 7


def play_and_stir_the_key(state, rules, action):
    state.key += action
    return play(state, rules, action)


def find_legal_by_the_board(state, rules):
    allow(state, 0, 0b110 | (state.turn < 2 and state.deck[BOARD] < 3))


def observe_the_other_card(state, rules, seat, out):
    observe(state, rules, seat, out)
    out[rules.at.board + state.deck[1 - seat]] = 1


def observe_past_the_end(state, rules, seat, out):
    observe(state, rules, seat, out)
    out[rules.at.stake] += 0 * state.deck[8 + state.turn - MOVES + 1]


def observe_with_an_overflow(state, rules, seat, out):
    observe(state, rules, seat, out)
    out[rules.at.stake] = (state.stake + 1 << 62) * 4 > 0


def observe_too_much_at_the_end(state, rules, seat, out):
    observe(state, rules, seat, out)
    out[rules.at.stake] += 9 * (state.player == NOBODY)


def resample_the_other_card_alone(state, rules, seat, key):
    place = 3 + key % (rules.deck_size - 3)
    state.deck[1 - seat], state.deck[place] = state.deck[place], state.deck[1 - seat]


def resample_a_card_twice(state, rules, seat, key):
    state.deck[3] = state.deck[4]


def resample_and_change_the_stake(state, rules, seat, key):
    defaults.resample_by(has_seen)(state, rules, seat, key)
    state.stake = 1


def tableau_with_all_cards(scene):
    return tableau(replace(scene, seat=None))


def view_without_cards(scene):
    return ["Toy"]


def events_with_the_board(scene):
    yield f"The board was {scene.card_names[scene.state.deck[BOARD]]}"


def facts_with_the_deck(scene, seat):
    return {"deck": str(scene.state.deck)}


(SEEN,) = own_kinds({"seen": ""})


def own_events(dealt=lambda seat: [seat], kind=SEEN, most=2):
    def after_deal(state, rules, log):
        for seat in range(2):
            for place in dealt(seat):
                tell(log, seat, kind, seat, state.deck[place])

    def after_move(before, state, rules, log):
        if state.turn == 2:
            tell_all(log, SEEN, 0, state.deck[BOARD])

    return Events({"seen": "a card"}, after_deal, after_move, lambda setup: most)


def face_of_the_first_cards(name):
    return Face({"A": "ace", "B": "bee"}[name], name)


class Even(Whole):
    def parse(self, text):
        return int(text) + 2


@dataclass(frozen=True, eq=False)
class MisreadOptions(Options):
    cards: int = option(6, Even(4, 8), "in the deck")


def swap_any_two_cards(state, rules, seat, key):
    place = key % (rules.deck_size - 1) + 1
    state.deck[0], state.deck[place] = state.deck[place], state.deck[0]
    return True


def swap_the_hands(state, rules, key):
    state.deck[0], state.deck[1] = state.deck[1], state.deck[0]


def by_hand(resample):
    return BY_HAND | {"resample": resample, "retell": defaults.retell_from_the_deck}


variant("sound")
variant("plainest", options=Options, **BY_HAND)
variant("reward", "bounds", setup=changed_setup(reward_range=(-4, 4)))
variant("sum", "bounds", reward=lambda state, rules, seat: 1.0)
variant("long", "bounds", setup=changed_setup(most_moves=3))
variant("endless", "bounds", "agreement", "copies", "saved_games", play=play_for_ever)
variant("stuck", "bounds", find_legal=lambda state, rules: allow(state, 0, 2 * (state.turn < 3)))
variant("field", "bounds", "pettingzoo", observe=observe_too_much_at_the_end)
variant("forgets", "new_episodes", "agreement", deal=deal_without_the_stake)
variant("forgets_later", "new_rounds", deal=deal_only_the_first_round_whole)
variant("reads_back", "new_rounds", deal=deal_by_the_last_fold)
variant("rolls", "chance", deal=deal_with_a_roll)
variant("stirs", "chance", play=play_and_stir_the_key)
variant("counter", "copies", "saved_games", play=play_with_a_counter)
variant("returns", "agreement", play=play_and_return_nonsense)
variant("observation", "hidden_cards", "same_information", observe=observe_the_other_card)
variant("mask", "hidden_cards", find_legal=find_legal_by_the_board)
variant("text", "hidden_cards", display=Display(tableau_with_all_cards))
variant("picture", "hidden_cards", display=Display(tableau_with_all_cards), view=view_without_cards)
variant("events", "hidden_cards", display=Display(tableau, events_with_the_board))
variant("unsampled", "same_information", display=Display(tableau_with_all_cards), **BY_HAND)
variant("face", "display", display=Display(tableau, face=face_of_the_first_cards))
variant("peeks", "resampling", "same_information", **by_hand(resample_the_other_card_alone))
variant("idle", "same_information", **by_hand(lambda state, rules, seat, key: None))
variant("swaps_own", "resampling", swap_hidden=swap_any_two_cards)
variant("shuffles_seen", "resampling", shuffle_unseen=swap_the_hands)
variant("doubles", "resampling", **by_hand(resample_a_card_twice))
variant("unlike", "resampling", **by_hand(resample_and_change_the_stake))
variant("tells", "hidden_cards", "information_states", facts=facts_with_the_deck)
variant("omits", "information_states", facts=lambda scene, seat: {})
variant("told", "events", events=own_events())
variant("blabs", "events", "hidden_cards", events=own_events(lambda seat: [seat, 1 - seat], most=3))
variant("mute", "events", events=own_events(lambda seat: []))
variant("kindless", "events", events=own_events(kind=SEEN + 1))
variant("wordy", "events", events=own_events(lambda seat: [seat] * 9))
variant("heaped", "piles", setup=changed_setup(piles=(4,)))
variant("misread", "options", options=MisreadOptions, max_players=2, max_cards=8, max_actions=3)
variant("overpaid", "openspiel", setup=changed_setup(reward_range=(-1, 1)))
# Only `unseen` can tell, since the game's own parts agree with each other.
variant(
    "consistent",
    observe=observe_the_other_card,
    has_seen=lambda state, rules, seat, place: place <= BOARD,
    facts=lambda scene, seat: {"cards": f"{scene.state.deck[:3]}"},
)
variant("extreme", reward=lambda state, rules, seat: 9.0 * (rules.deck_size == 8))
# These two need a process that compiles.
variant("overrun", observe=observe_past_the_end)
variant("overflow", observe=observe_with_an_overflow)


def said(function, *arguments, **keywords):
    try:
        return f"passed {function(*arguments, **keywords)}"
    except (AssertionError, testing.Skipped) as error:
        return f"{type(error).__name__}: {error}"


def verdicts():
    checks, found = {check.name: check for check in testing.CHECKS}, {}
    with suppress(ModuleNotFoundError):  # so that the next game comes too late for it
        import_module("cardenvs.interfaces.openspiel")
    variant("late", "openspiel")
    for name, names in SHOWS_IN.items():
        for check in names:
            found[f"{name} {check}"] = said(checks[check], cardenvs.load(f"toy_{name}"))
    consistent = cardenvs.load("toy_consistent")
    found["consistent hidden_cards"] = said(checks["hidden_cards"], consistent, unseen=unseen)
    found["extreme check_game"] = said(testing.check_game, "toy_extreme", effort=0.05)
    for name in ("sound", "plainest"):
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always")
            found[name] = said(testing.check_game, cardenvs.load(f"toy_{name}"), effort=0.1)
        found[f"{name} warnings"] = [str(each.message) for each in warned]
    return found


if __name__ == "__main__":
    with open(sys.argv[1], "w", encoding="utf-8") as file:
        json.dump(verdicts(), file, indent=1)
