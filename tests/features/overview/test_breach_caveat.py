"""An overview says that its breaches are of a standard's class only if they can be."""

import pytest

from tests.rivers import river, saved


@pytest.mark.parametrize(("standard", "is_said"), [("nz-npsfm", False), ("gb3838", True)])
def test_typed_limits_are_not_called_a_class(wqdesk, tmp_path, standard, is_said):
    table = river(stations=2, periods=72, parameters=3, gaps=0).rename(columns={"nitrate": "ammonia as N (mg/L)"})
    path = saved(table.assign(pH=8.0), tmp_path / "r.csv")
    wqdesk("overview", path, "--standard", standard, "--limit", "conductivity=3")
    assert ("a result worse than" in wqdesk.err) == is_said
