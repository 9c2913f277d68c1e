"""From the files named on the command line to a project."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from wqdesk.data.project_data import ProjectData
from wqdesk.data.receipt import Outcome, address
from wqdesk.errors import InputError
from wqdesk.importing.pipeline import check_total, import_files, sample_path
from wqdesk.importing.request import answers_from, network_from
from wqdesk.presentation.plain_text import printable
from wqdesk.project.file import SUFFIX, open_project
from wqdesk.project.state import Project
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.views.data import SIMULATED, receipt_lines
from wqdesk.views.network import network_notes

_CELLS_LISTED = 12


def tell(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr)


@contextmanager
def progress_line(doing: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    shown = time.monotonic()

    def show(done: float) -> None:
        nonlocal shown
        if time.monotonic() - shown > 0.25:
            shown = time.monotonic()
            print(f"\r{doing} {done:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print("\r" + " " * (len(doing) + 5), end="\r", file=sys.stderr)


def named_files(options: Namespace) -> list[Path]:
    return [*[sample_path()] * options.sample, *options.files]


def load(options: Namespace, needs_results: bool = True) -> Project:
    paths = named_files(options)
    if not paths and needs_results:
        raise InputError("No file was named. Name a spreadsheet, or use --sample.")
    saved = [path for path in paths if path.suffix.lower() == SUFFIX]
    if len(saved) > 1:
        raise InputError("More than one project was named. Name one.")
    project = open_project(saved[0]) if saved else Project()
    with progress_line("Importing") as progress:
        imported = import_files([path for path in paths if path not in saved], answers_from(options), progress)
    data = project.data
    check_total(files := (*data.files, *imported.files))
    given = {name: value for name in ("period", "depth") if (value := getattr(options, name, None)) is not None}
    network = network_from(options, imported.network or data.network)
    data = ProjectData(files, data.edits, replace(data.pairing, **given), network)
    if needs_results:
        tell_receipt(data)
    if data.named_network and needs_results:
        tell(*network_notes(data.named_network, data.measurements.stations))
    return replace(project, data=data)


def tell_receipt(data: ProjectData) -> None:
    receipt = data.dataset.receipt
    tell(*[SIMULATED] * data.simulated, *receipt_lines(receipt, len(data.measurements.results)))
    entries = receipt.entries[receipt.entries["outcome"] != Outcome.CONVERTED]
    for (outcome, reason, place), group in entries.groupby(["outcome", "reason", "place"], observed=True):
        first = group.sort_values(["row", "column"]).head(_CELLS_LISTED)
        cells = [
            f"{address(row, column)} “{text[:30]}”"
            for row, column, text in first[["row", "column", "text"]].itertuples(index=False)
        ]
        more = f" and {len(group) - len(first):,} more" * (len(group) > len(first))
        where = ", ".join(filter(None, receipt.places[place]))
        tell(f"  {Outcome(outcome).words}, {reason} ({len(group):,}) in {where}: {', '.join(cells)}{more}")


def refuse_to_overwrite(outputs: Sequence[Path | None], options: Namespace) -> None:
    named = [getattr(options, name, None) for name in ("project", "network", "river_lines", "apply")]
    inputs = [*named_files(options), *filter(None, named), Path(getattr(options, "standard", None) or "")]
    for output in filter(None, outputs):
        if output.exists() and any(path.is_file() and path.samefile(output) for path in inputs):
            raise InputError(f"{output} is one of the input files, and would be overwritten. Choose another name.")
