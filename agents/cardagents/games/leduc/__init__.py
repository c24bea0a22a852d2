"""What the agents know about Leduc."""

from pathlib import Path

from cardagents.agent.kit import Kit, Shipped, Tuning
from cardagents.games.leduc.features import FEATURES
from cardagents.games.leduc.heuristic import choose
from cardenvs.games.leduc import SPEC

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    networks={"pretrained-v2": Shipped(Path(__file__).with_name("pretrained-v2.safetensors"))},
    # The network samples when it plays, and so it must in the trials.
    tuning=Tuning(temperature=1, budget=2000, heuristic_share=0.15),
    # Magnetic mirror descent, as plain self-play goes round in circles in poker.
    recipe={
        "imitation": 0.0,
        "width": 64,
        "depth": 2,
        "tables": 1024,
        "steps": 8,
        "minibatches": 1,
        "actor_rate": 0.03,
        "entropy": 0.2,
        "entropy_decay": 0.1,
        "gae_lambda": 0.3,
        "magnet": 0.5,
        "magnet_rate": 0.002,
        "value_coef": 0.01,
        "belief_coef": 0.01,
    },
)
