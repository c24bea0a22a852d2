"""What the agents know about Leduc."""

from cardagents.agent.kit import Kit
from cardagents.games.leduc.features import FEATURES
from cardagents.games.leduc.heuristic import choose
from cardenvs.games.leduc import SPEC

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
    # Magnetic mirror descent, as plain self-play goes round in circles in poker.
    recipe={
        "imitation": 0.0,
        "width": 64,
        "depth": 2,
        "tables": 512,
        "steps": 8,
        "minibatches": 1,
        "actor_rate": 0.03,
        "entropy": 0.2,
        "entropy_decay": 0.12,
        "gae_lambda": 0.3,
        "magnet": 0.5,
        "magnet_rate": 0.002,
        "value_coef": 0.001,
        "belief_coef": 0.001,
    },
)
