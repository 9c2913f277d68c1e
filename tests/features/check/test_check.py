"""New files checked against a simulated record, in which each fault is known."""

import numpy as np
import pandas as pd
import pytest

import wqdesk as api
from tests.features.check.test_known_truth import HEAT, PHOSPHORUS, SOLIDS, times, two_rivers
from tests.rivers import read, saved
from wqdesk.analyses.check.analysis import CheckSettings, check
from wqdesk.analyses.check.joining import Decisions, join
from wqdesk.analyses.check.spelling import Likeness, likeness
from wqdesk.analyses.check.words import sentence
from wqdesk.features.registry import FEATURES
from wqdesk.importing.pipeline import import_files
from wqdesk.project.opening import open_project

NAMES = dict(
    zip(
        ["A1", "A2", "A3", "A4", "A5", "B1", "B2", "B3"],
        ["Runnymede", "TR12B", "TR12C", "TR12D", "North Fork", "Sonning", "Wallingford", "Hampton"],
        strict=True,
    )
)


def record_and_month(**more):
    """Four years less their last month, and that month."""
    table = two_rivers(years=4).assign(**more)
    table["Station"] = table["Station"].map(NAMES)
    is_new = table["Date"] == table["Date"].max()
    return table[~is_new], table[is_new].copy()


def renamed(table, old, new):
    return table.assign(Station=table["Station"].replace(old, new))


@pytest.fixture
def examine(tmp_path):
    def examined(record, month, **decisions):
        old = import_files([saved(record, tmp_path / "old.csv")])
        held = read(tmp_path / "old.csv")
        held = type(held)(held.files, network=old.network_after(None))
        joined = join(held, import_files([saved(month, tmp_path / "new.csv")]), Decisions(**decisions), None)
        return joined, check(joined.data, CheckSettings(joined))

    return examined


def kinds(found):
    return [one.kind for one in found.to_act_on]


@pytest.mark.parametrize(
    ("new", "known", "expected"),
    [
        ("Runnymead", "Runnymede", Likeness.STRONG),
        ("Rio Cauca", "Río Cauca", Likeness.STRONG),
        ("TR-12C", "TR12C", Likeness.STRONG),
        ("SR040", "SR0040", Likeness.STRONG),
        ("SROO40", "SR0040", Likeness.STRONG),
        ("RT12C", "TR12C", Likeness.CLOSE),
        ("Soning", "Sonning", Likeness.CLOSE),
        ("永褔橋", "永福橋", Likeness.CLOSE),
        ("TR12E", "TR12C", Likeness.WEAK),
        ("SR0050", "SR0040", Likeness.WEAK),
        ("South Fork", "North Fork", Likeness.WEAK),
        ("1-12", "11-2", Likeness.WEAK),
        ("长江上游", "长江下游", Likeness.WEAK),
        ("Thames at Runnymede", "Runnymede", Likeness.WEAK),
        ("Hampton", "Sonning", Likeness.NONE),
        ("AB-7185-I-11", "AB-7185-I-12", Likeness.WEAK),
        ("AB-7187-I-11", "AB-7185-I-12", Likeness.NONE),
        ("AB-7198-I-3", "AB-7193-IE-3", Likeness.NONE),
    ],
)
def test_a_slip_is_told_from_a_neighbours_numbering(new, known, expected):
    assert likeness(new, known) == likeness(known, new) == expected


def test_an_ordinary_month_needs_no_action(examine):
    _, found = examine(*record_and_month())
    assert (found.results, len(found.stations), found.findings) == (24, 8, ())


def test_a_real_neighbour_is_not_asked_about_unless_it_takes_a_known_stations_place(examine):
    record, month = record_and_month()
    neighbour = times(renamed(month[month["Station"] == "TR12C"], "TR12C", "TR12E"), ["TR12E"], [SOLIDS, HEAT], 1.1)
    for new in pd.concat([month, neighbour]), neighbour:
        joined, found = examine(record, new)
        assert (joined.questions, found.of_kind("new_station")[0].stations) == ((), ("TR12E",))
    joined, _ = examine(record, renamed(month, "TR12C", "TR12E"))
    (question,) = joined.questions
    assert joined.merged == {"TR12E": "TR12C"}
    unlike = times(renamed(month, "TR12C", "TR12E"), ["TR12E"], [SOLIDS, HEAT, PHOSPHORUS], 0.2)
    joined, found = examine(record, unlike)
    assert joined.questions and not joined.merged and not found.of_kind("suspect")
    assert (question.name, question.choices) == ("TR12E", ("TR12C",))


