"""What the agents know about Dalmuti."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped
from cardagents.games.dalmuti.features import FEATURES
from cardagents.games.dalmuti.heuristic import choose
from cardenvs.games.dalmuti import SPEC

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    networks={"pretrained-v2": Shipped(Path(__file__).with_name("pretrained-v2.safetensors"))},
)
