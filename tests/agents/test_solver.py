"""The solver for any game, against a plain minimax over the game's own moves."""

import os
import random
import signal
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.agent import kit as registry
from cardagents.searching import open_cards, sides, solver
from cardagents.searching.solver import Solver
from cardenvs.compiler.records import copied
from cardenvs.play import registry as games
from tests.agents.test_open_cards import GAME as SCHAFKOPF
from tests.agents.test_open_cards import ending

pytestmark = pytest.mark.slow

HIDDEN = {"rounds": 1, "surplus": "remove_hidden"}


class TooLarge(Exception):
    pass


def plain_values(table, most_positions=4000):
    """All other seats play against the one to act, and nothing is cut or kept."""
    kernel, seat, seen = table.game.kernel, table.player, count()

    def after(records, action):
        if next(seen) > most_positions:
            raise TooLarge
        kernel.play(moved := copied(records), action)
        if not moved["rolls_made"][0]:
            return value(moved)
        if moved["rolls_made"][0] > 1:
            raise TooLarge
        if (outcomes := moved["roll_choices"][0, 0]) < 0:  # a shuffle of one card
            return value(moved)
        rolled = [copied(records) for _ in range(outcomes)]
        for outcome, each in enumerate(rolled):
            kernel.play(each, action, [outcome])
        return np.mean([value(each) for each in rolled])

    def value(records):
        if (player := records["player"][0]) < 0:
            return records["returns"][0, seat] - table.returns[seat]
        values = [after(records, action) for action in kernel.legal_actions(records)]
        return max(values) if player == seat else min(values)

    return {action: after(table.records, action) for action in table.legal_actions()}


def from_the_end(game, seed):
    """The positions of an episode's last round, from the last."""
    table, rng, tables = game.table(seed), random.Random(seed), []
    heuristic = cardagents.make("heuristic", game)
    while not table.done:
        tables += [table.copy()] * (table.rounds_over == game.num_rounds - 1)
        is_random = rng.random() < 0.2
        table.play(rng.choice(table.legal_actions()) if is_random else heuristic.act(table))
    return tables[::-1]


def compared(game, seeds):
    """The values of all positions that have two sides and that the plain minimax can take."""
    found = []
    for seed in range(seeds):
        for table in from_the_end(game, seed):
            try:
                expected = plain_values(table)
                before, values = table.records.tobytes(), cardagents.open_values(table)
            except (TooLarge, sides.NoTwoSides):
                break
            assert values == pytest.approx(expected), table.render()
            assert table.records.tobytes() == before
            found.append(set(values.values()))
    assert sum(len(values) > 1 for values in found) >= 3
    return set().union(*found)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("leduc", {"rounds": 2}),
        ("durak", {}),
        ("durak", {"ranks": 3, "hand_size": 3, "max_bouts": 4}),
        ("durak", {"ranks": 2, "hand_size": 3, "transfer": True, "max_bouts": 5}),
        ("durak", {"ranks": 4, "players": 3, "hand_size": 4}),
        ("president", {"rounds": 2}),
        ("president", HIDDEN | {"players": 2, "hand_size": 6, "revolution": True}),
        ("dalmuti", {"players": 4, "rounds": 1}),
        ("shithead", {"players": 2, "max_turns": 14}),
        ("maumau", {"players": 2, "max_turns": 12}),
    ],
)
def test_it_equals_plain_minimax(name, options, monkeypatch):
    game = cardenvs.load(name, **options)
    # So that these small positions meet the horizon, a full table and the pauses too.
    monkeypatch.setattr(solver, "_HORIZONS", (1, 2, 3, 5, 8, 100))
    monkeypatch.setattr(solver, "_MOST_TABLE_BITS", 6)
    monkeypatch.setattr(solver, "MOVES_A_CALL", 50)
    compared(game, 12)


def test_a_roll_counts_with_its_mean():
    options = {"players": 3, "hand_size": 4, "lead_after_out": "random"}
    game = cardenvs.load("president", **HIDDEN, **options)
    assert -0.5 in compared(game, 40)


def test_it_solves_a_game_from_outside(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples" / "highcard")
    monkeypatch.setattr(registry, "_KITS", dict(registry._KITS))
    monkeypatch.setattr(games, "_SPECS", dict(games._SPECS))
    import highcard.kit  # noqa: F401

    compared(cardenvs.load("highcard", players=2), 6)
    with pytest.raises(ValueError, match="no two sides"):
        cardagents.open_values(cardenvs.load("highcard").table(0))


@pytest.mark.parametrize("options", [{}, {"transfer": True, "max_bouts": 4}, {"max_bouts": 5}])
def test_the_position_key_of_durak_changes_no_value(options, monkeypatch):
    game = cardenvs.load("durak", ranks=3, hand_size=4, **options)
    tables = [game.table(seed) for seed in range(40)]
    values = [cardagents.open_values(table) for table in tables]
    plain = replace(registry.kit_of(game), position_key=None)
    monkeypatch.setitem(registry._KITS, game.id, plain)
    assert values == [cardagents.open_values(table) for table in tables]


@pytest.mark.parametrize("playouts_miss_the_partner", [False, True])
def test_it_equals_the_solver_of_schafkopf(playouts_miss_the_partner, monkeypatch):
    if playouts_miss_the_partner:
        monkeypatch.setattr(sides, "_driver", lambda *_: lambda *_: None)
    rng, differing = random.Random(0), 0
    for bid in ["sauspiel", "solo", "wenz"] * 12:
        if table := ending(SCHAFKOPF, rng, bid, rng.randrange(12, 19)):
            values = Solver(SCHAFKOPF, table.records, table.legal_actions(), 10**7).values()
            assert values == cardagents.open_values(table)
            differing += len(set(values.values())) > 1
    assert differing >= 3


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("president", {}, "no two sides: the seats 0, 1, 2, 3"),
        ("shithead", {}, "no two sides"),
        ("durak", {"players": 3}, "no two sides"),
        ("durak", {}, "too large"),
        ("shithead", {"players": 2, "max_turns": 100_000}, "too large"),
        ("maumau", {"players": 2}, "too large"),
    ],
)
def test_it_says_why_a_position_has_no_values(name, options, cause, monkeypatch):
    monkeypatch.setattr(open_cards, "MOST_MOVES", 100_000)
    with pytest.raises(ValueError, match=cause):
        cardagents.open_values(cardenvs.load(name, **options).table(0))


def test_a_shuffle_that_matters_is_named_and_not_foreseen():
    table = cardenvs.load("maumau", players=2, max_turns=28).table(0)
    while table.records["drawn_to"][0] < 32 or table.records["phase"][0]:
        table.play(table.legal_actions()[0 if len(table.history) < 5 else -1])
    with pytest.raises(ValueError, match="depend on a shuffle"):
        cardagents.open_values(table)


@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_stops_it(monkeypatch):
    monkeypatch.setattr(open_cards, "MOST_MOVES", 10**15)
    monkeypatch.setattr(solver, "_HORIZONS", (1000,))
    calls = count()

    def press_in_the_search():
        if next(calls) == 2:
            os.kill(os.getpid(), signal.SIGINT)

    monkeypatch.setattr(solver, "check_not_stopped", press_in_the_search)
    with pytest.raises(KeyboardInterrupt):
        cardagents.open_values(cardenvs.load("shithead", players=2).table(0))
