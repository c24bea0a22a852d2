"""What the agents know about Durak."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped, Tuning
from cardagents.games.durak.features import FEATURES
from cardagents.games.durak.heuristic import choose
from cardagents.games.durak.position import position_key
from cardenvs.games.durak import SPEC

_HERE = Path(__file__).parent
_FIRST = Shipped(_HERE / "pretrained-v1.safetensors")  # goes by both names

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    networks={
        "pretrained": _FIRST,
        "pretrained-v1": _FIRST,
        "pretrained-v2": Shipped(_HERE / "pretrained-v2.safetensors"),
    },
    tuning=Tuning(depth=12, budget=4000),  # at most about 30 ms on a fast core
    position_key=position_key,
)
