"""What is measured, and what wqdesk knows about it: its other names and the values it can take."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from wqdesk.data.names import find_name, name_key, word_key
from wqdesk.data.units import converter, is_concentration, parse_unit
from wqdesk.errors import InputError
from wqdesk.language import listed
from wqdesk.runtime.bundled import word_lists

Range = tuple[float, float]
ANYTHING: Range = (-math.inf, math.inf)


@dataclass(frozen=True)
class Parameter:
    base: str
    """The header without its unit."""
    unit: str = ""
    fraction: str = ""
    """Total, dissolved and the like, where the file has a column for it."""
    suffix: str = ""
    """What tells it from another parameter with the same base."""

    @property
    def name(self) -> str:
        return self.base + self.suffix

    @property
    def title(self) -> str:
        """The name with the unit, once."""
        return self.name if not self.unit or self.suffix.endswith(f"({self.unit})") else f"{self.name} ({self.unit})"

    @property
    def kind(self) -> str | None:
        """The key of this parameter in the list of known parameters."""
        kind = known_kind(self.base)
        return "oxygen-saturation" if kind == "oxygen" and parse_unit(self.unit).measure == "%" else kind

    @property
    def has_fractions(self) -> bool:
        """Agencies write “total” beside conductivity or pH, or nothing, and mean the same."""
        return self._facts().get("fractions", True)

    @property
    def usual_unit(self) -> str | None:
        return self._facts().get("usual-unit")

    @property
    def is_one_of_a_group(self) -> bool:
        return self._facts().get("group", False)

    def same_as(self, other: "Parameter") -> bool:
        """Whether both measure one thing, in units that convert or with the unit unstated."""
        if (name_key(self.base), name_key(self.fraction)) != (name_key(other.base), name_key(other.fraction)):
            return False
        return converter(self.unit, other.unit) is not None if self.unit and other.unit else self.kind == other.kind

    def possible(self) -> Range:
        stated = self._range("possible")
        if stated and not self.unit and self._facts().get("unit"):
            return stated[0], math.inf  # a temperature with no unit may be in °F
        if stated or "possible" in self._facts():
            return stated or ANYTHING
        return (0.0, math.inf) if self.kind or is_concentration(self.unit) else ANYTHING

    def likely(self) -> Range:
        return self._range("likely") or ANYTHING

    def usual_tolerance(self) -> str:
        """The error that a plan accepts by default, as the analyst would type it."""
        facts = self._facts()
        convert = converter(facts.get("unit", ""), self.unit or facts.get("unit", ""))
        if "tolerance" not in facts or convert is None:
            return "20%"
        return f"{convert(float(facts['tolerance'])) - convert(0.0):.3g}"

    def _facts(self) -> dict[str, Any]:
        return word_lists("parameters")["known"].get(self.kind, {})

    def _range(self, key: str) -> Range | None:
        facts = self._facts()
        convert = converter(facts.get("unit", self.unit), self.unit or facts.get("unit", ""))
        if key not in facts or convert is None:
            return None
        low, high = convert(facts[key]) if "unit" in facts else facts[key]
        return float(low), float(high)


@cache
def _kinds() -> dict[str, str]:
    known = word_lists("parameters")["known"]
    return {word_key(name): kind for kind, facts in known.items() for name in facts["names"]}


@lru_cache(maxsize=10_000)
def known_kind(name: str) -> str | None:
    # A bracket often repeats the name as a symbol: “Chemical oxygen demand (COD)”.
    for spelling in (name, re.sub(r"[(（].*?[)）]", "", name)):
        key = word_key(spelling)
        for filler in ("", *word_lists("parameters")["fillers"]):
            if kind := _kinds().get(key.removesuffix(filler)):
                return kind
    return None


def find_parameter(name: str, parameters: Sequence[Parameter]) -> int:
    """Find a parameter by its name, with or without its unit."""
    for spelling in ("name", "title"):
        keys = [name_key(getattr(parameter, spelling)) for parameter in parameters]
        if name_key(name) in keys:
            return keys.index(name_key(name))
    alike = [parameter.name for parameter in parameters if name_key(parameter.base) == name_key(name)]
    if len(alike) > 1:
        raise InputError(f"“{name}” is the name of more than one parameter. Choose from: {listed(alike)}.")
    return find_name(name, [parameter.name for parameter in parameters], "parameter")
