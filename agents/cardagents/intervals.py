"""The 95% interval of a mean."""

import math
from statistics import NormalDist

import numpy as np

from cardenvs.support.arrays import Floats

_ROUNDING = 1e-9  # rewards that differ by less are the same
_RARE = 10  # with fewer samples that differ from the usual one, Student's interval is too narrow


def margin(samples: Floats, span: float = 0) -> float:
    """Half the width of their mean's 95% interval. `span` is the most that two could differ by.

    It is Student's, unless most samples are alike. By the rule of three, three more could then
    have differed: as far as any did, or by the whole span if none did.
    """
    count = len(samples)
    if count == 1:
        return math.inf
    distances = np.abs(samples - np.median(samples))
    if not (differing := int(np.count_nonzero(distances > _ROUNDING))):
        return 3 * span / count
    are_rare = differing < min(_RARE, count / 2)
    return student_margin(samples) + are_rare * 3 * float(distances.max()) / count


def student_margin(samples: Floats) -> float:
    if (count := len(samples)) == 1:
        return math.inf
    return _student_t(count - 1) * float(samples.std(ddof=1)) / math.sqrt(count)


def without_rounding(mean: float) -> float:
    """Rewards that cancel give exactly 0."""
    return 0.0 if abs(mean) < _ROUNDING else float(mean)


def for_json(interval: tuple[float, float]) -> list[float | None]:
    return [end if math.isfinite(end) else None for end in interval]


def _student_t(freedom: int) -> float:
    """The 97.5% quantile, by the Cornish-Fisher series: within 1% from two degrees on."""
    if freedom == 1:
        return math.tan(math.pi * 0.475)
    z = NormalDist().inv_cdf(0.975)
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / math.pow(freedom, power) for power, term in enumerate(terms, 1))
