"""What a classifier learns from: each sample's label and its indicators."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from wqdesk.analyses.classification import LEAST_PER_CLASS, reasons
from wqdesk.analyses.classification.results import Classification, ClassifySettings
from wqdesk.data.edits import renamed_station
from wqdesk.data.grading.grades import Rule, is_all_yearly
from wqdesk.data.grading.judging import judge
from wqdesk.data.grading.rules import checked_rules
from wqdesk.data.names import name_key
from wqdesk.data.parameters import find_parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.visits import Visits
from wqdesk.errors import InputError, NeedsAnswer
from wqdesk.language import Reason, listed, paragraph, tr

_MOST_CLASSES = 8
_MOST_AWAITED = 0.05
"""Samples that await an answer would all be clean, so without a larger share of them the labels are biased."""


@dataclass(frozen=True, eq=False)
class Labelled:
    rows: np.ndarray
    """The visits that have a label."""
    positive: np.ndarray
    inputs: list[int]
    notes: list[Reason]
    rules: tuple[Rule, ...]


def numeric_labels(visits: Visits) -> dict[int, list[str]]:
    """The parameters that look like labels, with their values: a few whole numbers, no unit and no known name."""
    found = {}
    for index, (parameter, column) in enumerate(zip(visits.parameters, visits.values.T, strict=True)):
        if not parameter.kind and not parameter.unit:
            values = np.unique(column[~np.isnan(column)])
            if len(values) <= _MOST_CLASSES and (values == values.round()).all():
                found[index] = [f"{value:g}" for value in values]
    return found


def label_columns(visits: Visits) -> dict[str, list[str]]:
    """The columns that could be a label, with their values."""
    found = {name: list(column.cat.remove_unused_categories().cat.categories) for name, column in visits.labels.items()}
    return found | {visits.parameters[index].name: values for index, values in numeric_labels(visits).items()}


def label_samples(data: ProjectData, settings: ClassifySettings) -> Labelled:
    visits = data.visits
    if settings.label:
        known, positive, label = _from_column(visits, settings)
        return _labelled(visits, settings, known, positive, label=label)
    rules = checked_rules(data)
    if is_all_yearly(rules):
        raise InputError(
            tr("These limits apply to a year's statistics, so they label no sample. Choose a column of labels.")
        )
    grades, _ = judge(rules, visits)
    if grades.withheld.any(axis=1).sum() > _MOST_AWAITED * (grades.graded & ~grades["polluted"]).sum():
        offers = [str(offer.why) for match in grades.awaited(rules) for offer in match.near]
        raise NeedsAnswer(
            tr(
                "Some samples cannot be labelled clean until you answer for a near match (--match ITEM=PARAMETER): "
                "{offers}.",
                offers=listed(dict.fromkeys(offers), 3),
            ),
            "match",
            dict.fromkeys(
                f"{match.item.name}={offer.parameter.name}" for match in grades.awaited(rules) for offer in match.near
            ),
        )
    return _labelled(visits, settings, grades.graded, grades["polluted"], rules)


def labels_as_before(data: ProjectData, settings: ClassifySettings, old: Classification) -> Labelled:
    """The samples that an earlier run learnt from, with the labels that they had, whatever the set-up is now."""
    held = set(data.stations)
    names = {code: code if code in held else renamed_station(code, data.edits) for code in set(old.samples["station"])}
    before = _sample_keys(old.samples.assign(station=old.samples["station"].astype(str).map(names)))
    position = before.get_indexer(_sample_keys(data.visits.samples))
    return _labelled(data.visits, settings, position >= 0, old.positive[position], old.rules)


def _sample_keys(samples: pd.DataFrame) -> pd.MultiIndex:
    keys = samples[["station", "time", "row"]].astype({"station": str})
    return pd.MultiIndex.from_frame(keys.assign(turn=keys.groupby(list(keys)).cumcount()))


def _labelled(
    visits: Visits,
    settings: ClassifySettings,
    known: np.ndarray,
    positive: np.ndarray,
    rules: tuple[Rule, ...] = (),
    label: int | None = None,
) -> Labelled:
    rows = np.flatnonzero(known)
    polluted = int(positive[rows].sum())
    if min(polluted, len(rows) - polluted) < LEAST_PER_CLASS:
        raise InputError(
            tr(
                "{polluted} of the {labelled} labelled samples are polluted. A classifier needs at least {least} of "
                "each class: add samples, or change what counts as polluted.",
                polluted=polluted,
                labelled=len(rows),
                least=LEAST_PER_CLASS,
            )
        )
    inputs, notes = _choose_inputs(visits, rows, settings, label)
    if len(rows) < len(known):
        notes.insert(0, reasons.unlabelled(count=len(known) - len(rows)))
    by_rule = {one for rule in rules for at in rule.items("class", "extra") for one in rule.matches[at].used}
    if shared := [visits.parameters[index].name for index in inputs if visits.parameters[index] in by_rule]:
        notes.insert(0, reasons.learns_the_rule(names=shared))
    return Labelled(rows, positive[rows], inputs, notes, rules)


def _choose_inputs(
    visits: Visits, rows: np.ndarray, settings: ClassifySettings, label: int | None
) -> tuple[list[int], list[Reason]]:
    """The inputs, and notes on those left out. One that looks like a label would give the answer away."""
    inputs = list(dict.fromkeys(find_parameter(name, visits.parameters) for name in settings.inputs))
    if label in inputs:
        raise InputError(
            tr("{label} is the label, so it cannot also be an input. Leave it out of the inputs.", label=settings.label)
        )
    values = visits.values[rows]
    unfit = {reasons.constant: ~(np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0))}
    if not inputs:
        inputs = [index for index in range(len(visits.parameters)) if index != label]
        unfit[reasons.mostly_missing] = np.isnan(values).mean(axis=0) > 0.5
        unfit[reasons.like_labels] = np.isin(np.arange(len(visits.parameters)), list(numeric_labels(visits)))
    notes = []
    for describe, flags in unfit.items():
        if left_out := [visits.parameters[index].name for index in inputs if flags[index]]:
            notes.append(describe(names=left_out))
            inputs = [index for index in inputs if not flags[index]]
    if not inputs:
        raise InputError(
            tr("No indicator is left to classify from. {notes} Choose other inputs.", notes=paragraph(map(str, notes)))
        )
    return inputs, notes


def _from_column(visits: Visits, settings: ClassifySettings) -> tuple[np.ndarray, np.ndarray, int | None]:
    """Which visits have a label, which are polluted, and the label's position if it is a parameter."""
    text_columns, label = {name_key(name): name for name in visits.labels}, None
    if name_key(settings.label) in text_columns:
        column = visits.labels[text_columns[name_key(settings.label)]]
        values, codes = list(column.cat.categories), column.cat.codes.to_numpy()
    elif name_key(settings.label) in {name_key(text) for one in visits.parameters for text in (one.name, one.title)}:
        label = find_parameter(settings.label, visits.parameters)
        numbers, codes = np.unique(visits.values[:, label], return_inverse=True)
        values = [f"{number:g}" for number in numbers if not np.isnan(number)]
        codes = np.where(np.isnan(numbers[codes]), -1, codes)
    else:
        raise InputError(
            tr(
                "There is no column “{label}” to take labels from. Columns that could be: {choices}.",
                label=settings.label,
                choices=listed(label_columns(visits), 20) or tr("none"),
            )
        )
    wanted = set(map(name_key, settings.positive))
    is_positive = np.array([*(name_key(value) in wanted for value in values), False])  # the last is for no label
    if not is_positive.any():
        raise InputError(
            tr(
                "No sample has {label} = {positive}. Its values are {values}.",
                label=settings.label,
                positive=listed(settings.positive),
                values=listed(values, 12),
            )
        )
    return codes >= 0, is_positive[codes], label
