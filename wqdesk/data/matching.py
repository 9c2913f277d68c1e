"""Which of the data's parameters stand for each item of a standard, and which might."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wqdesk.data.identity import Identity, identify
from wqdesk.data.names import find_name, word_key
from wqdesk.data.parameters import Parameter, conversion, find_parameter
from wqdesk.data.standards import Item, Standard
from wqdesk.data.substances import basis_title
from wqdesk.data.units import Conversion, converter, parse_unit
from wqdesk.errors import InputError
from wqdesk.language import Reason, fixed_reason, listed, reason, tr, tr_noop

Corrections = Mapping[str, Sequence[str]]
"""The analyst's own choice of parameters, by item. With none, the item is left out."""

NOT_MEASURED = fixed_reason("match.not-measured", tr_noop("not measured"))
LEFT_OUT = fixed_reason("match.left-out", tr_noop("left out by the analyst"))
SAME_UNIT = fixed_reason("match.same-unit", tr_noop("same unit"))


@dataclass(frozen=True)
class NearMatch:
    """A parameter that is offered for an item, and is not used until the analyst chooses it."""

    parameter: Parameter
    why: Reason
    likely: bool
    """It is the item's own substance, with something left in doubt. Otherwise it is a related one."""


@dataclass(frozen=True)
class Match:
    item: Item
    parameter: Parameter | None
    note: Reason
    others: tuple[Parameter, ...] = ()
    """The same thing under other names. Where a sample has several, the worst counts."""
    near: tuple[NearMatch, ...] = ()
    chosen: bool = False
    """Whether the analyst made this match."""

    @property
    def used(self) -> tuple[Parameter, ...]:
        return (self.parameter, *self.others) if self.parameter else ()


def to_item_unit(parameter: Parameter, item: Item) -> Conversion | None:
    """Values in a unit that cannot be read are taken as they are. They are used only if the analyst says so."""
    if _unit_unread(parameter, item):
        return np.asarray
    return conversion(parameter, Parameter(item.name, item.unit))


def unit_assumed(parameter: Parameter, item: Item) -> bool:
    lacking = not parameter.identity.unit and bool(parse_unit(item.unit).measure)
    return lacking or _unit_unread(parameter, item)


def match_items(standard: Standard, parameters: Sequence[Parameter], chosen: Corrections) -> tuple[Match, ...]:
    names = [item.name for item in standard.items]
    corrections = {find_name(item, names, "item"): choice for item, choice in chosen.items()}
    return tuple(
        _as_chosen(item, parameters, corrections[index])
        if index in corrections
        else _by_identity(item, parameters, own_file=not standard.key)
        for index, item in enumerate(standard.items)
    )


def _as_chosen(item: Item, parameters: Sequence[Parameter], names: Sequence[str]) -> Match:
    used = [parameters[find_parameter(name, parameters)] for name in names]
    for parameter in used:
        if to_item_unit(parameter, item) is None:
            raise InputError(
                tr(
                    "{parameter} cannot stand for {item}: it does not convert to {unit}.",
                    parameter=parameter.title,
                    item=item.name,
                    unit=item.unit,
                )
            )
    if not used:
        return Match(item, None, LEFT_OUT, chosen=True)
    return Match(item, used[0], _how_used(used[0], item), tuple(used[1:]), chosen=True)


def _by_identity(item: Item, parameters: Sequence[Parameter], own_file: bool) -> Match:
    wanted = identify(item.name, item.unit)
    used: list[Parameter] = []
    near: list[NearMatch] = []
    note = NOT_MEASURED
    for parameter in parameters:
        found = identify(parameter.base, parameter.unit, parameter.fraction, misspelt=True)
        named = word_key(item.name) in {word_key(parameter.base), word_key(parameter.name)}
        same = named or (bool(wanted.substance) and found.substance == wanted.substance)
        if not same and wanted.substance not in (*found.facts.part_of, *found.facts.akin_to):
            continue
        if to_item_unit(parameter, item) is None:
            note = no_conversion(parameter=parameter.title, unit=item.unit) if same else note
        elif not same:
            near.append(NearMatch(parameter, related(parameter=parameter.name), likely=False))
        elif doubt := _name_doubt(parameter, found, wanted, named) or _unit_doubt(parameter, item, wanted, own_file):
            near.append(NearMatch(parameter, doubt, likely=True))
        else:
            used.append(parameter)
    used.sort(key=lambda parameter: parameter.identity.fraction not in {wanted.fraction, "", "total"})
    near.sort(key=lambda offer: not offer.likely)
    if not used:
        return Match(item, None, near[0].why if near and near[0].likely else note, near=tuple(near))
    # Beside the item itself, a relative such as phosphate beside total phosphorus is plainly something else.
    return Match(item, used[0], _how_used(used[0], item), tuple(used[1:]), tuple(o for o in near if o.likely))


