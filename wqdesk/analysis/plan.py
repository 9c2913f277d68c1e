"""Can these stations close together? A verdict for each station and parameter, with its reason."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from msgspec import Struct

from wqdesk.analysis.compare import Closure, compare_closures
from wqdesk.analysis.comparison import CompareSettings, Comparison, SeriesComparison
from wqdesk.analysis.tolerances import Limit, Tolerance
from wqdesk.data.measurements import ABOVE, BELOW
from wqdesk.data.names import counted, find_name
from wqdesk.data.panel import Panel, Series, analysed_results, period_steps
from wqdesk.data.parameters import Parameter, find_parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.runtime.progress import Progress, no_progress

NEEDED_SHARE = 0.9
NEEDED_BOUND = 0.8
Outcome = Literal["estimate", "keep", "insufficient"]


class Stop(NamedTuple):
    station: str
    parameter: str = ""
    """Empty for all of them."""


@dataclass(frozen=True)
class PlanSettings:
    stops: tuple[Stop, ...] = ()
    tolerances: dict[str, str] = field(default_factory=dict)
    """By parameter, as typed. Those not given take their usual tolerance."""
    limits: dict[str, str] = field(default_factory=dict)
    compare: CompareSettings = field(default_factory=CompareSettings)


@dataclass(frozen=True)
class Verdict:
    station: str
    parameter: Parameter
    outcome: Outcome
    reason: str
    tolerance: Tolerance
    limit: Limit | None = None
    model: str = ""
    references: tuple[str, ...] = ()
    depends_on: tuple[str, ...] = ()
    rmse: float = np.nan
    tested: int = 0
    within: float = np.nan
    lower_bound: float = np.nan
    breaches: int = 0
    missed: int = 0


class Plan(Struct, frozen=True, eq=False, tag="plan"):
    settings: PlanSettings
    verdicts: tuple[Verdict, ...]
    evidence: Comparison


def closed_series(panel: Panel, stops: tuple[Stop, ...]) -> list[Series]:
    closed: set[Series] = set()
    for stop in stops:
        station = find_name(stop.station, panel.stations, "station")
        parameter = stop.parameter and [(station, find_parameter(stop.parameter, panel.parameters))]
        closed.update(parameter or panel.whole_station(station))
    return sorted(closed)


def criteria(panel: Panel, settings: PlanSettings) -> tuple[dict[Parameter, Tolerance], dict[Parameter, Limit]]:
    def by_parameter(typed: dict[str, str]) -> dict[Parameter, str]:
        return {panel.parameters[find_parameter(name, panel.parameters)]: text for name, text in typed.items()}

    tolerances = dict.fromkeys(panel.parameters, "") | by_parameter(settings.tolerances)
    return (
        {parameter: Tolerance.parse(text, parameter) for parameter, text in tolerances.items()},
        {parameter: Limit.parse(text, parameter) for parameter, text in by_parameter(settings.limits).items() if text},
    )


def plan(data: ProjectData, settings: PlanSettings, progress: Progress = no_progress) -> Plan:
    panel = data.panel_tested_from(settings.compare.test_from)
    closed = closed_series(panel, settings.stops)
    if not closed:
        raise InputError("No station is marked to close. Choose at least one.")
    if len(closed) == panel.values[0].size and len(panel.stations) > 1:
        raise InputError("Every station would close, leaving nothing to estimate from. Keep at least one open.")
    tolerances, limits = criteria(panel, settings)
    closures = [Closure(series, closed) for series in closed if not np.isnan(panel.values[:, *series]).all()]
    evidence = compare_closures(data, closures, settings.compare, progress, None)
    verdicts = [
        _judge(data, series, tolerances[series.parameter], limits.get(series.parameter)) for series in evidence.series
    ]
    verdicts += [
        Verdict(skip.station, skip.parameter, "insufficient", f"{_capital(skip.reason)}.", tolerances[skip.parameter])
        for skip in evidence.skipped
    ]
    verdicts.sort(
        key=lambda verdict: (panel.stations.index(verdict.station), panel.parameters.index(verdict.parameter))
    )
    return Plan(settings, tuple(verdicts), evidence)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def share_lower_bound(within: int, tested: int) -> float:
    """Clopper and Pearson's exact one-sided 95% bound."""
    from scipy.special import betaincinv

    return float(betaincinv(within, tested - within + 1, 0.05)) if within else 0.0


