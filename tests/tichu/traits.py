import numpy as np

VARIANTS = [{}, {"rounds": 2, "out_of_turn": False}]


def unseen(table, deal, seat):
    """The other hands as they were dealt, and its own last six while it waits for them."""
    seen = 8 if len(table.history) < 4 else 14
    return [place for place in range(len(deal)) if not 0 <= place - 14 * seat < seen]


def announced(table, deal):
    """Who leads first."""
    return table.observe(0)[table.game.layout["mahjong"]].tolist()


def has_every_card(game, fields):
    held = np.add.reduceat(fields["hands"].sum(axis=1), [0, 1, *range(2, 55, 4), 55], axis=1)
    waiting = 6 * fields["phase"][:, :1]
    sizes_fit = (fields["hands"].sum(axis=2) == fields["hand_size"] + waiting).all()
    return sizes_fit and (held + fields["played"].sum(axis=1) == [1, 1, *[4] * 13, 1, 1]).all()


def pays_by_the_rules(game, step, ended, before, after):
    """The cards make 100 points in fives, so the teams differ by a multiple of ten."""
    rewards = step.rewards[ended]
    return (rewards == rewards[:, :1] * [1, -1, 1, -1]).all() and not (rewards % 10).any()
