"""What the analyst's edits do to each result, from which value to which."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import pandas as pd

from wqdesk.data.edits import Edit, NewValues, renamed_parameter
from wqdesk.data.measurements import Measurements
from wqdesk.data.parameters import Parameter
from wqdesk.data.unit_steps.step import multiplied
from wqdesk.data.units import converter, significant

CONVERTED_DIGITS = 6
"""Of a value that was converted by a unit's factor. The factors themselves have no more."""


class Action(IntEnum):
    CORRECTED = 0
    CONVERTED = 1
    REPLACED = 2
    """By a later file's result for the same sample."""
    EXCLUDED = 3
    KEPT = 4


def changes_made(imported: Measurements, edits: Sequence[Edit]) -> pd.DataFrame:
    """A row for each result that each edit names, in the order of the edits, and indexed by the result's id.

    It has the results' own columns as they were before that edit; the `edit`'s position and its `action`; and
    `new_value` and `new_censor`. `imported` holds every result of the files, so that an id is a position.
    """
    results = imported.results
    value, censor = results["value"].to_numpy(), results["censor"].to_numpy()
    if any(edit.new_values or edit.factor != 1 for edit in edits):
        value, censor = value.copy(), censor.copy()
    none = np.zeros(0, np.int64)
    rows = [(none, none, none, value[none], censor[none], value[none], censor[none])]
    for position, edit in enumerate(edits):
        ids = edit.results
        present = ids < len(results)
        if not present.any() or max(edit.instead, default=-1) >= len(results):
            continue
        ids = ids[present]
        before = value[ids], censor[ids]
        if edit.new_values:
            codes = results["parameter"].to_numpy()[ids]
            value[ids] = _in_present_units(edit.new_values, present, codes, imported.parameters, edits[position:])
            censor[ids] = edit.new_values.censors[present]
        elif edit.factor != 1:
            value[ids] = significant(multiplied(value[ids], edit.factor), CONVERTED_DIGITS)
        which = np.full(len(ids), position), np.full(len(ids), action_of(edit))
        after = value[ids], censor[ids]
        if edit.instead:
            later = results.iloc[np.array(edit.instead, np.int64)[present]]
            after = later["value"].to_numpy(), later["censor"].to_numpy()
        rows.append((ids, *which, *before, *after))
    ids, *columns = map(np.concatenate, zip(*rows, strict=True))
    names = ("edit", "action", "value", "censor", "new_value", "new_censor")
    return results.iloc[ids].assign(**dict(zip(names, columns, strict=True)))


def action_of(edit: Edit) -> Action:
    """What an edit does to the results that it names."""
    if edit.exclude:
        return Action.REPLACED if edit.instead else Action.EXCLUDED
    if edit.new_values:
        return Action.CONVERTED if edit.new_values.is_conversion else Action.CORRECTED
    return Action.CONVERTED if edit.factor != 1 else Action.KEPT


def _in_present_units(
    new: NewValues, present: np.ndarray, codes: np.ndarray, parameters: Sequence[Parameter], later: Sequence[Edit]
) -> np.ndarray:
    """The new values in their parameter's unit now, which a merge may have changed since they were typed."""
    typed_in, values = renamed_parameter(new.parameter, later).unit, new.values[present]
    for code in np.unique(codes):
        unit = parameters[code].unit
        if typed_in and unit and typed_in != unit:
            convert = converter(typed_in, unit) or converter(typed_in, unit, any_basis=True) or np.asarray
            values[codes == code] = convert(values[codes == code])
    return values


def revalued(changes: pd.DataFrame) -> pd.DataFrame:
    """The last change of each result that was given another value."""
    changes = changes[changes["action"].isin([Action.CORRECTED, Action.CONVERTED])]
    return changes[~changes.index.duplicated(keep="last")]


def with_new_values(results: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """The results with the values and signs that the changes leave them."""
    last = revalued(changes)
    positions = results.index.get_indexer(last.index)
    if not (found := positions >= 0).any():
        return results
    columns = {name: results[name].to_numpy().copy() for name in ("value", "censor")}
    for name, column in columns.items():
        column[positions[found]] = last[f"new_{name}"].to_numpy()[found]
    return results.assign(**columns)
