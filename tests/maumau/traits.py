import numpy as np

VARIANTS = [
    {},
    {"players": 4, "hand_size": 7, "jack_on_jack": True, "rounds": 3, "max_turns": 40},
    {"players": 2, "hand_size": 2, "stack_sevens": False, "rounds": 4, "max_turns": 120},
    {"players": 5, "hand_size": 6, "max_turns": 80},
]


def unseen(table, deal, seat):
    """Whatever the seat has neither held nor seen on top."""
    game, layout = table.game, table.game.layout
    again, seen = game.table(0, deals=[deal]), set()
    for move in [None, *table.history]:
        if move:
            again.play(move.action)
        view = again.observe(seat)
        seen.update(np.compress(view[layout["hand"]] | view[layout["top"]], game.deck))
    return [place for place, card in enumerate(deal) if card not in seen]


def announced(table, deal):
    return []


def has_every_card(game, fields):
    cards = fields["hands"].sum(axis=1) + fields["top"] + fields["covered"]
    sizes_fit = (fields["hands"].sum(axis=2) == fields["hand_size"]).all()
    return sizes_fit and (cards + (fields["draw_order"] > 0) == 1).all()


def pays_by_the_rules(game, step, ended, before, after):
    others = game.num_players - 1
    return np.allclose(np.sort(step.rewards[ended]), [-1 / others] * others + [1])
