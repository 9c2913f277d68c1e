"""Print the figures of docs/trend-methods.md: python -m tests.benchmarks.trends"""

import tracemalloc
from functools import partial

import numpy as np
import pymannkendall
from threadpoolctl import threadpool_limits

from tests.benchmarks.timing import best_of, duration, print_table
from tests.engine import trend_records as records
from wqdesk.engine.trends.network import find_trends
from wqdesk.engine.trends.seasons import seasonal_values

YEARS = (5, 7, 10, 20)
RIVERS = {
    "Independent": partial(records.correlated, correlation=0),
    "Correlation 0.5": partial(records.correlated, correlation=0.5),
    "Correlation 0.8": partial(records.correlated, correlation=0.8),
    "Correlation 0.9": partial(records.correlated, correlation=0.9),
    "Limit falls tenfold": records.falling_limit,
    "Quarterly, then monthly": records.quarterly_then_monthly,
}


def rate_rows(rng, slope):
    for name, river in RIVERS.items():
        found = [records.trends_of(*river(rng, 4000, years, slope)) for years in YEARS]
        yield name, *(f"{(one.p_persistent < 0.05).mean():.1%} ({(one.p < 0.05).mean():.1%})" for one in found)


def sensor_row(rng, count):
    times = np.datetime64("2000-01-01T00:00:00") + np.linspace(0, 3.15e8, count).astype(int)
    values, series = rng.random(count), np.zeros(count, int)
    tracemalloc.start()
    seconds, _ = best_of(1, lambda: find_trends(seasonal_values(series, times, values, values, 1)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{count:,}", duration(seconds), f"{peak / 2**20:.0f} MB"


def main():
    rng = np.random.default_rng(1)
    for slope in (0, 0.2):
        print_table([f"Slope {slope}", *(f"{years} years" for years in YEARS)], rate_rows(rng, slope))
    values, _ = records.correlated(rng, 500, 20, 0)
    ours, found = best_of(1, lambda: records.trends_of(values))
    theirs, peer = best_of(1, lambda: [pymannkendall.seasonal_test(series) for series in values])
    np.testing.assert_allclose(found.slope, [one.slope for one in peer])
    print(f"500 series of 20 years: {duration(ours)}, pyMannKendall {duration(theirs)}, {theirs / ours:.0f}×\n")
    print_table(["Sensor readings", "CPU", "Memory"], (sensor_row(rng, count) for count in (100_000, 1_000_000)))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
