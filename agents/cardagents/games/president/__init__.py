"""What the agents know about President."""

from cardagents.agent.kit import Kit
from cardagents.games.president.heuristic import choose

KIT = Kit("president-v0", heuristic=choose)
