"""What the agents know about Dalmuti."""

from cardagents.agent.kit import Kit
from cardagents.games.dalmuti.heuristic import choose

KIT = Kit("dalmuti-v0", heuristic=choose)