def _name_doubt(parameter: Parameter, found: Identity, wanted: Identity, named: bool) -> Reason | None:
    if not named and found.extra != wanted.extra:
        return other_words(parameter=parameter.name)
    if not _fraction_serves(found, wanted) and word_key(parameter.fraction) not in wanted.extra:
        return other_fraction(parameter=parameter.name)
    if not named and bool(found.basis) != bool(wanted.basis) and "mol/" not in parse_unit(found.unit).measure:
        return unstated_basis(parameter=parameter.name, bases=[basis_title(key) for key in wanted.facts.bases])
    return None


def _fraction_serves(found: Identity, wanted: Identity) -> bool:
    """A limit that names no fraction covers the total and the dissolved. A result that names none is a total."""
    if found.fraction == wanted.fraction:
        return True
    if "suspended" in (found.fraction, wanted.fraction):
        return False
    return wanted.facts.solute or not wanted.fraction or (wanted.fraction, found.fraction) == ("total", "")


def _unit_doubt(parameter: Parameter, item: Item, wanted: Identity, own_file: bool) -> Reason | None:
    if not unit_assumed(parameter, item):
        return None
    usual = parse_unit(wanted.facts.usual_unit).measure
    if not parameter.identity.unit and (usual == parse_unit(item.unit).measure or (own_file and not usual)):
        return None
    return unstated_unit(parameter=parameter.title, unit=item.unit)


def _unit_unread(parameter: Parameter, item: Item) -> bool:
    unit = parameter.identity.unit
    return bool(item.unit) and not parse_unit(unit).known and converter(unit, item.unit) is None


def _how_used(parameter: Parameter, item: Item) -> Reason:
    found, wanted = parameter.identity, identify(item.name, item.unit)
    if unit_assumed(parameter, item):
        return taken_as(unit=item.unit)
    if found.basis and wanted.basis and found.basis != wanted.basis:
        return converted_basis(unit=found.unit, basis=basis_title(found.basis), wanted=basis_title(wanted.basis))
    if wanted.basis and not found.basis:
        return basis_taken_as(basis=basis_title(wanted.basis))
    if parse_unit(item.unit).measure not in {"", parse_unit(found.unit).measure}:
        return converted(unit=found.unit)
    return SAME_UNIT


@reason("match.converted")
def converted(unit: str) -> str:
    return tr("converted from {unit}", unit=unit)


@reason("match.converted-basis")
def converted_basis(unit: str, basis: str, wanted: str) -> str:
    return tr("converted from {unit}, and from {basis} to {wanted}", unit=unit, basis=basis, wanted=wanted)


@reason("match.taken-as")
def taken_as(unit: str) -> str:
    return tr("no unit: taken as {unit}", unit=unit)


@reason("match.basis-taken-as")
def basis_taken_as(basis: str) -> str:
    return tr("taken to be expressed as {basis}", basis=basis)


@reason("match.no-conversion")
def no_conversion(parameter: str, unit: str) -> str:
    return tr("{parameter} does not convert to {unit}", parameter=parameter, unit=unit)


@reason("match.related")
def related(parameter: str) -> str:
    return tr("{parameter} is related, but is not the same thing", parameter=parameter)


@reason("match.other-words")
def other_words(parameter: str) -> str:
    return tr("{parameter} has a similar name, but may mean something else", parameter=parameter)


@reason("match.other-fraction")
def other_fraction(parameter: str) -> str:
    return tr("{parameter} may be another fraction than the limit's", parameter=parameter)


@reason("match.unstated-basis")
def unstated_basis(parameter: str, bases: list[str]) -> str:
    return tr(
        "{parameter} and its limit do not both say what they are expressed as, out of {bases}",
        parameter=parameter,
        bases=listed(bases),
    )


@reason("match.unstated-unit")
def unstated_unit(parameter: str, unit: str) -> str:
    return tr("{parameter} has no unit that can be read, so it may not be in {unit}", parameter=parameter, unit=unit)