def test_a_station_is_known_by_its_code_or_its_position_under_any_name(examine):
    number = np.tile(np.arange(8), 48)
    for more in {"EMS_ID": [f"PTH{at}" for at in number]}, {"Latitude": 51 + number / 20, "Longitude": -1.0}:
        record, month = record_and_month(**more)
        joined, _ = examine(record, renamed(month, "Runnymede", "Egham intake"))
        assert [(one.name, one.choices) for one in joined.questions] == [("Egham intake", ("Runnymede",))]
        assert len(joined.data.stations) == len((joined.data.network or joined.data).stations) == 8
    month.loc[month["Station"] == "Sonning", "Latitude"] += 0.02
    (moved,) = examine(record, month)[1].to_act_on
    assert sentence(moved) == "Changed position: Sonning, 2.22 km from where the record has it."


def test_a_misspelt_parameter_is_asked_about_and_another_substance_is_not(examine):
    nitrate = "Nitrate (mg/L)"
    record, month = (part.rename(columns={SOLIDS: nitrate}) for part in record_and_month())
    joined, found = examine(
        record, month.rename(columns={PHOSPHORUS: "Total phosphrous (mg/L)", nitrate: "Nitrite (mg/L)"})
    )
    assert [(one.name, one.choices) for one in joined.questions] == [("Total phosphrous (mg/L)", (PHOSPHORUS,))]
    assert found.of_kind("new_parameter")[0].parameters == ("Nitrite (mg/L)",)
    assert found.of_kind("missing_parameter")[0].parameters == ("Nitrate",)


@pytest.mark.parametrize("factor", [10, 0.1])
@pytest.mark.parametrize("column", [SOLIDS, PHOSPHORUS])
def test_a_tenfold_slip_is_named_with_its_cell_and_its_correction(examine, column, factor):
    record, month = record_and_month()
    (slip,) = examine(record, times(month, ["TR12B"], [column], factor))[1].to_act_on
    assert (slip.kind, slip.stations, slip.source) == (
        "suspect",
        ("TR12B",),
        f"new.csv, {'D' if column == SOLIDS else 'E'}3",
    )
    assert slip.meant == pytest.approx(month[column].iloc[1])


@pytest.mark.parametrize(("count", "expected"), [(250, []), (30_000, ["suspect"])])
def test_a_count_that_its_series_often_gives_is_no_slip(examine, count, expected):
    counts = np.random.default_rng(0).lognormal(np.log(20), 1.1, len(two_rivers(years=4))).round() + 1
    counts[two_rivers(years=4)["Station"].eq("A2").argmax()] = 400
    record, month = record_and_month(**{"E. coli (CFU/100 mL)": counts})
    month["E. coli (CFU/100 mL)"] = np.where(month["Station"] == "TR12B", count, 20)
    assert kinds(examine(record, month)[1]) == expected


def test_a_storm_is_an_event_and_no_slip(examine):
    record, month = record_and_month()
    river = month["Station"][month["River"] == "Alder"]
    assert kinds(examine(record, times(month, river, [SOLIDS, PHOSPHORUS], 10))[1]) == ["event"]


def test_a_storms_flow_is_no_slip_but_a_low_one_in_it_is(examine):
    record, month = record_and_month(
        **{"Flow (m³/s)": lambda table: np.random.default_rng(0).lognormal(0, 0.4, len(table))}
    )
    river = month["Station"][month["River"] == "Alder"]
    month["Flow (m³/s)"] = month["Station"].map(dict.fromkeys(river, 7.0) | {"TR12B": 0.1, "Hampton": 9.0}).fillna(1)
    found = examine(record, times(month, river, [SOLIDS, PHOSPHORUS], 10))[1]
    assert sorted(one.stations for one in found.of_kind("suspect")) == [("Hampton",), ("TR12B",)]


