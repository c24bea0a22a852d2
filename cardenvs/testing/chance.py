"""Chance is reproducible, and depends on nothing but what it should."""

from cardenvs.testing.comparing import table_difference
from cardenvs.testing.copies import step_difference
from cardenvs.testing.faults import Fault, text_difference
from cardenvs.testing.trial import Trial, last, positions


def chance(trial: Trial) -> int:
    """The deals depend on the seed alone, and a given deal owes nothing to the seed."""
    return _given_deals(trial) + _actions(trial) + _batch_size(trial)


def _given_deals(trial: Trial) -> int:
    game, seeds = trial.game, range(1, 1 + max(trial.scaled(8), 2))
    first = game.table(0, deals=[game.deck])
    for seed in seeds:
        table = game.table(seed, deals=[game.deck])
        difference = table_difference(first, table)
        if difference or (difference := text_difference(first.render(), table.render())):
            what = "the same deal begins differently under seed 0; only play may call roll"
            raise Fault(f"{what}: {difference}", table)
    return len(seeds)


def _actions(trial: Trial) -> int:
    game, seeds = trial.game, trial.seeds(1)
    for seed in seeds:
        table, other = (last(positions(game.table(5), 2 * seed + n)) for n in (1, 2))
        decks = zip(table._history.decks, other._history.decks, strict=False)
        is_same = all(one.tobytes() == two.tobytes() for one, two in decks)
        dealt = table._history.openings[0]
        if not is_same or any(table._states[name] != dealt[name] for name in ("key", "episode")):
            what = "the moves change the coming deals: a kernel writes state.key, episode or round"
            raise Fault(what, table)
    return len(seeds)


def _batch_size(trial: Trial) -> int:
    small, large = trial.game.batch(5, seed=4), trial.game.batch(50, seed=4)
    one, other, steps = small.reset(), large.reset(), trial.scaled(200)
    for number in range(steps + 1):
        if difference := step_difference(one, other):
            place = f"seed 4, after {number} steps of random_actions()"
            raise Fault(f"between batches of 5 and of 50 tables, {difference}\n  at: {place}")
        one, other = small.step(small.random_actions()), large.step(large.random_actions())
    return steps
