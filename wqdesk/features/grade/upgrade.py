"""Bringing a saved grading up to date, as plain data."""

import numpy as np
import pandas as pd

from wqdesk.data.matching import NOT_MEASURED
from wqdesk.data.names import name_key
from wqdesk.data.standards import Standard
from wqdesk.language.reasons import verbatim
from wqdesk.project.plain import from_plain
from wqdesk.project.schema import Plain, write_reason


def upgrade(grading: Plain, version: int) -> Plain:
    """Version 1 had one standard for all stations, in its settings, and kept no values to grade a period by."""
    rule = rule_of_version_1(grading["settings"], grading["samples"], grading["matches"])
    classes, grades = grading["classes"], grading["grades"]
    table = grading["samples"].assign(rule=0, grade=grades, polluted=grades > rule["target"], points=grading["points"])
    table = table.assign(decider=-1, value=np.nan, censor=0, limit=np.nan, multiple=np.nan)
    deciding = (classes == classes.max(axis=1, keepdims=True)) & (grades >= 0)[:, None]
    samples = {"table": table, "classes": classes, "deciding": deciding, "withheld": np.zeros_like(deciding)}
    no_periods = {name: rows[:0] for name, rows in samples.items()}
    no_periods["table"] = no_periods["table"].assign(samples=0, polluted_samples=0, months=0)
    return grading | {"rules": [rule], "samples": samples, "months": no_periods, "years": no_periods}


def rule_of_version_1(settings: Plain, samples: pd.DataFrame, matches: list[Plain]) -> Plain:
    """Each match's note was an English sentence."""
    standard = from_plain(settings["standard"], Standard)
    codes = list(map(name_key, standard.grades))
    matches = [
        match
        | {"note": write_reason(NOT_MEASURED if match["note"] == "not measured" else verbatim(text=match["note"]))}
        for match in matches
    ]
    return {
        "stations": list(samples["station"].unique()),
        "standard": settings["standard"],
        "target": codes.index(name_key(settings["target"])) if settings["target"] else standard.usual_target,
        "matches": matches,
        "roles": ["class"] * len(matches),
    }
