"""The tables and charts of one station and parameter."""

import math
from collections.abc import Sequence

import numpy as np

from wqdesk.analysis.comparison import ModelResult, SeriesComparison
from wqdesk.data.panel import period_dates
from wqdesk.engine.statistics.scores import Scores
from wqdesk.models.virtual_station.registry import MODELS, YARDSTICKS
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BAD, GOOD, GREY, ORANGE, PALETTE, RED
from wqdesk.presentation.columns import Column, spread, texts_where, with_gaps
from wqdesk.presentation.numbers import Kind
from wqdesk.presentation.views import View
from wqdesk.views.compare_words import name_of, skill_words, test_start
from wqdesk.views.network import DISTANCE_WORDS
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column

SCORES: dict[str, tuple[str, Kind, str]] = {
    "rmse": (
        "RMSE",
        "number",
        "Root mean squared error: the typical miss, with large misses counting extra. Lower is better.",
    ),
    "mae": ("MAE", "number", "Mean absolute error: the average miss. Lower is better."),
    "mape": (
        "MAPE",
        "percent",
        "The average miss as a share of the measured value. Blank if a measured value is zero.",
    ),
    "r": ("R", "ratio", "Correlation of estimates with measurements; 1 is perfect. Blank if either is constant."),
    "bias": ("Bias", "number", "The average of estimate minus measurement. Above zero, the model runs high."),
    "efficiency": (
        "Efficiency",
        "ratio",
        "Nash-Sutcliffe: 1 is perfect, and 0 no better than the test period's own mean.",
    ),
}


def score_columns(scores: Sequence[Sequence[float]], unit: str, suffix: str = "") -> list[Column]:
    values = np.reshape(scores, (-1, len(Scores._fields)))
    return [
        column(name + suffix, values[:, Scores._fields.index(key)], kind, unit if kind == "number" else "", tip)
        for key, (name, kind, tip) in SCORES.items()
    ]


def _remarks(result: ModelResult) -> str:
    remarks = list(result.details.notes)
    remarks += ["No MAPE: a measured value is zero."] * math.isnan(result.scores.mape)
    remarks += ["No R: the estimates or the measurements are constant."] * math.isnan(result.scores.r)
    remarks += ["No efficiency: the measurements are constant."] * math.isnan(result.scores.efficiency)
    return " ".join(remarks)


def models_view(series: SeriesComparison, unavailable: Sequence[str] = ()) -> View:
    failures = series.failures | dict.fromkeys(unavailable, "it needs a river network")
    results, unit, gaps = series.models, series.parameter.unit, len(failures)
    names = [*(result.model for result in results), *failures]
    status = ["recommended" * (result.model == series.recommended) for result in results]
    status += ["not run" if name in unavailable or "network" in why else "failed" for name, why in failures.items()]
    fills = np.array([{"recommended": GOOD, "failed": BAD}.get(word, "") for word in status], object)

    def numbers(values: list[float]) -> list[float]:
        return values + [math.nan] * gaps

    skill_tip = "How much less error than this yardstick, with a 95% block-bootstrap interval."
    return titled_view(
        "Models",
        [
            column("Model", [MODELS[name].title for name in names], fills=fills),
            column(
                "Status",
                status,
                tip="The recommendation is made within the training years, not on these scores.",
                fills=fills,
            ),
            *score_columns([result.scores for result in results] + [[math.nan] * 6] * gaps, unit),
            column(
                "Coverage",
                numbers([result.coverage for result in results]),
                "percent",
                tip="The share of test values inside the 90% interval.",
            ),
            *(
                column(
                    f"Against {MODELS[rival].title.lower()}",
                    [skill_words(result.skill.get(rival)) for result in results] + [""] * gaps,
                    tip=skill_tip,
                )
                for rival in YARDSTICKS
            ),
            column(
                "Training-years RMSE",
                numbers([result.validation_rmse for result in results]),
                "number",
                unit,
                "The error when predicting forward within the training years. This chooses the recommended model.",
            ),
            column(
                "Scored",
                numbers([series.scored.sum()] * len(results)),
                "count",
                tip="Test periods in which the station and all its references were measured.",
            ),
            column(
                "Settings",
                [result.details.chosen for result in results] + [""] * gaps,
                tip="What the search chose, in the middle trial.",
            ),
            column(
                "Remarks", [*map(_remarks, results), *(f"{why[:1].upper()}{why[1:]}." for why in failures.values())]
            ),
        ],
        "Ranked by RMSE on the test period, which no model saw. Every model is scored on the same dates.",
    )


