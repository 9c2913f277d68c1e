"""What every model is given, and what it gives back."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from wqdesk.data.panel import Series
from wqdesk.engine.neural.elm import Noise
from wqdesk.engine.neural.elm_search import SearchGrid
from wqdesk.engine.regression.kriging import Variogram
from wqdesk.models.virtual_station.references import References


@dataclass(frozen=True)
class ModelSettings:
    seed: int = 0
    trials: int = 10
    search: Literal["quick", "paper"] = "quick"
    season_weights: Literal["share", "inverse"] = "share"
    noise: Noise = SearchGrid.noise
    noise_level: float = SearchGrid.noise_level
    encoder_c: float = SearchGrid.encoder_c
    population: int = 50
    generations: int = 100

    def generators(self) -> list[np.random.Generator]:
        """One per trial, so that a trial does not depend on what else was run."""
        return [np.random.default_rng([self.seed, trial]) for trial in range(self.trials)]

    def for_validation(self) -> "ModelSettings":
        """Refits that only measure error use fewer trials, which if anything overstates it."""
        return replace(self, trials=min(self.trials, 2))


@dataclass(frozen=True, eq=False)
class Target:
    """The series to estimate. The panel that comes with it holds nothing of the closed stations."""

    station: int
    parameter: int
    history: np.ndarray
    """Its value in each period of the training panel."""
    references: References
    usable: np.ndarray
    """Stations × parameters: the series that are still measured, at the stations that the analyst allows."""


@dataclass(frozen=True, eq=False)
class Details:
    """What a fit chose and found, for the analyst to inspect."""

    inputs: tuple[Series, ...]
    chosen: str = ""
    candidates: int = 1
    notes: tuple[str, ...] = ()
    tuning: np.ndarray | None = None
    """Rows of nodes, layers and validation RMSE."""
    variogram: Variogram | None = None
    variogram_points: np.ndarray | None = None
