"""Which model would best stand in for a station? Close it, train on the earlier years, and test on the later."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np

from wqdesk.analyses.comparison import reasons
from wqdesk.analyses.comparison.explain import explain
from wqdesk.analyses.comparison.results import CompareSettings, Comparison, ModelResult, SeriesComparison
from wqdesk.data.censoring import Bounds, mostly_non_detects
from wqdesk.data.gauged import gauged_series, sampled_stations
from wqdesk.data.named_suspects import suspects_in
from wqdesk.data.names import find_name, station_in_words
from wqdesk.data.panel import Panel, Series, first_test_row
from wqdesk.data.parameters import find_parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.skipped import Skipped
from wqdesk.engine.statistics.scores import Skill, rmse, score, score_each, skill
from wqdesk.errors import Cancelled, InputError
from wqdesk.language import Reason, tr
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.availability import LEAST_TESTED
from wqdesk.models.virtual_station.censored_inputs import estimate_within_bounds
from wqdesk.models.virtual_station.contract import CannotJudge, Target
from wqdesk.models.virtual_station.references import wanted_in_common
from wqdesk.models.virtual_station.registry import DEFAULT, MODELS, PAPER_MODELS, YARDSTICKS
from wqdesk.models.virtual_station.study import LEAST_TRAINING, Study, VirtualStation
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.runtime.workers import WorkerPool, threads_that_fit

CLEAR_LEAD = 0.1
"""To displace the blend a model must, with 95% confidence, have this much less error within the training years."""

Watcher = Callable[[Comparison], None]


class Closure(NamedTuple):
    series: Series
    closed: Sequence[Series]


def compare(
    data: ProjectData, settings: CompareSettings, progress: Progress = no_progress, watch: Watcher | None = None
) -> Comparison:
    panel = data.panel
    stations = [find_name(name, panel.stations, "station") for name in settings.stations]
    parameters = [find_parameter(name, panel.parameters) for name in settings.parameters]
    references = {find_name(name, panel.stations, "station") for name in settings.references}
    if references.intersection(stations):
        raise InputError(tr("A station cannot be its own reference. Choose other stations as references."))
    measured = ~np.isnan(panel.values).all(axis=0)
    if not parameters:
        measured &= ~gauged_series(data.measurements)
    closures = [
        Closure((station, parameter), sorted({(station, parameter), *panel.whole_station(station)}))
        for parameter in dict.fromkeys(parameters or range(len(panel.parameters)))
        for station in dict.fromkeys(stations or range(len(panel.stations)))
        if (measured[station, parameter] or (stations and parameters)) and station not in references
    ]
    return compare_closures(data, closures, settings, progress, watch)


def paper_protocol(settings: CompareSettings) -> CompareSettings:
    """Paper A's models, split, grid and trials, on the analyst's stations and references."""
    tuning = ModelSettings(seed=settings.tuning.seed, search="paper")
    return replace(settings, models=PAPER_MODELS, test_from=None, tuning=tuning)


def chosen_models(data: ProjectData, names: Sequence[str]) -> tuple[list[str], tuple[str, ...]]:
    """The models to run, and those left out because they need a network."""
    if names:
        wanted = {find_name(name, list(MODELS), "model") for name in names}
        return [name for index, name in enumerate(MODELS) if index in wanted], ()
    unavailable = tuple(name for name, model in MODELS.items() if model.needs_river_network and not data.distance_kind)
    return [name for name in MODELS if name not in unavailable], unavailable


def compare_closures(
    data: ProjectData, closures: Sequence[Closure], settings: CompareSettings, progress: Progress, watch: Watcher | None
) -> Comparison:
    panel = data.panel
    sampled = sampled_stations(data.measurements)
    if len(sampled) < 2:
        raise InputError(
            tr(
                "There is one station only, {station}. A virtual station is estimated from others, "
                "so widen the scope, or import at least one more.",
                station=station_in_words(sampled[0]),
            )
        )
    models, unavailable = chosen_models(data, settings.models)
    found: dict[int, SeriesComparison | Skipped] = {}

    def so_far() -> Comparison:
        outcomes = [found[index] for index in sorted(found)]
        series = tuple(outcome for outcome in outcomes if isinstance(outcome, SeriesComparison))
        skipped = tuple(outcome for outcome in outcomes if isinstance(outcome, Skipped))
        return Comparison(settings, series, skipped, unavailable, data.distance_kind)

    def show(index: int, outcome: SeriesComparison | Skipped) -> None:
        if isinstance(outcome, SeriesComparison):
            outcome = replace(outcome, limit=data.limits.of(outcome.station, outcome.parameter))
        found[index] = outcome
        if watch:
            watch(so_far())

    # The cores share the series where there are many, and one series' models where there is one.
    alone = len(closures) == 1
    jobs = [
        partial(_compare_series, panel, closure, models, settings, partial(show, 0) if alone else None)
        for closure in closures
    ]
    with WorkerPool.for_data(panel.nbytes) as pool:
        pool.run(jobs, progress, finished=show)
    comparison = so_far()
    used = [
        (panel.stations.index(station), panel.parameters.index(series.parameter))
        for series in comparison.series
        for station in (series.station, *series.references)
    ]
    return replace(comparison, suspects=suspects_in(data, used))


def split_row(panel: Panel, series: Series, test_from: date | None) -> int:
    """Comparing, judging and searching all split a series here, so that they agree.

    A record that began long before the other stations' is split by the periods that it shares with them.
    """
    if test_from:
        return panel.row_of(test_from)
    measured = ~np.isnan(panel.values[:, :, series[1]])
    own, others = measured[:, series[0]], np.delete(measured, series[0], axis=1)
    start, shared = first_test_row(own), others & own[:, None]
    if shared[:start].sum(axis=0).max(initial=0) >= wanted_in_common(int(own[:start].sum()), LEAST_TRAINING):
        return start
    return max(start, first_test_row(shared.any(axis=1)))


def open_study(panel: Panel, closure: Closure, settings: CompareSettings) -> Study:
    if np.isnan(panel.values[:, *closure.series]).all():
        raise CannotJudge(reasons.NEVER_MEASURED)
    if mostly_non_detects(share := panel.non_detect_share(closure.series)):
        raise CannotJudge(reasons.mostly_non_detects(share=share))
    start = split_row(panel, closure.series, settings.test_from)
    named = dict.fromkeys(find_name(name, panel.stations, "station") for name in settings.references)
    return Study(panel, panel.without(closure.closed), closure.series, start, list(named))


class _ModelRun(NamedTuple):
    result: ModelResult
    station: VirtualStation
    validation_errors: np.ndarray


def _compare_series(
    panel: Panel,
    closure: Closure,
    models: list[str],
    settings: CompareSettings,
    watch: Callable[[SeriesComparison], None] | None,
    progress: Progress,
) -> SeriesComparison | Skipped:
    try:
        study = open_study(panel, closure, settings)
        progress(0.0)
        series = _describe(panel, study)
        progress(0.0)
        origins = study.origins()
    except CannotJudge as error:
        return Skipped(panel.stations[closure.series[0]], panel.parameters[closure.series[1]], error.reason)
    observed = series.observed[series.start :]
    yardsticks = {name: (_yardstick(name, study) - observed)[series.scored] ** 2 for name in YARDSTICKS}

    runs: dict[str, _ModelRun] = {}
    failures: dict[str, Reason] = {}

    def add_row(index: int, outcome: _ModelRun | Reason) -> None:
        nonlocal series
        if isinstance(outcome, Reason):
            failures[models[index]] = outcome
        else:
            runs[models[index]] = outcome
        ranked = sorted((runs[name].result for name in models if name in runs), key=lambda one: one.scores.rmse)
        series = replace(series, models=tuple(ranked), failures={n: failures[n] for n in models if n in failures})
        if watch:
            watch(series)

    jobs = [partial(_run_model, name, study, origins, series, yardsticks, settings) for name in models]
    with WorkerPool(threads_that_fit(panel.nbytes) if watch else 1) as pool:
        pool.run(jobs, progress, [MODELS[name].cost for name in models], add_row)
    if not runs:
        return series
    rows = np.concatenate([rows for _, rows in origins])
    errors = {name: runs[name].validation_errors for name in models if name in runs}
    recommended, rival, lead = recommend(errors, rows, settings.tuning.seed)
    best = runs[recommended]
    scored = observed[series.scored], best.result.predicted[series.scored]
    explanation = explain(best.station, study, *scored, settings.tuning.seed)
    return replace(
        series,
        recommended=recommended,
        rival=rival,
        lead=lead,
        depends_on=tuple(best.result.inputs),
        explanation=explanation,
    )


def _yardstick(model: str, study: Study) -> np.ndarray:
    """Skill is measured against these two whether or not the analyst asked for them."""
    return study.predict_from(model, study.target, np.arange(study.start, len(study.open_data.steps)))


def _describe(panel: Panel, study: Study) -> SeriesComparison:
    observed, references = panel.values[:, *study.series], study.target.references
    tested = study.open_data.rows(slice(study.start, None))
    bounds = panel.bounds.at((slice(None), *study.series))
    paired = ~np.isnan(observed[study.start :]) & references.complete(tested)
    unseen = ~study.seasons.cover(tested)
    names = tuple(panel.stations[station] for station in references.stations)
    if paired.sum() < LEAST_TESTED:
        raise CannotJudge(reasons.few_shared(count=paired.sum(), period=panel.period, references=names))
    if (paired & ~unseen).sum() < LEAST_TESTED:
        raise CannotJudge(reasons.unseen_test_season(unseen=(paired & unseen).sum(), paired=paired.sum()))
    paired &= ~unseen
    scored = paired & bounds.exact[study.start :]
    if scored.sum() < LEAST_TESTED:
        raise CannotJudge(reasons.censored_test_years(censored=(paired & ~scored).sum(), paired=paired.sum()))
    first = int(np.argmax(~np.isnan(observed)))
    return SeriesComparison(
        panel.stations[study.series[0]],
        panel.parameters[study.series[1]],
        panel.period,
        names,
        tuple(references.r.tolist()),
        panel.steps[first:],
        observed[first:].copy(),
        panel.non_detects[first:, *study.series].copy(),
        study.start - first,
        scored,
        references.outside(tested),
        ~references.complete(tested),
        _yardstick("seasonal-mean", study),
        Bounds(*(end[first:].copy() for end in bounds)) if bounds.censored.any() else None,
        unseen=unseen,
        trained_months=tuple(np.flatnonzero(study.seasons.months).tolist()),
    )


def _run_model(
    name: str,
    study: Study,
    origins: list[tuple[Target, np.ndarray]],
    series: SeriesComparison,
    yardsticks: dict[str, np.ndarray],
    settings: CompareSettings,
    progress: Progress,
) -> _ModelRun | Reason:
    """A model's results, or why it has none."""
    try:
        station, validation_errors = study.fit(name, origins, settings.tuning, progress)
        (predicted, lower, upper, trials), _ = estimate_within_bounds(station, study.open_data, study.start)
    except Cancelled:
        raise
    except CannotJudge as error:
        return error.reason
    except Exception as error:  # one failed model is one failed row
        logging.getLogger(__name__).exception("%s failed", name)
        return reasons.failed(error=f"{type(error).__name__}: {error}")
    scored, observed = series.scored, series.observed[series.start :]
    if unanswered := int((~np.isfinite(predicted[scored])).sum()):
        return reasons.unanswered(count=unanswered, scored=scored.sum(), period=series.period)
    squared = (predicted - observed)[scored] ** 2
    validated = validation_errors[~np.isnan(validation_errors)]
    result = ModelResult(
        name,
        station.fitted.details,
        predicted,
        lower,
        upper,
        score(observed[scored], predicted[scored]),
        float(((lower <= observed) & (observed <= upper))[scored].mean()),
        score_each(observed[scored], trials[:, scored]),
        rmse(validated) if len(validated) else np.nan,
        {rival: skill(squared, errors, settings.tuning.seed) for rival, errors in yardsticks.items() if rival != name},
        _named(station.fitted.details.inputs, study.open_data),
    )
    return _ModelRun(result, station, validation_errors)


