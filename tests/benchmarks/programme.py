"""Print the speed table of docs/programme-methods.md: python -m tests.benchmarks.programme"""

import time
import warnings

import numpy as np
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from threadpoolctl import threadpool_limits

from tests.benchmarks.timing import duration, print_table
from tests.engine.programme.records import record, rotated
from tests.rivers import river
from wqdesk.engine.programme.calendars import Costs, Rules, rotation, visits_needed
from wqdesk.engine.programme.design import adjusted, curve, design, extra_visit_gains
from wqdesk.engine.programme.expected_error import error_model
from wqdesk.engine.programme.fill import fill


def timed(work):
    start = time.process_time()
    result = work()
    return duration(time.process_time() - start), result


def network(stations, periods, parameters):
    """The truth, and the record with half the visits in its last 30%."""
    truth = river(0, stations, periods, parameters).iloc[:, 2:].to_numpy().reshape(periods, stations, parameters)
    return truth, rotated(truth, int(0.7 * periods))


def error(estimates, truth, thin):
    errors = (estimates.reshape(truth.shape) - truth) / np.nanstd(truth, axis=0)
    return f"RMSE {np.sqrt(np.nanmean(errors[np.isnan(thin)] ** 2)):.3f} deviations"


def fill_row(name, truth, thin):
    seconds, filled = timed(lambda: fill(record(thin)))
    return (name, seconds, error(filled.completed.value, truth, thin)), filled


def rows():
    truth, thin = network(10, 240, 8)
    row, filled = fill_row("Fill the usual network", truth, thin)
    yield row
    seconds, logs = timed(lambda: IterativeImputer().fit_transform(np.log(thin).reshape(240, -1)))
    yield "The same by IterativeImputer, on logarithms", seconds, error(np.exp(logs), truth, thin)
    yield fill_row("Fill 10 times the years", *network(10, 2400, 8))[0]
    yield fill_row("Fill 100 stations × 20 parameters", *network(100, 240, 20))[0]

    needed = visits_needed(np.ones((10, 8), bool), np.arange(8) < 3)
    model, rules, half = error_model(filled, needed), Rules.none(10), rotation(10, 1 / 2)
    costs = Costs.of(np.linspace(1, 4, 10), np.where(np.arange(8) < 3, 0, 1), 10, needed)
    budget, whole = costs.total(half), costs.total(rotation(10, 1))
    seconds, found = timed(lambda: design(model, costs, rules, budget))
    yield "Design, with unequal costs", seconds, f"{found.error / model.overall(half):.2f} of rotation's expected error"
    quick = {
        "The expected error of a calendar": lambda: model.overall(found.calendar),
        "Adjust it to a budget 10% higher": lambda: adjusted(model, costs, rules, 1.1 * budget, found.calendar),
        "The worth of every extra visit": lambda: extra_visit_gains(model, found.calendar),
        "The curve at seven budgets from 25% to 100%": lambda: curve(model, costs, rules, whole * np.arange(2, 9) / 8),
    }
    for name, work in quick.items():
        yield name, timed(work)[0], ""


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        print_table(["Work", "Time", "Result"], rows())
