"""Issuing a plan's estimates, series by series. Closures and programmes differ only in how they make them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wqdesk.analyses.estimates import reasons
from wqdesk.analyses.estimates.issued import DEPENDS_ON, Issuer
from wqdesk.analyses.estimates.nearby import NearbyEvents
from wqdesk.analyses.estimates.period_warnings import Warnings
from wqdesk.analyses.estimates.results import Breach, EstimatedSeries, Estimation
from wqdesk.analyses.estimates.samples import PlanSamples, check_texts
from wqdesk.analyses.estimates.wanted import in_scope, nothing_to_estimate
from wqdesk.data.censoring import Bounds
from wqdesk.data.limits import Limit
from wqdesk.data.panel import Panel, Series
from wqdesk.data.parameters import Parameter
from wqdesk.data.plausibility import far_beyond
from wqdesk.data.project_data import ProjectData
from wqdesk.language import Reason
from wqdesk.models.breach_chances import Measured, series_chances
from wqdesk.models.fill_support import among_held, too_far
from wqdesk.project.adoption import Adoption
from wqdesk.runtime.progress import Progress

if TYPE_CHECKING:
    from wqdesk.engine.filling.single_samples import Distribution

Flags = list[tuple[np.ndarray, Reason]]
"""Warnings, each with the periods that it is for."""
_MOST_INPUTS_NAMED = 20
_PERIODS_CHARTED_BEFORE = 24
_ACTIVE_YEARS = 2
_MANY_NON_DETECTS = 0.1


class Draft(NamedTuple):
    """One series' estimates in every period, as its model gives them."""

    estimates: np.ndarray
    """The predicted, lower and upper values."""
    digests: np.ndarray
    """Of each period's inputs."""
    model_version: str
    warnings: Flags
    unseen: np.ndarray
    """The periods in a season, or at a time of day, that the model has not learned."""
    distribution: "Distribution | None" = None
    """Of the true values, if the model has one."""


class Estimator(ABC):
    """Series are positions in the recipe's list, and periods are the rows of `panel`."""

    def __init__(self, adoption: Adoption, panel: Panel) -> None:
        self.adoption, self.recipe, self.panel = adoption, adoption.recipe, panel
        self.implausible = np.zeros(panel.values.shape, bool)
        """Periods × stations × parameters: the inputs that the drafts so far have not used."""

    @abstractmethod
    def wanted(self, index: int) -> np.ndarray:
        """Mark the periods to issue."""

    @abstractmethod
    def draft(self, index: int) -> Draft | None:
        """The series' estimates, or None if it has no model."""

    @abstractmethod
    def audit(self, index: int, estimates: np.ndarray, proved: Bounds) -> tuple[Flags, Reason | None]:
        """What the series' own samples say of its estimates, and why the plan needs review, if it does."""

    def visit_gains(self) -> dict[str, float]:
        """What an extra visit to each station would gain, as in Estimation."""
        return {}


def issue(
    data: ProjectData, estimator: Estimator, nearby: NearbyEvents, checked: Estimation, progress: Progress
) -> tuple[Estimation, Adoption]:
    """The checked results with the estimates beside them, and the plan with those on its record."""
    adoption, panel, recipe = estimator.adoption, estimator.panel, estimator.recipe
    closed = {(panel.stations[station], panel.parameters[parameter].name) for station, parameter in recipe.closed}
    breaches = tuple(replace(one, is_check=(one.station, one.parameter.name) in closed) for one in checked.breaches)
    issuer = Issuer(adoption.issued, panel.steps, data.fingerprint(DEPENDS_ON))
    issuing = _Issuing(estimator, nearby, PlanSamples(recipe, nearby.alignment), issuer, breaches)
    series, unmodelled, wanted = [], [], np.zeros(len(panel.steps), bool)
    for index, adopted in enumerate(recipe.series):
        progress(index / len(recipe.series))
        station, parameter = panel.stations[adopted.series[0]], panel.parameters[adopted.series[1]]
        if in_scope(data, station, parameter) and (rows := estimator.wanted(index)).any():
            wanted |= rows
            if draft := estimator.draft(index):
                series.append(issuing.series(index, draft, rows))
            else:
                unmodelled.append([parameter.name, station])
    no_model = reasons.not_modelled if recipe.calendar else reasons.not_refitted
    notes = [no_model(inputs=unmodelled)] if unmodelled else []
    if not series:
        raise nothing_to_estimate(data, recipe, *notes)

    cells = np.argwhere(estimator.implausible & wanted[:, None, None]).tolist()[-_MOST_INPUTS_NAMED:]
    unknown = issuing.unknown(data, series, int(np.flatnonzero(wanted)[-1]))
    estimation = replace(
        checked,
        series=tuple(series),
        breaches=breaches,
        inputs_to_check=tuple(reasons.naming_input(panel, row, (station, at)) for row, station, at in cells),
        notes=(*adoption.notes, *notes, *checked.notes),
        visit_gains=estimator.visit_gains(),
        unjudged=(*checked.unjudged, *([reasons.unknown(series=unknown)] if unknown else [])),
    )
    return estimation, replace(adoption, issued=issuer.record())


