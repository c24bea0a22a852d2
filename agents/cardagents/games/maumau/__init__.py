"""What the agents know about Mau-Mau."""

from cardagents.agent.kit import Kit
from cardagents.games.maumau.features import FEATURES
from cardagents.games.maumau.heuristic import choose
from cardenvs.games.maumau import SPEC

KIT = Kit(SPEC, heuristic=choose, features=FEATURES, recipe={"haste": 0.002})
