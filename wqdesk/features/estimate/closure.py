"""An adopted plan of closures: each closed series is estimated from the open stations."""

from dataclasses import replace
from datetime import date

import numpy as np

from wqdesk.data.dataset import ImportedFile
from wqdesk.data.panel import Panel
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.features.estimate import FEATURE, reasons
from wqdesk.features.estimate.alignment import Alignment
from wqdesk.features.estimate.inputs import CheckedEstimates, checked_estimates, input_to_check
from wqdesk.features.estimate.issued import Issuer, input_digests
from wqdesk.features.estimate.period_warnings import Warnings, review
from wqdesk.features.estimate.results import EstimatedSeries, Estimation
from wqdesk.features.estimate.samples import PlanSamples, check_texts
from wqdesk.features.estimate.wanted import in_dates, in_scope, nothing_to_estimate, rows_of_files
from wqdesk.features.plan.adopt import FittedSeries, fit_models
from wqdesk.language import Reason, tr
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.project.adoption import Adoption
from wqdesk.project.cache import Cache
from wqdesk.runtime.progress import Progress, part_of


def follow_closure(
    data: ProjectData, adoption: Adoption, alignment: Alignment, new_files: tuple[ImportedFile, ...], progress: Progress
) -> tuple[Estimation, Adoption]:
    panel = alignment.panel
    adoption, models = _with_current_models(adoption, panel, part_of(progress, 0, 2))
    estimator = _Estimator(data, adoption, alignment, new_files)
    series, unfitted = [], []
    for index, model in enumerate(models):
        progress((1 + index / len(models)) / 2)
        station, parameter = adoption.recipe.series[index].series
        if model is None:
            unfitted.append([panel.parameters[parameter].name, panel.stations[station]])
        elif estimator.rows_of(index).any() and in_scope(data, panel.stations[station], panel.parameters[parameter]):
            series.append(estimator.estimate(index, model))
    notes = list(adoption.notes)
    if unfitted:
        notes.append(reasons.not_refitted(inputs=unfitted))
    if not series and unfitted:
        raise InputError(str(notes[-1]))
    if not series:
        raise nothing_to_estimate(
            data, tr("There is no period after the closed stations' last results. Add the new data first.")
        )
    to_check = tuple(estimator.inputs_to_check.values())
    estimation = Estimation(panel.period, tuple(series), tuple(estimator.breaches), to_check, tuple(notes))
    return estimation, replace(adoption, issued=estimator.issuer.record())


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
        self.recipe, self.panel = adoption.recipe, alignment.panel
        self.open_data = self.panel.without(self.recipe.closed)
        self.new_rows = rows_of_files(data, alignment, new_files) if new_files else None
        self.in_dates = in_dates(data.scope, self.panel.steps, self.panel.period)
        self.digests = input_digests(self.open_data)
        self.issuer = Issuer(adoption.issued, self.panel.steps, data.fingerprint(FEATURE.depends_on))
        self.samples = PlanSamples(self.recipe, alignment)
        since_adoption = self.panel.steps > self.recipe.last_step if self.new_rows is None else self.new_rows
        check_steps = {one.series: self.panel.steps[self.rows_of(at)] for at, one in enumerate(self.recipe.series)}
        self.breaches = self.samples.breaches(self.panel.steps[since_adoption & self.in_dates], check_steps)
        self.inputs_to_check: dict[tuple[int, ...], Reason] = {}

    def rows_of(self, index: int) -> np.ndarray:
        rows = self.panel.steps > self.recipe.series[index].last_step if self.new_rows is None else self.new_rows
        return rows & self.in_dates

    def estimate(self, index: int, model: FittedSeries) -> EstimatedSeries:
        adopted, panel, rows = self.recipe.series[index], self.panel, self.rows_of(index)
        parameter, limit = panel.parameters[adopted.series[1]], self.samples.limit(adopted.series)
        everything = checked_estimates(adopted, model, self.open_data)
        estimates = everything.predicted, everything.lower, everything.upper
        given = self.issuer.give(index, estimates, self.digests, MODELS[adopted.model].version, rows)
        found, steps = CheckedEstimates(*(part[rows] for part in everything)), panel.steps[rows]
        inputs = model.station.fitted.details.inputs
        for row, column in np.argwhere(everything.implausible & rows[:, None]).tolist():
            self.inputs_to_check[row, *inputs[column]] = input_to_check(panel, row, inputs[column])

        # Every check sample since adoption counts toward a review, not only those of the periods asked for.
        after = panel.steps > adopted.last_step
        proven, predicted = (
            panel.bounds.at((slice(None), *adopted.series)),
            given.in_every_period["predicted"].to_numpy(),
        )
        missed = after & adopted.tolerance.missed(predicted, proven)
        decided = missed | (after & adopted.tolerance.met(predicted, proven))
        checks, needs_review = self.samples.of(adopted.series, steps), review(missed[decided])

        warnings = Warnings(steps)
        if limit:
            warnings.about_checks(checks, limit, parameter.unit)
            warnings.about_open_stations(
                [one for one in self.breaches if one.parameter == parameter and not one.is_check], panel
            )
            warnings.about_limit(given.wanted, limit, parameter.unit)
        warnings.about_withholding(found, inputs, panel)
        warnings.add(missed[rows], reasons.check_differs(tolerance=adopted.tolerance.words(parameter.unit)))
        warnings.add(~after[rows], reasons.IN_TRAINING)
        if adopted.outcome != "estimate":
            warnings.add(np.ones(len(steps), bool), reasons.verdict_was(outcome=adopted.outcome))
        warnings.about_inputs(found, inputs, panel)
        warnings.about_revisions(given.wanted, given.earlier, parameter.unit)
        if needs_review:
            warnings.add(decided[rows], needs_review)
        return EstimatedSeries(
            panel.stations[adopted.series[0]],
            parameter,
            adopted.model,
            limit,
            steps,
            *given.estimates,
            warnings.by_period(),
            np.where(after & proven.exact, panel.values[:, *adopted.series], np.nan)[rows],
            check_texts(checks, steps),
            needs_review,
        )
