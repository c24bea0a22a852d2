"""Rule-based policies, one for each game. Each decides on its own seat's knowledge alone."""

from cardagents.policies.compiled import Policy
from cardagents.policies.heuristics import (
    dalmuti,
    durak,
    leduc,
    maumau,
    president,
    schafkopf,
    shithead,
)
from cardagents.policies.heuristics.schafkopf.plausibility import plausibility

HEURISTICS: dict[str, Policy] = {
    "schafkopf-v0": schafkopf.choose,
    "president-v0": president.choose,
    "shithead-v0": shithead.choose,
    "leduc-v0": leduc.choose,
    "durak-v0": durak.choose,
    "dalmuti-v0": dalmuti.choose,
    "maumau-v0": maumau.choose,
}

# For the search: how well a resampled world fits what the other seats have done.
PLAUSIBILITIES = {"schafkopf-v0": plausibility}
