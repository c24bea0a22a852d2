"""A table and a plain model of its rules, played side by side."""

import copy
import random


def compare(table, model):
    assert table.done == model.done
    assert model.done or table.player == model.player
    assert {table.game.action_names[action] for action in table.legal_actions()} == model.legal()
    assert all(abs(a - b) < 1e-9 for a, b in zip(table.returns, model.returns, strict=True))


def endings_in_lockstep(table, model, compare=compare):
    """Play on in every way, and count them."""
    compare(table, model)
    count = int(model.done)
    for name in model.legal():
        next_table, next_model = table.copy(), copy.deepcopy(model)
        next_table.play(name)
        next_model.play(name)
        count += endings_in_lockstep(next_table, next_model, compare)
    return count


def shuffled_deals(game, rng):
    return [rng.sample(game.deck, len(game.deck)) for _ in range(game.num_rounds)]


def positions(table, model, seed, choose=None):
    """Yields before each move and after the last. `choose` makes most of the moves, if given."""
    rng = random.Random(seed)
    while True:
        compare(table, model)
        yield
        if model.done:
            return
        is_chosen = choose and rng.random() < 0.8
        name = table.game.action_names[choose(table)] if is_chosen else None
        name = name or rng.choice(sorted(model.legal()))
        table.play(name)
        model.play(name)


def fields_of(layout, array):
    return {name: array[f.slice].reshape(f.shape).tolist() for name, f in layout.fields.items()}


def marked(names, chosen):
    """How often each of the names is among the chosen."""
    return [list(chosen).count(name) for name in names]


def from_seat(seat, players):
    return [(seat + places) % players for places in range(players)]
