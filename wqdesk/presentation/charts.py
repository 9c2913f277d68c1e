"""A chart: traces that name the columns of their view by key."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from wqdesk.presentation.colours import INK

Style = Literal["line", "dashed", "points", "hollow", "crosses", "estimate", "bars", "band"]
"""Bars lie on their side, one for each name of a text column."""


@dataclass(frozen=True)
class Trace:
    name: str
    """For the legend; empty to stay out of it."""
    x: str
    y: str
    style: Style
    colour: str = INK
    rows: slice = field(default_factory=lambda: slice(None))
    upper: str = ""
    """The top of a band."""
    labels: str = ""
    """A text column to write beside the points."""


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    traces: tuple[Trace, ...]
    shade_from: np.datetime64 | None = None
    """The start of the test period."""
    aspect: float | None = None
    """Locks a unit of x to this many units of y, as on a map."""
    bare: bool = False
    """No axes: a diagram."""
