"""One of OpenSpiel's policies, as an agent."""

from inspect import signature
from typing import Any
from zlib import crc32

import numpy as np

from cardagents.agent.answers import blamed, check_probabilities, refusal
from cardagents.agent.game_agent import checked_turn
from cardagents.agent.needs import Needs
from cardagents.agent.protocols import BatchActor, MixedActor, OpenSpielPolicy, TableActor
from cardagents.agent.wrappers import MixedAgent
from cardenvs import Game, Turn
from cardenvs.engine.events import USUAL_WINDOW
from cardenvs.support.arrays import Floats

_MOST_KEPT = 2**13  # states


def is_openspiel_policy(thing: object) -> bool:
    """Those can be called, but so can a network of observations with a method of that name."""
    if not isinstance(thing, OpenSpielPolicy):
        return False
    if isinstance(thing, BatchActor | TableActor | MixedActor):
        return False
    is_theirs = any(base.__module__.startswith("open_spiel.") for base in type(thing).__mro__)
    method = thing.action_probabilities
    return is_theirs or not callable(thing) or "state" in signature(method).parameters


class OpenSpielAgent(MixedAgent):
    """The policy gets the state of a world, which depends on the seed and what the seat knows."""

    needs = Needs(events=USUAL_WINDOW, history=False, tables=True)

    def __init__(self, policy: Any, game: Game, seed: int, name: str | None = None) -> None:
        from cardenvs.interfaces.openspiel_policies import PolicyAtTables  # needs an extra

        super().__init__(policy, game, seed, name)
        self._game, self._policy = game, PolicyAtTables(policy, game)
        # By the seat and its events. A state takes far longer to make than to ask about.
        self._states: dict[tuple[int, bytes], Any] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_states": {}}

    def probabilities(self, turn: Turn) -> Floats:
        if checked_turn(turn, "probabilities").game != self._game:
            raise ValueError(
                f"agent {self.name!r} was made for {self._game!r}, not for {turn.game!r}"
            )
        chances = turn.action_mask.astype(np.float64)
        for index in np.flatnonzero(chances.sum(axis=1) > 1).tolist():
            state, chances[index] = self._state(turn, index), 0
            for action, chance in self._policy.chances(state).items():
                if 0 <= action < chances.shape[1] and turn.action_mask[index, action]:
                    chances[index, action] = chance
                elif chance:
                    raise blamed(refusal(turn, index, action), self.name)
        check_probabilities(self.name, chances, turn)
        return chances

    def _state(self, turn: Turn, index: int) -> Any:
        events = turn.events[index]
        if (key := (int(turn.seat[index]), events.tobytes())) in self._states:
            return self._states[key]
        seed = (self._seed << 32 | crc32(turn.observation[index].tobytes())) % 2**63
        state = self._policy.state_at(turn.table(index, seed))
        if not events[0].any() and len(self._states) < _MOST_KEPT:  # else some may be missing
            self._states[key] = state
        return state
