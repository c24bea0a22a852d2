"""Hidden chance in play: in saved and typed games, resampled worlds, datasets and beliefs."""

import json
from collections import Counter
from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import cardagents
import cardenvs
from cardagents.searching import beliefs
from cardenvs.compiler.records import as_plain
from cardenvs.games import maumau
from cardenvs.saved.by_trial import Trials
from tests.common.helpers import CHECKS, positions

GAME = cardenvs.load("maumau", players=4, hand_size=7, max_turns=60)  # it shuffles early


@pytest.fixture(scope="module")
def before_a_shuffle():
    """Of three cards, of which the seat to act is about to draw one."""
    for seed in count():
        for table in positions(GAME.table(seed), seed):
            seen = fields(table.state())
            is_due = not (seen["draw_pile"] or seen["owed"]) and seen["phase"][0]
            if is_due and seen["covered"].sum() == 3 and not table._history.all_rolls():
                return table


@pytest.fixture
def saved(tmp_path):
    """A whole game, and a function that reads its file with changes."""
    *_, table = positions(GAME.table(1), 1)
    table.save(path := tmp_path / "game.json")
    record = json.loads(path.read_bytes())

    def read(**changes):
        path.write_text(json.dumps(record | changes))
        return cardenvs.replay(path)

    return table, record, read


def fields(states):
    return {name: states[..., where] for name, where in GAME.state_layout.items()}


def after_draw(table):
    (table := table.copy()).play("draw")
    return table


def test_every_order_is_as_likely(before_a_shuffle):
    batch = GAME.batch(6000, 0, starts=[before_a_shuffle])
    batch.step([GAME.action_names.index("draw")] * 6000)
    _, counts = np.unique(fields(batch.state())["draw_order"], axis=0, return_counts=True)
    assert counts == pytest.approx([1000] * 6, abs=130)


def test_a_world_has_a_shuffle_of_its_own_with_the_same_cards(before_a_shuffle):
    table = after_draw(before_a_shuffle)
    (true,) = table._history.all_rolls().values()
    for seat, orders in {table.player: 2, table.player - 1 & 3: 6}.items():
        worlds = (table.resample(seat, seed) for seed in range(300))
        drawn = Counter(rolls for w in worlds for rolls in w._history.all_rolls().values())
        assert {frozenset(rolls) for rolls in drawn} == {frozenset(true)}
        assert list(drawn.values()) == pytest.approx([300 / orders] * orders, rel=0.45)


@pytest.mark.slow
def test_inferred_worlds_vary_the_shuffle_too(before_a_shuffle):
    table = after_draw(before_a_shuffle)
    table.play("pass")
    worlds = beliefs.inferred(cardagents.make("random", GAME), 0, table.turn(), 0)(640).batch
    assert len(np.unique(fields(worlds.state())["draw_order"], axis=0)) == 6


@pytest.mark.slow
def test_the_common_tests_find_a_world_that_keeps_the_true_shuffle():
    def retell(past, world, seat):
        return maumau.SPEC.retell(past, world, seat)._replace(rolls={})

    cardenvs.register(replace(maumau.SPEC, name="maumau_peeking", retell=retell))
    with pytest.raises(AssertionError, match="not the one that its deal and moves lead to"):
        CHECKS["resampling"](cardenvs.load("maumau_peeking", **GAME.rules))


@pytest.mark.slow
def test_the_common_tests_find_a_shuffle_without_room(tmp_path):
    cardenvs.register(replace(maumau.SPEC, name="maumau_cramped", max_rolls=1))
    with pytest.raises(AssertionError, match="more rolls than max_rolls=1"):
        CHECKS["bounds"](game := cardenvs.load("maumau_cramped", **GAME.rules))
    table, agent = game.table(1), cardagents.make("random", game, 0)
    while not table.done:
        table.play(agent.act(table))
    with pytest.raises(ValueError, match="rolls, but the GameSpec has max_rolls=1"):
        table.save(tmp_path / "game.json")


def test_a_saved_game_names_the_cards_and_needs_no_seed(saved):
    table, record, read = saved
    assert len(record["rolls"]) > 2
    assert {card for cards in record["rolls"].values() for card in cards} <= set(GAME.deck)
    spoken = {
        m: " ".join(c[::-1].replace("T", "10") for c in r) for m, r in record["rolls"].items()
    }
    for again in (read(seed=5), read(seed=5, rolls=spoken)):
        assert again.render() == table.render()
        assert again._history.all_rolls() == table._history.all_rolls()
        assert not again.twins()


