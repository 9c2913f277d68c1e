"""The doubt in a change of flow-normalised load, by a jackknife that leaves out whole years of samples."""

import numpy as np
from scipy.special import stdtrit

from wqdesk.engine.loads import wrtds
from wqdesk.engine.loads.annual import LoadEstimator
from wqdesk.engine.loads.flow import decimal_days
from wqdesk.engine.statistics import COVERAGE
from wqdesk.runtime.progress import Progress, no_progress, part_of

_MOST_GROUPS = 10
_TIMES_A_YEAR = 7
"""A coarser grid than WRTDS's own is enough for the spread."""


def change_margin(estimator: LoadEstimator, first: int, last: int, progress: Progress = no_progress) -> float:
    """The factor by which the ratio of two years' flow-normalised loads may be wrong, at 90%. Years are given by row.

    Years are left out whole, because samples of one year err together. With g groups of years, the variance of the
    ratio's logarithm is (g − 1) times its variance over the g fits that each lack one group. The years near the
    two ends make most of it, so it has about g/2 degrees of freedom.
    """
    samples, flow, year = estimator.samples, estimator.flow, estimator.year
    ends = [decimal_days(flow.days[year == row][[0, -1]]) for row in (first, last)]
    times = np.concatenate([np.linspace(start, end, _TIMES_A_YEAR) for start, end in ends])
    group = np.unique(year[samples.day], return_inverse=True)[1] % _MOST_GROUPS
    count, logs = group.max() + 1, []
    for left_out in range(count):
        surface = wrtds.fit_surface(samples.at(group != left_out), flow, part_of(progress, left_out, count), times)
        normalised = np.bincount(year, wrtds.flow_normalised(surface, flow)[1])
        logs.append(np.log(normalised[last] / normalised[first]))
    return float(np.exp(stdtrit(count / 2, (1 + COVERAGE) / 2) * np.sqrt((count - 1) * np.var(logs))))
