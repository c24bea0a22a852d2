"""What the agents know about Shithead."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped, Tuning
from cardagents.games.shithead.features import FEATURES
from cardagents.games.shithead.heuristic import choose
from cardenvs.games.shithead import SPEC

_HERE = Path(__file__).parent

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    networks={
        "pretrained": Shipped(_HERE / "pretrained.safetensors"),
        # Without the limit they would stall for the count.
        "pretrained-v1": Shipped(_HERE / "pretrained-v1.safetensors", sample_after=250),
        "pretrained-v2": Shipped(_HERE / "pretrained-v2.safetensors", sample_after=500),
    },
    # At most about 30 ms on a fast core. Inference takes ten times as long here, and gains nothing.
    tuning=Tuning(depth=8, budget=3000, infers=False),
    # Without haste, self-play drifts into endless games. With less entropy it stops exploring.
    recipe={"haste": 0.005, "gae_lambda": 0.85, "entropy": 0.12, "entropy_decay": 0.2},
)
