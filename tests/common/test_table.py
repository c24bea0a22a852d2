import numpy as np
import pytest

import cardenvs
from tests.common.helpers import an_illegal_action, positions


def test_names_and_ids_play_the_same_game(game):
    *_, by_id = positions(game.table(1))
    by_name = game.table(1)
    for move in by_id.history:
        assert by_name.player == move.seat
        by_name.play(game.action_names[move.action])
    assert by_name.done
    assert by_name.render() == by_id.render()


def test_a_finished_table_can_be_looked_at_but_not_played(game):
    *_, table = positions(game.table(1))
    assert (table.player, table.legal_actions()) == (-1, [])
    assert table.state().shape == (game.state_size,)
    assert table.render(0).endswith("The game is over.")
    with pytest.raises(cardenvs.IllegalAction, match="the game is over"):
        table.play(0)
    with pytest.raises(ValueError, match="the game is over"):
        table.turn()


def test_an_illegal_action_is_named_and_changes_nothing(game):
    table = game.table(0)
    before = table.state()
    for action in (an_illegal_action(game, table.turn().action_mask[0]), -1, 2**70, "dance"):
        with pytest.raises(cardenvs.IllegalAction, match=f"seat {table.player} cannot") as error:
            table.play(action)
        assert str(action) in str(error.value)
        assert all(game.action_names[legal] in str(error.value) for legal in table.legal_actions())
    assert np.array_equal(table.state(), before)
    assert table.history == []


@pytest.mark.parametrize("action", [1.0, True, None, [0]])
def test_an_action_is_an_integer_or_a_name(default_game, action):
    with pytest.raises(TypeError, match="action must be an integer"):
        default_game.table(0).play(action)


@pytest.mark.parametrize("seat", [-1, 9, 0.0, "0"])
def test_a_bad_seat_is_refused(default_game, seat):
    table = default_game.table(0)
    for look in (table.observe, table.render):
        with pytest.raises((TypeError, ValueError), match="seat must be"):
            look(seat)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda deck: [deck[1:]], "missing: "),
        (lambda deck: [[*deck, deck[0]]], "surplus or unknown: "),
        (lambda deck: [["ZZ", *deck[1:]]], "surplus or unknown: ZZ"),
        (lambda deck: deck, "must be a list of card names"),
        (lambda deck: [deck] * 5, "more deck orders"),
        (lambda deck: 7, "deals must be a list"),
    ],
)
def test_a_bad_deal_is_refused(default_game, spoil, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        default_game.table(0, deals=spoil(list(default_game.deck)))


def test_rounds_without_a_given_deal_come_from_the_seed(default_game):
    game = cardenvs.load(default_game.id, rounds=2)

    def decks(table):
        return {t._round: t._history.decks[-1].tolist() for t in positions(table)}

    given, seeded = decks(game.table(4, deals=[game.deck])), decks(game.table(4))
    assert given[0] != seeded[0]
    assert given[1] == seeded[1]