def predictions_view(series: SeriesComparison, shown: Sequence[str]) -> View:
    steps, rows = with_gaps(series.steps)
    tested, unit = rows[series.start :], series.parameter.unit
    warnings = texts_where(series.outside, "A reference is outside its training range. ") + texts_where(
        series.missing, "A reference is missing."
    )
    role = spread(texts_where(series.scored, "scored"), tested, len(steps))
    role[: tested[0]].fill("training")
    columns = [
        column("Date", period_dates(steps, series.period), "date"),
        column("Role", role),
        column("Measured", spread(series.observed, rows, len(steps)), "number", unit),
    ]
    traces = [Trace("Measured", "Date", "Measured", "points")]
    if series.non_detects.any():
        halves = np.where(series.non_detects > 0, series.observed, np.nan)
        columns.append(
            column(
                "Of which non-detect", spread(halves, rows, len(steps)), "number", unit, "Counted as half the limit."
            )
        )
        traces.append(Trace("Non-detect", "Date", "Of which non-detect", "hollow", ORANGE))
    warning_at = len(columns) + 3  # after the first model's estimate and interval
    marks = [column("Warning", spread(warnings, tested, len(steps)))]
    for result in sorted(series.models, key=lambda result: result.model not in shown):
        model = MODELS[result.model]
        parts = {" estimate": result.predicted, " low": result.lower, " high": result.upper}
        columns += [
            column(model.title + end, spread(values, tested, len(steps)), "number", unit, estimate=True)
            for end, values in parts.items()
        ]
        after = slice(int(tested[0]), None)
        if result.model in shown:
            traces.append(
                Trace(f"{model.title} estimate", "Date", f"{model.title} estimate", "estimate", model.colour, after)
            )
        if result.model in shown and len(shown) == 1:
            traces.insert(
                0,
                Trace("90% interval", "Date", f"{model.title} low", "band", model.colour, after, f"{model.title} high"),
            )
            if series.outside.any():
                marked = spread(np.where(series.outside, result.predicted, np.nan), tested, len(steps))
                marks.append(column("Estimate from outside the range", marked, "number", unit, estimate=True))
                traces.append(
                    Trace("Input outside range", "Date", "Estimate from outside the range", "crosses", RED, after)
                )
    columns[warning_at:warning_at] = marks
    chart = Chart(name_of(series), "Date", series.parameter.title, tuple(traces), test_start(series))
    note = "Estimates are in italics, each with the low and high end of its 90% interval. They are not measurements."
    return titled_view("Predictions", columns, note, [chart])


def errors_view(series: SeriesComparison, model: str) -> View:
    about, unit = MODELS[model], series.parameter.unit
    observed, predicted = (
        series.observed[series.start :][series.scored],
        series.result_of(model).predicted[series.scored],
    )
    in_unit = f" ({unit})" if unit else ""
    scatter = (
        Trace("Perfect", "Measured", "Measured", "line", GREY),
        Trace(about.title, "Measured", "Estimate", "hollow", about.colour),
    )
    return titled_view(
        "Errors",
        [
            column("Date", period_dates(series.steps[series.start :][series.scored], series.period), "date"),
            column("Measured", observed, "number", unit),
            column("Estimate", predicted, "number", unit, estimate=True),
            column("Error", predicted - observed, "number", unit, "Estimate minus measurement.", estimate=True),
        ],
        "The recommended model on the scored test periods.",
        [
            Chart(
                f"{name_of(series)}: estimated against measured", f"Measured{in_unit}", f"Estimate{in_unit}", scatter
            ),
            Chart(
                f"{name_of(series)}: errors",
                "Date",
                f"Estimate − measured{in_unit}",
                (Trace(about.title, "Date", "Error", "hollow", about.colour),),
            ),
        ],
        chart_only=True,
    )


