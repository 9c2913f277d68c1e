"""The class of each station, parameter and rule in one year."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.analyses.assessment.results import FAILED, INSUFFICIENT, MET
from wqdesk.data.grading.grades import NOT_MEASURED, TOO_FEW, Grades, Rule
from wqdesk.data.grading.periods import grade_windows
from wqdesk.data.grading.record import Periods, Record
from wqdesk.data.grading.rules import graded_visits, has_limits, rules_of
from wqdesk.data.grading.saturation import is_saturation
from wqdesk.data.grading.statistics import least_samples
from wqdesk.data.grading.windows import Assessed
from wqdesk.data.items import EACH_SAMPLE, UNNAMED, Item
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.reporting_year import reporting_year
from wqdesk.runtime.progress import Progress, no_progress

_STATUS_COLUMNS = ["station", "parameter", "class", "verdict", "grade"]
_NO_ROWS = {
    **dict.fromkeys(("station", "parameter", "class", "verdict", "limits"), "O"),
    **dict.fromkeys(("first", "last"), "M8[s]"),
    **dict.fromkeys(("value", "lowest", "highest", "limit", "minimum", "maximum", "beyond", "allowed"), "f8"),
    **dict.fromkeys(("rule", "item", "grade", "n", "limit_of", "so_far", "lacking", "unpaired", "unseen"), "i8"),
}
"""The types of the columns, for when nothing is matched yet."""


class Status(NamedTuple):
    """One period's grades. `Assessment` describes the tables."""

    by_rule: pd.DataFrame
    chances: np.ndarray
    """Its rows × classes: that the water is truly in the class or a better one."""
    stations: Grades


def status_table(
    data: ProjectData, year: int | None = None, series: Collection[tuple[str, str]] | None = None
) -> pd.DataFrame:
    """A row for each station and parameter that has a rule: `station`, `parameter`, `class`, `verdict` and `grade`.

    The windows end in `year`, or else in the reporting year. `series` narrows the work to some stations' codes, each
    with a parameter's name. The table is empty where there are no limits.
    """
    rules = assessed_rules(data) if has_limits(data) else ()
    if not rules or (series is not None and not series):
        return pd.DataFrame(columns=_STATUS_COLUMNS)
    year = year or assessed_year(data, rules)
    if series is not None:
        codes, names = (tuple(dict.fromkeys(part)) for part in zip(*series, strict=True))
        names += tuple(one.name for one in data.measurements.parameters if is_saturation(one))
        narrowed = data.with_scope(replace(data.scope, stations=codes, parameters=names))
        rules = assessed_rules(narrowed)
    record = Record(graded_visits(data if series is None else narrowed), data.limits.conditions)
    table = worst_rules(status_in(rules, record, year).by_rule)[_STATUS_COLUMNS]
    if series is not None:
        table = table[[pair in series for pair in zip(table["station"], table["parameter"], strict=True)]]
    return table.reset_index(drop=True)


def assessed_rules(data: ProjectData) -> tuple[Rule, ...]:
    """The stations' rules. A plain limit is one on each sample, except among classes that are graded like GB 3838's."""
    rules = rules_of(data, data.measurements.stations, data.measurements.parameters, own_classes=True)
    return tuple(map(_with_plain_limits_on_samples, rules))


def _with_plain_limits_on_samples(rule: Rule) -> Rule:
    if rule.standard.has_classes and any(item.statistic == UNNAMED for item in rule.standard.items):
        return rule
    matches = [
        replace(match, item=replace(match.item, statistic=EACH_SAMPLE)) if match.item.statistic == UNNAMED else match
        for match in rule.matches
    ]
    return replace(rule, matches=tuple(matches))


def first_month(rules: Sequence[Rule]) -> int:
    """The month in which most of the measured items' years start."""
    months = Counter(match.item.terms.year_starts for rule in rules for match in rule.matches if match.used)
    return max(months, key=months.__getitem__, default=1)


def assessed_year(data: ProjectData, rules: Sequence[Rule]) -> int:
    return reporting_year(data, first_month(rules))


