"""A network's policy and value, in the rounded form that a search can afford."""

from collections.abc import Sequence

import numpy as np

from cardagents.agent.base import Agent
from cardagents.agent.mixed import Lots
from cardagents.agent.sampling import WithSampling
from cardagents.networks.heads import VALUE, no_such_head
from cardagents.networks.network import NetworkAgent
from cardagents.networks.rounded_network import RoundedNetwork
from cardagents.networks.weights import Layer
from cardagents.searching.parts import Value, shown_part
from cardenvs import Game, Turn
from cardenvs.play import access
from cardenvs.support.arrays import Floats, Ints


class RoundedPolicy(WithSampling, Agent):
    _is_built_in, _reads_history = True, False

    def __init__(self, agent: NetworkAgent, game: Game) -> None:
        self.network, self._sampling = agent._rounded(), agent._sampling
        self._lots = Lots(game, 0)

    def probabilities(self, turn: Turn) -> Floats:
        logits = self.network.outputs(turn.observation, turn.game.num_actions)
        return self._sampling.chances(logits, turn.action_mask, access.states_of(turn))

    def act_batch(self, turn: Turn) -> Ints:
        return self._lots.draw(turn, self.probabilities(turn))


class RoundedValue:
    """A critic sees all cards, which in a drawn world is no cheating."""

    def __init__(self, layers: Sequence[Layer], is_critic: bool) -> None:
        self._network, self._is_critic = RoundedNetwork.of(layers), is_critic

    def value(self, turn: Turn) -> Floats:
        inputs = turn.state if self._is_critic else turn.observation
        return self._network.outputs(inputs, 1)[:, 0].astype(np.float64)


def rounded(agent: Agent, game: Game) -> Agent:
    """Any other agent than a built-in network stays as it is."""
    if type(agent) is not NetworkAgent:
        return agent
    agent._check_game(game)
    return RoundedPolicy(agent, game)


def value_of(part: object, game: Game, *, may_see_all: bool) -> Value:
    """Of a built-in network, that is its critic if it may be, and else its value head."""
    if isinstance(part, NetworkAgent):
        part._check_game(game)
        if may_see_all and part._critic:
            return RoundedValue(part._critic, is_critic=True)
        if VALUE not in part._head_layers:
            raise no_such_head(part.name, VALUE)
        return RoundedValue(part._head_layers[VALUE], is_critic=False)
    if not isinstance(part, Value):
        raise TypeError(
            f"a value is a network or an object with value(turn), not {shown_part(part)}"
        )
    return part
