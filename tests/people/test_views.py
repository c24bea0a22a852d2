"""What pictures and the replay page show of particular moments."""

import json
import pickle
from itertools import combinations
from xml.etree import ElementTree

import pytest

import cardagents
import cardenvs
from cardenvs.render import art, guesses, narration, seating
from cardenvs.render.moments import moments, present
from cardenvs.render.shapes import Group
from tests.common.helpers import positions


def view(table, seat=None):
    return present(table, seat).view(seat, table.names)


def views(table, seat=None):
    return [moment.view(seat, table.names) for moment in moments(table, None)]


def texts(table, seat=None):
    drawn = ElementTree.fromstring(table.picture(seat).svg())
    return [text for part in drawn[1:] for text in part.itertext()]


def finished(game, seed):
    *_, table = positions(game.table(seed), seed)
    return table


def test_all_cards_include_the_draw_pile_in_its_order():
    game = cardenvs.load("shithead")
    deck = list(game.deck[::2] + game.deck[1::2])
    table = game.table(0, deals=[deck])
    assert view(table).tableau.piles[0].cards == deck[:26:-1]
    assert view(table, 0).tableau.piles[0].cards == [None]
    listed = " ".join(deck[:26:-1])
    assert f"Draw pile: 25 (from the bottom: {listed})" in texts(table)


def test_a_card_that_lies_face_down_is_drawn_otherwise():
    table = cardenvs.load("shithead").table(0)
    used = [table.picture(seat).svg().partition("</defs>")[2] for seat in (None, 0)]
    assert [each.count("#cardenvs-down-") for each in used] == [
        9 + 14,
        0,
    ]  # with the top of the draw pile


@pytest.mark.parametrize("decks", [1, 2])
def test_the_pile_is_in_the_order_of_play_and_a_pick_up_is_counted(decks):
    game, pickups, blind = cardenvs.load("shithead", decks=decks, max_turns=400), 0, 0
    for seed in range(4):
        table, pile, agent = game.table(seed), [], cardagents.make("heuristic", game)
        while not table.done:
            seat, name = table.player, game.action_names[agent.act(table)]
            down = view(table).tableau.places[seat].face_down
            table.play(name)
            tableau, said = view(table, (seat + 1) % 3)
            if name == "pickup" or "did not fit" in "".join(said):
                assert f"the pile of {len(pile)} card" in said[1]
                pile, pickups = [], pickups + 1
            elif "The pile burnt" in said:
                pile = []
            elif name == "blind":
                pile, blind = [*pile, down[0]], blind + 1
            elif not name.startswith("up"):
                pile += [name[0]] * int(name[2])
            assert tableau.piles[1].cards == pile
    assert min(pickups, blind) > 2


def test_a_seat_that_fouled_keeps_its_hand():
    table = cardenvs.load("president", foul_is_last=True).table(0)
    hand = view(table).tableau.places[0].hand
    table.play("pass")
    assert [view(table, seat).tableau.places[0].hand for seat in (None, 0, 1)] == [
        hand,
        hand,
        [None] * 8,
    ]
    assert f"Seat 0: {' '.join(hand)} (penalised for a foul)" in table.render()


@pytest.mark.parametrize("options", [{}, {"players": 5, "surplus": "citizen"}])
def test_the_dealt_hands_are_shown_before_the_exchange(options):
    game = cardenvs.load("president", offices=list(range(options.get("players", 4))), **options)
    deck, size = list(game.deck), len(game.deck) // game.num_players
    table = game.table(0, deals=[deck])
    (dealt, _), (exchanged, _) = views(table)
    hands = [deck[size * seat : size * (seat + 1)] for seat in range(game.num_players)]
    assert [place.hand for place in dealt.places] == hands != [p.hand for p in exchanged.places]
    assert [pile.cards for pile in dealt.piles] == [deck[-2:]] * bool(options)
    assert (dealt.headline, dealt.notes, exchanged.headline) == ("The deal", [], "The exchange")
    assert [any(place.hand) for place in views(table, 1)[0].tableau.places[:3]] == [0, 1, 0]


