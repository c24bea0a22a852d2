"""A turn in words, and as worlds that its seat cannot tell from the true one."""

import random

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.agent.catalog import baseline
from tests.common.helpers import positions, twins, windowed

pytestmark = pytest.mark.compiles_more


def in_step(game, steps, **arguments):
    """A batch, and the table of its row 0."""
    batch, table = game.batch(3, 0, **arguments), game.table(0)
    for _ in range(steps):
        actions = batch.random_actions()
        batch.step(actions)
        table.play(actions[0])
        table = table._next_episode() if table.done else table
    return batch, table


@pytest.mark.parametrize("steps", [0, 9, 170])
def test_with_a_history_it_gives_what_the_table_would(game, steps):
    batch, table = in_step(game, steps, events=4)
    turn, seat = batch.turn(), table.player
    assert turn.text(0) == table.turn().text(0)
    assert turn.text(0).startswith(table.render(seat))
    legal = turn.text(0).splitlines()[-1].removeprefix("Legal moves: ").split(", ")
    assert legal == [game.action_names[action] for action in table.legal_actions()]
    world = turn.table(0, seed=5)
    assert world.information_state(seat) == table.information_state(seat)
    assert world._tell().information_state(seat) == table.information_state(seat)
    assert world.render() == table.resample(seat, 5).render()


def test_each_decision_goes_on_from_the_last_and_an_old_turn_stays_right(default_game, monkeypatch):
    game, played, play = cardenvs.load(default_game.id, rounds=3), [], cardenvs.Table.play
    batch, turns, texts = game.batch(1, 0, events=4), [], []
    for _ in range(2):  # the same episodes again, with other moves
        batch.reset(0)
        table = game.table(0)
        for _ in range(300):
            turns.append(batch.turn())
            texts.append(table.turn().text(0))
            with monkeypatch.context() as patch:
                patch.setattr(cardenvs.Table, "play", lambda *a: [played.append(a), play(*a)])
                assert turns[-1].text(0) == texts[-1]
            table.play(action := random.choice(table.legal_actions()))
            batch.step([action])
            table = table.next_episode() if table.done else table
    assert 300 < len(played) < 3 * len(turns)
    assert [turn.text(0) for turn in turns[::-37]] == texts[::-37]


def test_all_tables_at_once_depend_on_the_move_and_not_on_the_batch(game):
    batch, table = in_step(game, 9, events=4)
    worlds, seat = batch.turn([2, 0, 0]).tables(5), table.player
    alone, other = table.turn().tables(5)[0], table.turn().tables(6)[0]
    assert worlds[1].render() == worlds[2].render() == alone.render()
    assert alone.records["key"] == worlds[1].records["key"] != worlds[0].records["key"]
    assert other.records["key"] != alone.records["key"]
    for world in other, alone:  # of which only one has made up its past
        assert world.information_state(seat) == table.information_state(seat)
        assert np.array_equal(world.events(seat), table.events(seat))
    stranger = (seat + 1) % game.num_players
    assert table.turn().tables(5)[0].information_state(stranger) == alone.information_state(
        stranger
    )


def test_without_one_a_world_can_still_be_played(game):
    batch, table = in_step(game, 11)
    turn, seat = batch.turn(), table.player
    world = turn.table(0, seed=5)
    assert np.array_equal(world.observe(seat), table.observe(seat))
    assert np.array_equal(world.resample(seat, 1).observe(seat), table.observe(seat))
    assert turn.text(0).splitlines()[-1] == table.turn().text(0).splitlines()[-1]
    if table.history:
        with pytest.raises(ValueError, match="has no past"):
            world.events(seat)
    *_, end = positions(world)
    assert "The game is over" in end.render()


def test_hidden_cards_change_neither_the_text_nor_the_worlds(game):
    pairs = [pair for pair in twins(game, attempts=60) if pair.seat == pair.table.player]
    assert pairs
    for table, twin, _ in pairs:
        one, other = table.turn(), twin.turn()
        assert one.text(0) == other.text(0)
        assert one.table(0, 1).render() == other.table(0, 1).render()
        assert np.array_equal(one.worlds(3, 1).state(), other.worlds(3, 1).state())


def test_worlds_lie_side_by_side_and_keep_the_seats_events(default_game):
    turn = in_step(default_game, 2, events=16)[0].turn()
    worlds = turn.worlds(40, seed=0)
    assert np.array_equal(worlds.turn().observation, turn.observation.repeat(40, axis=0))
    assert np.array_equal(worlds.events(), turn.events.repeat(40, axis=0))
    assert len(np.unique(worlds.state()[:40], axis=0)) > 3
    worlds.playouts()
    assert (worlds.step(worlds.random_actions()).player == -1).all()


def test_a_world_tells_nothing_of_the_true_tables_note_or_later_deals(default_game):
    game = cardenvs.load(default_game.id, rounds=3)
    table = game.table(7)
    table.note = "seat 1 holds the ace"
    world = table.turn(8).table(0, seed=7)
    assert not world.note
    assert np.array_equal(world.turn(8).events[0], windowed(table.events(table.player), 8))
    ends = [list(positions(each))[-1]._history.decks[1:] for each in (table, world)]
    assert not np.array_equal(*ends)


def test_evaluate_plays_the_round_out_with_any_agent(default_game):
    game = cardenvs.load(default_game.id, rounds=2)
    agent, tables = cardagents.make(baseline(game), game, 0), [game.table(n) for n in range(4)]
    batch = game.batch_from(tables)
    before = batch.state()

    def lowest(observations, masks):
        return masks.argmax(axis=1)

    class Lowest:
        def act(self, table):
            return table.legal_actions()[0]

    seats = [lowest, *[lowest if agent.name == "random" else agent] * (game.num_players - 1)]
    values = batch.evaluate(0, agent=seats)
    assert np.array_equal(batch.state(), before)
    assert np.array_equal(batch.take([0]).evaluate(0, agent=[Lowest(), *seats[1:]]), values[:1])
    for table, paid in zip(tables, values, strict=True):
        while not table.outcome:
            table.play(cardagents.make(seats[table.player], game).act(table))
        assert table.returns.tolist() == paid.tolist()
    assert not np.array_equal(*(batch.evaluate(n, agent="random") for n in (0, 1)))
    with pytest.raises(ValueError, match=f"one agent, or a list of {game.num_players}, not of 9"):
        batch.evaluate(agent=["random"] * 9)


def test_bad_input_is_refused_with_its_cause(default_game):
    turn = default_game.batch(2, 0).turn()
    for call, cause in [
        (lambda: turn.text(2), "index must be from 0 to 1"),
        (lambda: turn.table(-1), "index must be from 0 to 1"),
        (lambda: turn.table(0, seed=-1), "seed must be"),
        (lambda: turn.worlds(0), "repeats must be from 1"),
        (lambda: turn.worlds(10**9), "a batch of 2,000,000,000 tables"),
    ]:
        with pytest.raises((MemoryError, ValueError), match=cause):
            call()


def test_copies_of_tables_go_on_from_their_events(default_game):
    tables = [in_step(default_game, steps)[1] for steps in (1, 9)]
    batch = default_game.batch_from(tables, 2, events=16)
    actions = batch.random_actions()
    batch.step(actions)
    for row, action in enumerate(actions):
        table = tables[row // 2].copy()
        table.play(action)
        assert np.array_equal(batch.events(1)[row], windowed(table.events(1), 16))


def test_a_set_is_no_deck_order(default_game):
    with pytest.raises(TypeError, match="a list of card names"):
        default_game.batch(1, starts=[set(default_game.deck)])
