"""What a parameter is, read from the parts of its name in any order."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import islice, product
from typing import NamedTuple

from wqdesk.data.name_parts import Meaning, Word, cut_into_words, respelled
from wqdesk.data.names import word_key
from wqdesk.data.substances import UNKNOWN, Substance, bases, substances
from wqdesk.data.units import parse_unit, quantity_of
from wqdesk.runtime.bundled import word_lists

_LONGEST_NAME = 250
_MOST_READINGS = 256
_FRACTIONS = ("suspended", "dissolved", "total")
"""Where a name has two, the earlier holds: “total dissolved phosphorus” is dissolved."""
_PLACES = ("field", "laboratory")
_NEUTRAL = frozenset({"water", *_FRACTIONS, *_PLACES})
# A code alone, as “p00665”, or in a column of a daily file, as “69928_00060_00003”, where 00003 is the mean.
_USGS_CODE = re.compile(r"(?:p|x_?|usgs[-_ ]?|\d+_)?(\d{5})(?:_000(?:00|03|11))?", re.IGNORECASE)
_GAP = re.compile(r"[\s,;_(\[-]+|(?=[%°])")


class Identity(NamedTuple):
    substance: str = ""
    """A key of resources/parameters.toml, or empty."""
    fraction: str = ""
    """total, dissolved, suspended, or empty where it is not stated."""
    basis: str = ""
    """What a concentration is expressed as, such as n or no3, or empty."""
    unit: str = ""
    """The parameter's own, or else the one that its name or code gives."""
    place: str = ""
    """field or laboratory, where the name says."""
    extra: frozenset[str] = frozenset()
    """Words of the name that the substance does not explain. With any, it is only a near match."""

    @property
    def facts(self) -> Substance:
        return substances().get(self.substance, UNKNOWN)

    @property
    def is_exact(self) -> bool:
        return bool(self.substance) and not self.extra

    @property
    def is_certain(self) -> bool:
        """Whether the substance's facts hold: “Flow at the weir” in m³/s is a flow, though not just any flow."""
        return self.is_exact or (self.facts.told_by_unit and quantity_of(self.unit) in self.facts.quantities)


class _Form(NamedTuple):
    substance: str
    needed: frozenset[str]
    allowed: frozenset[str]


@lru_cache(maxsize=20_000)
def identify(name: str, unit: str = "", fraction: str = "", misspelt: bool = False) -> Identity:
    """What a name stands for. `fraction` is from its own column. With `misspelt`, an unknown word may be a slip."""
    code = _USGS_CODE.fullmatch(name.strip())
    if code and code[1] in word_lists("parameter-words")["usgs"]:
        name, own_unit = word_lists("parameter-words")["usgs"][code[1]]
    else:
        name, own_unit = _without_unit(name[:_LONGEST_NAME])
    unit = unit or own_unit
    words, basis = cut_into_words(name), parse_unit(unit).basis or parse_unit(own_unit).basis
    found = _best_reading(words, unit, basis)
    if unit == own_unit == "M" and found.substance and "length" not in found.facts.quantities:
        found = found._replace(unit="")  # “pH-M” is from the middle of the water, not in metres
    if misspelt and not found.substance:
        guess = _best_reading([respelled(word) for word in words], unit, basis)
        found = guess._replace(extra=guess.extra | {word.text for word in words if not word.meanings})
    if not basis and _names_the_ion_alone(name, words) and found.substance == "ammonia":
        found = found._replace(basis="")
    return _with_fraction(found, fraction)


def _names_the_ion_alone(name: str, words: Sequence[Word]) -> bool:
    """Whether a name leaves its basis open: “Ammonia” is reported as N, but “Ammonia (NH4)” either way."""
    return any(word.text == "nh4" for word in words) and not _parts_in(name) & {"as", "nitrogen", "nh3"}


@lru_cache(maxsize=20_000)
def _without_unit(name: str) -> tuple[str, str]:
    """Take out a unit that is still in the name, as in “Nitrate, mg/L, filtered”."""
    gaps = [gap for gap in _GAP.finditer(name) if gap.start() > 0]
    for gap in gaps:
        ends = [match.start() for match in re.finditer(r"[,;)\]]|$", name) if match.start() > gap.end()]
        for end in ends[:3][::-1]:
            text = name[gap.end() : end].strip(")] ")
            quantity = quantity_of(text)
            after_number = name[gap.start() - 1].isdigit()  # “at 25 °C”
            if quantity == "temperature" and (after_number or "temperature" not in _parts_in(name[: gap.start()])):
                continue
            if quantity and (len(text) > 2 or text == "%" or quantity in {"temperature", "length"}):
                return f"{name[: gap.start()]} {name[end:]}", text
    return name, ""


def _parts_in(name: str) -> set[str]:
    return {part for word in cut_into_words(name) for meaning in word.meanings for part in meaning}