def _judge(data: ProjectData, series: SeriesComparison, tolerance: Tolerance, limit: Limit | None) -> Verdict:
    verdict = Verdict(series.station, series.parameter, "insufficient", "", tolerance, limit, series.recommended)
    if not series.recommended:
        return replace(verdict, reason=f"No model could be fitted: {next(iter(series.failures.values()))}.")
    result, observed = series.result_of(series.recommended), series.observed[series.start :][series.scored]
    met = tolerance.met(result.predicted[series.scored], observed)
    bound = share_lower_bound(int(met.sum()), len(met))
    breaches, missed = _breaches(data, series, result.predicted, limit) if limit else (0, 0)
    unit = series.parameter.unit

    tested = counted(len(met), "test estimate")
    share = f"{met.sum()} of {tested} ({_floored(met.mean())}) are within {tolerance.words(unit)}"
    outcome: Outcome
    if met.mean() < NEEDED_SHARE:
        outcome, reason = "keep", f"Only {share}; 90% are needed."
    elif missed:
        outcome, reason = "keep", f"{share}, but that is not enough."
    elif bound < NEEDED_BOUND:
        outcome, reason = "insufficient", f"{share}, but on so few the true share may be as low as {_floored(bound)}."
    else:
        outcome, reason = "estimate", f"{share}; the true share is at least {_floored(bound)} with 95% confidence."
    if limit and breaches:
        caught = f"would have missed {missed} of" if missed else "caught all"
        reason += (
            f" The estimates {caught} the {counted(breaches, 'sample')} that breached the limit ({limit.words(unit)})."
        )
    elif limit:
        reason += f" No sample breached the limit ({limit.words(unit)}), so detecting a breach is untested."
    seasonal = tolerance.met(series.seasonal_mean[series.scored], observed)
    if seasonal.mean() >= NEEDED_SHARE and outcome == "estimate" and not breaches:
        reason += " The station's seasonal mean alone would meet this tolerance."
    return replace(
        verdict,
        outcome=outcome,
        reason=reason,
        references=series.references,
        depends_on=series.depends_on,
        rmse=result.scores.rmse,
        tested=len(met),
        within=float(met.mean()),
        lower_bound=bound,
        breaches=breaches,
        missed=missed,
    )


def _floored(share: float) -> str:
    """89.6% must not read as the 90% that it fails."""
    return f"{int(share * 100 + 1e-9)}%"


def _breaches(data: ProjectData, series: SeriesComparison, predicted: np.ndarray, limit: Limit) -> tuple[int, int]:
    """Counted on single samples: a period's average would hide them."""
    measurements = data.measurements
    results = measurements.results
    own = analysed_results(measurements, data.pairing)
    own = own & (measurements.of_results("station") == measurements.stations.index(series.station))
    own &= results["parameter"].to_numpy() == measurements.parameters.index(series.parameter)
    steps, tested = period_steps(measurements.of_results("time")[own], series.period), series.steps[series.start :]
    value, censor = results["value"].to_numpy()[own], results["censor"].to_numpy()[own]
    # “<5” breaches a minimum of 5, and no maximum; “>10” breaches a maximum of 10, and no minimum.
    value = np.where(np.isnan(value), np.where(censor == BELOW, 0.0, np.inf), value)
    side = limit.side(np.where(censor == 0, value, np.nextafter(value, np.where(censor == ABOVE, np.inf, -np.inf))))
    breach = (side != 0) & (side != -censor) & np.isin(steps, tested)
    estimates = predicted[np.searchsorted(tested, steps[breach])]
    return int(breach.sum()), int((limit.side(estimates) != side[breach]).sum())
