"""The time stamps of series. Methods count time points, so the stamps only give their order, and must be even."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from goodsim.support.arrays import Bools, Floats

_SLACK = 0.11  # months have 28 to 31 days, and clocks jitter


def moments(stamps: Sequence[str]) -> Floats:
    """Numbers as they are, or else dates such as 2021-03-04 08:00 in seconds. NaN for a stamp that is neither."""
    cells = pd.Series(stamps, dtype=object)
    if (numbers := pd.to_numeric(cells, errors="coerce")).notna().mean() > 0.5:
        return numbers.to_numpy(float)
    dates = pd.to_datetime(cells, format="ISO8601", utc=True, errors="coerce")
    return (dates - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy(float)


def uneven(steps: Floats) -> Bools:
    """Which steps from one time point to the next are not the usual one."""
    usual = np.median(forward) if len(forward := steps[steps > 0]) else np.nan
    return ~(np.abs(steps - usual) <= _SLACK * usual)
