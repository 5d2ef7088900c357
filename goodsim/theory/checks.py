"""Checks on the arguments of the bounds. A bound computed outside its assumptions would be a false promise."""

from math import inf

from goodsim.support.errors import InputError


def require_probabilities(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < 1:
            raise InputError(f"{name}={value!r} is not a probability. Give a number between 0 and 1.")


def require_above_zero(**values: float) -> None:
    for name, value in values.items():
        if not 0 < value < inf:
            raise InputError(f"{name}={value!r} is not allowed in a bound. Give a number above 0.")


def require_share(tau: float) -> None:
    if not 0 < tau <= 1:
        raise InputError(f"tau={tau!r} is not a share of the points. Give a number above 0 and at most 1.")
