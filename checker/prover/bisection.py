"""Finds a place where a test on integers changes its outcome. The test need not be monotone."""

from collections.abc import Callable


def last_alike(differs: Callable[[int], bool], alike: int, other: int) -> int:
    """Bisect to a place at which `differs` is false, next to one at which it is true."""
    while abs(other - alike) > 1:
        middle = (alike + other) // 2
        alike, other = (alike, middle) if differs(middle) else (middle, other)
    return alike