def test_changed_units_and_detection_limits_are_found(examine):
    record, month = record_and_month(**{"Zinc (mg/L)": "<0.01"})
    in_micrograms = month.assign(**{PHOSPHORUS: month[PHOSPHORUS] * 1000})
    (silent,) = examine(record, in_micrograms)[1].to_act_on
    assert sentence(silent).startswith("Changed unit: Total phosphorus, ×1,000 at every station")
    stated = in_micrograms.rename(columns={PHOSPHORUS: "Total phosphorus (µg/L)"}).assign(**{"Zinc (mg/L)": "<0.05"})
    assert list(map(sentence, examine(record, stated)[1].findings)) == [
        "Changed detection limit: Zinc, now <0.05 mg/L; it was <0.01.",
        "Converted: Total phosphorus, from µg/L to mg/L.",
    ]


def test_a_visit_is_missing_only_where_it_was_due(examine):
    record, month = record_and_month()
    summer_only = (record["Station"] == "Hampton") & ~record["Date"].dt.month.between(2, 11)
    closed = (record["Station"] == "Sonning") & (record["Date"] > "2008-06")
    (missing,) = examine(record[~summer_only & ~closed], month[:5][1:])[1].to_act_on
    assert (missing.kind, missing.stations) == ("missing_visit", ("Runnymede", "Wallingford"))
    (skipped,) = examine(record[record["Date"] < "2008-11"], month)[1].to_act_on
    assert sentence(skipped) == "Missing visit: no station has results in Nov 2008."


def test_a_copied_visit_a_mistyped_year_and_an_unreadable_cell_are_named(examine):
    record, month = record_and_month(**{"Chloride (mg/L)": np.random.default_rng(0).normal(30, 2, 384).round(1)})
    month.iloc[0, 3:] = record.iloc[-8, 3:]
    month.iloc[1, 2] = pd.Timestamp("2009-12-15")
    month[SOLIDS] = month[SOLIDS].astype(object).mask(month["Station"] == "Hampton", "4..2")
    _, found = examine(record, month)
    assert [one.stations for one in found.of_kind("date", "copy")] == [("TR12B",), ("Runnymede",)]
    assert found.of_kind("unread")[0].source == "new.csv, D9"


@pytest.fixture
def project(wqdesk, tmp_path):
    """A saved record under GB 3838, and a month with a misspelt station and a slip that changes its class."""
    record, month = record_and_month()
    record = times(
        record, ["Runnymede"], [PHOSPHORUS], 0.17 / record[PHOSPHORUS][record["Station"] == "Runnymede"][-11:].mean()
    )
    month.loc[month["Station"] == "Runnymede", PHOSPHORUS] = 1.7
    path = tmp_path / "p.wqdesk"
    wqdesk("set-up", saved(record, tmp_path / "old.csv"), "--standard=gb3838", "--target=III", "--save", path)
    return path, saved(renamed(month, "Runnymede", "Runnymead"), tmp_path / "new.csv")


def test_the_command_line_asks_before_anything_changes(wqdesk, project):
    path, new = project
    before = path.read_bytes()
    for command in "check", "set-up":
        message = wqdesk.refusal(command, path, new, "--save", path)
        assert '--same-as "Runnymead=Runnymede"' in message and '--keep-apart "Runnymead"' in message
        assert "Suspect value: Total phosphorus at Runnymede, 1.7 mg/L" in wqdesk.err
    assert "--same-as" in wqdesk.refusal("grade", path.with_name("old.csv"), new, "--standard=gb3838")
    found = wqdesk.json("check", path, new, "--same-as", "Runnymead=Runnymede")
    assert [one["kind"] for one in found["findings"] if one["stations"] == ["Runnymede"]] == [
        "suspect",
        "class",
        "breach",
    ]
    assert "Total phosphorus at Runnymede, 2008 goes from III (met) to IV (failed)" in found["findings"][1]["text"]
    assert wqdesk.json("check", path, new, "--keep-apart=Runnymead")["findings"][-1]["kind"] == "new_station"
    assert path.read_bytes() == before

    wqdesk("check", path, new, "--same-as=Runnymead=Runnymede", "--save", path, "--report", path.with_name("c.docx"))
    opened, _ = open_project(path, FEATURES)
    assert (len(opened.data.stations), opened.runs[-1].result.findings[0].meant) == (8, 0.17)
    again = wqdesk.json("check", path, new)
    assert (again["new_results"], again["already_held"]) == (0, 24)


