"""A sentence about several stations must be true of each."""

import numpy as np
import pandas as pd

import wqdesk
from wqdesk.features.programme.headline import _skipped_sentences


def _record(station, first, last, rng):
    days = pd.date_range(first, last, freq="MS") + pd.Timedelta(days=14)
    return pd.DataFrame({"Station": station, "Date": days, "Nitrate (mg/L)": rng.lognormal(0, 0.2, len(days))})


def test_each_stopped_station_has_its_own_last_month():
    rng = np.random.default_rng(0)
    ends = {"Weir": "2020-12", "Ford": "2005-03", "Mill": "2016-06"}
    found = wqdesk.read(pd.concat(_record(name, "2002", last, rng) for name, last in ends.items())).overview()
    assert "Mill (Jun 2016) and Ford (Mar 2005)" in " ".join(str(found).split())


def test_a_parameter_is_said_to_be_skipped_only_where_it_is():
    lost = np.array([[True, False, True], [True, True, True]])
    assert _skipped_sentences(lost, ["Zinc", "Lead", "Iron"], ["Weir", "Ford"]) == [
        "It skips every usual month of Zinc and Iron at Weir and Ford.",
        "It skips every usual month of Lead at Ford.",
    ]
