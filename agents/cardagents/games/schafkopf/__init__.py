"""What the agents know about Schafkopf."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped, Tuning
from cardagents.games.schafkopf.heuristic import choose
from cardagents.games.schafkopf.open_cards import open_values
from cardagents.games.schafkopf.plausibility import plausibility
from cardenvs.games.schafkopf import SPEC

_HERE = Path(__file__).parent

KIT = Kit(
    SPEC,
    heuristic=choose,
    plausibility=plausibility,
    networks={
        "pretrained": Shipped(_HERE / "pretrained.safetensors"),
        "pretrained-v1": Shipped(_HERE / "pretrained-v1.safetensors"),
    },
    # At most about 30 ms a decision, although a larger budget gains clearly.
    tuning=Tuning(depth=None, budget=6000, solves_endgames=False),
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
    solver=open_values,
    keeps_tafel=True,
    stock_rounds=32,  # the most that `stock_doubles` allows
)
