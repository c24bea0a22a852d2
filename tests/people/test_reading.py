"""One reader of moves, for `read_move`, saved games, `play` and agents."""

# ruff: noqa: RUF001

import json
import re

import pytest

import cardagents
import cardenvs
from cardagents.cli.menu import Menu
from cardenvs import IllegalAction
from cardenvs.engine.reading import reader_of
from cardenvs.render import narration
from tests.common.helpers import positions

DURAK = cardenvs.load("durak")
HAND = ["9C", "TD", "AS", "JH", "KC", "AD"]
DECK = HAND + [card for card in DURAK.deck if card not in HAND]

SPELT = {
    "TD": ["td", "10D", "10♦", "♦ 10", "10♦\ufe0f", "10♢", "Ten of Diamonds", "Karo-Zehn", "🃊"],
    "AS": ["Т♠", "т♠", "туз пик", "Pik As", "Pik Ass", "the ace of spades", "\u200bAS\u00a0"],
    "JH": ["В♥", "B♥", "Herz Bube", "Herzbube", "J❤\ufe0f", "валет червей", "ＪＨ"],
    "KC": ["К♣", "Kreuz König", "KREUZ KOENIG", "Kreuz Ko\u0308nig", "king of clubs"],
}
WRAPPED = [
    "`9C`",
    '"9C"',
    "### **9♣**",
    "- 9C",
    "<b>9C</b><|im_end|>",
    "I have no lower card so I play 9C",
    "```text\n9C\n```",
    "<think>AS or KC? No.</think>9C",
    "AS or KC?</think>\n\n9C",
    r"KC is too high, and so is AS. $\boxed{\text{9C}}$",
    r"\boxed{9\clubsuit}",
    "<answer>9C</answer> keeps KC back",
    '{"reason": "I could play KC", "move": "9C"}',
    'Here you are:\n```json\n{"action": {"type": "play", "card": "9♣"}}\n```',
    "{'move': '9C'}",
    "I hold 9C, KC and AS.\n\n**Final answer:** 9C",
    "Move: 9C\nReason: KC is worth more.",
    "KC is too high. I could play AS. I will play the nine of clubs.",
    "As KC is too high, so I lead with [9C]!",
    "So as to save trumps, I'll go with 9c.",
    "I play 9C because I don't want to waste a trump.",
    "9C (nine of clubs)",
    "The trump is AS. Legal moves: 9C, KC. My move is 9C.",
    "KC is too high.\n9C is the best move.",
    "9C is my move. Good luck!",
    "Ich spiele die Kreuz Neun.",
    "I'll beat the 8C with 9C",
    "I play 9C rather than KC",
    "I choose 9C (not AS).",
    "I play 9C because KC is too high",
    "9C\n\nThe 6D may come back later.",
    '{"name": "play_card", "arguments": {"card": "9C"}}',
    '{"type": "function", "function": {"name": "do_move", "arguments": "{\\"move\\": \\"9C\\"}"}}',
]
UNCLEAR = [
    "",
    "1",
    "nine",
    "I have no idea, as it is so hard.",
    "I play a spade.",
    "9C KC",
    "9C, KC",
    "9C\nKC",
    "9C. KC.",
    "9C or KC",
    "[9C] [KC]",
    "**9C** or KC",
    "I play 9c and kc.",
    "I play 9C or 5C.",
    "I play 9C. Then I play KC.",
    "I could play 9C. Or maybe KC.",
    "I play 9C. That leaves KC for later.",
    "I will not play 9C.",
    "9C is too low.",
    "Anything but 9C.",
    "9C would be awful",
    "My partner leads 9C.",
    "The last card was:\n9C",
    "They began low, 9C",
    "I have 9C",
    "I would play 9C, but it is a waste.",
    "I will play 9C on my next turn",
    "I play 9C. No, I have changed my mind.",
    "I play 9C. Actually, 6D is better.",
    "I play 9C and 6D",
    "9C\n6D",
    r"not \boxed{9C}",
    '{"move": "9C"} No, I play KC.',
    "Should I play 9C?",
    "<think>I play 9C</think>",
    "<think>I play 9C",
    r"\boxed{9C} \boxed{KC}",
    r"\boxed{9C} or KC",
    r"\boxed{9C}. No, I play KC.",
    '{"move": "9C", "action": "KC"}',
    '{"move": ["9C", "KC"]}',
    '{"reason": "9C is low"}',
    "Answer: 9C\nAnswer: KC",
    "9C " * 40_000,
    '{"move": ' * 5000,
]


