"""A comparison in the analyst's words."""

import math

import numpy as np

from wqdesk.analysis.comparison import CompareSettings, SeriesComparison
from wqdesk.data.names import counted
from wqdesk.data.panel import period_dates
from wqdesk.engine.statistics.scores import Skill
from wqdesk.language import listed
from wqdesk.models.virtual_station.registry import DEFAULT, MODELS
from wqdesk.presentation.numbers import amount, format_value

NO_DIFFERENCE = "no clear difference"


def name_of(series: SeriesComparison) -> str:
    return f"{series.parameter.name} at {series.station}"


def skill_words(skill: Skill | None) -> str:
    if skill is None or math.isnan(skill.value):
        return ""
    verdict = "better" if skill.lower > 0 else "worse" if skill.upper < 0 else NO_DIFFERENCE
    return f"{verdict}: {skill.value:+.0%} ({skill.lower:+.0%} to {skill.upper:+.0%})"


def conclusion(series: SeriesComparison) -> str:
    if not series.recommended:
        return "" if series.models else f"No model could estimate {name_of(series)}."
    result = series.result_of(series.recommended)
    text = (
        f"For {name_of(series)}, use {MODELS[result.model].title}: "
        f"over {counted(int(series.scored.sum()), f'test {series.period}')} "
        f"its typical error (RMSE) was {amount(result.scores.rmse, series.parameter.unit)}"
    )
    seasonal = result.skill.get("seasonal-mean")
    if seasonal is None or math.isnan(seasonal.value):
        return f"{text}."
    if seasonal.lower > 0:
        return f"{text}, {seasonal.value:.0%} less than the seasonal mean's."
    return f"{text}, not clearly less than the seasonal mean's. The other stations say little about this one."


def why_recommended(series: SeriesComparison) -> str:
    if not series.rival or series.lead is None:
        return ""
    title, rival = MODELS[series.recommended].title, MODELS[series.rival].title
    if series.lead.lower > 0:
        text = f"Within the training years {title} had {series.lead.value:.0%} less error than {rival}."
    elif series.lead.upper < 0 and series.recommended == DEFAULT:
        text = f"Within the training years {rival} was ahead, but not by enough to displace {title}, the safer choice."
    else:
        text = f"Within the training years there was {NO_DIFFERENCE} between {title} and {rival}."
    if series.models[0].model != series.recommended:
        top = MODELS[series.models[0].model].title
        text += f" {top} did best on the test years, but picking the winner afterwards would flatter its score."
    return text


def explanation(series: SeriesComparison) -> list[str]:
    found, unit = series.explanation, series.parameter.unit
    if found is None:
        return []
    leanings = [f"{name} ({share:.0%})" for name, share in found.leans_on if share >= 0.05][:5]
    leans = (
        f"Beyond the season, the estimate leans on {listed(leanings)}."
        if leanings
        else "The estimate follows the season alone."
    )
    high = (
        f"At high values ({amount(found.high_from, unit)} and above) it runs {amount(abs(found.high_bias), unit)} too "
        f"{'high' if found.high_bias > 0 else 'low'} on average, "
        f"with a typical error of {amount(found.high_rmse, unit)} "
        f"against {amount(found.other_rmse, unit)} at other values."
    )
    shift, lower, upper = found.drift
    drift = "Its error shows no clear drift over the test period."
    if lower > 0 or upper < 0:
        drift = (
            f"Its error drifts: estimates run {amount(abs(shift), unit)} {'higher' if shift > 0 else 'lower'}, against "
            "the measurements, in the second half of the test period than in the first. Plan check samples."
        )
    return [leans, high, drift]


def caveats(series: SeriesComparison) -> list[str]:
    measured, found = ~np.isnan(series.observed), []
    if share := series.non_detects[measured].mean():
        found.append(f"{max(share, 0.01):.0%} of the results are non-detects, counted as half their limit.")
        limits = 2 * series.observed[series.non_detects == 1]
        if len(limits) and limits.max() > 1.01 * limits.min():
            span = f"{limits.min():g} to {limits.max():g} {series.parameter.unit}".strip()
            found.append(f"The detection limit changes over the years ({span}), which can look like a trend.")
    if outside := int(series.outside.sum()):
        found.append(
            f"In {counted(outside, series.period)} a reference was outside its training range; "
            "those estimates are marked."
        )
    if series.recommended and (coverage := series.result_of(series.recommended).coverage) < 0.8:
        found.append(f"The 90% interval held only {coverage:.0%} of the test values.")
    if series.scored.sum() < 20:
        found.append(f"The scores rest on only {counted(int(series.scored.sum()), series.period)}.")
    return found


def test_start(series: SeriesComparison) -> np.datetime64:
    return period_dates(series.steps[series.start :], series.period)[0]


def settings_lines(settings: CompareSettings) -> list[tuple[str, str]]:
    tuning = settings.tuning
    test_from = format_value(settings.test_from, "date") if settings.test_from else "the last 30% of each record"
    return [
        ("Stations", ", ".join(settings.stations) or "all"),
        ("Parameters", ", ".join(settings.parameters) or "all"),
        ("References", ", ".join(settings.references) or "the three best correlated in the training years"),
        ("Models", ", ".join(settings.models) or "all that the data allow"),
        ("Test period from", test_from),
        ("Seed", str(tuning.seed)),
        ("Trials", str(tuning.trials)),
        ("Search", tuning.search),
        (
            "WELM weights",
            f"the {'inverse of the ' * (tuning.season_weights == 'inverse')}quarter's share of the samples",
        ),
        ("Auto-encoders", f"{tuning.noise} noise at {tuning.noise_level:g}, C = {tuning.encoder_c:g}"),
        ("Genetic search", f"{tuning.population} individuals, {tuning.generations} generations"),
    ]
