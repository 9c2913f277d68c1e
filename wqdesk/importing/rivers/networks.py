"""Reading a river network from a table, in any of its four forms."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from wqdesk.data.names import name_key
from wqdesk.data.network import Link, RiverNetwork, along_links, shortest_links, straight_lines
from wqdesk.data.units import converter
from wqdesk.errors import InputError
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.cells.vocabulary import header_word
from wqdesk.importing.files.grid import Grid
from wqdesk.importing.files.source import DEFAULT_ENCODING, open_source
from wqdesk.importing.layout.headers import split_unit
from wqdesk.language import listed
from wqdesk.runtime.progress import Progress, no_progress

MAX_STATIONS = 5000
FORMS = {
    "One stem": ("station", "river_km"),
    "Branching river": ("station", "downstream", "distance_km"),
    "Coordinates": ("station", "latitude", "longitude"),
}
_FORMS_IN_WORDS = "; ".join(", ".join(form) for form in FORMS.values()) + "; or a square table of distances"
Table = Sequence[Sequence[str]]


def read_network(path: Path, encoding: str = DEFAULT_ENCODING, progress: Progress = no_progress) -> RiverNetwork:
    source = open_source(path, encoding, progress)
    for grid in source.grids:
        if network_header_row(grid) is not None:
            return network_of_grid(grid, source.where(grid))
    raise InputError(f"{path.name} holds no river network. It needs one of these sets of columns: {_FORMS_IN_WORDS}.")


def network_header_row(grid: Grid) -> int | None:
    for row in range(min(len(grid.codes), 20)):
        header = grid.texts(row)
        if _has_a_form(_columns(header)) or _is_square([header, *map(grid.texts, _filled_rows(grid, row)[:3])], 3):
            return row
    return None


def network_of_grid(grid: Grid, where: str) -> RiverNetwork:
    header = network_header_row(grid)
    assert header is not None
    return network_of_table(
        [grid.texts(row) for row in [header, *_filled_rows(grid, header)[: MAX_STATIONS + 1]]], where
    )


def network_of_table(table: Table, where: str) -> RiverNetwork:
    """Build a network from a header and rows of text, as read from a file or typed in the window."""
    filled = [index for index in range(len(table[0])) if any(row[index] for row in table)]
    rows = tuple(tuple(row[index].strip() for index in filled) for row in table if any(row))
    try:
        return replace(_build(rows), source=where)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _filled_rows(grid: Grid, header: int) -> list[int]:
    return (np.flatnonzero(grid.codes[header + 1 :].any(axis=1)) + header + 1).tolist()


def _columns(header: Sequence[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for index, text in enumerate(header):
        word = header_word(text, "network") or header_word(split_unit(text)[0], "network") or header_word(text)
        if word:
            found.setdefault(word[0], index)
    return found


def _has_a_form(columns: dict[str, int]) -> bool:
    return "downstream" in columns or "position" in columns or {"latitude", "longitude"} <= columns.keys()


def _is_square(table: Table, least: int) -> bool:
    across = {name_key(text) for text in table[0] if text}
    down = [name_key(next(filter(None, row))) for row in table[1:]]
    return len(down) >= min(least, max(2, len(across) - 1)) and len(set(down)) > 1 and across.issuperset(down)


def _build(table: tuple[tuple[str, ...], ...]) -> RiverNetwork:
    header, rows = table[0], table[1:]
    columns = _columns(header)
    square = not _has_a_form(columns)
    if square and not _is_square(table, 2):
        raise InputError(f"the rows and columns name different stations. A network needs: {_FORMS_IN_WORDS}.")
    names = tuple(row[0 if square else columns.get("station", 0)] for row in rows)
    keys = [name_key(name) for name in names]
    if not 2 <= len(names) <= MAX_STATIONS:
        raise InputError(f"a network needs from 2 to {MAX_STATIONS:,} stations.")
    if "" in keys:
        raise InputError(f"row {keys.index('') + 1} below the header has no station name. Name it, or delete it.")
    if len(set(keys)) < len(keys):
        twice = next(name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1)
        raise InputError(f"“{twice}” has more than one row. Give each station one row.")

    def numbers(column: int) -> np.ndarray:
        return _numbers([row[column] for row in rows], names, header[column])

    def kilometres(column: int) -> np.ndarray:
        return (converter(split_unit(header[column])[1] or "km", "km") or np.asarray)(numbers(column))

    places = None
    if {"latitude", "longitude"} <= columns.keys():
        places = np.column_stack([numbers(columns["longitude"]), numbers(columns["latitude"])])
        _check_places(places, names)
    if square:
        order = [[name_key(text) for text in header].index(key, 1 if name_key(header[0]) == key else 0) for key in keys]
        km = _symmetric(np.column_stack([numbers(column) for column in order]), names)
        return RiverNetwork(names, km, "river", table, shortest_links(km))
    if "downstream" in columns:
        if "distance" not in columns:
            raise InputError("there is a downstream column but no distance_km column. Add one.")
        links = _links(names, [row[columns["downstream"]] for row in rows], kilometres(columns["distance"]))
        return RiverNetwork(names, along_links(names, links), "river", table, links, places)
    if "position" in columns:
        at = kilometres(columns["position"])
        stem = [int(index) for index in np.argsort(at) if not math.isnan(at[index])]
        links = tuple(Link(upper, lower, float(at[upper] - at[lower])) for lower, upper in pairwise(stem))
        return RiverNetwork(names, np.abs(at - at[:, None]), "river", table, links, places)
    assert places is not None
    km = straight_lines(places)
    return RiverNetwork(names, km, "straight-line", table, shortest_links(km), places)


def _numbers(texts: list[str], names: Sequence[str], header: str) -> np.ndarray:
    values = [parse_value(text) for text in texts]
    for name, text, value in zip(names, texts, values, strict=True):
        if value.form == Form.UNREADABLE or value.censor:
            raise InputError(f"the {header or 'distance'} of {name}, “{text}”, is not a number. Correct it.")
    point, comma = np.array([v.with_point for v in values]), np.array([v.with_comma for v in values])
    commas, points = (np.isnan(point) & ~np.isnan(comma)).any(), (np.isnan(comma) & ~np.isnan(point)).any()
    doubtful = [text for text, a, b in zip(texts, point, comma, strict=True) if abs(a - b) > 0 and "," in text]
    # Lengths in metres run to thousands; in kilometres or degrees, three digits after a comma are decimals.
    if doubtful and not commas and not points and not re.search(r"[ _(]m\)?$", header):
        commas = True
    usual, other = (comma, point) if commas and not points else (point, comma)
    return np.where(np.isnan(usual), other, usual)


def _check_places(places: np.ndarray, names: Sequence[str]) -> None:
    longitude, latitude = np.abs(places).T
    if (wrong := np.flatnonzero((latitude > 90) | (longitude > 360))).size:
        name, (x, y) = names[wrong[0]], places[wrong[0]]
        cause = "Latitude and longitude seem to be swapped." if abs(x) <= 90 and abs(y) <= 180 else "Use degrees."
        raise InputError(f"{name} has latitude {y:g} and longitude {x:g}, which is not on Earth. {cause}")
    # One row typed the wrong way round lands far from the rest, and among them once it is turned.
    centre = np.nanmedian(places, axis=0) if np.isfinite(places).all(axis=1).any() else np.zeros(2)
    away, turned = (np.abs(points - centre).max(axis=1) for points in (places, places[:, ::-1]))
    if len(names) > 2 and (swapped := np.flatnonzero((away > 5) & (turned < away / 5))).size:
        raise InputError(
            f"latitude and longitude seem to be swapped for {listed([names[i] for i in swapped.tolist()])}."
        )


def _links(names: Sequence[str], downstream: list[str], lengths: np.ndarray) -> tuple[Link, ...]:
    position = {name_key(name): index for index, name in enumerate(names)}
    links = []
    for index, (name, below, km) in enumerate(zip(names, downstream, lengths.tolist(), strict=True)):
        if km < 0:
            raise InputError(f"{name} has a negative length, {km:g} km. Correct it.")
        if name_key(below) not in position:
            if parse_value(below).form in {Form.EMPTY, Form.MISSING}:
                continue
            raise InputError(f"{name} flows to “{below}”, which has no row. Add a row for it, or correct the name.")
        if math.isnan(km):
            raise InputError(f"{name} has no distance to {below}. Add it.")
        links.append(Link(index, position[name_key(below)], km))
    return tuple(links)


def _symmetric(km: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """One triangle is enough; two must agree."""
    for wrong, fault in ((km < 0, "is negative"), (np.abs(km - km.T) > 0.01 * km + 1e-9, "differs by direction")):
        if wrong.any():
            first, second = np.argwhere(wrong)[0]
            raise InputError(f"the distance between {names[first]} and {names[second]} {fault}. Correct it.")
    km = np.fmin(km, km.T)
    np.fill_diagonal(km, 0.0)
    return km
