"""What the agents know about Mau-Mau."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped
from cardagents.games.maumau.features import FEATURES
from cardagents.games.maumau.heuristic import choose
from cardenvs.games.maumau import SPEC

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    networks={"pretrained-v2": Shipped(Path(__file__).with_name("pretrained-v2.safetensors"))},
    recipe={"haste": 0.002},
)
