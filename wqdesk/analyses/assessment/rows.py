"""An assessment's rows: which count in a class, which is worst, and whose class is only bounded."""

from typing import Any

import numpy as np
import pandas as pd

from wqdesk.analyses.assessment.results import BETTER, FAILED, WORSE, Assessment
from wqdesk.data.items import Item

Row = Any
"""A row of `Assessment.by_rule`, as `itertuples` gives it."""


def item_of(found: Assessment, row: Row) -> Item:
    return found.rules[row.rule].matches[row.item].item


def class_bounds(found: Assessment, table: pd.DataFrame) -> list[str]:
    """For each row of any table, BETTER or WORSE if censored results allow another class that way, or else empty.

    A class that meets the target is the worst that the results allow, and one that fails is the best.
    """
    rules = found.by_rule[found.by_rule["grade"] >= 0]
    is_open = pd.Series(False, rules.index)
    for row in rules[rules["lowest"] < rules["highest"]].itertuples():
        item = item_of(found, row)
        if found.rules[row.rule].standard.has_classes and not (item.allowed or row.allowed > 0 or item.formulas):
            is_open[row.Index] = any(
                row.lowest < limit <= row.highest if row.limit == row.minimum else row.lowest <= limit < row.highest
                for limit in row.limits
                if limit > 0
            )
    keys = ["station", "grade"]
    if "parameter" in table:
        keys += ["parameter"] if "decider" in table else ["parameter", "item"]
    else:
        rules = rules[~_is_apart(found, rules)]
    groups = rules.assign(is_open=is_open).groupby(keys)["is_open"]
    own = pd.MultiIndex.from_frame(table[keys])
    some, every = (own.isin(marks.index[marks.to_numpy(bool)]) for marks in (groups.any(), groups.all()))
    failed = (table["verdict"] == FAILED).to_numpy()
    return list(np.select([failed & some, ~failed & every], [WORSE, BETTER], "").tolist())


def _distances(found: Assessment) -> np.ndarray:
    """How far each rule's row is past its limit, as a log ratio. It is negative within the limit.

    A rule on a share of samples goes by its count beyond the limit, since its value is only the worst sample.
    """
    table = found.by_rule
    value, limit, minimum, beyond, allowed = (
        table[name].to_numpy(float) for name in ("value", "limit", "minimum", "beyond", "allowed")
    )
    is_share = np.array([bool(item_of(found, row).allowed) for row in table[["rule", "item"]].itertuples()], bool)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.log(np.maximum(value, 0) / limit) * np.where(limit == minimum, -1, 1)
        return np.asarray(np.nan_to_num(np.where(is_share, np.log((beyond + 0.5) / (allowed + 0.5)), ratio)))


def worst_by_one_rule(found: Assessment, own: pd.DataFrame) -> Row:
    """The worst of a parameter's rows, compared on the rule that gives the most stations the first row's class."""
    first, table = own.iloc[0], found.by_rule
    rows = table[
        (table["parameter"] == first["parameter"])
        & table["station"].isin(own["station"])
        & (table["class"] == first["class"])
    ]
    titles = pd.Series([item_of(found, row).rule_title for row in rows.itertuples()], rows.index)
    rows = rows[titles == titles.value_counts(sort=False).idxmax()]
    return next(worst_first(found, rows.assign(decider=rows.index)).itertuples())


def worst_first(found: Assessment, table: pd.DataFrame) -> pd.DataFrame:
    """Rows by parameter or by station: failures first, then those that count, by grade and by distance."""
    distance = np.append(_distances(found), 0.0)[table["decider"].to_numpy(int)]
    is_apart = _is_apart(found, table) if "parameter" in table else np.zeros(len(table), bool)
    passes = (table["verdict"] != FAILED).to_numpy()
    return table.iloc[np.lexsort((-distance, -table["grade"].to_numpy(int), is_apart, passes))]


def deciding(found: Assessment) -> pd.DataFrame:
    """The rows by parameter that count in their station's class."""
    return found.by_parameter[~_is_apart(found, found.by_parameter)]


def _is_apart(found: Assessment, table: pd.DataFrame) -> np.ndarray:
    roles = [found.rules[rule].roles[item] for rule, item in zip(table["rule"], table["item"], strict=True)]
    return np.asarray(np.array(roles, object) == "apart")
