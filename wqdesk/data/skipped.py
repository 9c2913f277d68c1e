"""A series that an analysis had to leave out, and why."""

from dataclasses import dataclass

from wqdesk.data.parameters import Parameter
from wqdesk.language import Reason


@dataclass(frozen=True)
class Skipped:
    station: str
    parameter: Parameter
    reason: Reason
