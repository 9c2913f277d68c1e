"""One series with its trend line, its step and its limits."""

from datetime import date

import numpy as np

from wqdesk.analyses.trends import words
from wqdesk.analyses.trends.results import NetworkTrends
from wqdesk.analyses.trends.steps import step_values
from wqdesk.engine.trends import SIZE_MONTHS
from wqdesk.engine.trends.network import DatedStep
from wqdesk.engine.years import decimal_years, years_of
from wqdesk.language import duration, month_text, paragraph, tr, with_semicolons
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BLUE, GREY, INK, ORANGE
from wqdesk.presentation.columns import column
from wqdesk.presentation.numbers import Kind
from wqdesk.presentation.series_parts import limit_lines, source_cells
from wqdesk.presentation.views import View


def series_view(found: NetworkTrends, series: int) -> View:
    samples, parameter = found.samples, found.samples.parameter_of(series)
    rows, is_adjusted = samples.span(series), found.adjusted[series]
    times, bounds = samples.times[rows], found.tested_values.at(rows)
    values, censored = samples.drawn_values(rows), samples.bounds.at(rows).censored
    if is_adjusted:
        values, censored = np.where(np.isfinite(bounds.high), bounds.high, bounds.low), bounds.censored
    line, step_line = _trend_line(found, series, times), _step_line(found, series, times)
    title, unit = tr("Adjusted for flow") if is_adjusted else tr("Measured"), parameter.unit
    has_step = np.isfinite(step_line).any()
    recent = _recent_line(found, series, times)
    kind: Kind = "number" if is_adjusted else "exact"
    columns = [
        column("date", tr("Date"), times, "date"),
        column("measured", title, np.where(censored, np.nan, values), kind, unit),
        column("censored", tr("< or >, drawn at its limit"), np.where(censored, values, np.nan), kind, unit),
        column("line", tr("Trend line"), line, "number", unit, estimate=True),
        *([column("step", tr("Step"), step_line, "number", unit, estimate=True)] if has_step else []),
        *([column("recent", recent[0], recent[1], "number", unit, estimate=True)] if recent else []),
        *source_cells(samples, rows),
    ]
    traces = [Trace(title, "date", "measured", "points", GREY)]
    if censored.any():
        traces.append(Trace(columns[2].title, "date", "censored", "hollow", ORANGE))
    if has_step:
        traces.append(Trace(tr("Step"), "date", "step", "line", BLUE, weight=1.6))
    if np.isfinite(line).any():
        name = tr("Trend line: {rate}", rate=words.rate(found, series))
        if found.is_clear[series]:
            colour = words.COLOURS[words.colour_codes(found)[series]]
            traces.append(Trace(name, "date", "line", "line", colour, weight=1.6))
        else:
            traces.append(Trace(name, "date", "line", "dashed", INK))
    if recent:
        colour = words.COLOURS[found.recent_directions[found.turned[series]][series]]
        traces.append(Trace(recent[0], "date", "recent", "line", colour, weight=1.6))
    chart = Chart(
        tr("{series}: {verdict}", series=words.series_title(found, series), verdict=_verdict(found, series)),
        tr("Date"),
        parameter.title,
        tuple(traces),
        limits=() if is_adjusted else limit_lines(samples, [series]),
        log_y=found.settings.logarithmic,
    )
    return View("series", tr("Series"), columns, paragraph(words.series_sentences(found, series)), [chart])


def _verdict(found: NetworkTrends, series: int) -> str:
    """The change that the findings name: a firm turn in the last years, or else a step that makes no trend."""
    if years := int(found.turned[series]):
        direction = words.direction_title(found.recent_directions[years][series])
        verdict = tr("{direction} in the last {span}", direction=direction, span=duration(years, "year"))
        return with_semicolons(filter(None, [verdict, words.limits_of_record(found, series)]))
    if step := _step_instead_of_trend(found, series):
        return tr("A step in {month}", month=month_text(step.month.astype(date)))
    return str(words.verdicts(found)[series])


def _step_instead_of_trend(found: NetworkTrends, series: int) -> DatedStep | None:
    """Its own step unless it has a firm trend, or a shared step unless it has any."""
    if series in found.own_steps:
        return None if found.is_firm[series] else found.own_steps[series]
    steps = [step for step in found.fit.steps if step.series == series]
    return steps[-1] if steps and not found.is_clear[series] else None


def _trend_line(found: NetworkTrends, series: int, times: np.ndarray) -> np.ndarray:
    """The fitted line in an average season. There is none where a step is the finding, or non-detects decide it."""
    whole = found.fit.whole
    steps = [step for step in found.fit.steps if step.series == series]
    is_in_doubt = any(step.shared_in is not None or step.with_new_method for step in steps)
    if is_in_doubt or _step_instead_of_trend(found, series) or np.isnan(found.sizes.slope[series]):
        return np.full(len(times), np.nan)
    line = whole.level[series] + whole.slopes.rate[series] * (decimal_years(times) - whole.centre[series])
    if after_gap := found.spans.gap[series, 1]:
        line[np.argmax(years_of(times) >= after_gap)] = np.nan  # it breaks the line
    return np.exp(line) if found.logarithmic[series] else line


def _recent_line(found: NetworkTrends, series: int, times: np.ndarray) -> tuple[str, np.ndarray] | None:
    """The name and the values of the line of the last years, where their trend is the finding."""
    years = int(found.turned[series])
    if not (rate := years and words.rate(found, series, years)):
        return None
    period, at = found.fit.recent[years], decimal_years(times)
    line = period.level[series] + period.slopes.rate[series] * (at - period.centre[series])
    samples = found.samples
    end = samples.times[(samples.parameter == samples.parameter[series])[samples.series]].max(keepdims=True)
    line[at < decimal_years(end) - years] = np.nan  # the last years end with the parameter's record
    name = with_semicolons([rate, tr("in the last {span}", span=duration(years, "year"))])
    return tr("Trend line: {rate}", rate=name), np.exp(line) if found.logarithmic[series] else line


def _step_line(found: NetworkTrends, series: int, times: np.ndarray) -> np.ndarray:
    """The levels on both sides of the series' last step, over the years that they are taken from."""
    line = np.full(len(times), np.nan)
    for step in [one for one in found.fit.steps if one.series == series][-1:]:
        months = (times.astype("M8[M]") - step.month).astype(int)
        near = np.abs(months) <= SIZE_MONTHS
        line[near] = np.where(months[near] < 0, *step_values(found, step))
    return line
