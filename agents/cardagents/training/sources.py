"""What a run takes from outside its recipe: its opponents, its first weights and its model."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from cardagents.agent.catalog import baseline, checked_strict, make, name_and_settings
from cardagents.agent.protocols import AgentLike
from cardagents.networks.onnx_agent import onnx_file
from cardagents.networks.weights import Weights, read_network
from cardagents.rollouts.opponents import as_list
from cardagents.training import digests
from cardagents.training.digests import Digests
from cardagents.training.networks import EVENT_MODEL, factory_of, name_of
from cardagents.training.own_model import ModelLike
from cardenvs import Game
from cardenvs.support.files import PathLike

_FIELD_SEED = 1  # not the network's, or a field that draws lots would mirror it


class Sources:
    """Each file is read as the run opens, so that it may change or go while the run lasts."""

    def __init__(
        self,
        game: Game,
        against: AgentLike | None,
        start: PathLike | None,
        model: ModelLike | None,
        pool: Sequence[AgentLike],
        seed: int,
    ) -> None:
        self._game, self._start, self.model = game, start, model
        self._given = [against, *as_list(pool)]
        # The reports' field is an agent of its own, in case it has a memory.
        self.field = make(baseline(game) if against is None else against, game, _FIELD_SEED)
        self.against = None if against is None else make(against, game, seed)
        self.pool = [make(agent, game, seed) for agent in as_list(pool)]

    def names(self) -> dict[str, Any]:
        return {
            "against": None if self.against is None else self.against.name,
            "start": self._start and str(self._start),
            "model": name_of(self.model),
            "pool": ", ".join(agent.name for agent in self.pool) or None,
        }

    def digests(self) -> Digests:
        found = {}
        agents = zip(self._given, [self.against, *self.pool], strict=True)
        for place, (given, agent) in enumerate(agents):
            if agent is not None:
                role = f"member {place} of the pool" if place else "against"
                found[f"{role}, {agent.name}"] = digests.of_agent(agent) | _of_name(given)
        with suppress(FileNotFoundError):  # a run that resumes does without it
            if self.first_weights:
                found[f"start, {self._start}"] = digests.of_weights(self.first_weights)
        if self.model not in (None, EVENT_MODEL):
            code = digests.of_code(factory_of(self.model))
            found[f"model, {name_of(self.model)}"] = code | _of_name(self.model)
        return {f"the {what}": each for what, each in digests.by_holder(found).items()}

    @cached_property
    def first_weights(self) -> Weights | None:
        if not (start := self._start):
            return None
        source, settings = name_and_settings(start) if isinstance(start, str) else (start, {})
        if self.model is not None or onnx_file(str(source)):
            raise ValueError(
                "start takes the weights of the usual perceptron, so it goes with no model and no "
                "ONNX file: let your model's factory load its own weights"
            )
        if odd := settings.keys() - {"strict"}:
            raise ValueError(f"start takes only the setting strict, not {min(odd)}")
        is_strict = checked_strict(settings.get("strict", True))
        return read_network(source, self._game, is_strict)


def _of_name(given: object) -> Digests:
    """The module of a `module:function`, which may have that function from another."""
    if not isinstance(given, str):
        return {}
    module, colon, _ = name_and_settings(given)[0].partition(":")
    return digests.of_module(module, "module") if colon else {}
