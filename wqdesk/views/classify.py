"""The comparison of classifiers."""

import math

import numpy as np

from wqdesk.analysis.classify import Classification, ClassifierResult
from wqdesk.analysis.labels import SPLITS
from wqdesk.engine.statistics.confusion import Confusion, area_under_roc, roc_curve
from wqdesk.engine.statistics.folds import thinned
from wqdesk.language import listed
from wqdesk.models.classifier.registry import CLASSIFIERS
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BLUE, GOOD, GREY, PALETTE
from wqdesk.presentation.columns import Column, texts_where
from wqdesk.presentation.numbers import percent
from wqdesk.presentation.views import Section, View
from wqdesk.views.pca import pca_views
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column

_ROC_POINTS = 200


def _accuracy_columns(confusions: list[Confusion], gaps: int = 0) -> list[Column]:
    about = {
        "balanced_accuracy": ("Balanced accuracy", "The mean of the two classes' accuracies. Guessing gives 50%."),
        "polluted_accuracy": ("Polluted, called right", "The share of polluted samples that were caught."),
        "clean_accuracy": ("Clean, called right", "The share of clean samples that raised no alarm."),
        "accuracy": ("Overall accuracy", "The share of all samples called right. It flatters when one class is rare."),
    }
    return [
        column(name, [getattr(one, key) for one in confusions] + [math.nan] * gaps, "percent", tip=tip)
        for key, (name, tip) in about.items()
    ]


def classifiers_view(found: Classification) -> View:
    results, gaps, prevalence = found.models, len(found.failures), float(found.positive.mean())
    status = ["recommended", *[""] * (len(results) - 1), *["failed"] * gaps]
    fills = np.array([GOOD, *[""] * (len(status) - 1)], object)

    def numbers(values: list[float]) -> list[float]:
        return values + [math.nan] * gaps

    return titled_view(
        "Classifiers",
        [
            column(
                "Model",
                [CLASSIFIERS[name].title for name in [*(r.model for r in results), *found.failures]],
                fills=fills,
            ),
            column("Status", status, fills=fills),
            *_accuracy_columns([result.confusion for result in results], gaps),
            column(
                "Precision",
                numbers([r.confusion.precision(prevalence) for r in results]),
                "percent",
                tip="The share of alarms that are true, at the real share of polluted samples.",
            ),
            column(
                "ROC area",
                numbers([area_under_roc(found.truth, r.scores) for r in results]),
                "ratio",
                tip="How well the scores rank polluted above clean; 1 is perfect.",
            ),
            column(
                "Single trials",
                numbers([r.trial_accuracy.mean() for r in results]),
                "percent",
                tip="The mean balanced accuracy of single trials.",
            ),
            column(
                "Their spread",
                numbers([r.trial_accuracy.std(ddof=1) if len(r.trial_accuracy) > 1 else math.nan for r in results]),
                "percent",
            ),
            column("Settings", [*(result.chosen for result in results), *found.failures.values()]),
        ],
        f"Every sample is called while it is held out: {SPLITS[found.settings.split]}.",
    )


def _by_fold(found: Classification, result: ClassifierResult) -> list[tuple[np.ndarray, np.ndarray]]:
    return [
        (found.truth[found.folds == fold], result.scores[found.folds == fold])
        for fold in range(len(found.training_sizes))
    ]


def repeats_view(found: Classification) -> View:
    """Paper B's Table 2."""
    rows = [(r, fold, truth, scores) for r in found.models for fold, (truth, scores) in enumerate(_by_fold(found, r))]
    return titled_view(
        "By repeat",
        [
            column("Model", [CLASSIFIERS[result.model].title for result, *_ in rows]),
            column("Repeat", [fold + 1 for _, fold, *_ in rows], "count"),
            column("Training samples", [found.training_sizes[fold] for _, fold, *_ in rows], "count"),
            column("Test samples", [len(truth) for *_, truth, _ in rows], "count"),
            *_accuracy_columns([Confusion.of(truth, scores > 0.5) for *_, truth, scores in rows]),
        ],
        "Accuracy in each fold or repeat. A blank means that it held out none of that class.",
    )


