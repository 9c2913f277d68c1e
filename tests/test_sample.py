"""The built-in sample shows off every page, and its set-up stays with it."""

from tests.rivers import river, saved
from wqdesk.data.editing import without_last_file
from wqdesk.data.setup import Setup
from wqdesk.importing.sample import sample_data


def test_the_sample_has_flow_trends_limits_and_costs(wqdesk):
    found = wqdesk.json("load", "--sample", "--parameter=Total phosphorus", "--method=beale")
    assert (len(found["series"]), found["skipped"]) == (8, [])
    trends = wqdesk.json("trend", "--sample", "--parameters=Total phosphorus")["trends"]
    slopes = {one["station"]: one["slope"] for one in trends if one["p"] < 0.05}
    assert slopes["Farm Weir"] > 0 > slopes["Works Outfall"]
    data = sample_data()
    phosphorus = next(one for one in data.measurements.parameters if one.kind == "phosphorus")
    assert data.limits.of("Farm Weir", phosphorus).maximum == 0.2
    assert all(station.visit_cost for station in data.stations.values())


def test_its_set_up_never_reaches_real_data(app, replies, tmp_path):
    assert without_last_file(sample_data()).setup == Setup()
    app.click("Open the sample")
    assert app.session.project.setup == sample_data().setup
    app.load(saved(river(), tmp_path / "real.csv"))
    assert app.session.data.measurements.stations[0] == "S1"
    assert app.session.project.setup == Setup()
