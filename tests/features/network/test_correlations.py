import pandas as pd
import pytest
from scipy import stats

from tests.rivers import data_of, river
from wqdesk.features.network.analysis import CorrelateSettings, correlate


def test_correlations_agree_with_scipy(tmp_path):
    table = river(gaps=0.1)
    data, wide = data_of(table, tmp_path), table.pivot(index="date", columns="station", values="temperature")
    departures = wide - wide.groupby(pd.DatetimeIndex(wide.index).month).transform("mean")
    for method, values, peer in (
        ("pearson", wide, stats.pearsonr),
        ("spearman", wide, stats.spearmanr),
        ("deseasonalised", departures, stats.pearsonr),
    ):
        found, pair = correlate(data, CorrelateSettings("temperature", method)), values[["S1", "S5"]].dropna()
        assert (found.r[0, 4], found.pairs[0, 4]) == (pytest.approx(peer(pair["S1"], pair["S5"])[0]), len(pair))
