"""What the agents know about Leduc."""

from cardagents.agent.kit import Kit
from cardagents.games.leduc.heuristic import choose

KIT = Kit("leduc-v0", heuristic=choose)
