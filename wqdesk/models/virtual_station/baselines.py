"""The simple methods that analysts already trust."""

import numpy as np
from msgspec import Struct

from wqdesk.data.panel import Panel
from wqdesk.engine.statistics.correlation import monthly_means
from wqdesk.models.settings import ModelSettings
from wqdesk.models.virtual_station.contract import Details, Target
from wqdesk.models.virtual_station.references import References
from wqdesk.runtime.progress import Progress


class SeasonalMean(Struct, frozen=True, tag="seasonal-mean"):
    details: Details
    by_month: np.ndarray

    def predict(self, panel: Panel) -> np.ndarray:
        return self.by_month[panel.months][None]


class Line(Struct, frozen=True, tag="line"):
    details: Details
    references: References
    slopes: np.ndarray
    intercept: float

    def predict(self, panel: Panel) -> np.ndarray:
        return (self.references.filled(panel) @ self.slopes + self.intercept)[None]


def fit_seasonal_mean(panel: Panel, target: Target, settings: ModelSettings, progress: Progress) -> SeasonalMean:
    return SeasonalMean(Details(()), monthly_means(target.history[:, None], panel.months)[:, 0])


def fit_linear(panel: Panel, target: Target, settings: ModelSettings, progress: Progress) -> Line:
    references = target.references
    terms = [
        f"{slope:.4g} × {panel.stations[s]}" for slope, s in zip(references.line, references.stations, strict=False)
    ]
    equation = " + ".join([*terms, f"{references.line[-1]:.4g}"]).replace("+ -", "− ")
    return Line(Details(references.series, equation), references, references.line[:-1], float(references.line[-1]))


def fit_nearest(panel: Panel, target: Target, settings: ModelSettings, progress: Progress) -> Line:
    best = _best(target.references)
    return _line_on(target.references, best, 1.0, 0.0, panel.stations[target.references.stations[best]])


def fit_move1(panel: Panel, target: Target, settings: ModelSettings, progress: Progress) -> Line:
    """The line of organic correlation: slope sign(r)·s_y/s_x, which keeps the target's variance."""
    references, best = target.references, _best(target.references)
    x = references.measured(panel)[:, best]
    rows = ~np.isnan(x + target.history)
    x, y = x[rows], target.history[rows]
    slope = float(np.sign(references.r[best]) * y.std() / x.std()) if np.ptp(x) and np.ptp(y) else 0.0
    intercept = float(y.mean() - slope * x.mean())
    equation = f"{slope:.4g} × {panel.stations[references.stations[best]]} + {intercept:.4g}".replace("+ -", "− ")
    return _line_on(references, best, slope, intercept, equation)


def _best(references: References) -> int:
    return int(np.nan_to_num(references.r, nan=-2).argmax())


def _line_on(references: References, index: int, slope: float, intercept: float, equation: str) -> Line:
    slopes = slope * np.eye(len(references.stations))[index]
    return Line(Details((references.series[index],), equation), references, slopes, intercept)
