"""The trends as an answer, pictures and tables."""

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.engine.trends.power import LEVEL
from wqdesk.features.trend import pictures, results, words
from wqdesk.features.trend.results import NetworkTrends
from wqdesk.language import duration, listed, tr, tr_noop, tr_plural
from wqdesk.presentation.columns import column, texts_where
from wqdesk.presentation.series_parts import parameter_column, station_column
from wqdesk.presentation.views import Figure, Section, View

_SHORT_YEARS = 10
_MOST_NAMED = 3


def trend_section(found: NetworkTrends) -> Section:
    series, chosen = series_in_focus(found), chosen_series(found)
    views = [pictures.grid_view(found), pictures.series_view(found, chosen), pictures.map_view(found, chosen)]
    views += [pictures.slopes_view(found, chosen), trends_view(found, series), tests_view(found, series)]
    flow = tr("adjusted") if found.settings.flow_adjusted else tr("not adjusted")
    return Section(
        tr("Trends"),
        tr("What is improving, and what is worsening?"),
        [count_sentence(found, series), *_named_trends(found, series)],
        [view for view in views if len(view)],
        _caveats(found, series),
        [(tr("Effect of flow"), flow)],
        _methods(found),
        _figures(found, series),
        lead=_lead(found, series, views),
    )


def _lead(found: NetworkTrends, series: np.ndarray, views: list[View]) -> tuple[str, str]:
    """All the series as a grid, or one parameter's on the map. Beside them is one series."""
    if len(series) == 1:
        return "series", "trends"
    keys = [view.key for view in views if len(view)]
    wanted = ["river", "slopes"] if _is_one_parameter(found, series) else []
    return next((key for key in wanted if key in keys), "grid"), "series"


def _is_one_parameter(found: NetworkTrends, series: np.ndarray) -> bool:
    return len(np.unique(found.samples.parameter[series])) == 1


def series_in_focus(found: NetworkTrends) -> np.ndarray:
    """Those of the chosen parameter, or else all."""
    series = found.samples.of_parameter(found.settings.parameter)
    return series if len(series) else np.arange(found.samples.count)


def chosen_series(found: NetworkTrends) -> int:
    """The one to draw: the analyst's, or else the one that most needs attention."""
    series = series_in_focus(found)
    station, parameter = found.settings.drawn
    named = series[
        (found.samples.station_codes == station)[series] & (found.samples.parameter_names == parameter)[series]
    ]
    return int(named[0] if len(named) else found.strongest_first(series)[0])


def trends_view(found: NetworkTrends, series: np.ndarray) -> View:
    samples, trends = found.samples, found.trends
    fills = words.by_direction(found, words.FILLS)[series]
    confidence = np.where(found.is_tested, trends.confidence, np.nan).clip(max=0.999)
    missed = np.where(found.direction == results.NO_CLEAR_TREND, trends.detectable, np.nan)
    columns = [
        station_column(samples, series),
        parameter_column(samples, series),
        column("verdict", tr("Trend"), words.verdicts(found)[series], fills=fills),
        column("confidence", tr("Confidence"), confidence[series], "percent", tip=tr("That the direction is right.")),
        column("percent", tr("Share a year"), found.percent_a_year[series] / 100, "percent", tip=tr("Of the median.")),
        column("slope", tr("Change a year"), trends.slope[series], "number"),
        column("lower", tr("Lower 95%"), trends.lower[series], "number"),
        column("upper", tr("Upper 95%"), trends.upper[series], "number"),
        column("missed", tr("Could be missed"), missed[series], "number", tip=tr("A change a year up to this size.")),
        column("unit", tr("Unit"), samples.units[series]),
        column("years", tr("Years"), trends.years[series], "count"),
        column(
            "more_years",
            tr("More needed"),
            found.more_years[series],
            "count",
            tip=tr("The further years that a short record needs for a test, or that would confirm an unclear slope."),
        ),
    ]
    if found.settings.flow_adjusted:
        columns.append(
            column("adjusted", tr("Flow-adjusted"), texts_where(found.adjusted[series], tr("yes"), tr("no")))
        )
    summary = ("station", "parameter", "verdict", "confidence", "percent")
    return View("trends", tr("Trends"), columns, summary_columns=summary)


