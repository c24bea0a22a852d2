"""Agents for the games of `cardenvs`, and an arena that compares them."""

from cardagents.agent import Agent, AgentLike
from cardagents.catalog import agent_names, make
from cardagents.duplicate import arena
from cardagents.result import ArenaResult

__all__ = ["Agent", "AgentLike", "ArenaResult", "agent_names", "arena", "make"]
