"""What the agents know about Shithead."""

from cardagents.agent.kit import Kit
from cardagents.games.shithead.heuristic import choose

KIT = Kit(
    "shithead-v0",
    heuristic=choose,
    recipe={"decisions": 22_000_000, "imitation": 0.05, "depth": 2, "entropy": 0.03},
)
