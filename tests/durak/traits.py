import numpy as np

VARIANTS = [
    {},
    {"players": 3, "transfer": True, "ranks": 6, "hand_size": 4, "rounds": 3, "max_bouts": 20},
    {"players": 6, "transfer": True, "rounds": 2, "max_bouts": 30},
    {"players": 4, "ranks": 13, "hand_size": 5, "max_bouts": 60},
    {"ranks": 2, "hand_size": 1, "transfer": True, "rounds": 4},
]


def unseen(table, deal, seat):
    """Whatever the seat has not held or seen played, but for the last card."""
    game = table.game
    again, seen = game.table(0, deals=[deal]), {deal[-1]}
    for move in [None, *table.history]:
        if move:
            again.play(move.action)
            seen.add(game.action_names[move.action].split()[-1])
        seen.update(np.compress(again.observe(seat)[game.layout["hand"]], game.deck))
    return [place for place, card in enumerate(deal) if card not in seen]


def announced(table, deal):
    return []


def has_every_card(game, fields):
    lying = fields["attacks"] + fields["defences"] + fields["discarded"]
    cards = fields["hands"].sum(axis=1) + lying + (fields["draw_order"] > 0)
    return (fields["hands"].sum(axis=2) == fields["hand_size"]).all() and (cards == 1).all()


def pays_by_the_rules(game, step, ended, before, after):
    others, paid = game.num_players - 1, np.sort(step.rewards[ended])
    has_a_loser = np.isclose(paid, [-1] + [1 / others] * others).all(axis=1)
    return (has_a_loser | ~paid.any(axis=1)).all()
