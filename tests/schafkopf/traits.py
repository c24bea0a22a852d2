ALL_CONTRACTS = ("sauspiel", "bettel", "farbgeier", "geier", "farbwenz", "wenz", "solo")

VARIANTS = [
    {},
    {"contracts": ("sauspiel",), "all_pass": "ramsch", "jungfrau": True, "rounds": 2},
    {"contracts": ALL_CONTRACTS, "tout": False, "solos_equal": True, "players": 5, "rounds": 3},
    {"contracts": ("wenz",), "tout": False, "stock": True, "stock_doubles": True, "rounds": 4},
]


def unseen(table, deal, seat):
    played = {table.game.action_names[move.action] for move in table.history}
    return [n for n, card in enumerate(deal) if n // 8 != seat and card not in played]


def announced(table, deal):
    return None
