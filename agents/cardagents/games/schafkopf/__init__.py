"""What the agents know about Schafkopf."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped, Tuning
from cardagents.games.schafkopf.features import FEATURES
from cardagents.games.schafkopf.heuristic import choose
from cardagents.games.schafkopf.open_cards import open_values
from cardagents.games.schafkopf.plausibility import plausibility
from cardenvs.games.schafkopf import SPEC

_HERE = Path(__file__).parent

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    plausibility=plausibility,
    networks={
        "pretrained": Shipped(_HERE / "pretrained.safetensors"),
        "pretrained-v1": Shipped(_HERE / "pretrained-v1.safetensors"),
        # It was trained with a cheap Ramsch, so that it can play one and yet bids as without.
        "pretrained-v2": Shipped(
            _HERE / "pretrained-v2.safetensors",
            also_under=[{"all_pass": each, "tariff": {}} for each in ("throw_in", "ramsch")],
        ),
    },
    # At most about 30 ms on a fast core, although a larger budget gains clearly.
    tuning=Tuning(depth=None, budget=10_000, heuristic_share=0.2, solves_endgames=False),
    # The luck of a deal drowns PPO's advantages here: most choices of card are worth a point or
    # two, and the luck fifty. So playouts take its place.
    recipe={
        "decisions": 45_000_000,
        "imitation": 0.2,
        "playouts": 0.75,
        "imitation_rate": 0.03,
        "obedience": 0.004,
        "actor_rate": 0.004,
        "entropy": 0.005,
        "entropy_decay": 0.4,
        "gae_lambda": 0.8,
        "minibatches": 12,
        "value_coef": 0.01,
        "belief_coef": 0.05,
        "report_every": 1_500_000,
        "arena_deals": 5000,
    },
    solver=open_values,
    keeps_tafel=True,
    stock_rounds=32,  # the most that `stock_doubles` allows
)
