"""What the agents know about Mau-Mau."""

from cardagents.agent.kit import Kit
from cardagents.games.maumau.heuristic import choose

KIT = Kit("maumau-v0", heuristic=choose)
