"""What the agents know about Durak."""

from cardagents.agent.kit import Kit
from cardagents.games.durak.heuristic import choose

KIT = Kit("durak-v0", heuristic=choose)
