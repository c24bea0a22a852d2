"""What the agents know about President."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped, Tuning
from cardagents.games.president.features import FEATURES
from cardagents.games.president.heuristic import choose
from cardenvs.games.president import SPEC

_HERE = Path(__file__).parent

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    networks={
        "pretrained": Shipped(_HERE / "pretrained.safetensors"),
        "pretrained-v1": Shipped(_HERE / "pretrained-v1.safetensors"),
        "pretrained-v2": Shipped(_HERE / "pretrained-v2.safetensors"),
    },
    # At most about 30 ms on a fast core. The network alone does as well as `search`.
    tuning=Tuning(budget=8000, heuristic_share=0),
    recipe={"entropy": 0.25, "entropy_decay": 0.2, "gae_lambda": 0.6},
)