def genetic_views(found: Classification) -> list[View]:
    """Paper B's Table 3 and Fig. 2, the search's progress, and the trial of hidden nodes."""
    results, views = {result.model: result for result in found.models}, []
    repeats = np.arange(len(found.training_sizes)) + 1
    if {"bpnn", "ga-bpnn"} <= results.keys():
        columns = [column("Repeat", repeats, "count")]
        sides = {"with GA": "ga-bpnn", "without GA": "bpnn"}
        folds = {side: _by_fold(found, results[model]) for side, model in sides.items()}
        columns += [
            column(f"Accuracy {side}", [((s > 0.5) == t).mean() for t, s in folds[side]], "percent") for side in sides
        ]
        columns += [column(f"MSE {side}", [((s - t) ** 2).mean() for t, s in folds[side]], "number") for side in sides]
        charts = [
            Chart(
                f"{score} with and without the GA",
                "Repeat",
                score,
                tuple(
                    Trace(
                        side.capitalize().replace("ga", "GA"),
                        "Repeat",
                        f"{score} {side}",
                        "estimate",
                        CLASSIFIERS[model].colour,
                    )
                    for side, model in sides.items()
                ),
            )
            for score in ("Accuracy", "MSE")
        ]
        views.append(
            titled_view("GA gain", columns, "Overall accuracy and mean squared error on the held-out samples.", charts)
        )
    if "ga-bpnn" in results and (history := results["ga-bpnn"].generations) is not None:
        columns = [column("Generation", np.arange(history.shape[1]) + 1, "count")]
        columns += [
            column(f"Repeat {repeat}", errors, "number") for repeat, errors in zip(repeats, history, strict=True)
        ]
        traces = tuple(Trace(one.title, "Generation", one.key, "line", PALETTE[i]) for i, one in enumerate(columns[1:]))
        chart = Chart("The genetic search's progress", "Generation", "Best training MSE", traces)
        views.append(
            titled_view(
                "GA progress", columns, "The best individual's training error, averaged over the trials.", [chart]
            )
        )
    if found.node_trial is not None:
        columns = [
            column("Hidden nodes", found.node_trial[:, 0], "count"),
            column("Validation MSE", found.node_trial[:, 1], "number"),
        ]
        trace = Trace("", "Hidden nodes", "Validation MSE", "estimate", CLASSIFIERS["bpnn"].colour)
        chart = Chart("Trial of hidden-node counts", "Hidden nodes", "Validation MSE", (trace,))
        views.append(
            titled_view("Hidden nodes", columns, "√(inputs + outputs) + a nodes, for a from 1 to 10.", [chart])
        )
    return views


def confusion_view(found: Classification) -> View:
    titles = [CLASSIFIERS[result.model].title for result in found.models]
    counts = np.reshape([result.confusion for result in found.models], (-1, 2))
    return titled_view(
        "Confusion",
        [
            column("Model", np.repeat(titles, 2)),
            column("The sample was", ["polluted", "clean"] * len(titles)),
            column("Called polluted", counts[:, 0], "count", fills=np.array([GOOD, ""] * len(titles), object)),
            column("Called clean", counts[:, 1], "count", fills=np.array(["", GOOD] * len(titles), object)),
        ],
        "Held-out samples, by what they were and what each model called them.",
    )


def roc_view(found: Classification) -> View:
    curves, traces, start = (
        [np.array([[0.0, 1.0], [0.0, 1.0]])],
        [Trace("Guessing", "False alarms", "Caught", "dashed", GREY, slice(2))],
        2,
    )
    for result in found.models:
        curve = np.array(roc_curve(found.truth, result.scores))
        curves.append(curve[:, thinned(curve.shape[1], _ROC_POINTS)])
        model, rows = CLASSIFIERS[result.model], slice(start, start := start + curves[-1].shape[1])
        traces.append(Trace(model.title, "False alarms", "Caught", "line", model.colour, rows))
    names = np.repeat([trace.name for trace in traces], [curve.shape[1] for curve in curves])
    x, y = np.concatenate(curves, axis=1)
    chart = Chart(
        "ROC curve", "Share of clean samples that raise an alarm", "Share of polluted samples caught", tuple(traces)
    )
    return titled_view(
        "ROC",
        [column("Model", names), column("False alarms", x, "ratio"), column("Caught", y, "ratio")],
        "",
        [chart],
        chart_only=True,
    )


