"""Telling a slip in new data from a real event, by the range that a model was trained on."""

import numpy as np

from wqdesk.data.parameters import Parameter
from wqdesk.data.units import is_concentration

_WRONG_UNIT = 30.0
"""No river passes its record by this factor, whereas µg/L for mg/L is 1,000 and a lost decimal point often 100."""
_LONE_SPANS = 3.0
"""How far past its record one station alone is believed, in spans of that record."""


def absurd(values: np.ndarray, lowest: np.ndarray, highest: np.ndarray, parameter: Parameter) -> np.ndarray:
    """Implausible however many stations agree. `lowest` and `highest` are those of the training years."""
    size = np.maximum(np.abs(lowest), np.abs(highest))
    found = (np.abs(values) > _WRONG_UNIT * size) & (size > 0)
    # A laboratory reports 0 for a substance that it did not find, so 0 is absurd only where the record never nears it.
    never_near_zero = lowest > highest / 10
    found |= (lowest > 0) & (values < lowest / _WRONG_UNIT) & ((values != 0) | never_near_zero)
    if not is_concentration(parameter.unit):  # such as a temperature in °F
        least, most = parameter.likely()
        found |= (values < np.minimum(least, lowest)) | (values > np.maximum(most, highest))
    return found


def implausible(values: np.ndarray, lowest: np.ndarray, highest: np.ndarray, parameter: Parameter) -> np.ndarray:
    """Periods × stations of one parameter. A value far past its record is believed if another passes its own too."""
    found = absurd(values, lowest, highest, parameter)
    usable = np.where(found, np.nan, values)
    reach = _LONE_SPANS * np.maximum(highest - lowest, highest / 4)
    for past, far in ((usable > highest, usable > highest + reach), (usable < lowest, usable < lowest - reach)):
        found |= far & (past.sum(axis=1, keepdims=True) < 2)
    return found
