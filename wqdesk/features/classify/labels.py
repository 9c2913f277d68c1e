"""What a classifier learns from: each sample's label and its indicators."""

from dataclasses import dataclass

import numpy as np

from wqdesk.data.names import name_key
from wqdesk.data.parameters import find_parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.visits import Visits
from wqdesk.errors import InputError
from wqdesk.features.classify import reasons
from wqdesk.features.classify.results import ClassifySettings
from wqdesk.features.grade.analysis import grade
from wqdesk.language import Reason, listed, tr

LEAST_PER_CLASS = 5
_MOST_CLASSES = 8


@dataclass(frozen=True, eq=False)
class Labelled:
    rows: np.ndarray
    """The visits that have a label."""
    positive: np.ndarray
    inputs: list[int]
    notes: list[Reason]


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
    visits, by_rule, label = data.visits, set(), None
    if settings.grading:
        grading = grade(data, settings.grading)
        known, positive = grading.grades >= 0, grading.polluted
        deciding = [match for index, match in enumerate(grading.matches) if index not in grading.apart]
        by_rule = {parameter for match in deciding for parameter in (match.parameter, *match.others)}
    else:
        known, positive, label = _from_column(visits, settings)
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
    if shared := [visits.parameters[index].name for index in inputs if visits.parameters[index] in by_rule]:
        notes.insert(0, reasons.learns_the_rule(names=shared))
    return Labelled(rows, positive[rows], inputs, notes)


def _choose_inputs(
    visits: Visits, rows: np.ndarray, settings: ClassifySettings, label: int | None
) -> tuple[list[int], list[Reason]]:
    """Unless the analyst names it, a column that looks like a label is no input: it would give the answer away."""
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
            tr("No indicator is left to classify from. {notes} Choose other inputs.", notes=" ".join(map(str, notes)))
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
