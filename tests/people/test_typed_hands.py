"""Hands of the wrong size, and passes that a typed game leaves out."""

import json
import random
from itertools import accumulate, pairwise

import pytest

import cardenvs
from cardenvs.saved import deducing, passes

WAYS = {
    "bars": lambda hands: " | ".join(map(" ".join, hands)),
    "slashes": lambda hands: "/".join(map(",".join, hands)),
    "semicolons": lambda hands: "; ".join(map(", ".join, hands)),
    "lines": lambda hands: "\r\n".join(map(" ".join, hands)) + "\r\n",
    "commas": lambda hands: ", ".join(map(" ".join, hands)),
    "dashes": lambda hands: " - ".join(map(" ".join, hands)),
    "long dashes": lambda hands: "\N{EN DASH} ".join(map(", ".join, hands)),
    "wide gaps": lambda hands: "   ".join(map(" ".join, hands)),
    "brackets": lambda hands: " ".join(f"[{' '.join(hand)}]" for hand in hands),
    "lists": lambda hands: hands,
    "texts": lambda hands: list(map(" ".join, hands)),
    "bars in a list": lambda hands: [card for hand in hands for card in (*hand, "|")],
}


@pytest.fixture
def read(tmp_path):
    def read(game, deal, actions=(), **more):
        record = {"game": game, "deals": [deal], "actions": list(actions), **more}
        (tmp_path / "game.json").write_text(json.dumps(record))
        return cardenvs.replay(tmp_path / "game.json")

    return read


def cut(cards, sizes):
    ends = [*accumulate(sizes, initial=0), len(cards)]
    return [list(cards[begin:end]) for begin, end in pairwise(ends) if end > begin]


@pytest.mark.parametrize(
    ("name", "right", "wrong", "cause"),
    [
        ("schafkopf", [8, 8, 8], [8, 9, 7], "hand 2 has 9 cards, not 8"),
        ("president", [8, 8, 8], [8, 8, 7], "hand 3 has 7 cards, not 8"),
        ("dalmuti", [16] * 4, [15, 16, 17, 16], "hand 1 has 15 cards, not 16"),
        ("durak", [6, 6], [6, 7], "hand 2 has 7 cards, not 6"),
        ("durak", [6, 6, 23], [5, 7, 23], "hand 1 has 5 cards, not 6"),
        ("maumau", [5, 5, 5, 1], [5, 5, 4, 2], "hand 3 has 4 cards, not 5"),
        ("shithead", [9, 9, 9], [6, 12, 9], "hand 1 has 6 cards, not 9"),
        ("shithead", [3] * 9, [2, 4, *[3] * 7], "part 1 of hand 1 has 2 cards, not 3"),
    ],
)
def test_a_hand_of_the_wrong_size_is_named(name, right, wrong, cause, read):
    game = cardenvs.load(name)
    plainly = game.table(0, deals=[game.deck]).render()
    for way in WAYS.values():
        assert read(name, way(cut(game.deck, right))).render() == plainly
        for cards in (game.deck, ["?"] * len(game.deck)):
            with pytest.raises(ValueError, match=rf"deals\[0\]: {cause}"):
                read(name, way(cut(cards, wrong)))


@pytest.mark.parametrize("way", ["commas", "dashes", "lines"])
def test_uneven_halves_do_not_slide(way, read):
    deck = cardenvs.load("schafkopf").deck
    assert read("schafkopf", WAYS[way](cut(deck, [4] * 7))).render()
    with pytest.raises(ValueError, match="hand 2 has 7 cards, not 8"):
        read("schafkopf", WAYS[way](cut(deck, [4, 4, 3, 4, 5, 4, 4])))


def test_a_short_last_hand_is_named_too(read):
    with pytest.raises(ValueError, match="hand 4 has 7 cards, not 8"):
        read("schafkopf", WAYS["bars"](cut(["?"] * 31, [8, 8, 8])))


@pytest.mark.parametrize(
    ("name", "way", "sizes"),
    [
        ("schafkopf", "bars", [4] * 7),
        ("schafkopf", "bars", [8]),
        ("schafkopf", "commas", [3, 2, 3] * 4),
        ("schafkopf", "dashes", [1] * 31),
        ("schafkopf", "lines", [10] * 3),
        ("durak", "bars", [6, 29]),
        ("durak", "lines", [8] * 4),
        ("leduc", "bars", [2, 1]),
    ],
)
def test_other_groups_of_cards_are_no_wrong_hands(name, way, sizes, read):
    game = cardenvs.load(name)
    table = read(name, WAYS[way](cut(game.deck, sizes)))
    assert table.render() == game.table(0, deals=[game.deck]).render()


def without_forced_passes(game, seed, moves):
    """A table that stops after a card, its deck, and the moves that had to be written."""
    table, chance, written = game.table(seed), random.Random(seed), []
    while not table.done and (len(written) < moves or written[-1] == "pass"):
        name = game.action_names[chance.choice(legal := table.legal_actions())]
        written += [name] * (name != "pass" or len(legal) > 1)
        table.play(name)
    return table, [game._card_names[c] for c in table._history.decks[0]], written


