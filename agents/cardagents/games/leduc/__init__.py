"""What the agents know about Leduc."""

from cardagents.agent.kit import Kit
from cardagents.games.leduc.features import FEATURES
from cardagents.games.leduc.heuristic import choose
from cardenvs.games.leduc import SPEC

KIT = Kit(SPEC, heuristic=choose, features=FEATURES)
