"""Whether two parameters are one quantity written twice, judged by the visits that have both."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from wqdesk.data.measurements import Measurements
from wqdesk.data.parameters import Parameter, conversion

_SLACK = 0.01
"""Beyond rounding, for a conversion factor that was itself rounded."""
_MOSTLY = 0.8


class Overlaps:
    """Compares parameters of stacked files, which are given by their positions."""

    def __init__(self, whole: Measurements) -> None:
        self.whole = whole

    def results(self, indices: Sequence[int]) -> pd.DataFrame:
        rows = [self._rows[index] for index in indices if index in self._rows]
        return self.whole.results.iloc[np.concatenate(rows) if rows else []]

    @cached_property
    def sheets(self) -> np.ndarray:
        """The sheet that each parameter came from."""
        sheets = np.full(len(self.whole.parameters), -1)
        sheets[self.whole.results["parameter"].to_numpy()] = self.whole.of_results("place")
        return sheets

    def pairs(self, first: Sequence[int], second: Sequence[int], same_sample: bool = False) -> pd.DataFrame:
        """A row per visit that has both, indexed by the second's result. Each side is one parameter on any sheets.

        `held` is the first's result, `agrees` says that they differ only by rounding, `finer` that the second has
        more digits, and `one_row` that they stand side by side in the file.
        """
        own, other = self.results(first), self.results(second)
        keys = [part["sample"].to_numpy() for part in (own, other)]
        if not same_sample:
            keys = [self._visits[key] for key in keys]
        _, at_own, at_other = np.intersect1d(keys[0], keys[1], return_indices=True)
        own, other = own.iloc[at_own], other.iloc[at_other]
        convert = conversion(self.parameter(second[0]), self.parameter(first[0])) or np.asarray
        written, own_values = other["value"].to_numpy(), own["value"].to_numpy()
        values = convert(written) if len(other) else written
        own_step = _rounding_step(own_values)
        step = np.abs(convert(written + _rounding_step(written)) - values) if len(other) else written
        close = np.abs(values - own_values) <= (own_step + step) / 2 + _SLACK * np.abs(own_values)
        agrees = (own["censor"].to_numpy() == other["censor"].to_numpy()) & (close | np.isnan(values + own_values))
        columns = {
            "held": own.index,
            "agrees": agrees,
            "finer": step < own_step / 2,
            "one_row": own["row"].to_numpy() == other["row"].to_numpy(),
        }
        return pd.DataFrame(columns, other.index)

    def parameter(self, index: int) -> Parameter:
        return self.whole.parameters[index]

    @cached_property
    def _rows(self) -> dict[int, np.ndarray]:
        return self.whole.results.groupby("parameter").indices

    @cached_property
    def _visits(self) -> np.ndarray:
        return self.whole.samples.groupby(["station", "time", "depth"], dropna=False, observed=True).ngroup().to_numpy()


def mostly_agree(pairs: pd.DataFrame) -> bool:
    return len(pairs) > 0 and bool(pairs["agrees"].mean() >= _MOSTLY)


def _rounding_step(values: np.ndarray) -> np.ndarray:
    """The last place that each was written to. Among values such as 0.12, 0.1 has only lost its final zero."""
    steps = np.full(len(values), 1e-9)
    for places in range(8, -1, -1):
        steps[np.round(values, places) == values] = 10.0**-places
    return np.minimum(steps, np.median(steps)) if len(steps) else steps
