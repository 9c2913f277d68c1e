"""A whole comparison, of one series or of many."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from wqdesk.analyses.comparison import score_views, series_views, words
from wqdesk.analyses.comparison.evidence_views import caveats, main_evidence, of_every_series
from wqdesk.analyses.comparison.methods import testing_methods
from wqdesk.analyses.comparison.results import Comparison, ModelResult, SeriesComparison
from wqdesk.data.names import listed_stations, station_name
from wqdesk.data.skipped import Skipped
from wqdesk.engine.statistics.scores import Skill, block_resamples, skill
from wqdesk.features.compare import headline
from wqdesk.features.compare.headline import answer
from wqdesk.language import listed, tr, with_commas
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.presentation.charts import Chart, KeyEntry, Trace
from wqdesk.presentation.colours import UNCHOSEN
from wqdesk.presentation.columns import column
from wqdesk.presentation.grids import GridCell, series_grid
from wqdesk.presentation.numbers import with_unit
from wqdesk.presentation.series_names import name_columns, name_of, unit_column
from wqdesk.presentation.severity import Severity, severity_where
from wqdesk.presentation.views import Chapter, Document, Section, View, empty_view, under

_SEED = 0
_LARGE_GAIN = 0.5
_NARROW_GRID = 4
_STRONG_FILL, _CLEAR_FILL = "#6FB1E0", "#CFE5F5"

_FULL_DETAIL = 8
"""With more series than this, a report does not chart each one's errors."""


def recommendations_view(comparison: Comparison) -> View:
    done = [series for series in comparison.series if series.recommended]
    best = [series.best for series in done]
    skills = [words.skill_words(result.skill.get("seasonal-mean")) for result in best]
    severities = severity_where([one.beats_seasonal_mean for one in done], Severity.GOOD, Severity.WARNING)
    rmse, *other_scores = score_views.score_columns([result.scores for result in best], "")
    columns = [
        *name_columns(done),
        column("model", tr("Model"), [words.model_title(result.model) for result in best]),
        rmse,
        unit_column(done),
        column("skill", tr("Against seasonal mean"), skills, severities=severities),
        *other_scores,
        score_views.coverage_column([result.coverage for result in best]),
        column("inputs", tr("Inputs"), list(map(words.inputs_words, best))),
        column("months", tr("Tested for"), [words.part_year(series) or tr("all year") for series in done]),
    ]
    return View(
        "recommendations",
        tr("Recommendations"),
        columns,
        tr("The recommended model of each station and parameter, with its scores on the test period."),
        printed_columns=8,
        summary_columns=("station", "parameter", "model", "rmse", "unit"),
    )


def references_view(comparison: Comparison) -> View:
    """Paper A's Table 2."""
    series = comparison.series
    correlations = [with_commas("–" if math.isnan(r) else f"{r:.3f}" for r in one.reference_r) for one in series]
    columns = [
        *name_columns(series),
        column("references", tr("References"), [with_commas(map(station_name, one.references)) for one in series]),
        column("r", tr("Their R"), correlations),
        column("test_from", tr("Test period from"), [words.first_test_date(one) for one in series], "date"),
        column("scored", tr("Scored"), [one.scored.sum() for one in series], "count"),
    ]
    note = tr(
        "Each virtual station's references, with their correlation to it in the training years, non-detects left out. "
        "The blend and the spatial models read more: see Inputs."
    )
    return View("references", tr("References"), columns, note)


def skipped_view(comparison: Comparison) -> View:
    because = column("reason", tr("Because"), [str(skip.reason) for skip in comparison.skipped])
    note = tr("Series whose record does not allow a fair test.")
    return View("skipped", tr("Not judged"), [*name_columns(comparison.skipped), because], note)


