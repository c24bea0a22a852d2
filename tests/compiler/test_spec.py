"""What a `GameSpec` derives, and what it refuses."""

from dataclasses import dataclass, replace
from itertools import count

import numpy as np
import pytest

import cardagents
import cardenvs
from cardenvs.compiler.jit import jitable
from cardenvs.compiler.records import member
from cardenvs.engine.contract import NOBODY, BaseState, allow
from cardenvs.engine.layout import feature
from cardenvs.engine.options import Options, Whole, option
from cardenvs.engine.setup import Setup
from cardenvs.engine.spec import GameSpec

NAMES = (f"guess{number}" for number in count())
SETUP = Setup(
    players=2,
    action_names=["lower", "higher"],
    card_names=list("123"),
    reward_range=(-3, 3),
    is_zero_sum=True,
    most_moves=1,
    rules={"stake": 3},
)


class State(BaseState):
    deck = member(np.int8, "cards")
    is_right = member(np.bool_)


class Observation:
    card = feature("the seat's own", 3)


@jitable
def deal(state, rules, deck):
    state.deck[0], state.deck[1], state.player = deck[0], deck[1], 0


@jitable
def find_legal(state, rules):
    allow(state, 0, 0b11)


@jitable
def play(state, rules, action):
    state.is_right, state.player = action == (state.deck[0] > state.deck[1]), NOBODY
    return action


@jitable
def reward(state, rules, seat):
    return float(rules.stake if state.is_right == (seat == 0) else -rules.stake)


@jitable
def observe(state, rules, seat, out):
    out[rules.at.card + state.deck[seat]] = 1


def spec(**parts):
    """Seat 0 guesses whether its card is the higher one."""
    kernel = {each.__name__: each for each in (deal, find_legal, play, reward, observe)}
    fewest = {"setup": lambda options: SETUP, "state": State, "observation": Observation, **kernel}
    return GameSpec(**{"name": next(NAMES), **fewest, **parts})


def game_of(spec, **options):
    return cardenvs.Game(spec, options)  # not registered, which the other tests would see


def test_nine_parts_make_a_game():
    game = game_of(spec())
    table = game.table(deals=[["3", "1", "2"]])
    assert table.information_state(1) == "Seat 1\nRound 1 (card 0)\n0 to act"
    assert table.render(0).splitlines()[1:] == ["Seat 0 sees: card 2", "Seat 0 to act."]
    assert "Seat 1 sees: card 0" in table.picture().svg()
    assert table.state().tolist() == [0, 0, 1, 1, 0, 0]
    table.play("higher")
    assert table.returns.tolist() == [3, -3]
    for draw_anew in (lambda: table.resample(0), lambda: cardagents.make("search", game)):
        with pytest.raises(ValueError, match="its GameSpec needs has_seen, or resample"):
            draw_anew()


def test_has_seen_gives_each_hidden_order_the_same_chance():
    game = game_of(spec(has_seen=lambda state, rules, seat, place: place == seat))
    worlds = game.batch_from([table := game.table(deals=[["2", "1", "3"]])], repeats=4000)
    worlds.resample(0, seed=0)
    orders, counts = np.unique(worlds._states["deck"], axis=0, return_counts=True)
    assert orders.tolist() == [[1, 0, 2], [1, 2, 0]]
    assert abs(counts[0] - 2000) < 150
    assert {table.resample(0, seed).observe(1).argmax() for seed in range(20)} == {0, 2}


@dataclass(frozen=True, eq=False)
class Sizes(Options):
    players: int = option(2, Whole(2, 5), "seats")
    decks: int = option(1, Whole(1, 4), "for each seat")


def sized(options):
    return replace(SETUP, players=options.players, deck=[0, 1, 2] * options.decks * options.players)


def test_the_records_have_room_for_any_one_option_and_more_is_named():
    found = spec(options=Sizes, setup=sized)
    assert (found.max_players, found.max_cards, found.max_actions) == (5, 24, 2)
    with pytest.raises(ValueError, match="needs a GameSpec with max_cards=60, not 24"):
        game_of(found, players=5, decks=4)
    assert (
        len(game_of(spec(options=Sizes, setup=sized, max_cards=60), players=5, decks=4).deck) == 60
    )


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"max_players": 20}, "max_players must be from 2 to 8, not 20"),
        ({"max_actions": 100_000}, "max_actions must be from 1 to 32,767, not 100000"),
        ({"max_cards": 2}, "max_cards=3, not 2"),
        ({"name": "my game"}, "name must be letters"),
        ({"version": -1}, "version must be at least 0"),
        ({"state": Observation}, "state must be a subclass of BaseState"),
        ({"play": None}, "play must be a function"),
        ({"reveal": observe}, "both of full_view and reveal"),
        ({"has_seen": observe, "state": BaseState}, "needs a state with `deck"),
        ({"setup": lambda options: None}, "must return a Setup"),
        ({"observation": type("O", (), {"other_seats": feature("")})}, "give yours another name"),
        ({"observation": object}, "at least one `feature`"),
        ({"observation": type("O", (), {"a": feature("", high=200)})}, "within -128 to 127"),
        ({"observation": type("O", (), {"a": feature("", "cards")})}, "names the size 'cards'"),
        ({"observation": type("O", (), {"a": feature("", 40_000)})}, "within 32,767 bytes"),
        ({"setup": lambda _: replace(SETUP, rules={"prices": [1, 2]})}, "GameSpec needs rules"),
    ],
)
def test_a_bad_part_is_refused_with_its_cause(parts, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        spec(**parts)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"players": 20}, "players must be from 2 to 8"),
        ({"rounds": 70_000}, "rounds must be from 1 to 65,535"),
        ({"action_names": list(map(str, range(100_000)))}, "action_names must be from 1 to 32,767"),
        ({"card_names": list(map(str, range(129)))}, "card_names must be from 1 to 128"),
        ({"card_names": [1, 2, 3]}, "must be text"),
        ({"deck": [0, 3]}, "a card of deck must be from 0 to 2"),
        ({"reward_range": (1, -1)}, "lowest, highest"),
    ],
)
def test_so_is_a_setup_past_the_limits(changes, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        replace(SETUP, **changes)


def test_missing_parts_are_listed():
    with pytest.raises(TypeError, match="GameSpec needs setup, state, observation, deal"):
        GameSpec(name="empty")
    with pytest.raises(TypeError, match="Setup needs action_names, card_names"):
        Setup(players=2)


def test_a_name_that_stands_twice_warns():
    with pytest.warns(UserWarning, match="'a' stands twice"):
        replace(SETUP, action_names=["a", "a"])


def test_a_fraction_does_not_vanish_in_a_derived_field():
    halved = spec(
        options=Sizes, setup=lambda o: replace(SETUP, rules={"stake": o.decks // 3 * 0.5 or 1})
    )
    with pytest.raises(ValueError, match=r"'stake' is 0\.5"):
        game_of(halved, decks=3)


def test_the_default_facts_read_a_field_of_two_dimensions_and_the_top_bit_allows_one_action():
    class Grid(State):
        grid = member(np.int8, "players", 2)

    def observe(state, rules, seat, out):
        out[rules.at.card + state.grid[3]] = 1

    def find_legal(state, rules):
        allow(state, 2, 1 << 63 | 1)

    wide = replace(SETUP, action_names=list(map(str, range(128))))
    parts = {"state": Grid, "observe": observe, "find_legal": find_legal, "setup": lambda _: wide}
    table = game_of(spec(**parts)).table(0)
    assert "(card 0)" in table.information_state(0)
    assert table.legal_actions() == [2, 65]
