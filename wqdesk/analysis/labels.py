"""What a classifier learns from: each sample's label, its indicators, and the splits that test it."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from wqdesk.analysis.grade import GradeSettings, grade
from wqdesk.data.names import name_key
from wqdesk.data.parameters import find_parameter
from wqdesk.data.visits import Visits
from wqdesk.engine.statistics.folds import group_folds
from wqdesk.errors import InputError
from wqdesk.language import listed
from wqdesk.models.classifier.contract import Recipe
from wqdesk.models.settings import ModelSettings

Split = Literal["station", "year", "paper"]
SPLITS: dict[Split, str] = {
    "station": "whole stations held out",
    "year": "whole years held out",
    "paper": "the paper's random split",
}
FOLDS = 5
LEAST_PER_CLASS = 5


@dataclass(frozen=True)
class ClassifySettings:
    label: str = ""
    positive: tuple[str, ...] = ()
    """The label's values that mean polluted."""
    grading: GradeSettings | None = None
    """Labels by a standard, in place of a column."""
    inputs: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    recipe: Recipe = "default"
    split: Split = "station"
    extra_nodes: int | None = 4
    tuning: ModelSettings = field(default_factory=ModelSettings)


@dataclass(frozen=True, eq=False)
class Labelled:
    rows: np.ndarray
    """The visits that have a label."""
    positive: np.ndarray
    inputs: list[int]
    notes: list[str]


def label_columns(visits: Visits) -> dict[str, list[str]]:
    """The columns that could be a label, with their values: text columns, and numeric ones with few values."""
    found = {name: list(column.cat.remove_unused_categories().cat.categories) for name, column in visits.labels.items()}
    for parameter, column in zip(visits.parameters, visits.values.T, strict=True):
        values = np.unique(column[~np.isnan(column)])
        if len(values) <= 8 and (values == values.round()).all() and not parameter.kind and not parameter.unit:
            found[parameter.name] = [f"{value:g}" for value in values]
    return found


def label_samples(visits: Visits, settings: ClassifySettings) -> Labelled:
    by_rule: set[int] = set()
    if settings.grading:
        grading = grade(visits, settings.grading)
        known, positive, label = grading.grades >= 0, grading.polluted, None
        by_rule = {
            visits.parameters.index(p) for match in grading.matches for p in (match.parameter, *match.others) if p
        }
    else:
        known, positive, label = _from_column(visits, settings)
    rows, notes = np.flatnonzero(known), []
    polluted = int(positive[rows].sum())
    if min(polluted, len(rows) - polluted) < LEAST_PER_CLASS:
        raise InputError(
            f"{polluted} of the {len(rows)} labelled samples are polluted. A classifier needs at least "
            f"{LEAST_PER_CLASS} of each class: add samples, or change what counts as polluted."
        )
    if len(rows) < len(known):
        notes.append(f"{len(known) - len(rows):,} samples have no label and are left out.")

    inputs = list(dict.fromkeys(find_parameter(name, visits.parameters) for name in settings.inputs))
    if label in inputs:
        raise InputError(f"{settings.label} is the label, so it cannot also be an input. Leave it out of the inputs.")
    values = visits.values[rows]
    present = (~np.isnan(values)).mean(axis=0)
    inputs = inputs or [index for index in range(len(present)) if index != label]
    varies = np.fmax.reduce(values, axis=0) > np.fmin.reduce(values, axis=0)
    for unfit, why in ((~varies, "constant"), ((present < 0.5) & (not settings.inputs), "missing from most samples")):
        if left_out := [visits.parameters[index].name for index in inputs if unfit[index]]:
            notes.append(f"Left out as {why}: {listed(left_out)}.")
            inputs = [index for index in inputs if not unfit[index]]
    if not inputs:
        raise InputError(f"No indicator is left to classify from. {' '.join(notes)} Choose other inputs.")
    if shared := [visits.parameters[index].name for index in inputs if index in by_rule]:
        notes.insert(
            0,
            f"The labels come from a rule on {listed(shared)}, and these are inputs too, so to that extent the "
            "classifier only learns the rule.",
        )
    return Labelled(rows, positive[rows], inputs, notes)


def _from_column(visits: Visits, settings: ClassifySettings) -> tuple[np.ndarray, np.ndarray, int | None]:
    names, wanted = list(visits.labels), {name_key(value) for value in settings.positive}
    label = None
    if name_key(settings.label) in map(name_key, names):
        column = visits.labels[names[list(map(name_key, names)).index(name_key(settings.label))]]
        values, code = list(column.cat.categories), column.cat.codes.to_numpy()
    elif name_key(settings.label) in {name_key(text) for p in visits.parameters for text in (p.name, p.title)}:
        label = find_parameter(settings.label, visits.parameters)
        numbers, code = np.unique(visits.values[:, label], return_inverse=True)
        values, code = [f"{number:g}" for number in numbers], np.where(np.isnan(numbers[code]), -1, code)
    else:
        choices = listed(list(label_columns(visits)), 20) or "none"
        raise InputError(
            f"There is no column “{settings.label}” to take labels from. Columns that could be: {choices}."
        )
    is_positive = np.array([name_key(value) in wanted for value in values] + [False])
    if not is_positive.any():
        raise InputError(
            f"No sample has {settings.label} = {listed(settings.positive) or 'the polluted value'}. "
            f"Its values are {listed([value for value in values if value != 'nan'], 12)}."
        )
    return code >= 0, is_positive[code], label


def make_splits(visits: Visits, labelled: Labelled, split: Split, seed: int) -> tuple[list[np.ndarray], np.ndarray]:
    """Each fold's or repeat's training samples, as masks, and the groups that inner validation keeps whole."""
    samples, positive, rng = visits.samples.iloc[labelled.rows], labelled.positive, np.random.default_rng(seed)
    if split == "paper":  # about 75% train, half of them from each class
        each = min(round(0.375 * len(positive)), round(0.75 * min(positive.sum(), (~positive).sum())))
        draws = [[rng.permutation(np.flatnonzero(side))[:each] for side in (positive, ~positive)] for _ in range(FOLDS)]
        return [np.isin(np.arange(len(positive)), np.concatenate(drawn)) for drawn in draws], np.arange(len(positive))
    keys = samples["station"].cat.codes if split == "station" else samples["time"].dt.year
    distinct, groups = np.unique(keys.to_numpy(), return_inverse=True)
    if len(distinct) < 2:
        raise InputError(
            f"All the samples are from one {split}, so none can be held out. Choose another split (--split)."
        )
    folds = groups * min(FOLDS, len(distinct)) // len(distinct)
    if split == "station":
        folds = group_folds(groups, positive, FOLDS, rng)
    masks = [folds != fold for fold in np.unique(folds)]
    if any(positive[mask].all() or not positive[mask].any() for mask in masks):
        raise InputError(
            f"One class occurs at too few {split}s: holding them out leaves none of it to learn from. "
            "Choose another split (--split), or add samples."
        )
    return masks, groups