def _named(inputs: Sequence[Series], panel: Panel) -> dict[str, tuple[str, ...]]:
    """The parameters of each station among the inputs."""
    names: dict[str, list[str]] = {}
    for station, parameter in inputs:
        names.setdefault(panel.stations[station], []).append(panel.parameters[parameter].name)
    return {station: tuple(parameters) for station, parameters in names.items()}


def recommend(errors: dict[str, np.ndarray], rows: np.ndarray, seed: int) -> tuple[str, str, Skill | None]:
    """The model to use, its closest rival and its lead, all from errors within the training years."""
    _, period = np.unique(rows, return_inverse=True)
    # A period that a model could not answer counts as the worst answer that any model gave.
    worst = np.nan_to_num(np.fmax.reduce([found**2 for found in errors.values()]))
    squared = {name: np.bincount(period, np.where(np.isnan(found), worst, found**2)) for name, found in errors.items()}
    ranked = sorted(squared, key=lambda name: squared[name].mean())
    if len(ranked) == 1:
        return ranked[0], "", None
    best, rival = ranked[:2]
    if DEFAULT in squared and best != DEFAULT:
        clear = skill(squared[best], squared[DEFAULT], seed).lower > CLEAR_LEAD or not squared[best].any()
        best, rival = (best, DEFAULT) if clear else (DEFAULT, best)
    return best, rival, skill(squared[best], squared[rival], seed)
