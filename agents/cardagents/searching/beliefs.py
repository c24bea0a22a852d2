"""The kinds of belief, each as a source of weighted worlds for one decision."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from cardagents.agent.base import Agent, actor_of, users_code
from cardagents.networks.heads import BELIEF, HasHeads, hidden_cards
from cardagents.searching.inferred_belief import ParticleWalk
from cardagents.searching.learned_belief import CardWalk
from cardagents.searching.parts import (
    DrawsWorlds,
    PredictsCards,
    WeightsWorlds,
    checked_answer,
    shown_part,
)
from cardenvs import Batch, Turn
from cardenvs.engine.chance import derive
from cardenvs.support.arrays import Floats

_IN_ERRORS = "belief of a search"


class Worlds(NamedTuple):
    batch: Batch
    weights: Floats

    @classmethod
    def alike(cls, batch: Batch) -> "Worlds":
        return cls(batch, np.ones(len(batch)))


Draw: TypeAlias = Callable[[int], Worlds]  # so many more
Source: TypeAlias = Callable[[Turn, int], Draw]  # from the turn of one table, and a key


def source_of(belief: object) -> Source:
    if isinstance(belief, HasHeads):
        belief.check_head(BELIEF)
    if belief is None:
        return _uniform
    if isinstance(belief, DrawsWorlds):
        return partial(_drawn, belief)
    if isinstance(belief, WeightsWorlds):
        return partial(_weighted, belief)
    if isinstance(belief, PredictsCards):
        return partial(_predicted, belief)
    raise TypeError(
        "a belief is the name of a network, or an object with worlds(turn, repeats, seed), "
        f"weights(worlds) or belief(turn), not {shown_part(belief)}"
    )


def belief_of(agent: Agent) -> Any:
    """What gives the agent's own chances of the hidden cards, or `None` if it has no such thing."""
    if isinstance(agent, HasHeads):
        return agent if BELIEF in agent.heads else None
    method = getattr(actor_of(agent), "belief", None)
    # Alone, as an agent's other members, such as its `weights`, are not those of a belief.
    return SimpleNamespace(belief=method) if callable(method) else None


def inferred(model: Agent, window: int, turn: Turn, key: int) -> Draw:
    """A `Source`, if the others play as `model` does."""
    walk = ParticleWalk(turn.table(0, key % 2**63), model, window, key)
    return lambda repeats: Worlds.alike(walk.draw(repeats))


def _seeds(key: int) -> Iterator[int]:
    return (derive(key, call) % 2**63 for call in count())


def _uniform(turn: Turn, key: int) -> Draw:
    seeds = _seeds(key)
    return lambda repeats: Worlds.alike(turn.worlds(repeats, next(seeds)))


def _drawn(belief: DrawsWorlds, turn: Turn, key: int) -> Draw:
    seeds = _seeds(key)

    def draw(repeats: int) -> Worlds:
        with users_code(_IN_ERRORS):
            batch = belief.worlds(turn, repeats, next(seeds))
        wanted = repeats, turn.game, "cpu"
        if not isinstance(batch, Batch) or (len(batch), batch.game, batch.device) != wanted:
            raise TypeError(
                f"worlds must give a Batch of {repeats} of its tables on the CPU, not {batch!r}"
            )
        if (batch.turn().observation != turn.observation).any():
            raise ValueError("worlds gave a table that the seat can tell from the true one")
        return Worlds.alike(batch)

    return draw


def _weighted(belief: WeightsWorlds, turn: Turn, key: int) -> Draw:
    uniform = _uniform(turn, key)

    def draw(repeats: int) -> Worlds:
        batch = uniform(repeats).batch
        with users_code(_IN_ERRORS):
            weights = belief.weights(batch.turn())
        return Worlds(batch, checked_answer("weights", weights, (repeats,), least=0))

    return draw


def _predicted(belief: PredictsCards, turn: Turn, key: int) -> Draw:
    field = hidden_cards(turn.game)
    with users_code(_IN_ERRORS):
        answer = belief.belief(turn)
    chances = checked_answer("belief", answer, (1, *field.shape, field.high - field.low + 1), 0)
    if (abs(chances.sum(axis=-1) - 1) > 0.01).any():
        raise ValueError("belief must give chances that sum to 1 for each entry")
    walk = CardWalk(turn, chances[0], key)
    return lambda repeats: Worlds.alike(turn.worlds_from(walk.draw(repeats)))
