"""A whole comparison, of one series or of many."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from wqdesk.analysis.comparison import Comparison, SeriesComparison
from wqdesk.data.names import counted
from wqdesk.language import listed
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.presentation.colours import GOOD, WARNING
from wqdesk.presentation.views import Section, View
from wqdesk.views import compare_series as one
from wqdesk.views import compare_words as words
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column, stacked

_FULL_DETAIL = 8
"""With more series than this, a report charts each one's predictions only."""


def _lead_columns(series: Sequence[SeriesComparison]) -> list:
    return [
        column("Station", [one.station for one in series]),
        column("Parameter", [one.parameter.name for one in series]),
    ]


def recommendations_view(comparison: Comparison) -> View:
    done = [series for series in comparison.series if series.recommended]
    best = [series.result_of(series.recommended) for series in done]
    skills = [result.skill.get("seasonal-mean") for result in best]
    fills = column("", [GOOD if skill and skill.lower > 0 else WARNING for skill in skills]).values
    return titled_view(
        "Recommendations",
        [
            *_lead_columns(done),
            column("Model", [MODELS[result.model].title for result in best]),
            one.score_columns([result.scores for result in best], "")[0],
            column("Unit", [series.parameter.unit for series in done]),
            column("Against seasonal mean", [words.skill_words(skill) for skill in skills], fills=fills),
            *one.score_columns([result.scores for result in best], "")[1:],
            column(
                "Coverage", [result.coverage for result in best], "percent", tip="Test values inside the 90% interval."
            ),
        ],
        "The recommended model of each station and parameter, with its scores on the test period.",
    )


def references_view(comparison: Comparison) -> View:
    """Paper A's Table 2."""
    series = comparison.series
    return titled_view(
        "References",
        [
            *_lead_columns(series),
            column("References", [", ".join(one.references) for one in series]),
            column(
                "Their R",
                [", ".join("none" if math.isnan(r) else f"{r:.3f}" for r in one.reference_r) for one in series],
            ),
            column("Test period from", [words.test_start(one) for one in series], "date"),
            column("Scored", [one.scored.sum() for one in series], "count"),
        ],
        "Each virtual station's references, with their correlation to it in the training years.",
    )


def skipped_view(comparison: Comparison) -> View:
    skipped = comparison.skipped
    return titled_view(
        "Not judged",
        [
            column("Station", [skip.station for skip in skipped]),
            column("Parameter", [skip.parameter.name for skip in skipped]),
            column("Because", [skip.reason for skip in skipped]),
        ],
        "Series that are too short, constant or mostly non-detects.",
    )


def explanation_view(series: SeriesComparison) -> View:
    lines = [words.why_recommended(series), *words.explanation(series), *words.caveats(series)]
    return titled_view(
        "Explanation",
        [column("In words", [line for line in lines if line])],
        "Why this model, what it leans on, and where it errs.",
    )


def of_every_series(
    comparison: Comparison, build: Callable[[SeriesComparison], View], even_failed: bool = False
) -> View:
    views = [
        ({"Station": series.station, "Parameter": series.parameter.name, "Unit": series.parameter.unit}, build(series))
        for series in comparison.series
        if series.models or even_failed
    ]
    return stacked([part for part in views if len(part[1])] or [({}, titled_view("", []))])


def all_models_view(comparison: Comparison) -> View:
    return of_every_series(comparison, lambda series: one.models_view(series, comparison.unavailable), even_failed=True)


def evidence(comparison: Comparison) -> list[View]:
    def names(series: SeriesComparison) -> list[str]:
        return [result.model for result in series.models]

    details = [
        of_every_series(comparison, build)
        for build in (
            one.trial_means_view,
            one.trials_view,
            lambda series: one.tuning_view(series, names(series)),
            lambda series: one.variogram_view(series, names(series), comparison.distance_kind),
        )
    ]
    if len(comparison.series) > _FULL_DETAIL:
        details = [replace(view, charts=()) for view in details]
    else:
        details.insert(0, of_every_series(comparison, lambda series: one.errors_view(series, series.recommended)))
    return [
        all_models_view(comparison),
        of_every_series(comparison, lambda series: one.predictions_view(series, [series.recommended])),
        of_every_series(comparison, explanation_view),
        references_view(comparison),
        *details,
        skipped_view(comparison),
    ]


def answer(comparison: Comparison) -> list[str]:
    series, skipped = comparison.series, comparison.skipped
    if not series:
        return [f"{skip.parameter.name} at {skip.station} cannot be judged: {skip.reason}." for skip in skipped[:3]]
    if len(series) == 1 and not skipped:
        return [line for line in (words.conclusion(series[0]), words.why_recommended(series[0])) if line]
    done = [one for one in series if one.recommended]
    skills = [one.result_of(one.recommended).skill.get("seasonal-mean") for one in done]
    chosen = [
        f"{MODELS[name].title} for {count}" for name, count in Counter(one.recommended for one in done).most_common()
    ]
    lines = [
        f"{counted(len(series), 'series')} compared, each with its station closed alone. For "
        f"{sum(bool(skill and skill.lower > 0) for skill in skills)} "
        "the recommended model clearly beats the seasonal mean."
    ]
    lines += [f"Recommended: {listed(chosen, 5)}."] * bool(chosen)
    return lines + [f"{counted(len(skipped), 'series')} could not be judged."] * bool(skipped)


def caveats(comparison: Comparison) -> list[str]:
    found = ["Distances are straight lines, not along the river."] * (comparison.distance_kind == "straight-line")
    if len(comparison.series) == 1:
        return words.caveats(comparison.series[0]) + found
    narrow = [s for s in comparison.series if s.recommended and s.result_of(s.recommended).coverage < 0.8]
    text = f"The 90% interval held under 80% of the test values for {listed([words.name_of(s) for s in narrow], 4)}."
    return [text] * bool(narrow) + found


def comparison_section(comparison: Comparison) -> Section:
    single = len(comparison.series) == 1
    views = evidence(comparison) if single else [recommendations_view(comparison), *evidence(comparison)]
    lines = answer(comparison) + (words.explanation(comparison.series[0]) if single else [])
    subject = words.name_of(comparison.series[0]) if single else "each station"
    return Section(
        "Compare",
        f"Which model would best stand in for {subject}?",
        lines,
        views,
        caveats(comparison),
        words.settings_lines(comparison.settings),
    )
