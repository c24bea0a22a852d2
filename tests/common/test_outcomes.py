"""What came of a round. Each game's own tests check its numbers against the rules."""

import numpy as np
import pytest

import cardagents
import cardenvs
from tests.common.helpers import positions, some_starts


def test_a_table_has_them_for_each_round_that_is_over(game):
    assert game.table(0).outcome == {}
    *_, table = positions(game.table(0))
    outcomes, rounds = table.outcomes, [move.round for move in table.history]
    assert list(outcomes) == list(game.outcome_fields)
    assert all(np.array_equal(table.outcome[name], outcomes[name][-1]) for name in outcomes)
    assert outcomes["reward"].sum(axis=0) == pytest.approx(table.returns)
    assert (np.bincount(rounds) == outcomes["length"].T).all()
    for places, rewards in zip(outcomes["place"], outcomes["reward"], strict=True):
        assert places.min() == 1
        assert (np.diff(rewards[places.argsort()]) <= 0).all()
    for name, field in game.outcome_fields.items():
        assert not field.names or set(outcomes[name].ravel()) <= set(range(len(field.names)))


@pytest.mark.parametrize("has_starts", [False, True])
@pytest.mark.compiles_more
def test_the_arena_has_those_of_its_games(game, has_starts):
    starts = some_starts(game) if has_starts else None
    result = cardagents.arena(
        game, "random", "random", 4, batch_size=7, starts=starts, keep=99, pick="first"
    )
    assert len(result.tables) == 4 * (len(game.teams) if game.teams else game.num_players)
    for (deal, seat), table in result.tables.items():
        first = len(starts[deal % 3].outcomes["reward"]) if starts else 0
        rows = result.outcomes["deal"][:, seat] == deal
        assert result.outcomes["round"][rows, seat].tolist() == [*range(first, game.num_rounds)]
        assert (result.outcomes["seat"][rows, seat] == seat).all()
        for name, values in table.outcomes.items():
            assert result.outcomes[name][rows, seat].tolist() == values[first:, seat].tolist()
        earned = table.outcomes["reward"][first:, seat].mean()
        assert result.rewards[deal, seat] == pytest.approx(earned)
        if starts:
            assert table.history[: len(starts[deal % 3].history)] == starts[deal % 3].history


@pytest.mark.compiles_more
def test_every_breakdown_adds_up(default_game):
    result = cardagents.arena(cardenvs.load(default_game.id, rounds=2), "random", "random", 60)
    for name in result.outcomes:
        groups = list(result.by(name))
        assert len(groups) <= 20
        assert sum(group.rounds for group in groups) == 120 * default_game.num_players
        assert sum(group.share * group.mean for group in groups) == pytest.approx(result.mean)
        assert all(group.interval[0] <= group.mean <= group.interval[1] for group in groups)
