"""The slowest commands beside version 1.0.0's."""

import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.actions import commands, write_inputs
from tests.benchmarks.timing import WQDESK, cpu_seconds, duration, print_table, process
from tests.rivers import saved

_SHORT_SECONDS = 30
"""A command that ends sooner is run three times, and its best counts."""


def _distances(seed, folder):
    rng = np.random.default_rng(seed)
    places = {"latitude": rng.uniform(30, 40, 5000), "longitude": rng.uniform(110, 120, 5000)}
    table = pd.DataFrame({"station": [f"S{number}" for number in range(5000)], **places})
    return "distances", "--network", saved(table, folder / "places.csv")


def _work(seed, folder):
    """Each title, command and target. The inputs are written as they are needed."""
    usual = commands(folder, write_inputs("usual", seed, folder))
    yield "Compare classifiers, usual river", usual["classify"], 3
    yield "Compare every model for every series, usual river", usual["compare, all models"][:-2], 2
    yield (
        "Suggest 2, on 80 parameters",
        commands(folder, write_inputs("parameters × 10", seed, folder))["suggest 2"],
        10,
    )
    yield "Print the distances among 5,000 stations", _distances(seed, folder), 5
    yield "The same with `--json`", (*_distances(seed, folder), "--json"), 5
    sensor = commands(folder, write_inputs("sensor", seed, folder))
    adopt = [part for part in sensor["plan, adopt and save"] if part != "--overwrite"]  # 1.0.0 lacks that option
    yield "Judge, adopt and save, on the sensor record", adopt, 5
    yield "Suggest 2, on the sensor record", sensor["suggest 2"], 10


def _measure(arguments, folder):
    """Elapsed seconds, CPU seconds and peak megabytes."""
    runs, start = [], time.perf_counter()
    while len(runs) < 3 and time.perf_counter() - start < _SHORT_SECONDS:
        (folder / "p.wqdesk").unlink(missing_ok=True)
        before = cpu_seconds() - time.process_time()
        elapsed, peak = process(*WQDESK, *arguments)
        runs.append((elapsed, cpu_seconds() - time.process_time() - before, peak))
    return min(runs)


def in_release(released):
    """A context in which commands run the version that is installed in this folder."""
    folder = Path(released).resolve()
    ask = [sys.executable, "-c", "import wqdesk.resources; print(wqdesk.resources.__file__)"]
    where = subprocess.check_output(ask, cwd=folder, text=True)
    assert where.startswith(str(folder)), where
    return chdir(folder)


def released_table(seed, folder, released, *words):
    """With `words`, only the rows whose titles hold one of them."""

    def rows():
        for title, arguments, target in _work(seed, folder):
            if words and not any(word in title for word in words):
                continue
            ours = _measure(arguments, folder)
            with in_release(released):
                theirs = _measure(arguments, folder)
            ratio = theirs[0] / ours[0]
            yield (
                title,
                *(f"{duration(elapsed)}, {peak:.0f} MB" for elapsed, _, peak in (theirs, ours)),
                f"{ratio:.1f}×",
                f"{theirs[1] / ours[1]:.1f}×",
                f"{target}×" + (" **missed**" if ratio < target else ""),
            )

    print_table(["Command", "1.0.0", "Now", "Ratio", "In CPU time", "Target"], rows())
