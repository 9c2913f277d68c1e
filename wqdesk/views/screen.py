"""Early warning: calls on new samples."""

import numpy as np

from wqdesk.analysis.screen import Screening, TrainedClassifier
from wqdesk.data.names import counted
from wqdesk.models.classifier.registry import CLASSIFIERS
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BAD, BLUE, RED, WARNING
from wqdesk.presentation.columns import names_where, texts_where
from wqdesk.presentation.views import Section, View
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column


def calls(screening: Screening) -> np.ndarray:
    called = np.where(screening.probabilities > screening.threshold, "polluted", "clean")
    return np.where(np.isnan(screening.probabilities), "no inputs", called)


def screening_view(screening: Screening) -> View:
    names, called = [parameter.name for parameter in screening.trained.inputs], calls(screening)
    return titled_view(
        "Early warning",
        [
            column("Station", screening.samples["station"].array),
            column("Date", screening.samples["time"], "date"),
            column(
                "Probability",
                screening.probabilities,
                "percent",
                tip="The chance that the sample is polluted.",
                estimate=True,
            ),
            column("Call", called, fills=texts_where(called == "polluted", BAD)),
            column(
                "Outside the training range",
                names_where(screening.outside, names),
                fills=texts_where(screening.outside.any(axis=1), WARNING),
            ),
            column("Missing, and filled in", names_where(screening.missing, names)),
            column("Source row", screening.samples["row"] + 1, "exact"),
        ],
        "The worst first. These are a classifier's calls, not laboratory results.",
    )


def threshold_words(trained: TrainedClassifier, threshold: float) -> str:
    found = trained.alarms_at(threshold)
    return (
        f"On the held-out samples a threshold of {threshold:.1%} misses {found.missed:,} of "
        f"{found.caught + found.missed:,} polluted, and raises {counted(found.false_alarms, 'false alarm')} among "
        f"{found.false_alarms + found.cleared:,} clean."
    )


def thresholds_view(trained: TrainedClassifier) -> View:
    thresholds = np.arange(2, 100, 2) / 100
    found = [trained.alarms_at(threshold) for threshold in thresholds]
    traces = (
        Trace("Missed", "Threshold", "Missed", "line", RED),
        Trace("False alarms", "Threshold", "False alarms", "line", BLUE),
    )
    return titled_view(
        "Thresholds",
        [
            column("Threshold", thresholds, "percent"),
            column("Missed", [one.missed for one in found], "count"),
            column("False alarms", [one.false_alarms for one in found], "count"),
        ],
        "What each threshold would have done with the held-out samples.",
        [Chart("Missed and false alarms", "Threshold", "Samples", traces)],
    )


def screening_section(screening: Screening) -> Section:
    polluted, outside = int((calls(screening) == "polluted").sum()), int(screening.outside.any(axis=1).sum())
    answer = [
        f"{CLASSIFIERS[screening.trained.model].title} calls {polluted:,} of the "
        f"{counted(len(screening.samples), 'sample')} in {screening.source} polluted.",
        threshold_words(screening.trained, screening.threshold),
    ]
    caveats = [f"{counted(outside, 'sample')} had an input outside the training range."] * bool(outside)
    settings = [("New samples", screening.source), ("Threshold", f"{screening.threshold:.1%}")]
    views = [screening_view(screening), thresholds_view(screening.trained)]
    return Section("Warning", "Which of the new samples look polluted?", answer, views, caveats, settings)
