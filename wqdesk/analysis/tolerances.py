"""The error that the analyst accepts, and the limits whose breaches must not be missed, as they are typed."""

import math
import re
from dataclasses import dataclass

import numpy as np

from wqdesk.data.parameters import Parameter
from wqdesk.errors import InputError

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


def _plain(text: str, what: str) -> str:
    if re.search(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?!\d)", text):
        raise InputError(f"{what}, “{text}”, could be thousands or decimals. Write it without the comma.")
    return "".join(text.replace(",", ".").casefold().split())


def _without_unit(text: str, parameter: Parameter, what: str) -> str:
    """The parameter's own unit may be written, unless it is %, which already means a share of the value."""
    unit = _plain(parameter.unit, what)
    return _plain(text, what).removesuffix("" if unit == "%" else unit)


def parse_cost(text: str, station: str) -> float:
    plain = _plain(text, f"The cost of {station}") or "0"
    if not re.fullmatch(_NUMBER, plain) or math.isinf(float(plain)):
        raise InputError(f"The cost of {station}, “{text}”, is not an amount. Write it as 12000.")
    return float(plain)


@dataclass(frozen=True)
class Tolerance:
    amount: float
    percent: bool

    @classmethod
    def parse(cls, text: str, parameter: Parameter) -> "Tolerance":
        what = f"The tolerance for {parameter.name}"
        match = re.fullmatch(rf"±?({_NUMBER})(%?)", _without_unit(text or parameter.usual_tolerance(), parameter, what))
        if not match or not 0 < float(match[1]) < math.inf:
            raise InputError(f"{what}, “{text}”, cannot be read. Write an amount above zero, as 2 or 20%.")
        return cls(float(match[1]), bool(match[2]))

    def met(self, predicted: np.ndarray, observed: np.ndarray) -> np.ndarray:
        allowed = np.abs(observed) * self.amount / 100 if self.percent else self.amount
        return np.abs(predicted - observed) <= allowed * (1 + 1e-12)

    def words(self, unit: str) -> str:
        return f"±{self.amount:g}%" if self.percent else f"±{self.amount:g} {unit}".strip()


@dataclass(frozen=True)
class Limit:
    minimum: float = -math.inf
    maximum: float = math.inf

    @classmethod
    def parse(cls, text: str, parameter: Parameter) -> "Limit":
        """“10”, “max 10”, “min 5” or “6 to 9”. A bare number is a minimum for oxygen, and otherwise a maximum."""
        what = f"The limit for {parameter.name}"
        plain = _without_unit(text, parameter, what)
        if (both := re.fullmatch(rf"(-?{_NUMBER})(?:to|-|–|:)(-?{_NUMBER})", plain)) and float(both[1]) < float(
            both[2]
        ):
            return cls(float(both[1]), float(both[2]))
        match = re.fullmatch(rf"(min|max)?:?(-?{_NUMBER})", plain)
        if not match:
            raise InputError(f"{what}, “{text}”, cannot be read. Write it as 10, max 10, min 5 or 6 to 9.")
        is_minimum = match[1] == "min" or (not match[1] and (parameter.kind or "").startswith("oxygen"))
        return cls(minimum=float(match[2])) if is_minimum else cls(maximum=float(match[2]))

    def side(self, values: np.ndarray) -> np.ndarray:
        """1 over the maximum, −1 under the minimum, and 0 within them or missing."""
        return (values > self.maximum).astype(int) - (values < self.minimum)

    def words(self, unit: str) -> str:
        bounds = [
            f"{word} {value:g}"
            for word, value in (("min", self.minimum), ("max", self.maximum))
            if math.isfinite(value)
        ]
        return f"{', '.join(bounds)} {unit}".strip()
