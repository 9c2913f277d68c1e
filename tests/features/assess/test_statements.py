"""What an assessment says of its classes is true of the samples."""

import pandas as pd

import wqdesk
from tests.features.assess.conftest import MONTHS


def river(parameter, **stations):
    parts = [pd.DataFrame({"station": name, "date": MONTHS, parameter: values}) for name, values in stations.items()]
    return wqdesk.read(pd.concat(parts))


def test_the_worst_station_within_a_class_is_the_nearest_to_the_next():
    found = river("Total phosphorus (mg/L)", Low=0.21, High=0.28).assess(standard="korea-rivers")
    assert "worst at High" in str(found)


def test_stations_are_compared_on_one_rule():
    found = river("Chloride (mg/L)", Once=[800, 300, *[50] * 10], Often=[1400, 900, *[50] * 10])
    assert "worst at Often" in str(found.assess(standard="us-epa"))


def test_a_share_of_samples_is_worst_where_most_are_beyond(limits):
    standard = limits({"parameter": "Zinc", "unit": "µg/L", "maximum": 10, "allowed": "10%"})
    found = river("Zinc (µg/L)", Spike=[90, 11, *[5] * 10], Always=20).assess(standard=standard)
    assert "worst at Always" in str(found)


def test_an_item_that_stopped_before_the_window_is_not_measured():
    now = pd.DataFrame({"station": "A", "date": MONTHS, "pH": 7.2})
    earlier = now.assign(date=now["date"].str.replace("2020", "2010"), **{"Chloride (mg/L)": 900})
    record = wqdesk.read(pd.concat([earlier, now]))
    for year, is_listed in ((2020, True), (2010, False)):
        (line,) = (one for one in record.assess(standard="us-epa", year=year).messages if "Not measured" in one)
        assert ("Chloride" in line) == is_listed


def test_a_class_that_censored_results_only_bound_says_so():
    record = river("BOD5 (mg/L)", Open=[*["<2"] * 6, *[3] * 6], Known=2.5, Over=[">40", *[5] * 11])
    found = record.assess(standard="korea-rivers", target="II")
    for table in (found.assessments, found.parameters, found.stations):
        bounds = table.set_index("station")["class_may_be"].dropna().to_dict()
        assert bounds == {"Open": "better", "Over": "worse"}
    assert "II or better" in str(found)


def test_a_station_gets_no_better_class_than_an_unclear_parameter_is_proved_to_have():
    phosphorus = {"Open": ["ND", *[0.07] * 11], "Low": ["ND", *[0.01] * 11], "Known": 0.07}
    parts = [
        pd.DataFrame({"station": name, "date": MONTHS, "pH": 7.2, "Total phosphorus (mg/L)": values})
        for name, values in phosphorus.items()
    ]
    stations = wqdesk.read(pd.concat(parts)).assess(standard="gb3838").stations.set_index("station")
    assert stations["class"].dropna().to_dict() == {"Low": "I", "Known": "II"}
