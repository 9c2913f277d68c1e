"""Bringing a saved grading up to date, as plain data."""

from wqdesk.data.matching import NOT_MEASURED
from wqdesk.project.schema import Plain, write_reason


def upgrade(grading: Plain, version: int) -> Plain:
    """Version 1 held each match's note as an English sentence."""
    matches = [
        match | {"note": write_reason(NOT_MEASURED if match["note"] == "not measured" else match["note"])}
        for match in grading["matches"]
    ]
    return grading | {"matches": matches}
