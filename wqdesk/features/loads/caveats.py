"""What qualifies a run on loads: its caveats, its risk and its methods."""

from wqdesk.analyses.loads.results import METHOD_TITLES, METHODS, VISITS, RiverLoads, SeriesLoads
from wqdesk.data.censoring import mostly_non_detects
from wqdesk.data.measurements import BELOW, DETECTED
from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.engine.loads.annual import LOCAL_METHODS, NEEDS, STANDARD_WRTDS
from wqdesk.features.loads.headline import MUCH_UNSAMPLED, series_title
from wqdesk.language import listed, tr, tr_noop, tr_plural
from wqdesk.presentation.numbers import amount, percent

_ABOUT = {
    "auto": tr_noop(
        "Each day's concentration is a weighted mean of three Gaussian processes, on the logarithm, the square root "
        "and the concentration itself, and of WRTDS-Kalman where the samples allow it. They follow flow, its rise "
        "and fall, recent wetness, season and drift. Held-out samples set the weights. The 90% interval covers the "
        "days that were not sampled, but not errors in the flow record or a laboratory's bias."
    ),
    "wrtds": tr_noop(
        "Weighted regressions on time, discharge and season (Hirsch and others, 2010), with the defaults of USGS's "
        "EGRET. A non-detect is a bound, not a number."
    ),
    "wrtds-kalman": tr_noop(
        "WRTDS, with each sample's residual carried to the days around it at a correlation of 0.9 a day (Zhang and "
        "Hirsch, 2019)."
    ),
    VISITS: tr_noop(
        "Each visit's concentration times its flow stands for the days of the year that are nearest to it. A year "
        "needs a visit in each quarter. The 90% interval comes from the scatter between successive visits, and "
        "reaches further up, since visits usually miss the floods."
    ),
    "interpolation": tr_noop("Concentration runs in a straight line between samples."),
    "beale": tr_noop(
        "Each year's flow is multiplied by its samples' ratio of load to flow, with Beale's correction for bias."
    ),
}

_MOST_CAVEATS = 6


def caveats(found: RiverLoads) -> list[str]:
    """A run's caveats. With several series, those that share a caveat are named together."""
    if len(found.series) == 1:
        sentences = series_caveats(found.series[0], found.settings.method)
    else:
        titles: dict[str, list[str]] = {}
        for series in found.series:
            for sentence in series_caveats(series, found.settings.method):
                titles.setdefault(sentence, []).append(series_title(series))
        sentences = [
            sentence if len(own) == len(found.series) else tr("{name}: {value}", name=listed(own, 3), value=sentence)
            for sentence, own in titles.items()
        ]
        if len(sentences) > _MOST_CAVEATS:
            sentences[_MOST_CAVEATS:] = [tr("The table of series gives each one's other cautions.")]
    borrowed = {series.station: series for series in found.series if series.flow.gauge != series.station}
    if len(borrowed) == 1:
        sentences += map(flow_source, borrowed.values())
    elif borrowed:
        stations = listed_stations(borrowed, 3)
        sentences.append(
            tr(
                "{stations} use the flow of a gauge elsewhere, which their intervals do not allow for.",
                stations=stations,
            )
        )
    if found.skipped:
        first = found.skipped[0]
        sentences.append(
            tr_plural(
                "{count:,} series gets no load: {parameter} at {station}. {why}",
                "{count:,} series get no load. The first is {parameter} at {station}. {why}",
                len(found.skipped),
                parameter=first.parameter.name,
                station=station_in_words(first.station),
                why=first.reason,
            )
        )
    return sentences


def series_caveats(series: SeriesLoads, asked_method: str) -> list[str]:
    """One series' caveats, the gravest first."""
    if series.method == VISITS:
        sentence = tr_noop(
            "Flow was read only at the visits, so any flood between them is missed and the intervals are wide. A "
            "daily flow record, even from a nearby gauge, would narrow them."
        )
        sentences = [tr(sentence), *_withheld(series)]
    else:
        sentences = [*_withheld(series), *_unsampled_floods(series), *_few_samples(series, asked_method)]
    if mostly_non_detects(share := (series.samples["censor"] == BELOW).mean()):
        sentences.append(
            tr(
                "{share} of the samples are non-detects, so much of the load is inferred, not measured.",
                share=percent(share),
            )
        )
    years = series.estimated
    if filled := int(years["filled_days"].sum()):
        sentences.append(
            tr_plural("The flow was filled in on {count:,} day.", "The flow was filled in on {count:,} days.", filled)
        )
    if series.left_out:
        sentences.append(
            tr_plural(
                "{count:,} result is left out, since its day is dry or has no flow reading.",
                "{count:,} results are left out, since their days are dry or have no flow reading.",
                series.left_out,
            )
        )
    return sentences


