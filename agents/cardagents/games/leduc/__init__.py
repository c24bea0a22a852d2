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
        "tables": 2048,
        "steps": 8,
        "minibatches": 2,
        "actor_rate": 0.1,
        "critic_rate": 0.1,
        "entropy": 0.2,
        "gae_lambda": 0.9,
        "magnet": 0.3,
        "magnet_rate": 0.002,
        "value_coef": 0.01,
        "belief_coef": 0.01,
    },
)