@pytest.mark.slow
def test_unwritten_shuffles_are_guessed_and_marked(saved):
    table, record, read = saved
    unknown = {move: ["?"] * len(cards) for move, cards in record["rolls"].items()}
    blank = [["?"] * 32]
    for again in (read(seed=5, rolls={}), read(rolls=unknown), read(rolls={}, deals=blank)):
        assert again.history == table.history
        assert "marks each guess" in again.picture().svg()
    assert len({twin.render() for twin in again.twins()}) > 1


@pytest.mark.parametrize(
    "change",
    [
        lambda c: c[1:],
        lambda c: [*c, c[0]],
        lambda c: c[:1] * len(c),
        lambda c: [*c[1:], "1H"],
        lambda c: [0] * len(c),
        lambda c: c * 50,
        lambda c: 1000,
    ],
)
def test_a_wrong_shuffle_is_refused_with_the_right_cards(saved, change):
    _, record, read = saved
    move, cards = next(each for each in record["rolls"].items() if len(each[1]) > 1)
    right = " ".join(sorted(cards, key=GAME.deck.index))
    with pytest.raises(ValueError, match=f"move {move}: its shuffle must order .* {right}$"):
        read(rolls=record["rolls"] | {move: change(cards)})


@pytest.mark.parametrize(
    ("rolls", "cause"),
    [
        ({"1": ["7H"]}, "move 1: .* shuffles none"),
        ({"1": "? ?"}, "move 1: .* shuffles none"),
        ({"1": []}, "nothing for"),
        ({"1": [[]]}, "roll"),
    ],
)
def test_so_is_one_that_never_happens(saved, rolls, cause):
    _, record, read = saved
    with pytest.raises(ValueError, match=cause):
        read(rolls=record["rolls"] | rolls)


def test_a_wrong_shuffle_among_unknown_cards_ends_the_trials_early(saved, monkeypatch):
    _, record, read = saved
    restarts = []
    monkeypatch.setattr(Trials, "_begin_afresh", lambda *_: restarts.append(1))
    with pytest.raises(ValueError, match="its shuffle must order"):
        read(deals=[["?"] * 32], rolls={min(record["rolls"], key=int): "? 9C"})
    assert len(restarts) < 10


def test_reviewing_a_world_keeps_the_shuffles_of_its_finished_rounds():
    game = cardenvs.load("maumau", **{**GAME.rules, "rounds": 2})
    world = next(table for table in positions(game.table(1), 1) if table.outcome).resample(0, 0)
    assert world._history.all_rolls()
    for again, action in world.decisions():
        assert action in again.legal_actions()
    assert again.render() == world.render()


def test_a_game_from_a_start_tells_of_its_own_shuffle(before_a_shuffle, tmp_path):
    seat, start = before_a_shuffle.player, before_a_shuffle.copy()
    start.events(seat), start.information_state(seat)  # which it then has at hand
    result = cardagents.arena(GAME, "random", "random", deals=3, starts=[start], keep=6)
    for table in result.tables.values():
        table.save(tmp_path / "game.json")
        again = cardenvs.replay(tmp_path / "game.json")
        assert table.information_state(seat) == again.information_state(seat)
        assert np.array_equal(table.events(seat), again.events(seat))
    assert len(result.tables) == 6


def test_the_record_of_a_world_owes_nothing_to_the_true_cards(before_a_shuffle):
    table = after_draw(before_a_shuffle)
    seat = table.player - 1 & 3
    batches = [GAME.batch_from([each]) for each in (table, table.resample(seat, 1))]
    for batch in batches:
        batch.resample(seat, 0)
    assert as_plain(batches[0]._states[0]) == as_plain(batches[1]._states[0])


def test_the_deals_do_not_depend_on_the_shuffles():
    game = cardenvs.load("maumau", rounds=3)
    ends = [[*positions(game.table(0), seed)][-1] for seed in (1, 2)]
    assert ends[0]._history.all_rolls() != ends[1]._history.all_rolls()
    assert np.array_equal(ends[0]._history.decks, ends[1]._history.decks)
