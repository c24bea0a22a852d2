import random
import re

import cardagents
import cardenvs
from cardenvs.render import narration


def told_at_the_end(game, seed, whim):
    table, agent, chance = game.table(seed), cardagents.make("heuristic", game), random.Random(seed)
    while not table.done:
        table.play(
            chance.choice(table.legal_actions()) if chance.random() < whim else agent.act(table)
        )
    return table, narration.last_move(game, table.last_scene(0))


def test_the_explained_price_adds_up_to_what_was_paid():
    contracts = ["sauspiel", "wenz", "solo", "geier", "farbwenz", "bettel"]
    tariff = {
        "sauspiel": 20,
        "solo": 53,
        "bettel": 31,
        "ramsch": 13,
        "schneider": 7,
        "laufende": 11,
    }
    game = cardenvs.load(
        "schafkopf", contracts=contracts, tariff=tariff, all_pass="ramsch", jungfrau=True
    )
    words = set()
    for seed in range(500):
        table, (*_, verdict, price) = told_at_the_end(game, seed, whim=0.1 * (seed % 2))
        total = sum(map(int, re.findall(r"[a-z] (\d+)", price))) << price.count("×2")
        assert total == min(abs(table.returns)), price
        assert f"= {total}" in price or not ("+" in price or "×" in price)
        named = [int(seat) for seat in re.findall(r"Seat (\d)", verdict)]
        assert all((table.returns[seat] > 0) == (" won " in verdict) for seat in named)
        words |= set(price.replace(",", "").split())
    assert {"Schneider", "Schwarz", "Laufende", "Tout", "Kontra", "Jungfrau", "Bettel"} <= words


def test_a_solo_with_three_laufende_is_told_as_players_say_it():
    game = cardenvs.load("schafkopf", contracts=["solo"])
    endings = (told_at_the_end(game, seed, 0) for seed in range(1000))
    told = next(
        told
        for table, told in endings
        if sorted(table.returns) == [-80, -80, -80, 240] and "Schn" not in told[-1]
    )
    assert told[-1] == "Solo 50 + 3 Laufende 30 = 80, from each of the three"
