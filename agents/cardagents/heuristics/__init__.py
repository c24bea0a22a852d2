"""Rule-based policies, one folder a game. Each decides on its own seat's knowledge alone."""

from cardagents.compiled import Policy
from cardagents.heuristics import president, schafkopf, shithead
from cardagents.heuristics.schafkopf.plausibility import plausibility

HEURISTICS: dict[str, Policy] = {
    "schafkopf-v0": schafkopf.choose,
    "president-v0": president.choose,
    "shithead-v0": shithead.choose,
}

# For the search: how well a resampled world fits what the other seats have done.
PLAUSIBILITIES = {"schafkopf-v0": plausibility}
