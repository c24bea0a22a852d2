"""Agents for the games of `cardenvs`, an arena that compares them, and self-play data."""

from cardagents.agent import Agent, AgentLike
from cardagents.catalog import agent_names, make
from cardagents.collector import Collector
from cardagents.duplicate import arena
from cardagents.result import ArenaResult
from cardagents.transitions import Transitions

__all__ = [
    "Agent",
    "AgentLike",
    "ArenaResult",
    "Collector",
    "Transitions",
    "agent_names",
    "arena",
    "make",
]