@dataclass(frozen=True)
class _Issuing:
    estimator: Estimator
    nearby: NearbyEvents
    samples: PlanSamples
    issuer: Issuer
    breaches: tuple[Breach, ...]

    def series(self, index: int, draft: Draft, rows: np.ndarray) -> EstimatedSeries:
        panel, recipe = self.estimator.panel, self.estimator.recipe
        adopted, is_programme = recipe.series[index], recipe.calendar is not None
        series, steps = adopted.series, panel.steps[rows]
        parameter, limit = panel.parameters[series[1]], self.samples.limit(series)
        last_step, samples = adopted.last_step, self.samples.of(series)
        proved, after = panel.bounds.at((slice(None), *series)), panel.steps > last_step

        estimates, near = self.nearby.adjusted(series, panel.steps, draft.estimates)
        in_ordinary_periods = np.where(np.isin(np.arange(len(after)), list(near)), np.nan, estimates[0])
        values = panel.values[:, *series]
        learned = values[is_programme | ~after]
        lowest, highest = (end.reduce(learned, initial=np.nan) for end in (np.fmin, np.fmax))
        withheld = [
            (draft.unseen, reasons.UNSEEN_SEASON),
            (too_far(~np.isnan(values[:, None]), panel.dates)[:, 0] & after, reasons.LONG_UNSAMPLED),
            (far_beyond(in_ordinary_periods, lowest, highest), reasons.FAR_BEYOND_RECORD),
            (among_held(samples, panel.steps) & np.isnan(values), reasons.AMONG_HELD),
        ]
        for where, _ in withheld:
            estimates[:, where] = np.nan
        floor = _detection_limit(panel, series, last_step)
        estimates[1, estimates[1] < floor] = np.minimum(estimates[1, estimates[1] < floor], 0)
        given = self.issuer.give(index, estimates, draft.digests, draft.model_version, rows)
        audits, review = self.estimator.audit(index, given.in_every_period, proved)

        checks, earlier = samples.at(np.isin(samples.steps, steps)), np.zeros(0)
        measured = np.where(proved.exact, values, np.nan)
        if is_programme:
            earlier = measured[: rows.argmax()][-_PERIODS_CHARTED_BEFORE:]
        predicted, lower, upper = given.in_every_period[:, rows]
        found = EstimatedSeries(
            panel.stations[series[0]],
            parameter,
            adopted.model,
            limit,
            steps,
            predicted,
            lower,
            upper,
            (),
            np.where(after | is_programme, measured, np.nan)[rows],
            check_texts(checks, steps),
            review,
            earlier,
            floor,
        )
        warnings = Warnings(steps)
        if limit:
            record = Measured(panel.steps, panel.dates, values, samples)
            chances = _chances(draft, given.in_every_period, list(near), limit, parameter, record)
            found = replace(found, breach_chances=chances[rows])
            warnings.about_checks(checks, limit, parameter.unit)
            if not is_programme:
                warnings.about_open_stations(self.breaches, parameter, panel.period)
            warnings.about_limit(found, limit)
        for row, stations in near.items():
            warnings.add(steps == panel.steps[row], reasons.event_nearby(stations=stations))
        for where, why in [*withheld, *audits, *draft.warnings, (~after, reasons.IN_TRAINING)]:
            warnings.add(where[rows], why)
        warnings.about_revisions(given.wanted, given.earlier, parameter.unit)
        return replace(found, warnings=warnings.by_period())

    def unknown(self, data: ProjectData, estimated: list[EstimatedSeries], row: int) -> reasons.Names:
        """The current series that have a limit, but in this period no result and no estimate to set against it."""
        panel, last_step = self.estimator.panel, self.estimator.recipe.last_step
        adopted = panel.years[panel.steps <= last_step].max(initial=-np.inf)
        is_current = ~np.isnan(panel.values[panel.years > adopted - _ACTIVE_YEARS]).all(axis=0)
        judged = {(one.station, one.parameter) for one in estimated if one.can_be_judged[-1]}
        unknown = []
        for at, of in np.argwhere(is_current & np.isnan(panel.bounds.low[row])).tolist():
            station, parameter = panel.stations[at], panel.parameters[of]
            if (
                (station, parameter) not in judged
                and in_scope(data, station, parameter)
                and self.samples.limit((at, of))
            ):
                unknown.append([parameter.name, station])
        return unknown


def _chances(
    draft: Draft, issued: np.ndarray, in_events: list[int], limit: Limit, parameter: Parameter, record: Measured
) -> np.ndarray:
    """Each period's chance of a breach, by its interval as issued: an event may have widened it, or it may be old.

    An event's interval spans both the usual and the neighbours' values, and its middle can lie far from the estimate.
    The chance is then the mean of the interval's and of the same spread about the estimate, which beats either alone.
    """
    from wqdesk.engine.filling.single_samples import Distribution  # it loads scipy

    distribution = draft.distribution.spanning(*issued[1:]) if draft.distribution else Distribution.about(*issued)
    chances = series_chances(distribution, limit, parameter.possible(), record)
    if not in_events:
        return chances
    centred = distribution.with_means(np.array(in_events), issued[0, in_events], parameter.possible())
    return (chances + series_chances(centred, limit, parameter.possible(), record)) / 2


def _detection_limit(panel: Panel, series: Series, last_step: int) -> float:
    """The usual limit of a series with many non-detects, under which its model knows only stand-ins. Otherwise NaN."""
    known = (panel.steps <= last_step) & ~np.isnan(panel.values[:, *series])
    limits = panel.bounds.high[known & (panel.non_detects[:, *series] == 1), *series]
    if len(limits) <= _MANY_NON_DETECTS * known.sum():
        return np.nan
    # A non-detect with no limit lies under the least value detected.
    detected = panel.values[known & (panel.non_detects[:, *series] == 0), *series]
    return float(np.median(np.where(np.isfinite(limits), limits, detected.min(initial=np.inf))))
