"""What would the closed stations read now? An adopted plan applied to the project's data."""

from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from wqdesk.data.dataset import ImportedFile, result_texts
from wqdesk.data.edits import renamed_station
from wqdesk.data.merging import may_be_the_same
from wqdesk.data.names import name_key
from wqdesk.data.panel import Panel, period_dates, period_steps
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.scope import Scope
from wqdesk.data.single_samples import Samples
from wqdesk.errors import InputError
from wqdesk.features.estimate import FEATURE, reasons
from wqdesk.features.estimate.alignment import Alignment, align
from wqdesk.features.estimate.inputs import CheckedEstimates, checked_estimates
from wqdesk.features.estimate.issued import extended, input_digests, with_issued
from wqdesk.features.estimate.period_warnings import Warnings, review
from wqdesk.features.estimate.results import EstimatedSeries, Estimation
from wqdesk.features.estimate.samples import PlanSamples
from wqdesk.features.plan.adopt import FittedSeries, fit_models
from wqdesk.language import Reason, listed, tr
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.presentation.numbers import format_value
from wqdesk.project.adoption import Adoption
from wqdesk.project.cache import Cache
from wqdesk.runtime.progress import Progress, no_progress, part_of
from wqdesk.runtime.workers import pin_blas

_MOST_INPUTS_NAMED = 20
_MOST_CHECKS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class EstimateSettings:
    adoption: Adoption
    new_files: tuple[ImportedFile, ...] = ()
    """Estimate the periods of these files, which the data holds. With none, every period since each series stopped."""


def estimate(data: ProjectData, settings: EstimateSettings, progress: Progress = no_progress) -> Estimation:
    return issue_estimates(data, settings, progress)[0]


def issue_estimates(
    data: ProjectData, settings: EstimateSettings, progress: Progress = no_progress
) -> tuple[Estimation, Adoption]:
    """The estimates, and the plan with them on its record."""
    pin_blas()
    alignment = align(data, settings.adoption.recipe)
    adoption, models = _with_current_models(settings.adoption, alignment.panel, part_of(progress, 0, 2))
    estimator = _Estimator(data, adoption, alignment, settings.new_files)
    series, unfitted = [], []
    for index, model in enumerate(models):
        progress((1 + index / len(models)) / 2)
        station, parameter = adoption.recipe.series[index].series
        if model is None:
            unfitted.append([alignment.panel.parameters[parameter].name, alignment.panel.stations[station]])
        elif estimator.rows_of(index).any() and _in_scope(
            data, alignment.panel.stations[station], alignment.panel.parameters[parameter]
        ):
            series.append(estimator.estimate(index, model))
    notes = list(adoption.notes)
    if unfitted:
        notes.append(reasons.not_refitted(inputs=unfitted))
    if not series:
        nothing_new = tr("There is no period after the closed stations' last results. Add the new data first.")
        if not data.scope.is_everything:
            nothing_new = tr(
                "There is nothing to estimate within this scope: {scope}. Widen it, or add the new data first.",
                scope=data.scope.words(),
            )
        raise InputError(str(notes[-1]) if unfitted else nothing_new)
    if alignment.unused:
        notes.append(reasons.not_in_plan(names=alignment.unused))
    notes += [may_be_the_same(name=name, other=other) for name, other in alignment.similar]
    to_check = tuple(estimator.inputs_to_check.values())[-_MOST_INPUTS_NAMED:]
    breaches = tuple(one for one in estimator.breaches if _in_scope(data, one.station, one.parameter))
    estimation = Estimation(alignment.panel.period, tuple(series), breaches, to_check, tuple(notes))
    return estimation, replace(adoption, issued=extended(adoption.issued, estimator.given))


def _in_scope(data: ProjectData, station: str, parameter: Parameter) -> bool:
    """By name, since a closed station has no results in a scope of recent dates."""
    scope, about = data.scope, data.stations.get(station)
    if scope.rivers and not (about and about.river in scope.rivers):
        return False
    return station in (scope.stations or [station]) and parameter.name in (scope.parameters or [parameter.name])