@pytest.mark.parametrize("name", ["durak", "maumau", "president", "dalmuti"])
def test_a_forced_pass_goes_without_saying(name, read):
    game, implied = cardenvs.load(name), 0
    for seed in range(4):
        table, deck, written = without_forced_passes(game, seed, 25)
        in_full = [game.action_names[move.action] for move in table.history]
        implied += len(in_full) - len(written)
        for actions in (written, in_full):
            assert read(name, deck, actions, seed=seed).history == table.history
    assert implied


def test_some_forced_passes_may_be_written_and_a_free_one_must_be(read):
    cards = ["6C", "7C", "8D", "9D", "KS", "AS", "7H", "JC", "QC", "TD", "JD", "6S"]
    deck = cards + [card for card in cardenvs.load("durak").deck if card not in cards]
    deck.append(deck.pop(deck.index("6H")))
    assert len(read("durak", deck, ["6C", "JC", "pass", "TD", "take", "JD"]).history) == 7
    with pytest.raises(cardenvs.IllegalAction, match="move 3: seat 0 cannot play 'JC'"):
        read("durak", deck, ["6C", "7H", "JC"])


def test_a_written_pass_is_a_later_seats_if_only_that_allows_the_moves(read):
    game = cardenvs.load("president", rounds=1)
    for seed in range(4):
        table, chance, written = game.table(seed), random.Random(seed), []
        while not table.done:
            name = game.action_names[chance.choice(legal := table.legal_actions())]
            written += [name] * (name != "pass" or len(legal) > 1 or chance.random() < 0.5)
            table.play(name)
        deck = [game._card_names[card] for card in table._history.decks[0]]
        assert read("president", deck, written, rules={"rounds": 1}).history == table.history


def test_passes_are_implied_among_open_cards_unless_that_is_a_guess(read, monkeypatch):
    monkeypatch.setattr(deducing, "_MOST_TRIAL_MOVES", 2000)
    monkeypatch.setattr(passes, "_MOST_TRIAL_MOVES", 20_000)
    deal = "6C 8C 8D 9D KS AS" + " ?" * 29 + " 6H"
    assert [move.seat for move in read("durak", deal, ["6C", "JC", "TD"]).history] == [0, 1, 0, 1]
    # Seat 1 may have added the ten, or had to pass so that seat 0 led it.
    with pytest.raises(ValueError, match=r"move 5: .* write the passes in"):
        read("durak", deal, ["6C", "JC", "TD", "QD", "TS"])
    with pytest.raises(ValueError, match=r"move 3: .* write the passes in"):
        read("durak", "? " * 35 + "6H", ["6C", "JC", "TD", "QD", "TS"])


@pytest.mark.parametrize("name", ["president", "dalmuti"])
def test_open_cards_in_no_hand_leave_the_passes_clear(name, read):
    game = cardenvs.load(name)
    table, deck, written = without_forced_passes(game, 0, 25)
    assert len(written) < len(table.history)
    assert read(name, deck, written, deals=[deck, ["?"] * len(deck)]).history == table.history


def test_a_guessed_shuffle_leaves_the_passes_after_it_open(read):
    game = cardenvs.load("maumau")
    table, deck, written = without_forced_passes(game, 0, 60)
    assert read("maumau", deck, written, seed=0).history == table.history
    with pytest.raises(ValueError, match=r"leave it open .* write the passes in"):
        read("maumau", deck, written, seed=1)


@pytest.mark.parametrize(
    ("name", "seed", "moves", "seat"),
    [
        ("president", 46, 25, 3),
        ("maumau", 14, 25, 0),
        ("maumau", 46, 25, 2),
        ("maumau", 1161, 12, 2),
        ("durak", 87, 45, 1),
        ("durak", 1151, 45, 1),
    ],
)
def test_open_cards_and_implied_passes_give_no_move_to_another_seat(
    name, seed, moves, seat, read, monkeypatch
):
    """In these games, the first guess that allows all moves has other seats make them."""
    monkeypatch.setattr(deducing, "_MOST_TRIAL_MOVES", 2000)
    game = cardenvs.load(name)
    table, deck, written = without_forced_passes(game, seed, moves)
    known = {*range(*[0, *accumulate(game.setup.piles)][seat : seat + 2])}
    known |= {len(deck) - 1} if name == "durak" else set()  # the trump
    deal = [card if place in known else "?" for place, card in enumerate(deck)]
    with pytest.raises(ValueError, match=r"leave it open .* write the passes in"):
        read(name, deal, written, seed=seed)
    monkeypatch.setattr(passes, "_require_known_hands", lambda *terms: None)
    assert read(name, deal, written, seed=seed).history != table.history
