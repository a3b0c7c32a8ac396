"""95% confidence intervals."""

import math
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
_FEWEST_COUNTS = 5


def wilson(wins: int, n: int) -> tuple[float, float]:
    """Give Wilson's score interval for a rate. Unlike the normal one, it stays honest at 0 and at 1."""
    centre = (wins + Z * Z / 2) / (n + Z * Z)
    half = Z * math.sqrt(wins * (n - wins) / n + Z * Z / 4) / (n + Z * Z)
    return (0.0 if wins == 0 else centre - half), (1.0 if wins == n else centre + half)


def student(freedom: int) -> float:
    """Give what stands for Z where the spread is measured: Fisher's series, within 0.1% from 7 degrees of freedom."""
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2) + 2.6 / freedom**3


def paired_difference(only_first: int, only_second: int, n: int) -> tuple[float, float]:
    """Give Bonett and Price's (2012) interval for the first rate less the second, measured on the same n games.

    Only games that one side won and the other lost count. Adding one to each keeps it sound when they are few.
    """
    first, second = (only_first + 1) / (n + 2), (only_second + 1) / (n + 2)
    half = Z * math.sqrt((first + second - (first - second) ** 2) / (n + 2))
    return max(-1.0, first - second - half), min(1.0, first - second + half)


def mean_error(n: int, variance: float, reach: float) -> float:
    """Give the half-width for a mean of n values, of which a rare one may lie as far as `reach` from the rest.

    The usual `Z * sqrt(variance / n)` is far too small until such values have been met. If the true mean lies `e`
    away because of them, the true variance is larger by `e * reach`. This solves for `e`, as Wilson's interval does.
    """
    unseen = Z * Z * reach / (2 * n)
    return unseen + math.sqrt(Z * Z * variance / n + unseen * unseen)


def count_error(n: int, total: float, squares: float, nonzero: int) -> float | None:
    """Give the half-width for the mean of n counts, or None where too few are above 0 to show how large they get."""
    if nonzero < _FEWEST_COUNTS or not total:
        return None
    # A rare count may be 0, or lie in a long tail, whose scale is about the variance over the mean.
    mean, variance = total / n, max(0, n * squares - total * total) / (n * (n - 1))
    return mean_error(n, variance, mean + 2 * variance / mean)


def share_and_error(
    n: int, part: int, whole: int, part_squares: int, whole_squares: int, products: int
) -> tuple[float | None, float | None]:
    """Give `part / whole`, a ratio of two sums over n boards, and its half-width; or else None.

    By the delta method, the error is that of the mean of each board's `part - share * whole`. Whole numbers keep it
    free of cancellation.
    """
    if not whole:
        return None, None
    share, scatter = part / whole, (part_squares * whole - 2 * products * part) * whole + whole_squares * part * part
    return share, mean_error(n, scatter * n * n / (n - 1) / whole**4, max(share, 1 - share)) if n > 1 else None
