"""Values that deserve a second look. They are flagged, never removed."""

import numpy as np
import pandas as pd

from wqdesk.data.measurements import DETECTED, Measurements

_FAR = 5.0
"""In units of the gap between a series' 10th and 90th percentiles."""
_LEAST_VALUES = 12


def suspect_reasons(measurements: Measurements) -> pd.Series:
    """Why each suspect result is suspect, by result."""
    results = measurements.results
    parameter, value = results["parameter"].to_numpy(), results["value"].where(results["censor"] == DETECTED)
    low, high = np.reshape([known.likely() for known in measurements.parameters], (-1, 2)).T
    unlikely = (value < low[parameter]) | (value > high[parameter])

    series = value.groupby(measurements.of_results("station").astype(np.int64) * len(low) + parameter)
    bottom, top = series.transform("quantile", 0.1), series.transform("quantile", 0.9)
    # Concentrations are skewed, so a high value must also be several times the usual high.
    far = ((value > top + _FAR * (top - bottom)) & (value > 3 * top)) | (value < bottom - _FAR * (top - bottom))
    far &= (series.transform("count") >= _LEAST_VALUES) & (top > bottom)
    reasons = np.where(
        unlikely[unlikely | far], "outside the usual range of this parameter", "far from this station's other values"
    )
    return pd.Series(reasons, results.index[unlikely | far], object)
