"""What the agents know about Schafkopf."""

from cardagents.agent.kit import Kit
from cardagents.games.schafkopf.heuristic import choose
from cardagents.games.schafkopf.plausibility import plausibility

KIT = Kit(
    "schafkopf-v0",
    heuristic=choose,
    plausibility=plausibility,
    recipe={
        "decisions": 45_000_000,
        "imitation": 0.8,
        "width": 256,
        "obedience": 0.004,
        "actor_rate": 0.004,
        # Most choices of card are worth a point or two, and the luck of a deal fifty.
        "entropy": 0.005,
        "gae_lambda": 0.8,
        "report_every": 1_500_000,
        "arena_deals": 5000,
    },
)
