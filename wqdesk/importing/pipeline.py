"""The whole import: bytes, grids, layouts, then measurements and a receipt."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import pandas as pd

from wqdesk.data.dataset import ImportedFile, stack
from wqdesk.data.measurements import Place
from wqdesk.data.network import RiverNetwork
from wqdesk.data.receipt import WHOLE, Outcome, Receipt, address, entries, join_receipts, joined
from wqdesk.errors import InputError
from wqdesk.importing.files.grid import MAX_RESULTS
from wqdesk.importing.files.source import Source, open_source
from wqdesk.importing.layout.guess import NETWORK, guess_layouts
from wqdesk.importing.layout.model import Answers, Layout
from wqdesk.importing.rivers.networks import network_of_grid
from wqdesk.importing.tidy import tidy
from wqdesk.language import listed
from wqdesk.runtime.bundled import resource
from wqdesk.runtime.progress import Progress, no_progress, part_of

SIMULATED_MARK = "Simulated data"
"""A file whose first cell starts so is called simulated wherever its results appear."""


@dataclass(frozen=True, eq=False)
class Imported:
    files: tuple[ImportedFile, ...]
    network: RiverNetwork | None = None


def sample_path() -> Path:
    return resource("simulated-river.xlsx")


def import_files(paths: Sequence[Path], answers: Answers | None = None, progress: Progress = no_progress) -> Imported:
    """Import without a dialog: an open question is an error that names the option which settles it."""
    answers = answers or Answers()
    parts = []
    for index, path in enumerate(paths):
        step = part_of(progress, index, len(paths))
        source = open_source(path, answers.encoding, part_of(step, 0, 2))
        layouts = guess_layouts(source, answers, among_files=len(paths) > 1)
        parts.append(import_source(source, layouts, answers, part_of(step, 1, 2)))
    return together(parts)


def together(parts: Sequence[Imported]) -> Imported:
    files = tuple(file for part in parts for file in part.files)
    check_total(files)
    return Imported(files, next((part.network for part in parts if part.network), None))


def check_total(files: Sequence[ImportedFile]) -> None:
    if sum(len(file.measurements.results) for file in files) > MAX_RESULTS:
        raise InputError(f"Together the files hold more than {MAX_RESULTS:,} results, which is past the limit.")


def import_source(
    source: Source, layouts: Sequence[Layout], answers: Answers, progress: Progress = no_progress
) -> Imported:
    sheets = list(zip(source.grids, layouts, strict=True))
    for grid, layout in sheets:
        if layout.questions and not layout.skipped:
            asked = " ".join(
                f"{question.text[:-1]} ({question.option}){question.text[-1]}" for question in layout.questions
            )
            raise InputError(f"{source.where(grid)}: {asked}")
    parts, receipts, skipped, network = [], [], [], None
    for index, (grid, layout) in enumerate(sheets):
        progress(index / len(sheets))
        place = Place(source.path.name, grid.name)
        if layout.skipped == NETWORK:
            network = network_of_grid(grid, source.where(grid))
        elif layout.skipped:
            entry = entries(0, [WHOLE], WHOLE, grid.name, Outcome.NOT_DATA, f"sheet not read: {layout.skipped}")
            skipped.append(Receipt(joined([entry]), (place,)))
        else:
            measurements, receipt = tidy(grid, layout, place, source.where(grid))
            parts.append(measurements)
            receipts.append(receipt)
    receipt = join_receipts([*receipts, *skipped])
    if not any(len(part.results) for part in parts):
        if network:
            return Imported((), network)
        raise InputError(f"{source.path.name} has no results that can be read. {_chief_reason(receipt)}")
    simulated = any(grid.codes.size and grid.text(0, 0).startswith(SIMULATED_MARK) for grid in source.grids)
    measurements = replace(stack(parts), places=receipt.places)
    file = ImportedFile(source.path.name, source.sha256, measurements, receipt, _describe(answers), simulated)
    return Imported((file,), network)


def _chief_reason(receipt: Receipt) -> str:
    left_out: pd.DataFrame = receipt.entries[receipt.entries["outcome"] == Outcome.LEFT_OUT]
    if left_out.empty:
        return f"{listed(receipt.entries['reason'].unique().tolist(), 3).capitalize()}. Check the sheet and its header."
    first = left_out[left_out["reason"] == left_out["reason"].mode()[0]].iloc[0]
    return f"Most cells, such as {address(first['row'], first['column'])}, were left out: {first['reason']}."


def _describe(answers: Answers) -> str:
    given = {field.name: getattr(answers, field.name) for field in fields(answers)}
    given["named_columns"] = {str(role): name for role, name in answers.named_columns.items()}
    given["roles"] = {address(WHOLE, at): str(role) for roles in answers.roles.values() for at, role in roles.items()}
    usual = Answers()
    return "; ".join(
        f"{name.replace('_', ' ')}: {value}" for name, value in given.items() if value != getattr(usual, name)
    )
