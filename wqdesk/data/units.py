"""Units as people spell them, and conversion between them."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from wqdesk.runtime.bundled import word_lists

_SPECIES = "caco3|sio2|no3|no2|nh4|nh3|po4|so4|o2|si|n|p|c|s"
_BASIS = re.compile(rf"(?:as|de|-|_)?({_SPECIES})$")
_AT_TEMPERATURE = re.compile(r"(?:@|at)25.*$")


class Unit(NamedTuple):
    measure: str
    """The same text for every spelling of one unit."""
    basis: str = ""
    """What a concentration is expressed as: nitrate as N is not nitrate as the ion."""
    known: bool = True
    converts: bool = False


@cache
def parse_unit(text: str) -> Unit:
    words = word_lists("units")
    spelled = unicodedata.normalize("NFKC", text).casefold().replace("μ", "u")
    spelled = _AT_TEMPERATURE.sub("", re.sub(r"[\s()\[\]^*·]", "", re.sub(r"\sper\s", "/", spelled)))
    if not spelled or spelled in words["none"]:
        return Unit("")
    if spelled in words["apart"]:
        return Unit(words["apart"][spelled])
    if spelled in words["whole"]:
        return Unit(words["whole"][spelled], converts=True)
    # mg/L, mg_L and mg L-1
    ratio = re.fullmatch(r"(.+?)[/_](.+)", spelled) or re.fullmatch(r"(.+?)\.?(100ml|l|cm|m3|s)[-−]1", spelled)
    if ratio:
        over, over_basis = _without_basis(ratio[1], words["over"])
        under, under_basis = _without_basis(ratio[2], words["under"])
        if over and under:
            basis = over_basis or under_basis
            return Unit(f"{over}/{under}", "" if basis == "o2" else basis, converts=True)
    return Unit(spelled, known=False)


def _without_basis(part: str, spellings: dict[str, str]) -> tuple[str, str]:
    for end in range(len(part), 0, -1):
        basis = _BASIS.fullmatch(part, end)
        if part[:end] in spellings and (basis or end == len(part)):
            return spellings[part[:end]], basis[1] if basis else ""
    return "", ""


def is_concentration(unit: str) -> bool:
    return parse_unit(unit).measure.endswith(("g/L", "mol/L", "g/m**3", "count/L", "count/dL", "count/mL"))


@cache
def _registry() -> Any:
    import pint  # half a second to load, so only when two units really differ

    return pint.UnitRegistry()


@cache
def converter(source: str, target: str, any_basis: bool = False) -> Callable[[Any], Any] | None:
    """The function that turns values in one unit into the other, or None where there is none."""
    first, second = parse_unit(source), parse_unit(target)
    if first.basis != second.basis and not any_basis:
        return None
    if first.measure == second.measure:
        return np.asarray
    if not (first.converts and second.converts):
        return None
    one = _registry().Quantity(1.0, first.measure)
    if not one.is_compatible_with(second.measure):
        return None
    offset = _registry().Quantity(0.0, first.measure).m_as(second.measure)
    scale = one.m_as(second.measure) - offset
    return lambda values: significant(np.asarray(values) * scale + offset, 12)


def alike_in_size(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether values with no unit could share the others'. The usual mistake, µg/L for mg/L, is a factor of 1,000."""
    sizes = [np.abs(values[np.abs(values) > 0]) for values in (first, second)]
    return not all(map(len, sizes)) or bool(1 / 30 < np.median(sizes[0]) / np.median(sizes[1]) < 30)


def significant(values: Any, digits: int) -> np.ndarray:
    """Round away binary noise, so that 200 µg/L meets an inclusive limit of 0.2 mg/L."""
    size = np.abs(values)
    places = digits - 1 - np.floor(np.log10(np.where(size > 0, size, 1.0)))
    power = 10.0 ** np.clip(places, 0, 22)
    return np.where(size < 1e-12, np.round(values, 22), np.round(values * power) / power)