def test_the_headline_names_the_step_that_is_shown():
    game = cardenvs.load("president", players=2, offices=[0, 1], take="choose", give_back="choice")
    table, shown = game.table(0), []
    for _ in range(4):
        shown.append((view(table).tableau.headline, view(table).tableau.prompt))
        table.play(table.legal_actions()[0])
    assert shown[:3] == [
        ("The deal", "Take a card"),
        ("Exchange: taking cards", "Give a card back"),
        ("Exchange: giving cards back", "Lead a new trick"),
    ]
    assert shown[3][0].endswith("by Seat 1 is on top")


def test_a_picture_tells_the_whole_story_within_its_edges():
    table = finished(cardenvs.load("president", players=8, deck="poker", decks=2, rounds=2), 0)
    table.names = [f"the-agent-of-seat-{seat}" for seat in range(8)]
    tableau, said = view(table)
    footer = seating.draw(present(table, None), is_guessed=False)[-1]
    assert " ".join(line.text for line in footer.parts).replace("- ", "-") == (
        f"{'. '.join(said)} {'; '.join(tableau.notes)}"
    )
    assert len(footer.parts) > 3
    assert footer.parts[-1].y < seating.HEIGHT


def test_long_names_keep_their_seat_and_the_headline_its_kontra():
    table = cardenvs.load("schafkopf").table(0)
    for action in ("bid solo", "pass", "pass", "pass", "suit S"):
        table.play(action)
    table.play(table.legal_actions()[0])
    table.play("kontra")
    table.names = ["heuristic" * 9] * 4
    assert sum(text.endswith(f"… #{seat}") for seat in range(4) for text in texts(table)) == 4
    assert any(text.endswith("… #0, Kontra") for text in texts(table))
    assert narration.short_names(["same", "same", "other"]) == ["same #0", "same #1", "other"]


def test_a_pass_in_a_trick_says_what_was_asked():
    table = cardenvs.load("schafkopf").table(0)
    for action in ("bid wenz", "pass", "pass", "pass"):
        table.play(action)
    table.play(table.legal_actions()[0])
    for action in ("pass", "kontra", "pass"):
        table.play(action)
    passes = [said[1:] for _, said in views(table) if said and said[0].endswith("pass")]
    assert passes == [
        [],
        [],
        [],
        [],
        ["Re was asked, and not said"],
    ]


def test_that_nobody_said_kontra_is_told_once():
    table = cardenvs.load("schafkopf").table(0)
    for action in ("bid wenz", "pass", "pass", "pass"):
        table.play(action)
    table.play(table.legal_actions()[0])
    for _ in range(3):
        table.play("pass")
    assert [said[1:] for _, said in views(table)[-3:]] == [
        [],
        [],
        ["Kontra was asked, and not said"],
    ]


def test_a_tied_ramsch_gives_its_reason():
    game, ties = cardenvs.load("schafkopf", all_pass="ramsch"), 0
    for seed in range(150):
        table = game.table(seed)
        hands = [place.hand for place in view(table).tableau.places]
        for _ in range(4):
            table.play("pass")
        *_, table = positions(table, seed)
        points, loser = list(table.scene(None).state.points[:4]), table.returns.argmin()
        reasons = [line for line in narration.last_move(game, table.scene(None)) if "tied" in line]
        assert len(reasons) == (points.count(max(points)) > 1)
        for reason in reasons:
            trump = hands[loser][0]
            assert reason.startswith(f"Seat {loser} lost")
            assert reason.endswith(f"dealt the highest trump, the {trump}")
            ties += 1
    assert ties


@pytest.mark.parametrize("players", range(2, 9))
def test_the_cards_of_a_trick_lie_apart_and_the_first_is_marked(players):
    tableau = cardenvs.engine.display.Tableau("", [], [(seat, "9") for seat in range(players)])
    parts = seating._trick(tableau, seating._SPOTS[players], cardenvs.engine.display.plain_face)
    for one, other in combinations([part for part in parts if isinstance(part, Group)], 2):
        assert abs(one.x - other.x) >= art.WIDTH or abs(one.y - other.y) >= art.HEIGHT
    assert [getattr(part, "text", "") for part in parts].count("led") == 1


