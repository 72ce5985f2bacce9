"""Whether a set's share of the rows has changed: beyond chance, and by enough to matter."""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtri, rel_entr

# Cohen's h, the distance between 2 arcsin(sqrt(share)). It is 0.2 from 50% to 60%, or 5% to 10%.
_LEAST_EFFECT = 0.2
_LEAST_DIFFERENCE = 0.02


class Shares(NamedTuple):
    """One or more sets' shares of some rows, and how many independent rows those are worth."""

    shares: Any
    worth: float


def g_statistic(before: Shares, now: Shares) -> Any:
    """Each set's likelihood-ratio statistic. With no change it is chi-squared, of one degree."""
    pooled = (before.shares * before.worth + now.shares * now.worth) / (before.worth + now.worth)
    pooled = np.clip(pooled, 1e-15, 1 - 1e-15)

    def part(side: Shares) -> Any:
        shares = np.clip(side.shares, 0, 1)
        return 2 * side.worth * (rel_entr(shares, pooled) + rel_entr(1 - shares, 1 - pooled))

    return part(before) + part(now)


def certainty(before: Shares, now: Shares, risk: float) -> Any:
    """Above 1 for each set whose change has a chance of less than `risk`."""
    return g_statistic(before, now) / chdtri(1, risk)


def strength(before: Shares, now: Shares, risk: float) -> Any:
    """Above 1 for each set whose change is both real and large enough to matter."""
    first, second = (2 * np.arcsin(np.sqrt(np.clip(side.shares, 0, 1))) for side in (before, now))
    size = np.minimum(
        np.abs(first - second) / _LEAST_EFFECT,
        np.abs(before.shares - now.shares) / _LEAST_DIFFERENCE,
    )
    return np.minimum(certainty(before, now, risk), np.square(size))


def percent(share: float) -> str:
    """A share in words, with enough digits to tell it from none and from all."""
    share = min(max(share, 0), 1)
    margin = round(100 * min(share, 1 - share), 6)
    digits = 0 if margin >= 9.95 or not margin else 1 if margin >= 0.995 else 2
    return f"{100 * share:.{digits + (0 < margin < 0.01)}f}%"
