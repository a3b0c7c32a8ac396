"""95% confidence intervals."""

import math
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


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


def ratio_and_error(
    n: int, top: int, bottom: int, top_squares: int, bottom_squares: int, products: int
) -> tuple[float | None, float | None]:
    """Give `top / bottom`, a ratio of two sums over n boards, and its half-width by the delta method; or else None.

    The error is that of the mean of each board's `top - ratio * bottom`. Whole numbers keep it free of cancellation.
    """
    if not bottom:
        return None, None
    scatter = (top_squares * bottom - 2 * products * top) * bottom + bottom_squares * top * top
    return top / bottom, Z * math.sqrt(scatter * n / (n - 1)) / (bottom * bottom) if n > 1 else None
