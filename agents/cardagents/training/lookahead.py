"""The teacher of the first phase: the search's comparison of actions, in the true world alone.

That world is as good a sample of the hidden cards as a drawn one and costs nothing. The network
sees only its seat's observation, so it learns the mean over all worlds that look the same.
"""

from functools import cache
from typing import Any

import numpy as np

from cardagents.catalog import baseline
from cardagents.compiled import Policy, chance_of_move
from cardagents.duplicate import arena
from cardagents.opponents import Opponents
from cardagents.search import play_out, playout_policy
from cardenvs import Batch, Game, Turn
from cardenvs.core import contract, flow
from cardenvs.core.cache import specialise
from cardenvs.core.contract import GameSpec
from cardenvs.core.struct import Ints, Records, Singles
from cardenvs.core.views import rules_at, state_at
from cardenvs.core.wide import copy_state


class SelfPlay:
    """Tables that always stand at a decision with a choice."""

    def __init__(self, batch: Batch) -> None:
        self._batch, self._others = batch, Opponents(batch.game, None, 0, skip_forced=True)
        self._seated = np.zeros((len(batch), batch.game.num_players), np.int64)
        self._others.begin(batch, self._seated, batch._all_rows)

    def turn(self) -> Turn:
        return self._batch.turn()

    def play(self, actions: Ints) -> None:
        batch = self._batch
        batch._advance(actions, batch._all_rows)
        self._others.play(batch, self._seated)
        over = batch._is_over()
        batch._deal_anew(over)
        self._others.begin(batch, self._seated, over)


def look_ahead(turn: Turn) -> tuple[Ints, Singles]:
    """The heuristic's choices, and what each legal action earns if it plays on from there."""
    game = turn.game
    usual, rewards = np.empty(len(turn), np.int64), np.zeros(turn.action_mask.shape, np.float32)
    driver = _driver(game._spec, playout_policy(game))
    driver(turn._states, game._rules_record, game._blank_states(1), usual, rewards)
    return usual, rewards


def reward_scale(game: Game) -> float:
    """The standard deviation of a round's reward among sensible players."""
    deals = max(1000 // game.num_rounds, 10)
    rewards = arena(game, baseline(game), baseline(game), deals).rewards
    return float(rewards.std() * game.num_rounds**0.5) or 1.0


@cache
def _driver(spec: GameSpec[Any], policy: Policy) -> Any:
    def look(
        states: Records, options: Records, spare: Records, usual: Ints, rewards: Singles
    ) -> None:
        rules, game = rules_at(options, 0), state_at(spare, 0)
        for row in range(len(states)):
            state = state_at(states, row)
            usual[row] = policy(state, rules, chance_of_move(state, 0))
            for action in range(rewards.shape[1]):
                if flow.is_legal(state, action):
                    copy_state(game, state)
                    play_out(game, rules, policy, action)
                    rewards[row, action] = contract.reward(game, rules, state.player)

    return specialise(look, spec.id, *spec.sources, policy, play_out)
