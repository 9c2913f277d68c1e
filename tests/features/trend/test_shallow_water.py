"""A stream is sampled at half its depth, which follows its level."""

import numpy as np
import pandas as pd
import pytest

import wqdesk


def test_depths_within_the_top_metre_do_not_change_a_trend():
    rng = np.random.default_rng(0)
    days = pd.date_range("2005", "2020-12", freq="MS") + pd.Timedelta(days=14)
    level = rng.normal(0, 1, len(days))
    table = pd.DataFrame({"Station": "Weir", "Date": days, "Nitrate (mg/L)": np.exp(0.3 * level)})
    depths = (0.5 - 0.3 * np.linspace(0, 1, len(days)) + 0.05 * level).round(2)
    plain, shallow = (
        wqdesk.read(one).trend().trends.iloc[0] for one in (table, table.assign(**{"Sample depth (m)": depths}))
    )
    assert shallow["direction"] == "no clear trend"
    assert shallow["p_persistent"] == pytest.approx(plain["p_persistent"])
