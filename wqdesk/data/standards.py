"""A standard: classes from best to worst, and each item's limits in each class."""

from dataclasses import dataclass

import numpy as np

BUILT_IN = {
    "gb3838": "GB 3838-2002, rivers",
    "gb3838-lake": "GB 3838-2002, lakes",
    "rpi": "Taiwan's River Pollution Index",
}
RPI_POINTS = np.array([1, 3, 6, 10])
RPI_BANDS = {"unpolluted": 2.0, "light": 3.0, "moderate": 6.0, "severe": np.inf}


@dataclass(frozen=True)
class Item:
    name: str
    unit: str
    minima: tuple[float, ...]
    """Inclusive, one per class; infinite where there is none."""
    maxima: tuple[float, ...]
    decimals: int
    """The precision that its limits are written to."""

    def class_of(self, values: np.ndarray) -> np.ndarray:
        """The best class that each value meets, or the number of classes where it meets none."""
        meets = (values[:, None] >= self.minima) & (values[:, None] <= self.maxima)
        return np.where(meets.any(axis=1), meets.argmax(axis=1), len(self.maxima))


@dataclass(frozen=True)
class Standard:
    key: str
    title: str
    classes: tuple[str, ...]
    items: tuple[Item, ...]

    @property
    def grades(self) -> tuple[str, ...]:
        if self.key == "rpi":
            return tuple(RPI_BANDS)
        return ("pass", "fail") if self.classes == ("",) else (*self.classes, f"worse than {self.classes[-1]}")

    @property
    def usual_target(self) -> int:
        """The worst grade that is not polluted."""
        return 0 if self.key == "rpi" else self.classes.index("III") if "III" in self.classes else len(self.classes) - 1
