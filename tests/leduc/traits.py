import numpy as np

VARIANTS = [{}, {"ranks": 13, "rounds": 5}]


def _has_board(table):
    return table.observe(0)[table.game.layout["board"]].any()


def unseen(table, deal, seat):
    seen = {seat, *[2] * bool(_has_board(table))}
    return [place for place in range(len(deal)) if place not in seen]


def announced(table, deal):
    return deal[2] if _has_board(table) else None


def has_every_card(game, fields):
    dealt = fields["hand"] + fields["hidden"].sum(axis=1)
    return (dealt.sum(axis=1) == 3).all() and (dealt <= 1).all()


def pays_by_the_rules(game, step, ended, before, after):
    won = np.abs(step.rewards[:, 0])
    return not step.rewards.sum(axis=1).any() and np.isin(won, [0, 1, 3, 5, 7, 9, 11, 13]).all()