def trials_view(series: SeriesComparison) -> View:
    """Paper A's Figs. 7 and 8."""
    random = [result for result in series.models if len(result.trial_scores) > 1]
    if not random:
        return titled_view("Trials", [], "None of these models has random parts, or only one trial was run.")
    unit, titles = series.parameter.unit, [MODELS[result.model].title for result in random]
    columns = [column("Trial", np.arange(len(random[0].trial_scores)) + 1, "count")]
    columns += [
        column(title, result.trial_scores[:, 0], "number", unit) for title, result in zip(titles, random, strict=True)
    ]
    traces = tuple(
        Trace(title, "Trial", title, "line", MODELS[result.model].colour)
        for title, result in zip(titles, random, strict=True)
    )
    chart = Chart(f"{name_of(series)}: error by trial", "Trial", f"Test RMSE{f' ({unit})' * bool(unit)}", traces)
    return titled_view(
        "Trials", columns, "Each single trial's test RMSE. A model's estimate is the mean of its trials.", [chart]
    )


def trial_means_view(series: SeriesComparison) -> View:
    """Paper A's Tables 3 and 4."""
    unit = series.parameter.unit
    means = score_columns([result.trial_scores.mean(axis=0) for result in series.models], unit)[:4]
    spreads = [r.trial_scores.std(axis=0, ddof=1) if len(r.trial_scores) > 1 else [np.nan] * 6 for r in series.models]
    pairs = zip(means, score_columns(spreads, unit, " spread"), strict=False)
    columns = [
        column("Model", [MODELS[result.model].title for result in series.models]),
        *(one for pair in pairs for one in pair),
    ]
    return titled_view("Trial means", columns, "The mean and standard deviation of the single trials' test scores.")


def tuning_view(series: SeriesComparison, models: Sequence[str]) -> View:
    """Paper A's Figs. 5 and 6."""
    unit, titles, tables, charts = series.parameter.unit, list[str](), list[np.ndarray](), []
    for model in models:
        if (tuning := series.result_of(model).details.tuning) is None:
            continue
        traces = []
        for layers in np.unique(tuning[:, 1]).astype(int).tolist():
            tables.append(tuning[tuning[:, 1] == layers])
            rows = slice(len(titles), len(titles) + len(tables[-1]))
            titles += [MODELS[model].title] * len(tables[-1])
            traces.append(
                Trace(
                    f"{layers} layer{'s' * (layers > 1)}", "Nodes", "Validation RMSE", "line", PALETTE[layers - 1], rows
                )
            )
        title = f"{name_of(series)}: {MODELS[model].title} by nodes and depth"
        charts.append(Chart(title, "Nodes per layer", f"Validation RMSE{f' ({unit})' * bool(unit)}", tuple(traces)))
    if not tables:
        return titled_view(
            "Tuning", [], "This model has no nodes or layers to tune. Select an ELM or a BPNN in the table."
        )
    nodes, layers, errors = np.concatenate(tables).T
    columns = [column("Model", titles), column("Layers", layers, "count"), column("Nodes", nodes, "count")]
    note = "Three-fold error within the training years, at the best C and λ, averaged over the trials."
    return titled_view("Tuning", [*columns, column("Validation RMSE", errors, "number", unit)], note, charts)


def variogram_view(series: SeriesComparison, models: Sequence[str], kind: str) -> View:
    parts, charts, start = [], [], 0
    for model in models:
        details = series.result_of(model).details
        if details.variogram is None or details.variogram_points is None:
            continue
        points, about = details.variogram_points, MODELS[model]
        km = np.linspace(0, points[:, 0].max() * 1.05, 60)
        parts += [(about.title, "station pair", *points[:, :2].T), (about.title, "fitted", km, details.variogram(km))]
        middle, end = start + len(points), start + len(points) + len(km)
        traces = (
            Trace("Station pairs", "Distance, km", "Semivariance", "points", rows=slice(start, middle)),
            Trace("Fitted", "Distance, km", "Semivariance", "line", about.colour, slice(middle, end)),
        )
        charts.append(
            Chart(
                f"{name_of(series)}: variogram of {about.title.lower()}",
                f"{DISTANCE_WORDS[kind]} (km)",
                "Semivariance",
                traces,
            )
        )
        start = end
    if not parts:
        return titled_view("Variogram", [], "Variograms belong to the kriging models, which need a river network.")
    lengths = [len(part[2]) for part in parts]
    return titled_view(
        "Variogram",
        [
            column("Model", np.repeat([part[0] for part in parts], lengths)),
            column("Point", np.repeat([part[1] for part in parts], lengths)),
            column("Distance, km", np.concatenate([part[2] for part in parts]), "number"),
            column("Semivariance", np.concatenate([part[3] for part in parts]), "number"),
        ],
        "Half the mean squared difference between two stations, over all training periods.",
        charts,
    )
