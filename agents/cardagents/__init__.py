"""Agents for the games of `cardenvs`, ways to compare them, and self-play data."""

from functools import partial as _partial

from cardagents import games as _games  # noqa: F401 (it registers their kits)
from cardagents.agent import catalog as _catalog
from cardagents.agent.base import Agent, AgentLike
from cardagents.agent.catalog import agent_names, make
from cardagents.evaluation.arena import arena, league
from cardagents.evaluation.arena_result import ArenaResult
from cardagents.evaluation.breakdown import Breakdown, Group
from cardagents.evaluation.exact.exploitability import Exploitability, exploitability
from cardagents.evaluation.exact.solve import solve
from cardagents.evaluation.league_result import LeagueResult
from cardagents.games.schafkopf.open_cards import open_values
from cardagents.networks.tabular import TabularAgent
from cardagents.networks.weights import SHIPPED as _SHIPPED
from cardagents.rollouts.collector import Collector
from cardagents.rollouts.dataset import Dataset
from cardagents.rollouts.recording import record
from cardagents.rollouts.samples import Samples
from cardagents.rollouts.transitions import Transitions
from cardagents.searching.advice import Advice, advise
from cardagents.searching.analysis import Analysis, analyse
from cardagents.searching.expert import best_response
from cardagents.searching.expert import expert as _expert
from cardagents.searching.guided import GuidedSearch
from cardagents.searching.search import SearchAgent as _SearchAgent

__all__ = [
    "Advice",
    "Agent",
    "AgentLike",
    "Analysis",
    "ArenaResult",
    "Breakdown",
    "Collector",
    "Dataset",
    "Exploitability",
    "Group",
    "GuidedSearch",
    "LeagueResult",
    "Samples",
    "TabularAgent",
    "Transitions",
    "advise",
    "agent_names",
    "analyse",
    "arena",
    "best_response",
    "exploitability",
    "league",
    "make",
    "open_values",
    "record",
    "solve",
]

_catalog.BUILT_IN.update(
    random=_catalog.random_agent,
    heuristic=_catalog.heuristic_agent,
    search=_SearchAgent,
    **{name: _partial(_catalog.network_agent, name) for name in _SHIPPED},
    expert=_expert,
)
