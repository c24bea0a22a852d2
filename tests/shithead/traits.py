VARIANTS = [
    {},
    {"players": 2, "swap": False, "ten_on_seven": False, "max_turns": 120, "rounds": 3},
    {"players": 8, "decks": 2, "hand_size": 5, "seven": "transparent", "max_turns": 300}
    | {"reward": "rank"},
    {"players": 5, "max_turns": 150, "rounds": 2, "reward": "rank"},
]


def unseen(table, deal, seat):
    """All face-down cards, the other hands, and the draw pile but for what the seat drew."""
    game = table.game
    block, pile = 6 + game.rules.hand_size, game.layout["draw_pile"]
    dealt = block * game.num_players
    hidden = [n for n in range(dealt) if n % block < 3 or (n % block >= 6 and n // block != seat)]
    again, drawn = game.table(0, deals=[deal]), set()
    for move in table.history:
        before = again.observe(0)[pile][0]
        again.play(move.action)
        if move.seat == seat:
            drawn |= set(range(len(deal) - before, len(deal) - again.observe(0)[pile][0]))
    return hidden + [n for n in range(dealt, len(deal)) if n not in drawn]


def announced(table, deal):
    """The cards that were turned over blind."""
    again, shown = table.game.table(0, deals=[deal]), []
    for move in table.history:
        again.play(move.action)
        if table.game.action_names[move.action] == "blind":
            shown.append(again.observe(0)[table.game.layout["last_cards"]].tolist())
    return shown
