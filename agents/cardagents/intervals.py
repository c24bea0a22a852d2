"""The 95% interval of a mean."""

import math
from statistics import NormalDist

from cardenvs.support.arrays import Floats


def margin(samples: Floats) -> float:
    """Half the width of their mean's 95% interval."""
    if len(samples) == 1:
        return math.inf
    return _student_t(len(samples) - 1) * float(samples.std(ddof=1)) / math.sqrt(len(samples))


def margin_of_equals(samples: int, low: float, high: float) -> float:
    """The same where all were alike. By the rule of three, 3 in so many could still differ."""
    return 3 * (high - low) / samples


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
