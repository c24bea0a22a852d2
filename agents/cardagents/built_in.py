"""The kits, the agents and the kinds of file that come with the library."""

from functools import partial

from cardagents.agent.base import Agent
from cardagents.agent.catalog import BUILT_IN, READERS
from cardagents.agent.compiled import KernelAgent
from cardagents.agent.kit import FROZEN, register
from cardagents.agent.trial_run import heuristic_of
from cardagents.chat.agent import ChatAgent
from cardagents.games import dalmuti, durak, leduc, maumau, president, schafkopf, shithead, tichu
from cardagents.networks.readers import (
    mixture_factory,
    network_agent,
    network_factory,
    policy_factory,
)
from cardagents.searching.expert import expert
from cardagents.searching.search import SearchAgent
from cardenvs import Game

_GAMES = schafkopf, president, shithead, leduc, durak, dalmuti, maumau, tichu
KITS = [each.KIT for each in _GAMES]


def random_agent(game: Game, seed: int) -> Agent:
    return KernelAgent("random", None, game, seed)


def heuristic_agent(game: Game, seed: int) -> Agent:
    if not (heuristic := heuristic_of(game)):
        raise ValueError(f"there is no heuristic for {game.id}")
    return KernelAgent("heuristic", heuristic, game, seed)


for kit in KITS:
    register(kit)
    FROZEN.add(kit.spec.id)

BUILT_IN.update(
    random=random_agent,
    heuristic=heuristic_agent,
    search=SearchAgent,
    **{name: partial(network_agent, name) for kit in KITS for name in kit.networks},
    expert=expert,
    chat=ChatAgent,
)
READERS.extend([policy_factory, mixture_factory, network_factory])
