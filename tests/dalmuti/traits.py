import numpy as np

VARIANTS = [{}, {"players": 4, "rounds": 2}, {"players": 8, "rounds": 1}, {"players": 7}]


def unseen(table, deal, seat):
    """The other hands as they were dealt."""
    players = table.game.num_players
    start = sum(len(deal[block::players]) for block in range(seat))
    return [n for n in range(len(deal)) if not start <= n < start + len(deal[seat::players])]


def announced(table, deal):
    """What each seat gave and got, which only its partner learns."""
    layout, seats = table.game.layout, range(table.game.num_players)
    return [table.observe(s)[layout[n]].tolist() for s in seats for n in ("received", "given")]


def has_every_card(game, fields):
    cards = (fields["hands"] + fields["played"]).sum(axis=1)
    sizes_fit = (fields["hands"].sum(axis=2) == fields["hand_size"]).all()
    return sizes_fit and (cards == [*range(1, 13), 2]).all()


def pays_by_the_rules(game, step, ended, before, after):
    return np.allclose(np.sort(step.rewards[ended]), np.linspace(-1, 1, game.num_players))
