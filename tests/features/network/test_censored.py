"""Correlations name the stations whose censored results they leave out."""

import numpy as np
import pandas as pd

import wqdesk


def test_results_over_a_limit_are_said_to_be_left_out():
    counts = np.random.default_rng(0).lognormal(7, 1, (2, 36)).round()
    dates = pd.date_range("2018-01-01", periods=36, freq="MS")
    written = {"Capped": [">2400" if one > 2400 else one for one in counts[0]], "Diluted": counts[1]}
    parts = [pd.DataFrame({"station": name, "date": dates, "E. coli": own}) for name, own in written.items()]
    messages = wqdesk.read(pd.concat(parts)).correlate("E. coli").messages
    assert any("< or > at Capped. Their periods are left out" in one for one in messages)