def importance_view(found: Classification) -> View:
    order = np.argsort(-found.importance, kind="stable")
    columns = [
        column("Indicator", np.array(found.indicators, object)[order]),
        column("Accuracy lost", found.importance[order], "percent"),
    ]
    chart = Chart(
        "Which indicators matter",
        "Balanced accuracy lost",
        "Indicator",
        (Trace("", "Accuracy lost", "Indicator", "bars", BLUE),),
    )
    note = "The balanced accuracy that the recommended model loses on held-out samples when an indicator is shuffled."
    return titled_view("Indicators", columns, note, [chart])


def calls_view(found: Classification) -> View:
    samples = found.samples.iloc[found.held_out]
    return titled_view(
        "Held-out calls",
        [
            column("Station", samples["station"].array),
            column("Date", samples["time"], "date"),
            column("Source row", samples["row"] + 1, "exact"),
            column("Repeat", found.folds + 1, "count"),
            column("Label", texts_where(found.truth, "polluted", "clean")),
            *(column(f"{CLASSIFIERS[r.model].title} score", r.scores, "ratio", estimate=True) for r in found.models),
        ],
        "A score above 0.5 is a call of polluted.",
    )


def classification_section(found: Classification) -> Section:
    best, settings, prevalence = found.models[0], found.settings, float(found.positive.mean())
    confusion = best.confusion
    answer = [
        f"{CLASSIFIERS[best.model].title} does best, with a balanced accuracy of {confusion.balanced_accuracy:.1%} on "
        f"held-out samples: it catches {percent(confusion.polluted_accuracy)} of polluted samples and clears "
        f"{percent(confusion.clean_accuracy)} of clean ones."
    ]
    if not math.isnan(precision := confusion.precision(prevalence)):
        answer.append(
            f"With {percent(prevalence)} of the {len(found.positive):,} samples polluted, "
            f"{percent(precision)} of its alarms are true."
        )
    accuracy = {result.model: result.confusion.balanced_accuracy for result in found.models}
    if {"bpnn", "ga-bpnn"} <= accuracy.keys():
        gain = 100 * (accuracy["ga-bpnn"] - accuracy["bpnn"])
        answer.append(f"The genetic search changes the network's balanced accuracy by {gain:+.1f} points.")
    caveats = ["That is little better than guessing. Do not rely on these calls."] * (confusion.balanced_accuracy < 0.6)
    caveats += ["A random split flatters: samples from one station are near copies."] * (settings.split == "paper")
    caveats += found.notes
    labels = (
        f"{settings.grading.standard.title}" if settings.grading else f"{settings.label} = {listed(settings.positive)}"
    )
    tuning = settings.tuning
    lines = [
        ("Labels", labels),
        ("Inputs", ", ".join(found.indicators)),
        ("Recipe", settings.recipe),
        ("Validation", SPLITS[settings.split]),
        ("Hidden nodes", f"√(inputs + 1) + {settings.extra_nodes or 'a, found by trial'}"),
        ("Seed", str(tuning.seed)),
        ("Trials", str(tuning.trials)),
        ("Genetic search", f"{tuning.population} individuals, {tuning.generations} generations"),
    ]
    views = [
        classifiers_view(found),
        repeats_view(found),
        confusion_view(found),
        roc_view(found),
        importance_view(found),
    ]
    views += [*genetic_views(found), *pca_views(found), calls_view(found)]
    return Section("Classify", "Can a classifier tell whether a sample is polluted?", answer, views, caveats, lines)
