import numpy as np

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


def has_every_card(game, fields):
    held = (fields["hands"] + fields["face_up"] + fields["face_down_cards"].sum(axis=2)).sum(axis=1)
    cards = held + fields["pile"] + fields["burnt"] + fields["undrawn"]
    sizes_fit = (fields["hands"].sum(axis=2) == fields["hand_size"]).all()
    return sizes_fit and (cards == 4 * game.rules.decks).all()


def pays_by_the_rules(game, step, ended, before, after):
    others = game.num_players - 1
    by_rank, by_loser = np.linspace(-1, 1, others + 1), [-1] + [1 / others] * others
    paid = np.sort(step.rewards[ended])
    return np.allclose(paid, by_rank if game.rules.reward == "rank" else by_loser)