def name_of(answer, game="durak", **options):
    return reader_of(cardenvs.load(game, **options)).move(answer).name


class Says:
    def __init__(self, answer):
        self.answer = answer

    def act_batch(self, turn):
        return [self.answer] * len(turn)


def test_all_four_ways_in_read_the_same(tmp_path):
    table, path = DURAK.table(0, deals=[DECK]), tmp_path / "game.json"
    for card, texts in {**SPELT, "9C": WRAPPED}.items():
        action = DURAK.action_names.index(card)
        for text in texts:
            path.write_text(json.dumps({"game": "durak", "deals": [DECK], "actions": [text]}))
            assert table.read_move(text) == Menu(table).action(text) == action, text
            assert cardagents.make(Says(text), DURAK).act(table) == action
            assert cardenvs.replay(path).history[0].action == action
    assert not table.history


def test_the_cards_of_a_deal_are_spelt_in_the_same_ways(tmp_path):
    path, plainly = tmp_path / "game.json", DURAK.table(0, deals=[DECK]).render()
    for number in range(5):
        deck = [SPELT[card][number] if card in SPELT else card for card in DECK]
        for deal in (deck, " ".join(deck), ", ".join(deck)):
            path.write_text(json.dumps({"game": "durak", "deals": [deal]}))
            assert cardenvs.replay(path).render() == plainly


def test_an_answer_without_one_clear_move_is_illegal():
    table = DURAK.table(0, deals=[DECK])
    for text in UNCLEAR:
        with pytest.raises(IllegalAction, match=r"(?s)seat 0 cannot play .{2,300}; legal: '9C'"):
            pytest.fail(f"{text[:80]!r} is read as {table.read_move(text)}")
    with pytest.raises(IllegalAction, match=r"names more than one move \(9C, KC\).*by agent"):
        cardagents.make(Says("9C or KC"), DURAK).act(table)


def test_a_move_must_be_legal_too():
    table = DURAK.table(0, deals=[DECK])
    assert table.read_move(legal := table.legal_actions()[0]) == legal
    for answer in ("6♥", "take", -1, 999):
        with pytest.raises(IllegalAction, match="seat 0 cannot play"):
            table.read_move(answer)
    with pytest.raises(TypeError):
        table.read_move(None)


@pytest.mark.parametrize(
    ("game", "meanings"),
    [
        ("durak", {"Т♥": "AH", "T♥": "TH", "Д♣": "QC", "беру": "take", "I'll take.": "take"}),
        ("maumau", {"Karo": "suit D", "suit ♠\ufe0f": "suit S", "I choose hearts": "suit H"}),
        ("maumau", {"Karo Dame": "QD", "I play the 5 of hearts": None, "Draw a card": "draw"}),
        ("schafkopf", {"der Alte": "EO", "die Alte": "EA", "Alte": None, "Bumpel": "SA"}),
        ("schafkopf", {"den Blauen": "GO", "auf die Blaue": "suit G", "weiter": "pass"}),
        ("schafkopf", {"ten of bells": "ST", "So, let's go.": None, "I bid Wenz.": "bid wenz"}),
        ("president", {"10 10": "Tx2", "a pair of kings": "Kx2", "kings": None, "9♥ 9♠": "9x2"}),
        ("president", {"I play a 9.": "9x1", "9, 9": "9x2", "I play 9 and 9": None, "Dame": "Qx1"}),
        ("shithead", {"I play 3 cards": None, "five 7s": None, "three 7s": "7x3", "As": "Ax1"}),
        ("shithead", {"10 face up": "up T", "pick up": "pickup", "Seat 2 is out. I play A": "Ax1"}),
        ("dalmuti", {"1 2": None, "12": "12x1", "9 9 Jester": "9x2+1", "pick Jester": "pick X"}),
        ("dalmuti", {"two 9s and a jester": "9x2+1", "11 11": "11x2", "9x2 + 1": "9x2+1"}),
        ("leduc", {"**Call**": "call", "I bet.": "raise", "Don't fold": None, "call/fold": None}),
    ],
)
def test_each_game_has_its_own_words(game, meanings):
    assert {text: name_of(text, game) for text in meanings} == meanings


