"""Which of the data's parameters stands for each item of a standard, and in what unit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wqdesk.data.names import find_name, word_key
from wqdesk.data.parameters import Parameter, find_parameter
from wqdesk.data.standards import Item, Standard
from wqdesk.data.units import converter, parse_unit, significant
from wqdesk.errors import InputError

# Grams of the element in a gram of the ion, from standard atomic weights.
_ELEMENT_SHARE = {
    ("nh4", "n"): 14.007 / 18.039,
    ("nh3", "n"): 14.007 / 17.031,
    ("no3", "n"): 14.007 / 62.004,
    ("no2", "n"): 14.007 / 46.005,
    ("po4", "p"): 30.974 / 94.971,
}


@dataclass(frozen=True)
class Match:
    item: Item
    parameter: Parameter | None
    note: str
    others: tuple[Parameter, ...] = ()
    """The same thing under other names, for the samples that lack the first."""


def to_item_unit(parameter: Parameter, item: Item) -> Callable[[np.ndarray], np.ndarray] | None:
    if not parameter.unit or not item.unit:
        return np.asarray
    convert = converter(parameter.unit, item.unit, any_basis=True)
    have, want = parse_unit(parameter.unit).basis, parse_unit(item.unit).basis
    if convert is None or not have or not want or have == want:
        return convert
    share = _ELEMENT_SHARE.get((have, want)) or 1 / _ELEMENT_SHARE.get((want, have), np.nan)
    return None if np.isnan(share) else lambda values: significant(convert(values) * share, 12)


def match_items(standard: Standard, parameters: Sequence[Parameter], chosen: dict[str, str]) -> tuple[Match, ...]:
    """`chosen` holds the analyst's corrections: a parameter's name, or nothing, by item."""
    names = [item.name for item in standard.items]
    corrections = {find_name(item, names, "item"): name for item, name in chosen.items()}
    matches = []
    for index, item in enumerate(standard.items):
        if index not in corrections:
            matches.append(_guess(item, parameters, own_file=not standard.key))
        elif not corrections[index]:
            matches.append(Match(item, None, "left out by the analyst"))
        else:
            parameter = parameters[find_parameter(corrections[index], parameters)]
            if to_item_unit(parameter, item) is None:
                raise InputError(f"{parameter.title} cannot stand for {item.name}: it does not convert to {item.unit}.")
            matches.append(Match(item, parameter, f"chosen by the analyst; {_unit_note(parameter, item)}"))
    return tuple(matches)


def _guess(item: Item, parameters: Sequence[Parameter], own_file: bool) -> Match:
    kind = Parameter(item.name, item.unit).kind

    def named(parameter: Parameter) -> bool:
        return word_key(item.name) in {word_key(parameter.base), word_key(parameter.name)}

    # Some kinds group different substances, such as nitrate and nitrate plus nitrite; the built-in items do not.
    kin = [p for p in parameters if kind and p.kind == kind and not (own_file and p.is_one_of_a_group)]
    ions = [p for p in parameters if kind == "ammonia" and p.kind == "ammonium"]
    candidates = list(dict.fromkeys([*filter(named, parameters), *kin, *ions]))
    candidates.sort(key=lambda parameter: parameter.fraction not in {"", "total"})
    note, fitting = "not measured", []
    for parameter in candidates:
        if to_item_unit(parameter, item) is None:
            note = f"{parameter.title} does not convert to {item.unit}"
        elif parameter in ions and not parse_unit(parameter.unit).basis and not named(parameter):
            note = f"{parameter.name} may be as N or as the ion: match it yourself if it is as N"
        elif not parameter.unit and parse_unit(item.unit).measure and not _unit_is_safe(parameter, item, own_file):
            note = f"{parameter.name} has no unit: match it yourself if it is in {item.unit}"
        else:
            fitting.append(parameter)
    if not fitting:
        return Match(item, None, note)
    first, whole = fitting[0], {"", "total"}
    others = [one for one in fitting[1:] if one.fraction == first.fraction or {one.fraction, first.fraction} == whole]
    notes = [f"else {one.name}, {_unit_note(one, item)}" for one in others]
    return Match(item, first, "; ".join([_unit_note(first, item), *notes]), tuple(others))


def _unit_is_safe(parameter: Parameter, item: Item, own_file: bool) -> bool:
    usual = parse_unit(parameter.usual_unit or "").measure
    return usual == parse_unit(item.unit).measure or (own_file and not usual)


def _unit_note(parameter: Parameter, item: Item) -> str:
    have, want = parse_unit(parameter.unit), parse_unit(item.unit)
    if not parameter.unit and want.measure:
        return f"no unit: taken as {item.unit}"
    if want.measure and (have.measure != want.measure or (have.basis and want.basis and have.basis != want.basis)):
        return f"converted from {parameter.unit}"
    return "same unit"
