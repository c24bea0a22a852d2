"""What the agents know about Dalmuti."""

from cardagents.agent.kit import Kit
from cardagents.games.dalmuti.features import FEATURES
from cardagents.games.dalmuti.heuristic import choose
from cardenvs.games.dalmuti import SPEC

KIT = Kit(SPEC, heuristic=choose, features=FEATURES)