@pytest.mark.parametrize(
    ("game", "meanings"),
    [
        ("durak", {"Let me take a moment": None, "I take the lead": None, "Take them": "take"}),
        ("leduc", {"I call your bet": "call", "I fold to the raise": "fold", "Raise 2": "raise"}),
        ("leduc", {"I'll meet your raise": None, "I accept the bet": None, "You bet.": None}),
        ("president", {"3x Dame": "Qx3", "2xJ": "Jx2", "drei Buben": "Jx3", "Qs, Qd": "Qx2"}),
        ("president", {"Move: Qx2\nReason: that gets rid of two cards": "Qx2", "Qh Qs": "Qx2"}),
        ("dalmuti", {"three 8s with a joker": "8x3+1", "8x3+X": "8x3+1", "4x4": "4x4"}),
        ("schafkopf", {"auf die Eichel Sau": "suit E", "mit der Schellen-Sau": "suit S"}),
    ],
)
def test_ordinary_answers_are_read_and_mere_mentions_are_not(game, meanings):
    assert {text: name_of(text, game) for text in meanings} == meanings


@pytest.mark.parametrize(
    ("game", "answers"),
    [
        ("president", ["3 queen", "Queen pair", "Q;Q", "Q; queen", "Q (Q)", "I play Q, twice"]),
        ("president", ['{"rank": "Q", "count": 3}', '{"action": 8}', "Move: Q\nCount: 2"]),
        ("shithead", [r"\boxed{Q} x2", '{"card": "Q"} {"card": "Q"}', "I play Q. And another."]),
        ("dalmuti", ["8 8 J", "8 8, 13", "8 8 *", "8 8 ⭐", "I play 8 8 (and a wild card)"]),
        ("dalmuti", ["4 X 4", '["4", "X", "4"]', '{"move": "8x2", "jesters": 1}']),
    ],
)
def test_no_count_or_jester_is_dropped(game, answers):
    assert {text: name_of(text, game) for text in answers} == dict.fromkeys(answers)


def test_to_name_a_sau_at_the_call_is_to_call_it(tmp_path):
    path, hand = tmp_path / "game.json", "EO GO HU HA GT G8 SK S9"
    for word in ("die Blaue", "Gras Sau"):
        actions = ["Sauspiel", "weiter", "weiter", "weiter", word]
        record = {"game": "schafkopf", "deals": [hand + " ?" * 24], "actions": actions}
        path.write_text(json.dumps(record))
        table = cardenvs.replay(path, moves=4)
        call = table.game.action_names.index("suit G")
        assert table.read_move(word) == cardenvs.replay(path).history[-1].action == call
    with pytest.raises(IllegalAction):
        table.read_move("GA")


def test_a_check_is_no_call_of_a_bet(tmp_path):
    table, path = cardenvs.load("leduc").table(0), tmp_path / "game.json"
    assert table.read_move("check") == table.read_move("call")
    table.play(table.read_move("bet"))
    path.write_text('{"game": "leduc", "actions": ["bet", "Check"]}')
    agent = cardagents.make(Says("I check."), table.game)
    for read in (lambda: table.read_move("check"), lambda: agent.act(table)):
        with pytest.raises(IllegalAction, match="is no move where 'fold' is one"):
            read()
    with pytest.raises(IllegalAction, match="move 2: seat 1 cannot play 'Check'"):
        cardenvs.replay(path)


def test_every_label_is_read_as_its_own_action(default_game):
    reader, label = reader_of(default_game), default_game._spec.display.label
    for name in default_game.action_names:
        for text in (label(name), name.swapcase(), f"I play **{name}**.", f"[{label(name)}]"):
            assert reader.move(text).name == name, text


def test_texts_show_a_card_by_its_name_in_the_deck(default_game):
    face, ten = default_game._spec.display.face, "T" in default_game.deck
    others = {face(card).name for card in default_game.deck} - {*default_game.deck, "10"}
    for table, _ in zip(positions(default_game.table(2), 2), range(60), strict=False):
        told = narration.last_move(default_game, table.last_scene(None))
        text = re.sub(r"with the \w+ Sau", "", " ".join([table.render(), *told]))  # a contract
        assert not [other for other in others if other in text]
        assert not (ten and re.search(r": 10\b|The 10\b", "".join(told)))
