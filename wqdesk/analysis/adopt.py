"""Freezing a plan: its models refitted on the whole record, kept with the evidence for them."""

from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np

from wqdesk.analysis.plan import Plan, Verdict, closed_series
from wqdesk.data.panel import Pairing, Series
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.preparation.gaps import column_medians
from wqdesk.errors import InputError
from wqdesk.models.virtual_station.study import Study, VirtualStation
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.runtime.workers import run_all


@dataclass(frozen=True, eq=False)
class AdoptedSeries:
    series: Series
    verdict: Verdict
    station: VirtualStation
    last_step: int
    """The last period that was measured, and trained on."""
    input_ranges: np.ndarray
    """The lowest and highest training value of each of the model's inputs."""


@dataclass(frozen=True, eq=False)
class Adoption:
    plan: Plan
    adopted: date
    pairing: Pairing
    stations: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    """The models know stations and parameters by their positions in these two lists."""
    closed: tuple[Series, ...]
    series: tuple[AdoptedSeries, ...]
    edits: int
    """How many edits had been made; later renames apply to the names above."""
    sizes: np.ndarray
    """Each parameter's median size, to check new values against where either lacks a unit."""


def adopt(data: ProjectData, plan: Plan, progress: Progress = no_progress) -> Adoption:
    panel = data.panel
    closed = closed_series(panel, plan.settings.stops)
    open_data = panel.without(closed)

    def refit(verdict: Verdict, step: Progress) -> AdoptedSeries:
        series = panel.stations.index(verdict.station), panel.parameters.index(verdict.parameter)
        last = int(np.flatnonzero(~np.isnan(panel.values[:, *series]))[-1])
        try:
            study = Study(panel, open_data, series, last + 1)
            station, _ = study.fit(verdict.model, study.origins(), plan.settings.compare.tuning, step)
        except InputError as error:
            raise InputError(
                f"{verdict.parameter.name} at {verdict.station} cannot be refitted on the whole record: {error}. "
                "Keep measuring it, and judge the plan again."
            ) from None
        inputs = [open_data.values[: last + 1, *series] for series in station.fitted.details.inputs]
        ranges = np.array([(np.nanmin(values), np.nanmax(values)) for values in inputs]).reshape(-1, 2)
        return AdoptedSeries(series, verdict, station, int(panel.steps[last]), ranges)

    refitted = run_all([partial(refit, verdict) for verdict in plan.verdicts if verdict.model], progress)
    if not refitted:
        raise InputError("No series of this plan could be modelled, so there is nothing to adopt.")
    return Adoption(
        plan,
        date.today(),
        data.pairing,
        panel.stations,
        panel.parameters,
        tuple(closed),
        tuple(refitted),
        len(data.edits),
        column_medians(np.abs(panel.values).reshape(-1, len(panel.parameters))),
    )