def tests_view(found: NetworkTrends, series: np.ndarray) -> View:
    trends = found.trends
    chances = {
        "p_independent": (tr("p, independent"), tr("With no allowance for serial correlation.")),
        "p": (tr("p, corrected"), tr("Hirsch and Slack's, which allows for correlation within a year.")),
        "p_persistent": (tr("p, persistent"), tr("Also allows for correlation between years. It decides the verdict.")),
        "q": (tr("q"), tr("The false discovery rate. Under 0.05, a trend is firm.")),
    }
    columns = [
        station_column(found.samples, series),
        parameter_column(found.samples, series),
        column("values", tr("Values"), trends.values[series], "count", tip=tr("One for each season of each year.")),
        column("seasons", tr("Seasons a year"), found.seasons[series], "count"),
        column("thinned", tr("Thinned"), texts_where(found.thinned[series], tr("yes"), tr("no"))),
        column("s", tr("S"), trends.s[series], "count"),
        *(column(key, title, getattr(trends, key)[series], "number", tip=tip) for key, (title, tip) in chances.items()),
    ]
    return View("tests", tr("Test statistics"), columns, tr("The Seasonal Kendall test of each series."))


def count_sentence(found: NetworkTrends, series: np.ndarray) -> str:
    """The answer in one line."""
    samples, tested = found.samples, int(found.is_tested[series].sum())
    if not tested:
        waits = found.more_years[series][found.direction[series] == results.TOO_SHORT]
        if len(waits):
            return tr("The record is too short for trends: it needs {wait} more.", wait=duration(waits.min(), "year"))
        return tr("Too few results were detected to test for a trend.")
    counts = {code: int((found.direction[series] == code).sum()) for code in results.CLEAR}
    is_judged = counts[results.IMPROVING] + counts[results.WORSENING] > 0
    if not _is_one_parameter(found, series):
        if is_judged:
            return tr("Of {count:,} series, {improving:,} improved and {worsening:,} worsened.", count=tested, **counts)
        return tr_plural(
            "{count:,} series was tested, and is not clearly improving or worsening.",
            "None of the {count:,} series is clearly improving or worsening.",
            tested,
        )
    name = samples.parameter_of(series[0]).name
    if len(series) == 1:
        verdict = words.verdicts(found)[series[0]]
        return tr("{series}: {verdict}.", series=words.series_title(found, series[0]), verdict=verdict)
    if is_judged:
        template = tr_noop("{name} is improving at {improving:,} and worsening at {worsening:,} of {count:,} stations.")
    elif any(counts.values()):
        template = tr_noop("{name} is rising at {rising:,} and falling at {falling:,} of {count:,} stations.")
    else:
        template = tr_noop("{name} shows no clear trend at any station.")
    return tr(template, name=name, count=tested, **counts)


def _named_trends(found: NetworkTrends, series: np.ndarray) -> list[str]:
    templates = {
        results.WORSENING: tr_noop("Worsening: {names}."),
        results.IMPROVING: tr_noop("Improving: {names}."),
        results.RISING: tr_noop("Rising: {names}."),
        results.FALLING: tr_noop("Falling: {names}."),
    }
    if len(series) == 1:
        return words.series_sentences(found, series[0])
    one_parameter = _is_one_parameter(found, series)
    sentences = []
    for code, template in templates.items():
        own = found.strongest_first(series[found.direction[series] == code])
        names = [_name_with_rate(found, one, one_parameter) for one in own[:_MOST_NAMED]]
        names += [""] * (len(own) - len(names))  # counted, but not listed
        if names:
            sentences.append(tr(template, names=listed(names, _MOST_NAMED)))
    return sentences


def _name_with_rate(found: NetworkTrends, series: int, station_only: bool) -> str:
    name = station_name(found.samples.station_codes[series]) if station_only else words.series_title(found, series)
    rate = words.rate(found, series)
    return tr("{name} ({rate})", name=name, rate=rate) if rate else name