def risk(found: RiverLoads) -> str:
    """The sentence on unsampled floods, for the series whose load rests most on extrapolation."""
    series = max(found.series, key=lambda one: one.estimated["share_above_sampled_flow"].fillna(0).max())
    sentences = _unsampled_floods(series)
    if sentences and len(found.series) > 1:
        return tr("{name}: {value}", name=series_title(series), value=sentences[0])
    return sentences[0] if sentences else ""


def _withheld(series: SeriesLoads) -> list[str]:
    """A sentence for each kind of reason, with the latest year's in full."""
    by_code: dict[str, list[int]] = {}
    for year, why in series.withheld.items():
        by_code.setdefault(why.code, []).append(year)
    return [
        tr_plural(
            "{years} has no load. {why}",
            "{years} have no load. In {year}: {why}",
            len(years),
            years=listed(map(str, years), 5),
            year=years[-1],
            why=series.withheld[years[-1]],
        )
        for years in by_code.values()
    ]


def _unsampled_floods(series: SeriesLoads) -> list[str]:
    years = series.estimated
    flooded = years["year"][years["share_above_sampled_flow"] > MUCH_UNSAMPLED].tolist()
    if not flooded:
        return []
    return [
        tr(
            "In {years}, up to {share} of the load passed at flows that were never sampled, so that part is "
            "extrapolated. Sample a flood of over {flow} to check it.",
            years=listed(map(str, flooded), 4),
            share=percent(years["share_above_sampled_flow"].max()),
            flow=amount(series.samples["flow"].max(), "m³/s"),
        )
    ]


def _few_samples(series: SeriesLoads, asked_method: str) -> list[str]:
    counts = {"count": len(series.samples), "measured": int((series.samples["censor"] == DETECTED).sum())}
    if series.method != asked_method:
        sentence = tr(
            "With {count} samples, {measured} of them not censored, the record supports only a simple method: "
            "{method}, which gives no interval.",
            method=tr(METHODS[series.method]),
            **counts,
        )
        return [sentence]
    if series.method == "auto" and "wrtds" not in series.kg_by_method:
        return [
            tr(
                "With {count} samples, {measured} of them not censored, there is no flow-normalised load. WRTDS needs "
                "{least} and {least_measured}.",
                least=NEEDS["wrtds"].samples,
                least_measured=NEEDS["wrtds"].measured,
                **counts,
            )
        ]
    if series.method not in LOCAL_METHODS and series.years["flow_normalised_kg"].isna().all():
        return [
            tr(
                "There is no flow-normalised load, since much of the record's water passed in unsampled floods, in "
                "years that have no load."
            )
        ]
    is_standard = counts["count"] >= STANDARD_WRTDS.samples and counts["measured"] >= STANDARD_WRTDS.measured
    if is_standard or series.method in LOCAL_METHODS:
        return []
    return [
        tr(
            "With {count} samples, {measured} of them not censored, WRTDS and the flow-normalised load are smoother "
            "than the standard, which asks for {least} and {least_measured}.",
            least=STANDARD_WRTDS.samples,
            least_measured=STANDARD_WRTDS.measured,
            **counts,
        )
    ]


def flow_source(series: SeriesLoads) -> str:
    source = series.flow
    names = {
        "station": station_in_words(series.station),
        "gauge": station_in_words(source.gauge),
        "ratio": source.area_ratio,
    }
    if source.gauge == series.station:
        return tr("{station} uses its own flow.", **names)
    if source.area_ratio == 1:
        return tr("{station} uses the flow of {gauge}, not scaled by catchment area.", **names)
    return tr("{station} uses the flow of {gauge} times {ratio:.3g}, the ratio of their catchment areas.", **names)


def methods(found: RiverLoads) -> list[tuple[str, str]]:
    loads = tr(
        "A year's load is the sum of its days' concentration times flow. Gaps of up to a week in the flow are "
        "filled, and a year with a longer gap gets no load. Nor does a year with no sample, or with much of its water "
        "in seasons or at flows that the samples do not cover. Where non-detects leave the load open, only its bounds "
        "are given."
    )
    used = dict.fromkeys(series.method for series in found.series)
    made = [(tr("Loads"), loads)] if set(used) != {VISITS} else []
    made += [(tr(METHOD_TITLES[method]), tr(_ABOUT[method])) for method in used]
    if len(found.series) == 1:
        made.append((tr("Flow"), flow_source(found.series[0])))
    if any(series.years["flow_normalised_kg"].notna().any() for series in found.series):
        normalised = tr(
            "Each day's WRTDS estimate is averaged over that calendar day's flows in all years, which removes wet "
            "and dry years. The 90% interval of its change comes from fitting again without each year's samples in "
            "turn (a jackknife)."
        )
        made.append((tr("Flow-normalised load"), normalised))
    return made
