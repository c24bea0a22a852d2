import numpy as np

ALL_CONTRACTS = ("sauspiel", "bettel", "farbgeier", "geier", "farbwenz", "wenz", "solo")

VARIANTS = [
    {},
    {"contracts": ("sauspiel",), "all_pass": "ramsch", "jungfrau": True, "rounds": 2},
    {"contracts": ALL_CONTRACTS, "tout": False, "solos_equal": True, "players": 5, "rounds": 3},
    {"contracts": ("wenz",), "tout": False, "stock": True, "stock_doubles": True, "rounds": 4},
    {"ranks": "ATKO", "contracts": ALL_CONTRACTS, "all_pass": "ramsch", "rounds": 2},
]


def unseen(table, deal, seat):
    played = {table.game.action_names[move.action] for move in table.history}
    return [n for n, card in enumerate(deal) if 4 * n // len(deal) != seat and card not in played]


def announced(table, deal):
    return None


def has_every_card(game, fields):
    in_deck = np.isin(game.action_names[:32], game.deck)
    return ((fields["hands"] + fields["played"]).sum(axis=1) == in_deck).all()


def pays_by_the_rules(game, step, ended, before, after):
    """What the seats lose goes into the pot, which the last round's record no longer shows."""
    if not game.rules.stock:
        return not step.rewards.sum(axis=1).any()
    paid, pot = step.rewards.sum(axis=1), before["pot"]
    at_the_end = (paid == 0) | (abs(paid) == pot) | (paid == -4 * game.rules.tariff.sauspiel)
    return np.where(step.terminated, at_the_end, paid == pot - after["pot"]).all()