def direction_figure(found: NetworkTrends, series: np.ndarray, direction: str) -> Figure:
    own = series[found.direction[series] == direction]
    firm, tested = int(found.is_firm[own].sum()), int(found.is_tested[series].sum())
    note = tr_plural("of {count:,} series tested", "of {count:,} series tested", tested)
    if len(own):
        note = tr("{firm:,} firm, {probable:,} probable", firm=firm, probable=len(own) - firm)
    is_bad = direction == results.WORSENING and firm > 0
    return Figure(direction, words.direction_title(direction), f"{len(own):,}", note, is_bad)


def _figures(found: NetworkTrends, series: np.ndarray) -> list[Figure]:
    direction = found.direction[series]
    figures = []
    if found.is_tested[series].any():
        judged = np.isin(found.leaning[series], [results.IMPROVING, results.WORSENING]).any()
        pair = (results.IMPROVING, results.WORSENING) if judged else (results.RISING, results.FALLING)
        figures += [direction_figure(found, series, code) for code in pair]
        unclear = series[direction == results.NO_CLEAR_TREND]
        missed = found.as_percent(found.trends.detectable)[unclear]
        note = ""
        if np.isfinite(missed).any():
            note = tr("typically {share:.1f}% a year could be missed", share=np.nanmedian(missed))
        figures.append(Figure("unclear", words.direction_title(results.NO_CLEAR_TREND), f"{len(unclear):,}", note))
    if untested := int((~found.is_tested[series]).sum()):
        short = int((direction == results.TOO_SHORT).sum())
        note = tr("{short:,} too short, {undetected:,} with too few detects", short=short, undetected=untested - short)
        figures.append(Figure("untested", tr("Not tested"), f"{untested:,}", note))
    return figures


def chance_notice(found: NetworkTrends) -> str:
    tested = int(found.is_tested.sum())
    if tested * LEVEL < 1:
        return tr("A probable trend passes its own test, but not the stricter one for several series at once.")
    return tr(
        "Among {tested:,} tests, chance alone could give up to about {chance:,.0f} probable trends. "
        "The firm ones allow for that.",
        tested=tested,
        chance=tested * LEVEL,
    )


def _caveats(found: NetworkTrends, series: np.ndarray) -> list[str]:
    caveats, tested = [], series[found.is_tested[series]]
    if (found.is_clear & ~found.is_firm)[series].any():
        caveats.append(chance_notice(found))
    if len(tested) and np.median(found.trends.years[tested]) < _SHORT_YEARS:
        caveats.append(tr("Most of these records are under ten years long, so only a large trend can show."))
    if found.settings.flow_adjusted and (count := int((~found.adjusted & ~found.is_context)[series].sum())):
        caveats.append(
            tr_plural(
                "{count:,} series has too few flows or detects to adjust, and is tested as measured.",
                "{count:,} series have too few flows or detects to adjust, and are tested as measured.",
                count,
            )
        )
    if count := int((found.is_clear & found.trends.slope_censored)[series].sum()):
        caveats.append(
            tr_plural(
                "The size of {count:,} trend rests on non-detects, so only its direction is given.",
                "The sizes of {count:,} trends rest on non-detects, so only their directions are given.",
                count,
            )
        )
    return caveats


def _methods(found: NetworkTrends) -> list[tuple[str, str]]:
    test = tr(
        "Each series is tested by the Seasonal Kendall test at 5%, corrected for serial correlation within and between "
        "years. A trend is firm if it also passes at a false discovery rate of 5% over all the series, and otherwise "
        "probable. Its size is Sen's slope. Only proved differences count, and a record is thinned to its sparser "
        "years, so neither a falling detection limit nor more frequent sampling makes a trend."
    )
    methods = [(tr("Trends"), test)]
    if found.settings.flow_adjusted:
        flow = tr("Each result is first moved to its series' median flow, along a loess of its logarithm on log flow.")
        methods.append((tr("Flow adjustment"), flow))
    return methods
