"""What the agents know about Tichu."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped
from cardagents.games.tichu.features import FEATURES
from cardagents.games.tichu.heuristic import choose
from cardenvs.games.tichu import SPEC

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    networks={"pretrained-v2": Shipped(Path(__file__).with_name("pretrained-v2.safetensors"))},
)