def typed(tmp_path, table, known=0):
    """The game with all but the first cards of its deal written as ?."""
    table.save(path := tmp_path / "game.json")
    record = json.loads(path.read_text("utf-8"))
    record["deals"] = [deal[:known] + ["?"] * (len(deal) - known) for deal in record["deals"]]
    path.write_text(json.dumps(record), "utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "moves"), [("schafkopf", 25), ("president", 12), ("shithead", 25)]
)
def test_a_card_that_is_not_marked_as_a_guess_is_the_true_one(name, moves, tmp_path):
    game = cardenvs.load(name)
    agent, table = cardagents.make("heuristic", game), game.table(3)
    for _ in range(moves):
        table.play(agent.act(table))
    marks = []
    for (true, _), (shown, _) in zip(
        views(table), views(cardenvs.replay(typed(tmp_path, table))), strict=True
    ):
        for place, other in zip(true.places, shown.places, strict=True):
            for layer in ("hand", "face_up", "face_down"):
                cards = list(map(guesses.unmarked, getattr(other, layer)))
                facts = [card for card, is_guess in cards if not is_guess]
                assert all(facts.count(card) <= getattr(place, layer).count(card) for card in facts)
                marks += [is_guess for _, is_guess in cards]
    assert 0.1 < sum(marks) / len(marks) < 0.9


def test_cards_that_later_moves_show_are_no_guesses(tmp_path):
    game = cardenvs.load("schafkopf")
    agent, table = cardagents.make("heuristic", game), game.table(3)
    while not table.done:
        table.play(agent.act(table))
    path = typed(tmp_path, table)
    assert texts(cardenvs.replay(path, moves=0))[1:] == texts(game.table(3))[1:]
    opening = cardenvs.replay(typed(tmp_path, game.table(3), known=8))
    assert texts(pickle.loads(pickle.dumps(opening))).count("?") == 24


def test_a_score_that_rests_on_a_guess_is_marked(tmp_path):
    table = cardenvs.load("leduc").table(0)
    for _ in range(4):
        table.play("call")
    scores = [text for text in texts(cardenvs.replay(typed(tmp_path, table))) if text[0] in "+-0"]
    assert [score[-1] for score in scores] == ["?", "?"]


def test_a_reseated_table_tells_its_order_of_play():
    table = cardenvs.load("president", offices=[2, 0, 3, 1], reseat=True).table(0)
    assert "Order of play: Seat 2, Seat 0, Seat 3, Seat 1" in view(table).tableau.notes


def test_the_text_numbers_the_seats_whatever_their_names():
    table = cardenvs.load("schafkopf").table(0)
    table.play("bid solo")
    plain = table.render(1)
    table.names = ["Anna", "Bert", "Cleo", "Dirk"]
    assert table.render(1) == plain
    assert view(table).tableau.headline == "Auction: Solo, bid by Anna"


def test_the_text_tells_each_trick_once_and_the_open_one_even_without_the_moves():
    game = cardenvs.load("schafkopf", kontra=False)
    table, batch, cards = game.table(0), game.batch(1, 0), []

    def play(action):
        batch.step([action])
        table.play(action)

    def tricks(text):
        return [line for line in text.splitlines() if line.startswith("Trick")]

    for name in ("bid wenz", "pass", "pass", "pass"):
        play(game.action_names.index(name))
    for number in range(6):
        if number == 4:
            assert tricks(table.render()) == [f"Trick 1: {'  '.join(cards)}"]
        action = table.legal_actions()[0]
        cards.append(f"{table.player}:{game.action_names[action]}")
        play(action)
    open_trick = f"Trick: {'  '.join(cards[4:])}"
    assert tricks(table.render()) == [f"Trick 1: {'  '.join(cards[:4])}", open_trick]
    assert tricks(text := batch.turn().text(0)) == [open_trick]
    assert f"Seat {table.player} has played " in text


def test_a_kept_game_says_which_seat_was_measured():
    result = cardagents.arena(cardenvs.load("leduc"), "heuristic", "random", deals=2, keep=1)
    (table,) = result.tables.values()
    seat = [name.startswith("heuristic") for name in table.names].index(True)
    assert f"The measured agent had seat {seat}: " in table.note