def _with_current_models(
    adoption: Adoption, panel: Panel, progress: Progress
) -> tuple[Adoption, list[FittedSeries | None]]:
    """Fit again, from the saved data, each model that another version fitted."""
    recipe = adoption.recipe
    caches = list(adoption.fitted) or [Cache() for _ in recipe.series]

    def models() -> list[FittedSeries | None]:
        return [
            cache.get(MODELS[one.model].version, FittedSeries) for one, cache in zip(recipe.series, caches, strict=True)
        ]

    outdated = [index for index, model in enumerate(models()) if model is None]
    refitted = (
        fit_models(panel, recipe, tuple(recipe.series[index] for index in outdated), progress) if outdated else []
    )
    for index, cache in zip(outdated, refitted, strict=True):
        caches[index] = cache or caches[index]
    if any(refitted):
        note = reasons.refitted(day=date.today().isoformat())
        adoption = replace(adoption, fitted=tuple(caches), notes=tuple(dict.fromkeys([*adoption.notes, note])))
    return adoption, models()


class _Estimator:
    """Estimates one series after another, and gathers what they have in common."""

    def __init__(
        self, data: ProjectData, adoption: Adoption, alignment: Alignment, new_files: tuple[ImportedFile, ...]
    ) -> None:
        self.adoption, self.recipe, self.panel = adoption, adoption.recipe, alignment.panel
        self.open_data = self.panel.without(self.recipe.closed)
        self.new_rows = self._rows_of_files(data, alignment, new_files) if new_files else None
        self.in_dates = self._rows_in_dates(data.scope)
        self.digests, self.fingerprint = input_digests(self.open_data), data.fingerprint(FEATURE.depends_on)
        self.samples = PlanSamples(self.recipe, alignment)
        since_adoption = self.panel.steps > self.recipe.last_step if self.new_rows is None else self.new_rows
        check_steps = {one.series: self.panel.steps[self.rows_of(at)] for at, one in enumerate(self.recipe.series)}
        self.breaches = self.samples.breaches(self.panel.steps[since_adoption & self.in_dates], check_steps)
        self.given: list[pd.DataFrame] = []
        self.inputs_to_check: dict[tuple[int, ...], Reason] = {}

    def _rows_of_files(self, data: ProjectData, alignment: Alignment, files: tuple[ImportedFile, ...]) -> np.ndarray:
        times = np.concatenate([file.measurements.samples["time"].to_numpy() for file in files])
        rows = np.isin(self.panel.steps, period_steps(times, self.panel.period))
        named = {name_key(renamed_station(name, data.edits)) for file in files for name in file.measurements.stations}
        if named <= set(map(name_key, alignment.unused)) or np.isnan(self.panel.values[rows]).all():
            refusal = tr(
                "{files} holds none of the plan's stations and parameters; it has {names}. "
                "Check the names and units against the project's.",
                files=listed([file.name for file in files]),
                names=listed(alignment.unused),
            )
            offers = [str(may_be_the_same(name=name, other=other)) for name, other in alignment.similar]
            raise InputError(" ".join([refusal, *offers]))
        return rows

    def _rows_in_dates(self, scope: Scope) -> np.ndarray:
        ends = np.array([scope.first or date.min, scope.last or date.max], "M8[s]") + np.array([0, 86399])
        first, last = period_steps(ends, self.panel.period)
        return (self.panel.steps >= first) & (self.panel.steps <= last)

    def rows_of(self, index: int) -> np.ndarray:
        rows = self.panel.steps > self.recipe.series[index].last_step if self.new_rows is None else self.new_rows
        return rows & self.in_dates

    def estimate(self, index: int, model: FittedSeries) -> EstimatedSeries:
        adopted, panel, rows = self.recipe.series[index], self.panel, self.rows_of(index)
        parameter, limit = panel.parameters[adopted.series[1]], self.samples.limit(adopted.series)
        everything = checked_estimates(adopted, model, self.open_data)
        all_given, all_earlier = self._as_issued(index, everything)
        found, steps = CheckedEstimates(*(part[rows] for part in everything)), panel.steps[rows]
        given, earlier = (table[rows].reset_index(drop=True) for table in (all_given, all_earlier))
        self.given.append(given)
        inputs = model.station.fitted.details.inputs
        for row, column in np.argwhere(everything.implausible & rows[:, None]).tolist():
            self._name_input(row, *inputs[column])

        # Every check sample since adoption counts toward a review, not only those of the periods asked for.
        after = panel.steps > adopted.last_step
        proven, predicted = panel.bounds.at((slice(None), *adopted.series)), all_given["predicted"].to_numpy()
        missed = after & adopted.tolerance.missed(predicted, proven)
        decided = missed | (after & adopted.tolerance.met(predicted, proven))
        checks, needs_review = self.samples.of(adopted.series, steps), review(missed[decided])

        warnings = Warnings(steps)
        if limit:
            warnings.about_checks(checks, limit, parameter.unit)
            warnings.about_open_stations(
                [one for one in self.breaches if one.parameter == parameter and not one.is_check], panel
            )
            warnings.about_limit(given, limit, parameter.unit)
        warnings.about_withholding(found, inputs, panel)
        warnings.add(missed[rows], reasons.check_differs(tolerance=adopted.tolerance.words(parameter.unit)))
        warnings.add(~after[rows], reasons.IN_TRAINING)
        if adopted.outcome != "estimate":
            warnings.add(np.ones(len(steps), bool), reasons.verdict_was(outcome=adopted.outcome))
        warnings.about_inputs(found, inputs, panel)
        warnings.about_revisions(given, earlier, parameter.unit)
        if needs_review:
            warnings.add(decided[rows], needs_review)
        return EstimatedSeries(
            panel.stations[adopted.series[0]],
            parameter,
            adopted.model,
            limit,
            steps,
            given["predicted"].to_numpy(),
            given["lower"].to_numpy(),
            given["upper"].to_numpy(),
            warnings.by_period(),
            np.where(after & proven.exact, panel.values[:, *adopted.series], np.nan)[rows],
            _check_texts(checks, steps),
            needs_review,
        )

    def _as_issued(self, index: int, found: CheckedEstimates) -> tuple[pd.DataFrame, pd.DataFrame]:
        fresh = pd.DataFrame(
            {
                "series": np.int32(index),
                "step": self.panel.steps,
                "predicted": found.predicted,
                "lower": found.lower,
                "upper": found.upper,
                "inputs": self.digests,
                "data": self.fingerprint,
                "model_version": MODELS[self.recipe.series[index].model].version,
            }
        )
        issued = self.adoption.issued
        return with_issued(issued[issued["series"] == index], fresh)

    def _name_input(self, row: int, station: int, parameter: int) -> None:
        panel = self.panel
        self.inputs_to_check[row, station, parameter] = reasons.input_to_check(
            parameter=panel.parameters[parameter].name,
            station=panel.stations[station],
            value=panel.values[row, station, parameter],
            unit=panel.parameters[parameter].unit,
            period=format_value(period_dates(panel.steps[row : row + 1], panel.period)[0], "date"),
        )


def _check_texts(checks: list[Samples], steps: np.ndarray) -> tuple[str, ...]:
    texts: dict[int, list[str]] = {}
    for own in checks:
        for step, text in zip(own.steps.tolist(), result_texts(own.results), strict=True):
            texts.setdefault(step, []).append(text)
    return tuple("; ".join(texts.get(step, [])[:_MOST_CHECKS_SHOWN]) for step in steps.tolist())
