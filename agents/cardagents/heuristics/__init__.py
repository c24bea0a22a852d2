"""Rule-based policies, one folder a game. Each decides on its own seat's knowledge alone."""

from cardagents.compiled import Policy
from cardagents.heuristics import president, schafkopf, shithead

HEURISTICS: dict[str, Policy] = {
    "schafkopf-v0": schafkopf.choose,
    "president-v0": president.choose,
    "shithead-v0": shithead.choose,
}