def _best_reading(words: Sequence[Word], unit: str, unit_basis: str) -> Identity:
    """Of every meaning of each word, and every form of each substance, the reading that leaves least unexplained."""
    quantity = quantity_of(unit)
    unknown = frozenset(word.text for word in words if not word.meanings)
    known = [word for word in words if word.meanings]
    best, best_rank = Identity(unit=unit, basis=unit_basis), None
    for meanings in islice(product(*(word.meanings for word in known)), _MOST_READINGS):
        spelled_out = {part for word, parts in zip(known, meanings, strict=True) if _is_telling(word) for part in parts}
        parts, expressed_as = _split_basis(meanings)
        if quantity == "share" and parts & {"oxygen", "saturation"}:
            parts |= {"oxygen", "saturation"}
        for form in (form for form in _forms() if form.needed <= parts):
            found = _as_form(form, parts, expressed_as, unit, unit_basis)
            found = found._replace(extra=found.extra | unknown)
            fits = quantity in found.facts.quantities
            misfits = bool(quantity) and not fits
            # A lone letter is as often a station or a class, so it needs a fraction or a unit, and no stray word.
            confirmed = fits or bool(spelled_out & set(_FRACTIONS))
            if not form.needed & spelled_out and (found.extra or not confirmed):
                continue
            if misfits and (found.extra or found.facts.role == "context"):
                continue
            rank = (misfits, len(found.extra), -len(form.allowed & parts))
            if best_rank is None or rank < best_rank:
                best, best_rank = found, rank
    if best.substance:
        return best
    for key, facts in substances().items():
        if facts.told_by_unit and quantity in facts.quantities:
            return Identity(key, unit=unit, extra=frozenset(word.text for word in words))
    return best


def _is_telling(word: Word) -> bool:
    return len(word.text) > 1 or not word.text.isascii() or word.text == "q"


def _as_form(form: _Form, parts: set[str], expressed_as: set[str], unit: str, unit_basis: str) -> Identity:
    facts = substances()[form.substance]
    basis, unexplained = _basis(facts, form, parts, expressed_as, unit_basis)
    fraction = next((part for part in _FRACTIONS if part in parts - form.allowed), facts.usual_fraction)
    place = next((part for part in _PLACES if part in parts), "")
    extra = frozenset(parts - form.allowed - _NEUTRAL) | unexplained
    return Identity(form.substance, fraction if facts.fractions else "", basis, unit, place, extra)


def _split_basis(meanings: Sequence[Meaning]) -> tuple[set[str], set[str]]:
    """The parts that name the substance, and those that follow “as”."""
    parts: set[str] = set()
    expressed_as: set[str] = set()
    after_as = False
    for meaning in filter(None, meanings):
        if after_as:
            expressed_as.update(meaning)
        elif meaning != ("as",):
            parts.update(meaning)
        after_as = meaning == ("as",) and not after_as
    if after_as:
        parts.add("as")
    return parts, expressed_as


def _basis(
    facts: Substance, form: _Form, parts: set[str], expressed_as: set[str], unit_basis: str
) -> tuple[str, frozenset[str]]:
    """The basis, and whatever is stated about it that does not suit the substance."""
    stated = {key for key in facts.bases if bases()[key].part in expressed_as}
    unexplained = expressed_as - form.allowed - {bases()[key].part for key in stated}
    if unit_basis:
        stated.add(unit_basis)
    if len(stated) > 1 or not stated <= set(facts.bases):
        return min(stated), frozenset(unexplained | stated)
    implied = [key for part, key in word_lists("parameters")["implied-bases"].items() if part in parts]
    candidates = [key for key in (*stated, *implied) if key in facts.bases]
    return candidates[0] if candidates else facts.usual_basis, frozenset(unexplained)


def _with_fraction(found: Identity, text: str) -> Identity:
    """Add what a fraction column says. Anything but the usual three, such as “bed sediment”, is another thing."""
    if word_key(text) in word_lists("parameter-words")["no-fraction"] or not found.facts.fractions:
        return found
    words = cut_into_words(text)
    parts = _parts_in(text)
    stated = [part for part in _FRACTIONS if part in parts]
    if not stated or not all(word.meanings for word in words):
        return found._replace(extra=found.extra | {text})
    if found.substance in {"solids", "total-solids"}:
        return identify(f"{stated[0]} solids", found.unit)._replace(extra=found.extra)
    # “Total suspended solids” is filed under any fraction, since its name already fixes one.
    if any(form.substance == found.substance and form.allowed & set(_FRACTIONS) for form in _forms()):
        return found
    return found._replace(fraction=next(part for part in _FRACTIONS if part in {stated[0], found.fraction}))


@cache
def _forms() -> list[_Form]:
    forms = []
    for key, facts in substances().items():
        for form in facts.forms or (key,):
            needed = frozenset(part for part in form.split() if not part.endswith("?"))
            forms.append(_Form(key, needed, frozenset(form.replace("?", "").split())))
    return forms
