"""The geometry of a river's map and diagram."""

import math
from collections import Counter

import numpy as np

from wqdesk.data.network import EARTH_RADIUS_KM, RiverNetwork

_GAP = np.full((1, 2), np.nan)


def in_kilometres(degrees: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """The equirectangular projection about a centre (λ₀, φ₀): x = R (λ − λ₀) cos φ₀, and y = R (φ − φ₀)."""
    away = degrees - centre
    away[:, 0] = (away[:, 0] + 180) % 360 - 180
    return EARTH_RADIUS_KM * np.radians(away) * [math.cos(math.radians(centre[1])), 1]


def split_lines(points: np.ndarray) -> list[np.ndarray]:
    """Lines that had a row of NaN between them."""
    pieces = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    lines = [piece[~np.isnan(piece[:, 0])] for piece in pieces]
    return [line for line in lines if len(line) > 1]


def joined(lines: list[np.ndarray]) -> np.ndarray:
    """Lines with NaN between. One that goes on from the last continues it: LibreOffice drops a point that repeats."""
    parts = [np.zeros((0, 2))]
    for line in lines:
        if len(parts) == 1:
            parts.append(line)
        elif (parts[-1][-1] == line[0]).all():
            parts.append(line[1:])
        else:
            parts += [_GAP, line]
    return np.concatenate(parts)


def upstream_shares(lines: list[np.ndarray]) -> np.ndarray:
    """For each line, the length of river that drains through it, as a share of the greatest such length.

    Rivers join more often than they split, which says whether the lines were drawn downstream or upstream.
    """
    starts = [tuple(line[0].tolist()) for line in lines]
    ends = [tuple(line[-1].tolist()) for line in lines]
    if len(set(starts)) < len(set(ends)):
        starts, ends = ends, starts
    drained = np.array([np.hypot(*np.diff(line, axis=0).T).sum() for line in lines])
    leaving = {start: index for index, start in enumerate(starts)}  # where a river splits, one arm takes it all
    below = [leaving.get(end) for end in ends]
    waiting = Counter(below)
    ready = [index for index in range(len(lines)) if not waiting[index]]
    while ready:
        index = ready.pop()
        lower = below[index]
        if lower is not None:
            drained[lower] += drained[index]
            waiting[lower] -= 1
            if not waiting[lower]:
                ready.append(lower)
    return drained / max(drained.max(initial=0), 1e-9)


def diagram_positions(network: RiverNetwork) -> np.ndarray:
    """Distance upstream along x, and a row for each branch."""
    above: dict[int, list[tuple[int, float]]] = {}
    for link in network.links:
        above.setdefault(link.downstream, []).append((link.upstream, link.km))
    positions = np.zeros((len(network.stations), 2))
    mouths = sorted(set(range(len(positions))) - {link.upstream for link in network.links}, reverse=True)
    waiting = [(mouth, 0.0, True) for mouth in mouths]
    row = 1
    while waiting:
        station, km, starts_a_row = waiting.pop()
        if starts_a_row:
            row -= 1
        positions[station] = km, row
        branches = [(upper, km + length, index > 0) for index, (upper, length) in enumerate(above.get(station, []))]
        waiting += reversed(branches)
    return positions
