"""The imported files, the set-up and the other parts of a project as plain data. docs/project-format.md has the format.

Edits, networks and recipes are saved by their classes' field names, as results are. A test holds those names fixed.
"""

from typing import Any

import pandas as pd

from wqdesk.data.dataset import ImportedFile
from wqdesk.data.edits import Edit
from wqdesk.data.measurements import Measurements, Place
from wqdesk.data.network import RiverNetwork
from wqdesk.data.panel import Pairing
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.receipt import Receipt
from wqdesk.data.scope import Scope
from wqdesk.data.setup import Cell, Setup, Table
from wqdesk.data.standards import Standard
from wqdesk.language import Reason
from wqdesk.project.adoption import Recipe
from wqdesk.project.plain import from_plain

Plain = dict[str, Any]
_SAMPLE_COLUMNS = ["station", "time", "timed", "depth", "replicate", "place", "row"]
_RESULT_COLUMNS = ["sample", "parameter", "value", "censor", "row", "column"]
_SETUP_TABLES: tuple[Table, ...] = ("stations", "parameters", "station_limits")
_RECEIPT_COLUMNS = ["row", "place", "column", "text", "outcome", "reason"]


def write_file(file: ImportedFile) -> Plain:
    measurements, reasons = file.measurements, file.receipt.entries["reason"].cat
    return {
        "name": file.name,
        "sha256": file.sha256,
        "answers": file.answers,
        "simulated": file.simulated,
        "by_name_only": file.by_name_only,
        "layout": file.layout,
        "queried": file.queried,
        "places": measurements.places,
        "parameters": measurements.parameters,
        "samples": measurements.samples[_SAMPLE_COLUMNS],
        "labels": measurements.labels,
        "results": measurements.results[_RESULT_COLUMNS],
        "receipt": file.receipt.entries[_RECEIPT_COLUMNS].assign(reason=reasons.codes),
        "reasons": list(reasons.categories),
        "notes": file.receipt.notes,
    }


def read_file(plain: Plain) -> ImportedFile:
    places = from_plain(plain["places"], tuple[Place, ...])
    parameters = from_plain(plain["parameters"], tuple[Parameter, ...])
    samples, results = plain["samples"][_SAMPLE_COLUMNS], plain["results"][_RESULT_COLUMNS]
    reasons = pd.Index(list(read_reasons(plain["reasons"])), object)
    entries = plain["receipt"].assign(reason=pd.Categorical.from_codes(plain["receipt"]["reason"], reasons))
    receipt = Receipt(entries[_RECEIPT_COLUMNS], places, read_reasons(plain["notes"]))
    measurements = Measurements(samples, plain["labels"], results, parameters, places)
    about = plain["answers"], plain["simulated"], plain["by_name_only"]
    layout = from_plain(plain.get("layout", ""), str)
    queried = from_plain(plain.get("queried", ()), tuple[int, ...])
    return ImportedFile(plain["name"], plain["sha256"], measurements, receipt, *about, layout, queried)


def read_data(plain: Plain, edits: tuple[Edit, ...], pairing: Pairing, setup: Setup) -> ProjectData:
    network = from_plain(plain["network"], RiverNetwork | None)
    if network and network.km.shape != (len(network.stations),) * 2:
        raise ValueError("the distances are not those of the stations")
    return ProjectData(tuple(map(read_file, plain["files"])), edits, pairing, network, setup)


def read_reasons(plain: list[Plain]) -> tuple[Reason, ...]:
    return from_plain(plain, tuple[Reason, ...])


def read_edits(plain: list[Plain]) -> tuple[Edit, ...]:
    return from_plain(plain, tuple[Edit, ...])


def read_scope(plain: Plain) -> Scope:
    return from_plain(_with_labels_by_name(plain), Scope)


def read_recipe(plain: Plain) -> Recipe:
    return from_plain(plain | {"scope": _with_labels_by_name(plain["scope"])}, Recipe)


def _with_labels_by_name(scope: Plain) -> Plain:
    """A scope with its labels as a mapping. Format 2 wrote them as a list of pairs."""
    return scope | {"labels": dict(scope.get("labels", ()))}


def write_setup(setup: Setup) -> Plain:
    return {
        "scope": setup.scope,
        **{table: setup.typed(table) for table in _SETUP_TABLES},
        "standard": _write_standard(setup.standard),
        "target": setup.target,
        "matches": setup.matches,
        "near_matches": setup.near_matches,
        "inputs": setup.inputs,
        "day_cost": setup.day_cost,
        "year": setup.year,
    }


def read_setup(plain: Plain) -> Setup:
    """The set-up, in which every name is optional."""
    setup = Setup(
        scope=read_scope(plain.get("scope", {})),
        standard=_read_standard(plain.get("standard", "")),
        target=plain.get("target", ""),
        matches=from_plain(plain.get("matches", {}), dict[str, str]),
        near_matches=from_plain(plain.get("near_matches", {}), dict[str, dict[str, bool]]),
        inputs=from_plain(plain.get("inputs", {}), dict[str, str]),
        day_cost=plain.get("day_cost", ""),
        year=from_plain(plain.get("year", 0), int),
    )
    for table in _SETUP_TABLES:
        setup = setup.with_cells(table, from_plain(plain.get(table, ()), tuple[Cell, ...]))
    return setup


def _write_standard(standard: str | Standard) -> str | Plain:
    """A built-in standard's key, or a limits file item by item."""
    if isinstance(standard, str):
        return standard
    return {name: value for name, value in vars(standard).items() if name != "key"}


def _read_standard(plain: str | Plain) -> str | Standard:
    return plain if isinstance(plain, str) else from_plain(plain | {"key": ""}, Standard)
