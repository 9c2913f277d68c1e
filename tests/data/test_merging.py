"""One parameter for each thing that the files measure, and never one for two things."""

import pytest

from tests.data.tables import file_of, parameter
from wqdesk.data.dataset import combine
from wqdesk.data.editing import parameter_rename
from wqdesk.data.edits import Edit
from wqdesk.data.receipt import Outcome
from wqdesk.language.reasons import verbatim

LATER = "2022-01-15"


def values(dataset):
    whole = dataset.measurements
    by_parameter = whole.results.groupby("parameter")["value"]
    return {whole.parameters[index].title: list(own) for index, own in by_parameter}


def test_files_in_two_languages_join():
    english = file_of({"Total phosphorus|mg/L": [0.1], "Nitrate-N|mg/L": [2], "Nitrite|mg/L": [0.1]})
    chinese = file_of({"总磷|µg/L": [200], "NO3|µg N/L": [3000], "亚硝酸盐氮|mg/L": [0.2]}, LATER)
    dataset = combine([english, chinese])
    assert values(dataset) == {
        "Total phosphorus (mg/L)": [0.1, 0.2],
        "Nitrate-N (mg/L)": [2, 3],
        "Nitrite (mg/L)": [0.1],
        "亚硝酸盐氮 (mg/L)": [0.2],
    }
    assert "总磷 (µg/L) is another name for Total phosphorus (mg/L)" in str(dataset.receipt.notes[0])


def test_a_code_brings_its_own_unit():
    assert values(combine([file_of({"p01042": [5]}), file_of({"Total copper|mg/L": [0.006]}, LATER)])) == {
        "p01042 (µg/L)": [5, 6]
    }


@pytest.mark.parametrize("second", [[7.1, 7.2], [7.5, 8.0], [None, 8.0]])
def test_what_one_file_lists_side_by_side_stays_apart(second):
    both = file_of({"pH": [7.1, None if second[0] is None else 7.2], "Field pH": second})
    assert list(values(combine([both]))) == ["pH", "Field pH"]
    # A third name could be either, whichever file comes first.
    third = file_of({"pH值": [7.0]}, LATER)
    assert len(values(combine([both, third]))) == len(values(combine([third, both]))) == 3


def test_two_names_that_differ_at_one_visit_stay_apart():
    assert len(values(combine([file_of({"DO|mg/L": [8, 9]}), file_of({"Oxygen|mg/L": [6, 7]})]))) == 2


def test_a_rename_takes_every_spelling_with_it():
    files = [file_of({"TP|mg/L": [0.1]}), file_of({"总磷|mg/L": [0.2]}, LATER)]
    rename = Edit(verbatim(text="renamed"), parameter=(parameter("TP|mg/L"), parameter("Our index|mg/L")))
    assert values(combine(files, [rename])) == {"Our index (mg/L)": [0.1, 0.2]}


def test_an_old_projects_files_keep_their_parameters_and_take_new_ones():
    old = [
        file_of({"TP|mg/L": [0.1], "Cond|µS/cm": [50], "Cond|mS/cm": [0.9]}, by_name_only=True),
        file_of({"总磷|mg/L": [0.2]}, LATER, by_name_only=True),
    ]
    assert values(combine(old)) == {"TP (mg/L)": [0.1], "Cond (µS/cm)": [50, 900], "总磷 (mg/L)": [0.2]}
    assert values(combine([*old, file_of({"电导率|µS/cm": [60]}, "2023-01-15")]))["Cond (µS/cm)"] == [50, 900, 60]


def test_one_quantity_in_two_units_counts_once_with_its_most_digits():
    columns = {"Q|m3/s": [0.28, 0.57, 0.85, None], "Discharge|cfs": [10.0, 20.1, 30.2, 40.0]}
    dataset = combine([file_of(columns)])
    assert values(dataset) == {"Q (cfs)": [10.0, 20.1, 30.2, 40.0]}
    assert dataset.receipt.count(Outcome.MERGED) == 3


def test_a_slip_in_one_of_two_unit_columns_is_a_conflict():
    files = [file_of({"Temp|°C": [10, 15, 20, 25], "Temp|°F": [50, 59, 86, 77]})]
    dataset = combine(files)
    assert values(dataset) == {"Temp (°C)": [10, 15, 20, 25]}
    assert list(dataset.conflicts["value"]) == [30]
    other = Edit(verbatim(text="excluded"), exclude=tuple(dataset.conflicts["held"]))
    assert values(combine(files, [other])) == {"Temp (°C)": [10, 15, 30, 25]}


def test_two_unit_columns_that_differ_throughout_are_two_things():
    assert len(values(combine([file_of({"Copper|mg/L": [0.02, 0.03], "Copper|µg/L": [4, 6]})]))) == 2


def test_a_near_match_is_offered_and_joins_when_the_analyst_merges_it():
    files = [file_of({"Nitrate|mg/L": [2]}), file_of({"Nitraat|µg N/L": [3000]}, LATER)]
    dataset = combine(files)
    assert "Nitraat (µg N/L) may be the same as Nitrate (mg/L)" in str(dataset.receipt.notes[0])
    merge = parameter_rename(dataset.measurements, dataset.measurements.parameters[1], "Nitrate (mg/L)", "", "")
    assert values(combine(files, [merge])) == {"Nitrate (mg/L)": [2, 3]}
