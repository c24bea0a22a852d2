"""What the common tests need to know."""

VARIANTS = [{}, {"players": 2, "rounds": 3}]


def unseen(table, deal, seat):
    return [place for place in range(len(deal)) if place // 6 != seat]


def announced(table, deal):
    """The moves show all that is public."""
    return []