def test_python_asks_too(project):
    river = api.read(project[0])
    for add in river.read, river.check:
        with pytest.raises(api.NeedsAnswer, match='same_as="Runnymead=Runnymede"') as asked:
            add(project[1])
    assert (asked.value.keyword, asked.value.others) == ("same_as", {"keep_apart": ("Runnymead",)})
    found = river.check(project[1], same_as={"Runnymead": "Runnymede"})
    assert (found.findings["kind"][0], len(found.river.results) - len(river.results)) == ("suspect", 24)


def test_a_conflict_shows_both_values_and_their_sources(wqdesk, tmp_path):
    record, _ = record_and_month()
    late = record[-1:].assign(**{SOLIDS: 7.5})
    files = saved(record, tmp_path / "old.csv"), saved(late, tmp_path / "late.csv")
    held = record[SOLIDS].iloc[-1]
    assert f"7.5 mg/L (late.csv, D2) against {held} (old.csv, D377)" in wqdesk.refusal("check", *files)
    assert [wqdesk.json("check", *files, "--conflicts", which)["new_results"] for which in ("new", "held")] == [1, 0]


def test_a_single_sample_is_no_breach_of_an_annual_mean(wqdesk, tmp_path):
    record, month = record_and_month()
    files = saved(record, tmp_path / "old.csv"), saved(month.assign(**{PHOSPHORUS: 0.16}), tmp_path / "new.csv")
    found = {}
    for statistic in "mean", "sample":
        limits = pd.DataFrame(
            [{"parameter": "Total phosphorus", "unit": "mg/L", "maximum": 0.15, "statistic": statistic}]
        )
        found[statistic] = wqdesk.json("check", *files, "--standard", saved(limits, tmp_path / "limits.csv"))
    assert [len(one["breaches"]) for one in found.values()] == [0, 8]
    assert "no single sample breaches: Total phosphorus" in " ".join(found["mean"]["notes"])


def test_a_breach_of_a_formula_names_the_limit_that_applied(wqdesk, tmp_path):
    record, month = record_and_month(**{"Hardness (mg/L as CaCO3)": 100.0})
    month.iloc[0, -1] = 1.0
    limits = pd.DataFrame([{"parameter": "Suspended solids", "unit": "mg/L", "maximum": "0.5 * hardness"}])
    files = saved(record, tmp_path / "old.csv"), saved(month, tmp_path / "new.csv")
    found = wqdesk.json("check", *files, "--standard", saved(limits, tmp_path / "limits.csv"))
    assert [(one["station"], one["limit"]) for one in found["breaches"]] == [("Runnymede", "max 0.5 mg/L")]
    assert any(one["text"].endswith("limit: max 0.5 mg/L.") for one in found["findings"])


def test_a_plan_says_which_visits_were_due_and_estimates_the_rest(wqdesk, tmp_path):
    record, month = record_and_month()
    path = tmp_path / "p.wqdesk"
    wqdesk("plan", saved(record, tmp_path / "old.csv"), "--close=TR12C", "--models=linear", "--save", path)
    found = wqdesk.json("check", path, saved(month[~month["Station"].isin(["TR12C", "Hampton"])], tmp_path / "new.csv"))
    assert [(one["kind"], one["stations"]) for one in found["findings"]] == [("missing_visit", ["Hampton"])]
    assert {one["station"] for one in found["estimates"]} == {"TR12C"}


