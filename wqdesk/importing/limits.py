"""Reading a standard from a limits file. The built-in standards are such files too."""

import math
from pathlib import Path

from wqdesk.data.names import name_key
from wqdesk.data.standards import BUILT_IN, Item, Standard
from wqdesk.errors import InputError
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.cells.vocabulary import header_word
from wqdesk.importing.files.source import DEFAULT_ENCODING, open_source
from wqdesk.importing.layout.headers import split_unit
from wqdesk.language import listed
from wqdesk.runtime.bundled import resource

_MOST_ROWS = 20_000


def read_standard(name: str, encoding: str = DEFAULT_ENCODING) -> Standard:
    """A built-in standard by its key, or a limits file by its path."""
    key = name_key(name)
    if key in BUILT_IN:
        return _read(resource(f"standards/{key}.csv"), DEFAULT_ENCODING, key, BUILT_IN[key])
    if not Path(name).is_file():
        raise InputError(f"“{name}” is neither a limits file nor one of the standards {listed(list(BUILT_IN))}.")
    return _read(Path(name), encoding, "", Path(name).name)


def _read(path: Path, encoding: str, key: str, title: str) -> Standard:
    for grid in open_source(path, encoding).grids:
        for header in range(min(len(grid.codes), 20)):
            words = [header_word(text, "limits") or header_word(text) for text in grid.texts(header)]
            columns = {word[0]: index for index, word in reversed(list(enumerate(words))) if word}
            if columns.keys() & {"parameter", "item"} and columns.keys() & {"minimum", "maximum"}:
                if len(grid.codes) > _MOST_ROWS:
                    raise InputError(f"{path.name} has more than {_MOST_ROWS:,} rows, too many for a limits file.")
                rows = {
                    row + 1: {role: grid.text(row, column) for role, column in columns.items()}
                    for row in range(header + 1, len(grid.codes))
                }
                return _standard(rows, path.name, key, title)
    raise InputError(f"{path.name} is not a limits file. It needs the columns parameter, unit, minimum and maximum.")


def _standard(rows: dict[int, dict[str, str]], where: str, key: str, title: str) -> Standard:
    limits: dict[tuple[str, str], dict[str, tuple[float, float]]] = {}
    decimals: dict[tuple[str, str], int] = {}
    classes: dict[str, None] = {}
    for number, row in rows.items():
        place = f"{where}, row {number}"
        bounds = _number(row.get("minimum", ""), -math.inf, place), _number(row.get("maximum", ""), math.inf, place)
        if bounds == (-math.inf, math.inf):
            continue
        name, unit = split_unit(row.get("parameter") or row.get("item", ""))
        item, grade = (name, row.get("unit") or unit), row.get("class", "")
        if not name or bounds[0] > bounds[1]:
            raise InputError(f"{place}: {'the minimum is above the maximum' if name else 'no parameter is named'}.")
        if limits.setdefault(item, {}).setdefault(grade, bounds) != bounds:
            raise InputError(f"{place}: {name} already has another limit. Keep one row, or give each its own class.")
        decimals[item] = len((row.get("maximum") or row.get("minimum", "")).partition(".")[2])
        classes[grade] = None
    if not limits:
        raise InputError(f"{where} holds no limits. Give each parameter a minimum, a maximum or both.")
    items = []
    for item, by_class in limits.items():
        if missing := [grade for grade in classes if grade not in by_class]:
            raise InputError(f"{where}: {item[0]} has no limit for class “{missing[0]}”. Add a row for it.")
        minima, maxima = zip(*(by_class[grade] for grade in classes), strict=True)
        if sorted(maxima) != list(maxima) or sorted(minima, reverse=True) != list(minima):
            raise InputError(
                f"{where}: the limits of {item[0]} get stricter down the classes. Put the best class first."
            )
        items.append(Item(*item, minima, maxima, decimals[item]))
    return Standard(key, title, tuple(classes), tuple(items))


def _number(text: str, otherwise: float, place: str) -> float:
    value = parse_value(text)
    if value.form in {Form.EMPTY, Form.MISSING}:
        return otherwise
    if abs(value.with_point - value.with_comma) > 0 and "," in text:
        raise InputError(f"{place}: “{text}” could be thousands or decimals. Write it without the comma.")
    number = value.with_comma if math.isnan(value.with_point) else value.with_point
    if math.isnan(number):
        raise InputError(f"{place}: the limit “{text}” is not a number. Correct it.")
    return number
