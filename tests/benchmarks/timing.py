"""Timing two things side by side, and printing the table."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

import psutil

WQDESK = (sys.executable, "-m", "wqdesk")


class Row(NamedTuple):
    work: str
    peer: str
    ours: float
    theirs: float
    target: float
    check: str
    """What was compared to show that both did the same work."""

    def cells(self):
        ratio = self.theirs / self.ours
        verdict = f"{self.target:.3g}×"
        if ratio < self.target:
            verdict += " **missed**"
        return self.work, self.peer, duration(self.ours), duration(self.theirs), f"{ratio:.3g}×", verdict, self.check


def duration(seconds):
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def cpu_seconds():
    """Of this process, and of its children that have ended."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def best_of(repeats, work, clock=cpu_seconds):
    """The shortest time, and the last result."""
    times = []
    for _ in range(repeats):
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def command_cpu_seconds(*command, output=subprocess.DEVNULL, repeats=1):
    def run():
        subprocess.run([str(part) for part in command], stdout=output, stderr=subprocess.DEVNULL, check=True)

    return best_of(repeats, run)[0]


def process(*command, output=subprocess.DEVNULL):
    """A whole process's seconds, and the peak megabytes of it and its children together."""
    start, peak = time.perf_counter(), 0
    running = psutil.Popen([str(part) for part in command], stdout=output, stderr=subprocess.DEVNULL)
    while running.poll() is None:
        peak = max(peak, megabytes(running))
        time.sleep(0.02)
    assert running.returncode == 0, command
    return time.perf_counter() - start, peak


def megabytes(parent):
    try:
        return sum(one.memory_info().rss for one in (parent, *parent.children())) / 2**20
    except psutil.Error:
        return 0


def print_table(header, rows):
    for cells in (header, ["---"] * len(header)):
        print(f"| {' | '.join(cells)} |")
    for cells in rows:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print()