def status_in(
    rules: tuple[Rule, ...],
    record: Record,
    year: int,
    progress: Progress = no_progress,
    *,
    with_chances: bool = False,
    earlier: bool = False,
) -> Status:
    """The status in the windows that end in `year`, or else in those before them."""
    stations = record.visits.samples["station"]
    codes = [code for rule in rules if rule.matches for code in rule.stations]
    rows = pd.DataFrame({"station": pd.Categorical(codes, dtype=stations.dtype), "time": np.datetime64(str(year), "s")})
    rows = rows.dropna().sort_values("station", ignore_index=True)
    rule_at, most_classes = {id(rule): at for at, rule in enumerate(rules)}, max(len(r.standard.classes) for r in rules)
    parts: list[dict[str, np.ndarray]] = []

    def seen(rule: Rule, index: int, parameter: Parameter, periods: Periods, found: Assessed) -> None:
        columns = _columns(rule, index, found, year) | {
            "station": periods.stations,
            "parameter": parameter.name,
            "rule": rule_at[id(rule)],
            "item": index,
        }
        has_record = record.has_results[periods.stations, record.visits.parameters.index(parameter)]
        part = {name: np.broadcast_to(np.asarray(values), len(periods))[has_record] for name, values in columns.items()}
        chances = np.pad(
            found.figures.chances, ((0, 0), (0, most_classes - len(rule.standard.classes))), constant_values=1
        )
        parts.append(part | {"chances": np.where(found.unseen[:, None] > 0, np.nan, chances)[has_record]})

    grades = grade_windows(rules, record, rows, progress, earlier=earlier, seen=seen, with_chances=with_chances)
    if not parts:
        return Status(pd.DataFrame(columns=list(_NO_ROWS)).astype(_NO_ROWS), np.zeros((0, most_classes)), grades)
    whole = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    order = np.lexsort((whole["item"], whole["station"]))
    chances = whole.pop("chances")[order]
    whole["station"] = stations.cat.categories.to_numpy()[whole["station"]]
    table = pd.DataFrame(
        {
            name: pd.Series(values[order], dtype=values.dtype if values.dtype.kind != "U" else object)
            for name, values in whole.items()
        }
    )
    return Status(table, chances, grades)


def worst_rules(by_rule: pd.DataFrame) -> pd.DataFrame:
    """For each station and parameter, the row of the rule that decides it, with that row's position as `decider`.

    A parameter has met its rules only if each of them that has samples could be judged.
    """
    rank = by_rule["verdict"].map({MET: 0, INSUFFICIENT: 1, FAILED: 2}).where(by_rule["grade"] != NOT_MEASURED, -1)
    ranked = by_rule.assign(rank=rank, decider=by_rule.index).sort_values(
        ["rank", "grade"], ascending=False, kind="stable"
    )
    return ranked.drop_duplicates(["station", "parameter"]).sort_index().drop(columns="rank").reset_index(drop=True)


def grade_codes(rule: Rule, grades: np.ndarray) -> np.ndarray:
    return np.array([*rule.standard.grades, None], object)[np.maximum(grades, NOT_MEASURED)]


def verdicts(grades: np.ndarray, target: int) -> np.ndarray:
    return np.select([grades < 0, grades > target], [INSUFFICIENT, FAILED], MET)


def window_of(item: Item, year: int) -> tuple[np.datetime64, np.datetime64]:
    """The first and last days of the item's window that ends in `year`."""
    stop = np.datetime64(str(year + 1), "M") - (13 - item.terms.year_starts) % 12
    return (stop - 12 * item.terms.years).astype("M8[D]"), stop.astype("M8[D]") - 1


def _columns(rule: Rule, index: int, found: Assessed, year: int) -> dict[str, object]:
    item, figures, grades = rule.matches[index].item, found.figures, found.tested.classes.astype(int)
    target, rows = _target(rule, item), np.arange(len(grades))
    # With no target, a value that is not polluted is shown beside the limit of its own class.
    is_own = (not rule.has_target) & (found.so_far >= 0) & (found.so_far <= target)
    shown = np.where(is_own, found.so_far, target)
    is_limited = np.isfinite(figures.minima) | np.isfinite(figures.maxima)
    shown = np.where(is_limited[rows, shown], shown, np.maximum(is_limited.sum(axis=1) - 1, 0))
    value = figures.value[:, None]
    is_lower = np.abs(value - figures.minima) < np.abs(value - figures.maxima)
    is_lower = np.where(np.isnan(value), np.isinf(figures.maxima), is_lower)
    limits = np.where(is_lower, figures.minima, figures.maxima)
    first, last = window_of(item, year)
    return {
        "grade": grades,
        "class": grade_codes(rule, grades),
        "verdict": verdicts(grades, target),
        "first": first.astype("M8[s]"),
        "last": last.astype("M8[s]"),
        **{name: getattr(figures, name) for name in ("n", "value", "lowest", "highest")},
        "limit_of": shown,
        "limit": limits[rows, shown],
        "limits": np.fromiter(map(tuple, limits.tolist()), object, len(limits)),
        "minimum": figures.minima[rows, shown],
        "maximum": figures.maxima[rows, shown],
        "beyond": figures.beyond[rows, shown] if item.is_counted or not item.is_yearly else np.nan,
        "allowed": figures.allowed[rows, shown],
        "so_far": found.so_far.astype(int),
        "lacking": np.where(
            np.isin(grades, (TOO_FEW, NOT_MEASURED)), np.maximum(least_samples(item) - figures.n, 0), 0
        ),
        "unpaired": found.unpaired,
        "unseen": found.unseen,
    }


def _target(rule: Rule, item: Item) -> int:
    """The worst grade that does not fail. With no target, a parameter fails in the worst grade that it can have."""
    if rule.has_target:
        return rule.item_target
    own = [match.item for match in rule.matches if match.item.name == item.name]
    return min(rule.item_target, max(one.limited_classes for one in own) - 1)
