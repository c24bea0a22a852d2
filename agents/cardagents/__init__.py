"""Agents for the games of `cardenvs`, ways to compare them, and self-play data."""

from cardagents.advice import Advice, advise
from cardagents.agent import Agent, AgentLike
from cardagents.catalog import agent_names, make
from cardagents.collector import Collector
from cardagents.duplicate import arena, league
from cardagents.league_result import LeagueResult
from cardagents.result import ArenaResult
from cardagents.transitions import Transitions

__all__ = [
    "Advice",
    "Agent",
    "AgentLike",
    "ArenaResult",
    "Collector",
    "LeagueResult",
    "Transitions",
    "advise",
    "agent_names",
    "arena",
    "league",
    "make",
]
