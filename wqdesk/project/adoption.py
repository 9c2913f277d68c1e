"""An adopted plan: its recipe, the versions of its models, and every estimate that it has issued."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

import numpy as np
import pandas as pd

from wqdesk.data.edits import Edit
from wqdesk.data.limits import Tolerance
from wqdesk.data.panel import Pairing, Series
from wqdesk.data.parameters import Parameter
from wqdesk.data.scope import Scope
from wqdesk.language import Reason
from wqdesk.models.settings import ModelSettings
from wqdesk.project.cache import Cache
from wqdesk.project.run import Run

Outcome = Literal["estimate", "keep", "insufficient"]


@dataclass(frozen=True)
class AdoptedSeries:
    series: Series
    model: str
    outcome: Outcome
    """Its verdict when the plan was judged."""
    tolerance: Tolerance
    last_step: int
    """The last period that was measured, and trained on."""


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that is needed to fit the models again from the project's data."""

    pairing: Pairing
    tuning: ModelSettings
    last_step: int
    """The last period of the data when the plan was adopted."""
    stations: tuple[str, ...]
    parameters: tuple[Parameter, ...]
    """Series are positions in these two lists."""
    renames: tuple[Edit, ...]
    """Those in force then. They lead from the files' names to the ones above, whatever is renamed or undone later."""
    sizes: np.ndarray
    """Each parameter's median size, to check new values against where either lacks a unit."""
    scope: Scope
    """Its labels and its first day. The lists above stand for the rest of the scope that the plan was judged in."""
    closed: tuple[Series, ...]
    series: tuple[AdoptedSeries, ...]


def no_estimates() -> pd.DataFrame:
    types = {"series": "i4", "step": "i8", "predicted": "f8", "lower": "f8", "upper": "f8", "inputs": "u8"}
    columns = {name: np.zeros(0, kind) for name, kind in types.items()}
    texts = {name: pd.Categorical([], pd.Index([], str)) for name in ("data", "model_version")}
    return pd.DataFrame(columns | {"issued": np.zeros(0, "M8[s]")} | texts)


@dataclass(frozen=True, eq=False)
class Adoption:
    adopted: date
    recipe: Recipe
    evidence: Run | None
    """The judging of the plan, unless that could not be read."""
    fitted: tuple[Cache, ...] = ()
    """Each series' model, with the version that fitted it."""
    issued: pd.DataFrame = field(default_factory=no_estimates)
    """A row for each estimate issued, with digests of its period's inputs and of all the data. Rows are only added."""
    notes: tuple[Reason, ...] = ()
    """Series that could not be adopted, and refits."""
    replaced: bool = False
    """Whether another plan has been adopted since."""
