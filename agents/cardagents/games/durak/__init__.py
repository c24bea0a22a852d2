"""What the agents know about Durak."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped, Tuning
from cardagents.games.durak.heuristic import choose
from cardagents.games.durak.position import position_key
from cardenvs.games.durak import SPEC

_NETWORK = Shipped(Path(__file__).with_name("pretrained-v1.safetensors"))  # goes by both names

KIT = Kit(
    SPEC,
    heuristic=choose,
    networks=dict.fromkeys(["pretrained", "pretrained-v1"], _NETWORK),
    tuning=Tuning(depth=12, budget=4000),  # at most about 30 ms a decision
    position_key=position_key,
)