def _details(comparison: Comparison) -> list[View]:
    """Paper A's tables and figures of trials and tuning. Of several series, only ELM-CDAE's tuning is charted."""

    def names(series: SeriesComparison) -> list[str]:
        return [result.model for result in series.models]

    def tuning(series: SeriesComparison) -> View:
        view = series_views.tuning_view(series, sorted(names(series), key=lambda name: name != "elm-cdae"))
        return replace(view, charts=view.charts[:1]) if comparison.is_of_several else view

    builders: list[Callable[[SeriesComparison], View]] = [
        score_views.trial_means_view,
        score_views.trials_view,
        tuning,
        lambda series: series_views.variogram_view(series, names(series), comparison.distance_kind),
    ]
    if len(comparison.series) <= _FULL_DETAIL:
        builders.insert(0, lambda series: series_views.errors_view(series, series.recommended))
    return under(tr("Trials and tuning"), [of_every_series(comparison, build) for build in builders])


def only_series(comparison: Comparison, series: SeriesComparison) -> Comparison:
    stations = {series.station, *series.references}
    suspects = [
        one for one in comparison.suspects if one.parameter == series.parameter.name and one.station in stations
    ]
    return replace(comparison, series=(series,), skipped=(), suspects=tuple(suspects))


def series_section(comparison: Comparison, charted: Sequence[str]) -> Section:
    """The answer for one series, with only the views that lead. Its models may still be coming in."""
    (series,) = comparison.series
    views = [series_views.recent_view(series, charted), ranking_view(series, charted)] if series.models else []
    return Section(
        tr("Compare"),
        tr("Which model would best replace {series}?", series=name_of(series)),
        [*words.conclusion(series), *words.why_recommended(series), *words.explanation(series)],
        views,
        caveats(comparison),
        figures=headline.series_figures(series),
        headline=[headline.series_headline(series), *words.why_recommended(series)],
        lead=[view.key for view in views],
        suspects=comparison.suspects,
    )


def overview_section(comparison: Comparison) -> Section:
    """The answer for several series, with only the views that lead."""
    return Section(
        tr("Compare"),
        tr("Which model would best replace each station?"),
        answer(comparison),
        [gains_view(comparison), best_series_view(comparison)],
        caveats(comparison),
        figures=headline.overview_figures(comparison),
        lead=["gains", "best"],
        headline=[headline.overview_headline(comparison), *answer(comparison)[1:]],
        suspects=comparison.suspects,
    )


def comparison_section(comparison: Comparison) -> Section:
    """With every view, for the command line and the report."""
    *models, predictions = main_evidence(comparison)
    models += under(tr("Models"), [references_view(comparison), skipped_view(comparison)])
    views = [*models, predictions, *_details(comparison)]
    if len(comparison.series) == 1:
        section = series_section(comparison, comparison.on_chart(comparison.series[0]))
        lines = [*answer(comparison), *words.explanation(comparison.series[0])]
        in_brief = ("predictions", "ranking", "models", "errors")
        document = partial(_document, comparison.series[0], section.views, views)
        section = replace(
            section, answer=lines, views=[*views, *section.views[1:]], in_brief=in_brief, document=document
        )
    else:
        section = overview_section(comparison)
        views = [*under(tr("Models"), [recommendations_view(comparison), section.views[0]]), *views]
        section = replace(section, views=views, in_brief=("gains", "recommendations", "predictions"))
    return replace(section, settings=words.settings_lines(comparison.settings), methods=testing_methods())


def _document(series: SeriesComparison, leading: Sequence[View], views: Sequence[View]) -> Document:
    """One series' comparison as a brief: how well the recommended model does, and then its rivals."""
    scatter = [replace(view, charts=view.charts[:1]) for view in views if view.key == "errors"]
    ran = np.arange(len(series.models) + len(series.failures))  # not those that lack a river network
    scores = [view.at(ran) for view in views if view.key == "models"]
    chapters = [
        Chapter(tr("The estimates"), words.explanation(series), [*leading[:1], *scatter]),
        Chapter(tr("Models"), [], [*leading[1:], *scores]),
    ]
    return Document(tr("A virtual station for {series}", series=name_of(series)), [], chapters)


def run_title(comparison: Comparison) -> str:
    settings = comparison.settings
    return tr(
        "{parameters} at {stations}, seed {seed}",
        parameters=listed(settings.parameters) or tr("All parameters"),
        stations=listed_stations(settings.stations) or tr("all stations"),
        seed=settings.tuning.seed,
    )


