"""Cutting a record into contiguous blocks."""

import numpy as np

_GOLDEN_RATIO = (1 + 5**0.5) / 2


def thinned(count: int, most: int) -> np.ndarray:
    """At most `most` rows, spread evenly. They keep the cost of tuning flat on a long record."""
    return np.arange(count) if count <= most else np.linspace(0, count - 1, most).astype(int)


def scattered(count: int, most: int) -> np.ndarray:
    """At most `most` rows, one from each of as many equal blocks.

    The place within a block moves on by the golden ratio, so the rows cannot fall in step with the day or the year.
    """
    if count <= most:
        return np.arange(count)
    edges = np.arange(most + 1) * count // most
    places = np.arange(most) * _GOLDEN_RATIO % 1
    return edges[:-1] + (places * np.diff(edges)).astype(int)


def rotated_folds(rows: np.ndarray, folds: int) -> tuple[np.ndarray, int]:
    """Folds × rows, each with its held-out block last, and how many rows train. Equal blocks let folds be batched."""
    block = len(rows) // folds
    rows = rows[len(rows) - block * folds :]
    return np.stack([np.roll(rows, -(fold + 1) * block) for fold in range(folds)]), block * (folds - 1)


def group_folds(groups: np.ndarray, positive: np.ndarray, folds: int, rng: np.random.Generator) -> np.ndarray:
    """Each sample's fold. A group stays whole, and the folds get about equal shares of each class."""
    _, group = np.unique(groups, return_inverse=True)
    # Groups × 2: each group's share of the positive samples, and of the negative.
    shares = np.column_stack([np.bincount(group, side) / max(side.sum(), 1) for side in (positive, ~positive)])
    shuffled = rng.permutation(len(shares))
    loads, fold_of = np.zeros((min(folds, len(shares)), 2)), np.zeros(len(shares), int)
    largest_first = shuffled[np.argsort(-shares[shuffled].max(axis=1), kind="stable")]
    for index in largest_first:  # each goes to the fold that has least of the classes that it holds
        fold_of[index] = (loads @ (shares[index] + 1e-9)).argmin()
        loads[fold_of[index]] += shares[index]
    return fold_of[group]
