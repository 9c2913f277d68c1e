"""Units as people spell them, and conversion between them."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from wqdesk.runtime.bundled import word_lists

Conversion = Callable[[Any], Any]

_LABEL = re.compile(r"[,_-]?(?:as|de|como|als|en)?[_-]?(.+)")
_AT_TEMPERATURE = re.compile(r",?(?:@|at|bij|bei)25.*$")
_INVERSE = re.compile(r"(?<=.)[._]?(100ml|l|cm|m3|s|h|d)[-−]1(?!\d)")
_MAY_BE_LABELLED = {"g", "mg", "ug", "ng", "mol", "mmol", "umol", "nmol", "L", "m**3"}
_PER = re.compile(r"\s(?:per|por|par|pro)\s|每", re.IGNORECASE)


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
    spelled = _AT_TEMPERATURE.sub("", re.sub(r"[\s(){}\[\]^*·]", "", _in_lower_case(text)))
    if not spelled or spelled in words["none"]:
        return Unit("")
    if spelled in words["apart"]:
        return Unit(words["apart"][spelled])
    if spelled in words["whole"]:
        return Unit(words["whole"][spelled], converts=True)
    # mg/L, mg_L, mg L-1 and mg L-1 as N
    ratio = re.fullmatch(r"(.+?)[/_](.+)", _INVERSE.sub(r"/\1", spelled, 1) if "/" not in spelled else spelled)
    if ratio:
        over, over_basis = _without_basis(ratio[1], words["over"])
        under, under_basis = _without_basis(ratio[2], words["under"])
        if over and under:
            return Unit(f"{over}/{under}", over_basis or under_basis, converts=True)
    return Unit(spelled, known=False)


def _in_lower_case(text: str) -> str:
    """The unit in lower case, with whatever its case said spelled out: mL is not ML, and mM is not mm."""
    written = _PER.sub("/", unicodedata.normalize("NFKC", text)).replace("μ", "u").replace("·", " ").lstrip("([{ ")
    for pattern, spelling in word_lists("units")["by-case"].items():
        if start := re.match(pattern, written):
            written = start.expand(spelling) + written[start.end() :]
            break
    return written.casefold().replace("μ", "u")


def _without_basis(part: str, spellings: dict[str, str]) -> tuple[str, str]:
    """One side of a ratio, such as “mgn-no3”, as its unit and its basis."""
    if part in spellings:
        return spellings[part], ""
    for end in range(min(len(part), 30) - 1, 0, -1):
        if spellings.get(part[:end]) in _MAY_BE_LABELLED:
            label = _LABEL.fullmatch(part, end)
            for text in (part[end:], label[1] if label else ""):
                basis = _basis_in(text)
                if basis is not None:
                    return spellings[part[:end]], basis
    return "", ""


def _basis_in(label: str) -> str | None:
    """The basis that a label gives; empty for one that only repeats the substance; None if it is no label."""
    words = word_lists("units")
    label = re.sub(r"(?:[-+−]\d?|\d?[+])$", "", label)  # an ion's charge
    if label in words["bases"]:
        return words["bases"][label]
    # N-NO3 and NO3-N both count the nitrogen.
    element = re.fullmatch(r"(n|p|s)-?(?:nh[34]|no[23x]|[ps]o4)|(?:nh[34]|no[23x]|[ps]o4)-?(n|p|s)", label)
    if element:
        return element[1] or element[2]
    return "" if label in words["labels"] else None


@cache
def quantity_of(unit: str) -> str:
    """What a unit measures, such as concentration or flow. Empty where that is not known."""
    parsed = parse_unit(unit)
    patterns = word_lists("units")["quantities"].items() if parsed.known else ()
    return next((quantity for quantity, pattern in patterns if re.fullmatch(pattern, parsed.measure)), "")


def molar_mass(substance: str) -> float | None:
    """The grams in a mole of a substance that is expressed only as itself, such as zinc. None where not known."""
    return word_lists("units")["molar-masses"].get(substance)


def is_concentration(unit: str) -> bool:
    return quantity_of(unit) in {"concentration", "count"}


@cache
def _registry() -> Any:
    import pint  # half a second to load, so only when two units really differ

    return pint.UnitRegistry()


@cache
def converter(source: str, target: str, any_basis: bool = False) -> Conversion | None:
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