def _squared_errors(series: SeriesComparison, result: ModelResult) -> np.ndarray:
    return (result.predicted - series.observed[series.start :])[series.scored] ** 2


def _standing(series: SeriesComparison, result: ModelResult) -> str:
    """Against the recommended model, by the block bootstrap of their errors on the same dates."""
    if not series.recommended:
        return ""
    if result.model == series.recommended:
        return tr("recommended")
    recommended = series.best
    found = skill(_squared_errors(series, result), _squared_errors(series, recommended), _SEED)
    if found.lower > 0:
        return tr("better here")
    return tr("worse") if found.upper < 0 else tr("similar")


def ranking_view(series: SeriesComparison, charted: Sequence[str]) -> View:
    """A row for each of the series' models, in their order."""
    results, unit = series.models, series.parameter.unit
    resampled = [np.maximum(block_resamples(_squared_errors(series, one)[:, None], _SEED), 0) for one in results]
    low, high = np.sqrt(np.quantile(np.hstack(resampled), [0.025, 0.975], axis=0))
    fills = np.array([MODELS[result.model].colour if result.model in charted else "" for result in results], object)
    columns = [
        column("model", tr("Model"), [words.model_title(result.model) for result in results], fills=fills),
        column("rmse", tr("RMSE"), [result.scores.rmse for result in results], "number", unit),
        column("low", tr("Low"), low, "number", unit),
        column("high", tr("High"), high, "number", unit),
        column("standing", tr("Comparison"), [_standing(series, result) for result in results]),
    ]
    name = tr("With its 95% interval")
    bars = Trace(name, "rmse", "model", "bars", UNCHOSEN, lower="low", upper="high", labels="standing", colours="model")
    key = tuple(KeyEntry(tr("On the chart"), fill) for fill in fills[fills != ""][:1])
    chart = Chart(tr("Models, from the least error"), with_unit(tr("Test RMSE"), unit), "", (bars,), key=key)
    return View("ranking", tr("Ranking"), columns, "", [chart], chart_only=True)


def best_series_view(comparison: Comparison) -> View:
    """The chart of the series that gains most, for the room that a narrow heat map leaves."""
    gains = {series: series.gain.value for series in comparison.series if series.gain}
    if not gains or len(gains_view(comparison).columns[1:]) > _NARROW_GRID:
        return empty_view()
    best = max(gains, key=lambda series: gains[series])
    return replace(
        series_views.recent_view(best, [best.recommended]), key="best", note=tr("The series that gains most.")
    )


def _gain_cell(gain: Skill | None) -> GridCell:
    if gain is None:
        return GridCell(np.nan, "–", Severity.NEUTRAL)
    if gain.lower > 0:
        return GridCell(
            gain.value, f"{gain.value:.0%}", fill=_STRONG_FILL if gain.value >= _LARGE_GAIN else _CLEAR_FILL
        )
    return GridCell(gain.value, f"({gain.value:z.0%})", Severity.WARNING)


def gains_view(comparison: Comparison) -> View:
    """The grid of gains, with stations down and parameters across. A single station's parameters run down instead."""
    every: list[SeriesComparison | Skipped] = [*comparison.series, *comparison.skipped]
    if not every:
        return empty_view()
    legend = [
        KeyEntry(tr("Half the error or more"), _STRONG_FILL),
        KeyEntry(tr("Clearly some"), _CLEAR_FILL),
        KeyEntry(tr("(No clear gain)"), Severity.WARNING.fill),
        KeyEntry(tr("Not judged"), ""),
        KeyEntry(tr("No figure"), Severity.NEUTRAL.fill),
    ]
    view = series_grid(
        "gains",
        tr("Error saved on the seasonal mean"),
        [(one.station, one.parameter.name) for one in every],
        [*(_gain_cell(one.gain) for one in comparison.series), *(GridCell(np.nan) for _ in comparison.skipped)],
        legend,
        kind="percent",
        parameters_down=len({one.station for one in every}) == 1,
        note=tr("Each cell is the recommended model's."),
        hint=tr("Click one to see its models and its chart."),
    )
    return replace(view, title=tr("Gains"))
