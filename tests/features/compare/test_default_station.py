"""The station that the page offers first."""

from tests.rivers import river, saved


def test_the_page_opens_on_a_station_that_can_be_judged(app, tmp_path):
    table = river(parameters=2)
    app.load(saved(table[(table["station"] != "S1") | (table["date"] == table["date"].min())], tmp_path / "river.csv"))
    assert app.go("compare").station.value == "S2"
