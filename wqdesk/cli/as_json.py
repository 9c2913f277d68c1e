"""Results as JSON. docs/command-line.md lists the keys."""

from typing import Any

import msgspec
import numpy as np
import pandas as pd

from wqdesk.analysis.classify import Classification
from wqdesk.analysis.comparison import Comparison, ModelResult, SeriesComparison
from wqdesk.analysis.correlate import Correlations
from wqdesk.analysis.estimate import Estimation
from wqdesk.analysis.grade import NOT_MEASURED, UNCLEAR, Grading
from wqdesk.analysis.plan import Plan
from wqdesk.analysis.screen import Screening
from wqdesk.analysis.suggest import Suggestion
from wqdesk.cli.results_csv import Field, iso_dates
from wqdesk.data.network import RiverNetwork
from wqdesk.data.panel import Period, period_dates
from wqdesk.engine.preparation.pca import components_kept
from wqdesk.engine.statistics.scores import Scores
from wqdesk.views import compare_words
from wqdesk.views.grade import item_names
from wqdesk.views.screen import calls

Json = dict[str, Any]


def dumps(data: Any) -> str:
    """msgspec writes NaN as null."""
    return msgspec.json.encode(data, enc_hook=lambda array: array.tolist()).decode()


def _records(**columns: Any) -> list[Json]:
    lists = [values.tolist() if hasattr(values, "tolist") else values for values in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def _period_dates(steps: np.ndarray, period: Period) -> list[str]:
    return iso_dates(period_dates(steps, period), np.full(len(steps), period == "hour"))


def _visits(samples: pd.DataFrame) -> Json:
    dates = iso_dates(samples["time"].to_numpy(), samples["timed"].to_numpy())
    return {"row": samples["row"] + 1, "station": samples["station"], "date": dates}


def _flagged(flags: np.ndarray, names: list[str]) -> list[list[str]]:
    return [[name for name, flag in zip(names, row, strict=True) if flag] for row in flags.tolist()]


def results(fields: dict[str, Field]) -> Json:
    return {
        "results": _records(**{name: np.array(field.distinct, object)[field.codes] for name, field in fields.items()})
    }


def correlations(found: Correlations) -> Json:
    about = {"parameter": found.parameter.name, "method": found.method}
    return about | {"stations": found.stations, "r": found.r, "pairs": found.pairs}


def distances(network: RiverNetwork) -> Json:
    about = {"snap_metres": network.snap_metres, "warnings": network.warnings}
    return {"stations": network.stations, "kind": network.kind, "km": network.km} | about


def _model(series: SeriesComparison, result: ModelResult) -> Json:
    return result.scores._asdict() | {
        "coverage": result.coverage,
        "validation_rmse": result.validation_rmse,
        "skill": {rival: skill._asdict() for rival, skill in result.skill.items()},
        "trials": dict(zip(Scores._fields, result.trial_scores.T, strict=True)),
        "candidates": result.details.candidates,
        "settings": result.details.chosen,
        "notes": result.details.notes,
        "predictions": _records(
            date=_period_dates(series.steps[series.start :], series.period),
            observed=series.observed[series.start :],
            predicted=result.predicted,
            lower=result.lower,
            upper=result.upper,
            scored=series.scored,
            outside_range=series.outside,
            reference_missing=series.missing,
        ),
    }


def comparison(found: Comparison) -> Json:
    return {
        "results": [
            {
                "station": series.station,
                "parameter": series.parameter.name,
                "unit": series.parameter.unit,
                "references": series.references,
                "recommended": series.recommended or None,
                "scored": int(series.scored.sum()),
                "explanation": compare_words.explanation(series),
                "caveats": compare_words.caveats(series),
                "models": {result.model: _model(series, result) for result in series.models}
                | {name: {"error": why} for name, why in series.failures.items()},
            }
            for series in found.series
        ],
        "skipped": [{"station": s.station, "parameter": s.parameter.name, "reason": s.reason} for s in found.skipped],
        "needs_network": found.unavailable,
    }


def plan(found: Plan, suggestion: Suggestion | None) -> Json:
    verdicts = [
        {
            "station": v.station,
            "parameter": v.parameter.name,
            "unit": v.parameter.unit,
            "verdict": v.outcome,
            "reason": v.reason,
            "references": v.references,
            "depends_on": v.depends_on,
            "model": v.model or None,
            "rmse": v.rmse,
            "tolerance": v.tolerance.words(v.parameter.unit),
            "tested": v.tested,
            "within": v.within,
            "lower_bound": v.lower_bound,
            "breaches": v.breaches,
            "missed": v.missed,
        }
        for v in found.verdicts
    ]
    closed = list(dict.fromkeys(stop.station for stop in found.settings.stops))
    return {"closed": closed, "verdicts": verdicts} | ({"suggestions": suggestion.steps} if suggestion else {})


def estimation(found: Estimation) -> Json:
    estimates = [
        {"station": one.verdict.station, "parameter": one.verdict.parameter.name, "unit": one.verdict.parameter.unit}
        | row
        for one in found.series
        for row in _records(
            date=_period_dates(one.steps, found.period),
            predicted=one.predicted,
            lower=one.lower,
            upper=one.upper,
            check=one.checks,
            warnings=one.warnings,
        )
    ]
    review = [
        {"station": s.verdict.station, "parameter": s.verdict.parameter.name, "reason": s.review}
        for s in found.series
        if s.review
    ]
    return {"estimates": estimates, "review": review}


def grading(found: Grading, ccme: bool) -> Json:
    names, graded = item_names(found), found.grades >= 0
    samples = _records(
        **_visits(found.samples),
        grade=np.array([*found.settings.standard.grades, None], object)[found.grades],
        index=found.points,
        polluted=np.array([False, True, None])[np.where(graded, found.polluted, -1)],
        decided_by=_flagged(found.deciding, names),
        items=(found.classes >= 0).sum(axis=1),
        unclear=_flagged(found.classes == UNCLEAR, names),
        not_measured=_flagged(found.classes == NOT_MEASURED, names),
    )
    matches = [
        {"item": m.item.name, "parameter": m.parameter and m.parameter.name, "note": m.note} for m in found.matches
    ]
    return {"standard": found.settings.standard.title, "matches": matches, "samples": samples} | (
        {"ccme": found.ccme} if ccme else {}
    )


def classification(found: Classification, screening: Screening | None) -> Json:
    prevalence, names = float(found.positive.mean()), [parameter.name for parameter in found.trained.inputs]
    scores = ("accuracy", "balanced_accuracy", "polluted_accuracy", "clean_accuracy")
    models = {
        result.model: {name: getattr(result.confusion, name) for name in scores}
        | {
            "precision": result.confusion.precision(prevalence),
            "settings": result.chosen,
            "trials": result.trial_accuracy,
        }
        for result in found.models
    }
    called = _records(**{result.model: result.scores > 0.5 for result in found.models})
    samples = _records(
        **_visits(found.samples.iloc[found.held_out]), fold=found.folds, label=found.truth, called=called
    )
    data = {
        "recommended": found.models[0].model,
        "components": components_kept(found.pca.eigenvalues),
        "eigenvalues": found.pca.eigenvalues,
        "inputs": names,
        "importance": found.importance,
        "notes": found.notes,
        "models": models | {name: {"error": why} for name, why in found.failures.items()},
        "samples": sorted(samples, key=lambda sample: sample["row"]),
    }
    if screening:
        data["threshold"] = screening.threshold
        data["new_samples"] = _records(
            **_visits(screening.samples),
            probability=screening.probabilities,
            call=calls(screening),
            outside_range=_flagged(screening.outside, names),
            missing=_flagged(screening.missing, names),
        )
    return data
