"""The columns of a stations-by-periods map."""

import numpy as np


def time_bins(times: np.ndarray, most: int) -> tuple[np.ndarray, list[str]]:
    """The finest of days, months and years that needs at most `most` columns: each time's column, and their names."""
    for unit in "DMY":
        binned = times.astype(f"M8[{unit}]")
        first, last = binned.min(), binned.max()
        if (last - first).astype(int) < (min(most, 100) if unit == "D" else most):
            break
    return (binned - first).astype(int), [str(moment) for moment in np.arange(first, last + 1)]
