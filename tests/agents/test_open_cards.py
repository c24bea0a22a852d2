"""The solver for open cards, against a plain minimax over the game's tables."""

import json
import random
from collections import Counter

import pytest
from typer.testing import CliRunner

import cardagents
import cardenvs
from cardagents.cli import app
from tests.schafkopf.helpers import Script
from tests.schafkopf.model import CONTRACTS

pytestmark = pytest.mark.slow

GAME = cardenvs.load("schafkopf")


def minimax(table, seat, side, low=-1e9, high=1e9):
    """What the round pays the seat, with nothing but alpha-beta's own cuts."""
    if table.done:
        return table.returns[seat]
    for action in table.legal_actions():
        value = minimax(after(table, action), seat, side, low, high)
        low, high = (max(low, value), high) if table.player in side else (low, min(high, value))
        if low >= high:
            break
    return low if table.player in side else high


def after(table, action):
    table = table.copy()
    table.play(action)
    return table


def plain_values(table):
    seat, players = table.player, table.game.num_players
    sides = table.state()[table.game.state_layout["sides"]]
    side = {(seat + n) % players for n in range(players) if sides[n] == sides[0]}
    return {card: minimax(after(table, card), seat, side) for card in table.legal_actions()}


def ending(game, rng, bid, cards):
    """A table with so many cards left, or `None` if the round does not come to that."""
    table, names, declarer = game.table(rng.randrange(2**32)), game.action_names, rng.randrange(4)
    for seat in range(4):
        action = names.index(f"bid {bid}" if seat == declarer else "pass")
        if action not in table.legal_actions():
            return None
        table.play(action)
    agent = cardagents.make(rng.choice(["random", "heuristic"]), game, 0)
    while not table.done:
        played = sum(move.action < 32 for move in table.history)
        if len(game.deck) - played <= cards and table.legal_actions()[0] < 32:
            return table
        table.play(agent.act(table))
    return None


@pytest.mark.parametrize(
    ("options", "cards"),
    [
        ({}, 13),
        ({"ranks": "ATKOU9", "players": 5, "defenders_free_at": 30}, 14),
        ({"ranks": "ATO"}, 12),
        ({"ranks": "AU98", "kontra": False, "tariff": {"schneider": 7}}, 16),
    ],
)
def test_it_equals_plain_minimax(options, cards):
    game, rng = cardenvs.load("schafkopf", contracts=CONTRACTS, **options), random.Random(0)
    seen = Counter()
    for bid in [*CONTRACTS, "sauspiel", "sauspiel", "sauspiel", "solo tout", "wenz tout"] * 6:
        if table := ending(game, rng, bid, cards - rng.choice([0, 0, 1, 2, 3, 9])):
            before, values = table.state(), cardagents.open_values(table)
            assert values == plain_values(table), (bid, table.render())
            assert (table.state() == before).all()
            seen[len(set(values.values())) > 1] += 1
    assert seen[True] >= 3
    assert seen[False] >= 3


@pytest.mark.parametrize("bid", ["sauspiel", "solo", "wenz", "bettel"])
def test_best_play_from_the_first_card_keeps_its_value_and_is_paid_it(bid):
    game, rng = cardenvs.load("schafkopf", contracts=CONTRACTS, kontra=False), random.Random(1)
    for table in filter(None, (ending(game, rng, bid, 32) for _ in range(8))):
        promised = {}
        while not table.done:
            values = cardagents.open_values(table)
            best = max(values, key=values.get)
            assert promised.setdefault(table.player, values[best]) == values[best]
            table.play(best)
        assert promised == dict(enumerate(table.returns))


def test_a_lone_winner_is_promised_the_stock():
    script = Script("EO GO HO SO EU GU HA SA", stock=True, rounds=2, kontra=False)
    script.play("pass, pass, pass, pass").declare("solo", "H")
    values = cardagents.open_values(script.table)
    assert values[GAME.action_names.index("EO")] == 3 * (50 + 20 + 60) + 40


def test_it_says_why_a_table_has_no_values():
    ramsch = Script(all_pass="ramsch").play("pass, pass, pass, pass")
    for table, cause in [
        (GAME.table(0), "seat 0 is not to play a card, but to choose from pass, bid"),
        (ramsch.table, "a Ramsch has no two sides"),
        (Script().play("pass, pass, pass, pass").table, "the episode is over"),
    ]:
        with pytest.raises(ValueError, match=cause):
            cardagents.open_values(table)
    with pytest.raises(TypeError, match="must be a Table"):
        cardagents.open_values(GAME)


def test_advise_shows_them(tmp_path):
    table, path = ending(GAME, random.Random(3), "solo", 20), tmp_path / "game.json"
    table.save(path)
    values = {GAME.action_names[card]: paid for card, paid in cardagents.open_values(table).items()}
    command = ["advise", str(path), "--open", "--agent", "heuristic", "--worlds", "2"]
    assert json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["open"] == values
    shown = CliRunner().invoke(app, command).stdout.partition("With open cards")[2]
    assert all(f"{paid:+g}" in shown for paid in values.values())

    typed = json.loads(path.read_text())
    hand = table.observe(table.player)[:32]
    played = {move.action for move in table.history}
    unknown = [card for n, card in enumerate(GAME.deck) if n not in played and not hand[n]]
    typed["deals"] = [["?" if card in unknown else card for card in typed["deals"][0]]]
    path.write_text(json.dumps(typed))
    refused = CliRunner().invoke(app, command)
    assert (refused.exit_code, "needs all the cards" in refused.stderr) == (2, True)
    assert CliRunner().invoke(app, [each for each in command if each != "--open"]).exit_code == 0
