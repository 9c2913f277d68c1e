"""Reading a standard from a limits file. The built-in standards are such files too."""

import math
from pathlib import Path

from wqdesk.data.names import name_key
from wqdesk.data.standards import BUILT_IN, Item, Standard
from wqdesk.errors import InputError
from wqdesk.importing.cells.header_units import split_unit
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.cells.vocabulary import header_role
from wqdesk.importing.files.encodings import DEFAULT_ENCODING
from wqdesk.importing.files.source import open_source
from wqdesk.language import listed, tr
from wqdesk.runtime.bundled import resource

_MOST_ROWS = 20_000


def read_standard(name: str, encoding: str = DEFAULT_ENCODING) -> Standard:
    """A built-in standard by its key, or a limits file by its path."""
    key = name_key(name)
    if key in BUILT_IN:
        return _read(resource(f"standards/{key}.csv"), DEFAULT_ENCODING, key, BUILT_IN[key])
    if not Path(name).is_file():
        raise InputError(
            tr(
                "“{name}” is neither a limits file nor one of the standards {standards}.",
                name=name,
                standards=listed(BUILT_IN),
            )
        )
    return _read(Path(name), encoding, "", Path(name).name)


def _read(path: Path, encoding: str, key: str, title: str) -> Standard:
    for grid in open_source(path, encoding).grids:
        for header in range(min(len(grid.codes), 20)):
            roles = [header_role(text, "limits") or header_role(text) for text in grid.texts(header)]
            columns = {role: roles.index(role) for role in roles if role}
            if columns.keys() & {"parameter", "item"} and columns.keys() & {"minimum", "maximum"}:
                if len(grid.codes) > _MOST_ROWS:
                    raise InputError(
                        tr(
                            "{file} has more than {most:,} rows, too many for a limits file.",
                            file=path.name,
                            most=_MOST_ROWS,
                        )
                    )
                rows = {
                    row + 1: {role: grid.text(row, column) for role, column in columns.items()}
                    for row in range(header + 1, len(grid.codes))
                }
                return _standard(rows, path.name, key, title)
    raise InputError(
        tr("{file} is not a limits file. It needs the columns parameter, unit, minimum and maximum.", file=path.name)
    )


def _standard(rows: dict[int, dict[str, str]], where: str, key: str, title: str) -> Standard:
    limits: dict[tuple[str, str], dict[str, tuple[float, float]]] = {}
    decimals: dict[tuple[str, str], int] = {}
    classes: dict[str, None] = {}
    for number, row in rows.items():
        place = tr("{file}, row {row}", file=where, row=number)
        bounds = _number(row.get("minimum", ""), -math.inf, place), _number(row.get("maximum", ""), math.inf, place)
        if bounds == (-math.inf, math.inf):
            continue
        name, unit = split_unit(row.get("parameter") or row.get("item", ""))
        item, grade = (name, row.get("unit") or unit), row.get("class", "")
        if not name:
            raise InputError(tr("{place}: no parameter is named.", place=place))
        if bounds[0] > bounds[1]:
            raise InputError(tr("{place}: the minimum is above the maximum.", place=place))
        if limits.setdefault(item, {}).setdefault(grade, bounds) != bounds:
            raise InputError(
                tr(
                    "{place}: {name} already has another limit. Keep one row, or give each its own class.",
                    place=place,
                    name=name,
                )
            )
        decimals[item] = len((row.get("maximum") or row.get("minimum", "")).partition(".")[2])
        classes[grade] = None
    if not limits:
        raise InputError(tr("{file} holds no limits. Give each parameter a minimum, a maximum or both.", file=where))
    items = []
    for item, by_class in limits.items():
        if missing := [grade for grade in classes if grade not in by_class]:
            raise InputError(
                tr(
                    "{file}: {name} has no limit for class “{grade}”. Add a row for it.",
                    file=where,
                    name=item[0],
                    grade=missing[0],
                )
            )
        minima, maxima = zip(*(by_class[grade] for grade in classes), strict=True)
        if sorted(maxima) != list(maxima) or sorted(minima, reverse=True) != list(minima):
            raise InputError(
                tr(
                    "{file}: the limits of {name} get stricter down the classes. Put the best class first.",
                    file=where,
                    name=item[0],
                )
            )
        items.append(Item(*item, minima, maxima, decimals[item]))
    return Standard(key, title, tuple(classes), tuple(items))


def _number(text: str, otherwise: float, place: str) -> float:
    value = parse_value(text)
    if value.form in {Form.EMPTY, Form.MISSING}:
        return otherwise
    if abs(value.with_point - value.with_comma) > 0 and "," in text:
        raise InputError(
            tr("{place}: “{text}” could be thousands or decimals. Write it without the comma.", place=place, text=text)
        )
    number = value.with_comma if math.isnan(value.with_point) else value.with_point
    if math.isnan(number):
        raise InputError(tr("{place}: the limit “{text}” is not a number. Correct it.", place=place, text=text))
    return number
