"""What the agents know about Tichu."""

from cardagents.agent.kit import Kit
from cardagents.games.tichu.features import FEATURES
from cardagents.games.tichu.heuristic import choose
from cardenvs.games.tichu import SPEC

KIT = Kit(
    SPEC,
    heuristic=choose,
    features=FEATURES,
)