def choose(app, name, value):
    choice = app.window.page.questions.choices[name]
    choice.choose(value)
    choice.activated.emit(choice.currentIndex())
    app.settle()


def test_in_the_window_nothing_changes_until_the_analyst_accepts(app, project, replies):
    path, new = project
    app.drop(path)
    app.go("summary")
    held = app.session.data
    app.load(new)
    page = app.window.page
    assert (app.window.page_key, app.session.data, page.accept.isEnabled()) == ("check", held, False)
    assert list(page.questions.choices) == ["Runnymead"] and "1.7 mg/L" in page.headline.text()
    app.click("Discard")
    assert (app.session.data, app.session.unsaved, page.questions.isVisible()) == (held, False, False)

    app.go("summary")
    app.load(new)
    choose(app, "Runnymead", "Runnymede")
    replies.path = path.with_name("check.xlsx")
    app.export()
    assert "1.7 mg/L" in pd.read_excel(replies.path, engine="openpyxl").to_csv()
    page.correct.click()
    app.settle()
    left = [one.kind for one in app.window.importer.waiting.check.to_act_on if one.stations == ("Runnymede",)]
    assert (left, app.session.data) == ([], held)
    app.click("Accept")
    results = app.session.data.measurements.results
    assert (app.window.page_key, len(app.session.data.stations), list(results["value"][-24:]).count(0.17)) == (
        "summary",
        8,
        1,
    )
    assert len(app.session.project.runs_of(page.feature)) == 1
    app.session.undo()
    app.settle()
    assert app.session.data.files == held.files and not app.session.data.edits


def test_files_that_wait_follow_the_set_up_and_a_mended_file_takes_their_place(app, tmp_path):
    record, month = record_and_month()
    app.load(saved(record, tmp_path / "old.csv"), saved(renamed(month, "Sonning", "Soning"), tmp_path / "new.csv"))
    importer = app.window.importer
    assert (len(app.session.data.files), kinds(importer.waiting.check)) == (1, ["station"])
    app.type_setup("parameters", ("Suspended solids", "limit", "max 0.5"))
    assert len(importer.waiting.check.breaches) == 8
    app.load(saved(pd.concat([month, record[-1:].assign(**{SOLIDS: 7.5})]), tmp_path / "new.csv"))
    assert (importer.waiting.check.files, importer.waiting.check.conflicts[0].new) == (("new.csv",), "7.5")
    choose(app, "", "new")
    app.click("Accept")
    assert 7.5 in list(app.session.data.measurements.results["value"])


def test_a_file_that_waits_for_its_check_is_not_dropped_unasked(app, replies, tmp_path):
    record, month = record_and_month()
    app.load(saved(record, tmp_path / "old.csv"))
    app.drop(saved(renamed(month, "Runnymede", "Runnymead"), tmp_path / "new.csv"))
    app.click("Import")
    replies.answers = ["check"]
    assert not app.window.close()
    assert "new.csv" in replies.asked[-1] and app.window.importer.waiting


def test_a_slip_that_was_accepted_undecided_stays_suspect_until_it_is_decided(wqdesk, tmp_path):
    record, month = record_and_month()
    # The level swings fivefold from month to month at every station, so only the others show the slip.
    record = record.assign(**{PHOSPHORUS: record[PHOSPHORUS] * 5 ** (record["Date"].dt.month % 2)})
    month = times(month, ["TR12C"], [PHOSPHORUS], 10)
    path, files = tmp_path / "p.wqdesk", (saved(record, tmp_path / "old.csv"), saved(month, tmp_path / "new.csv"))
    wqdesk("set-up", files[0], "--save", path)
    (finding,) = wqdesk.json("check", path, files[1], "--save", path)["findings"]
    (suspect,) = wqdesk.json("suspects", path)["suspects"]
    assert (suspect["id"], suspect["code"]) == (finding["id"], "suspect.queried")
    assert not wqdesk.json("suspects", path, "--stations=Runnymede")["suspects"]
    assert not wqdesk.json("suspects", path, "--keep", suspect["id"])["suspects"]
