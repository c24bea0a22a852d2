"""Chance is reproducible, and depends on nothing but what it should."""

from cardenvs.testing.comparing import play_on_alike, step_on_alike
from cardenvs.testing.faults import Fault
from cardenvs.testing.trial import Trial, last, positions


def chance(trial: Trial) -> int:
    """The deals depend on the seed alone, and a given deal owes nothing to the seed."""
    return _given_deals(trial) + _actions(trial) + _batch_size(trial)


def _given_deals(trial: Trial) -> int:
    game, seeds = trial.game, range(1, 1 + max(trial.scaled(8), 2))
    what = "the same deal begins differently under seed 0, but only play may call roll"
    for seed in seeds:
        table, first = (game.table(each, deals=[game.deck]) for each in (seed, 0))
        play_on_alike(table, first, what, seed, moves=0)
    return len(seeds)


def _actions(trial: Trial) -> int:
    game, seeds = trial.game, trial.seeds(1)
    for seed in seeds:
        table, other = (last(positions(game.table(5), 2 * seed + n)) for n in (1, 2))
        decks = zip(table._history.decks, other._history.decks, strict=False)
        is_same = all(one.tobytes() == two.tobytes() for one, two in decks)
        dealt = table._history.openings[0]
        if not is_same or any(table.records[name] != dealt[name] for name in ("key", "episode")):
            what = "the moves change the coming deals: a kernel writes state.key, episode or round"
            raise Fault(what, table)
    return len(seeds)


def _batch_size(trial: Trial) -> int:
    small, large = trial.game.batch(5, seed=4), trial.game.batch(50, seed=4)
    what = "with seed 4, batches of 5 and of 50 tables part ways"
    return step_on_alike(small, large, what, trial.scaled(200))
