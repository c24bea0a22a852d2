"""Our Leduc is OpenSpiel's `leduc_poker`."""

from itertools import permutations

import pytest

import cardenvs

pyspiel = pytest.importorskip("pyspiel")

import cardenvs.interfaces.openspiel  # noqa: E402

DECK = ["JH", "JS", "QH", "QS", "KH", "KS"]  # by OpenSpiel's chance outcomes


def continuations(table, state, cards):
    """Both games at each decision and each end from here on. OpenSpiel is yet to deal `cards`."""
    if state.is_chance_node():
        yield from continuations(table, state.child(cards[0]), cards[1:])
        return
    yield table, state
    for action in state.legal_actions():
        after = table.copy()
        after.play(action)
        yield from continuations(after, state.child(action), cards)


@pytest.fixture(scope="module")
def positions():
    game, start = cardenvs.load("leduc"), pyspiel.load_game("leduc_poker").new_initial_state()
    found = []
    for cards in permutations(range(len(DECK)), 3):
        dealt = [DECK[card] for card in cards]
        table = game.table(deals=[dealt + [card for card in DECK if card not in dealt]])
        found += continuations(table, start, cards)
    return found


def test_every_deal_and_every_history(positions):
    assert sum(table.done for table, _ in positions) == 120 * 49
    for table, state in positions:
        assert table.done == state.is_terminal()
        assert table.done or table.player == state.current_player()
        assert table.legal_actions() == state.legal_actions()
        assert table.returns.tolist() == state.returns()


@pytest.mark.parametrize(
    "view",
    [cardenvs.Table.information_state, lambda table, seat: table.observe(seat).tobytes()],
    ids=["information_state", "observe"],
)
def test_the_same_decisions_look_alike(positions, view):
    pairs = {
        (view(table, table.player), state.information_state_string())
        for table, state in positions
        if not table.done
    }
    ours, theirs = map(set, zip(*pairs, strict=True))
    assert len(ours) == len(theirs) == len(pairs) == 936
