"""Whether a laboratory began to write a series' results in another way, which shows a new method."""

import numpy as np

from wqdesk.data.series_samples import SeriesSamples
from wqdesk.data.units import significant

_MARGIN_MONTHS = 3
"""A step is dated only to about this, so the results next to it are on neither side."""
_DIGIT_MONTHS, _LIMIT_MONTHS = 18, 36
"""How far from the step each is read. Non-detects may be few."""
_FEWEST_MEASURED = 5
_MOST_DIGITS = 6


def method_changed(samples: SeriesSamples, series: int, month: np.datetime64) -> bool:
    """Whether the results have another detection limit, or another precision, from about this month."""
    rows = samples.span(series)
    bounds, since = samples.bounds.at(rows), (samples.times[rows].astype("M8[M]") - month).astype(int)

    def sides(chosen: np.ndarray, months: int) -> list[np.ndarray]:
        near = chosen & (np.abs(since) >= _MARGIN_MONTHS) & (np.abs(since) <= months)
        return [significant(bounds.high[near & side], _MOST_DIGITS) for side in (since < 0, since > 0)]

    before, after = sides((bounds.low < bounds.high) & np.isfinite(bounds.high), _LIMIT_MONTHS)
    if len(before) and len(after) and not np.isin(before, after).any():
        return True
    measured = sides(~bounds.censored & (bounds.high > 0), _DIGIT_MONTHS)
    if min(map(len, measured)) < _FEWEST_MEASURED:
        return False
    # A real step changes the digits or the decimals, whichever the laboratory does not fix, but not both alike.
    return bool(np.prod(_precision(measured[1]) - _precision(measured[0])) >= 1)


def _precision(values: np.ndarray) -> np.ndarray:
    """The usual numbers of significant digits and of decimals. Upper quartiles, as final zeros are not kept."""
    mantissas = [f"{value:.{_MOST_DIGITS - 1}e}".partition("e")[0] for value in values.tolist()]
    digits = np.array([len(text.replace(".", "").rstrip("0")) for text in mantissas])
    return np.quantile([digits, digits - 1 - np.floor(np.log10(values))], 0.75, axis=1, method="lower")
