"""Rounds, weights, fewer analyses, budgets in money, and the field team's calendar."""

from datetime import date

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl import load_workbook

from tests.rivers import REAL_DATA, data_of, needs_real_data, read, river, saved
from wqdesk.analyses.programme.budget import budget_text, with_budget
from wqdesk.analyses.programme.results import ProgrammeSettings
from wqdesk.data.rounds import found_rounds, rounds_of
from wqdesk.data.scope import Scope
from wqdesk.engine.filling.fill import fill, fill_later
from wqdesk.errors import InputError
from wqdesk.models.programme_record import record_of
from wqdesk.runtime.progress import no_progress
from wqdesk.runtime.workers import WorkerPool


def in_two_rounds(**options):
    """S1 and S2 are visited on the 1st of each month, and S3 and S4 on the 12th."""
    table = river(stations=4, periods=60, gaps=0, **options)
    table.loc[table["station"] > "S2", "date"] += pd.Timedelta(days=11)
    return table


def visits_of(found):
    return {row["station"]: row["months"] for row in found["schedule"] if row["visit"] == "full"}


def set_up(tmp_path, name, **columns):
    pd.DataFrame(columns).to_csv(tmp_path / name, index=False)
    return "--set-up", tmp_path / name


def test_rounds_are_found_despite_odd_days_and_what_is_typed_stands(tmp_path):
    table = in_two_rounds(parameters=1)
    table.loc[[200, 212, 222], "date"] += pd.Timedelta(days=2)
    data = data_of(table, tmp_path)
    assert found_rounds(data) == {"S1": "1", "S2": "1", "S3": "2", "S4": "2"}
    typed = data.with_setup(data.setup.with_cells("stations", [("S2", "round", "2"), ("S4", "round", "Coast")]))
    numbers, names = rounds_of(typed)
    assert [names[number] for number in numbers] == ["1", "2", "2", "Coast"]


@needs_real_data
def test_the_rounds_of_tolo_make_as_many_days_out_as_its_record_has():
    data = read(*sorted((REAL_DATA / "exports").glob("hong-kong-201[89].csv")))
    samples, zones = data.measurements.samples, data.measurements.labels["Water Control Zone"]
    tolo = samples[zones.str.contains("Tolo") & (samples["time"].dt.year == 2019)]
    rounds = rounds_of(data.with_scope(Scope(stations=tuple(tolo["station"].unique()))))[1]
    assert 12 * len(rounds) == pytest.approx(tolo["time"].dt.date.nunique(), abs=3)


def test_each_round_pays_its_day_out_and_goes_whole_when_days_are_dear(wqdesk, tmp_path):
    data = data_of(in_two_rounds(parameters=1), tmp_path)
    costs = set_up(tmp_path, "costs.csv", station=data.measurements.stations, visit_cost=10)
    days = set_up(tmp_path, "days.csv", setting=["day_cost"], value=[500])
    path = saved(in_two_rounds(parameters=1), tmp_path / "r.csv")
    found = wqdesk.json("programme", path, *costs, *days, "--budget", "€6,240", "--export", tmp_path / "team.xlsx")
    assert (found["cost_today"], found["budget"], found["currency"]) == (24 * 500 + 48 * 10, 0.5, "€")
    visits = visits_of(found)
    assert visits["S1"] == visits["S2"] != visits["S3"] == visits["S4"]
    assert [row["round"] for row in found["schedule"]] == ["1", "1", "2", "2"]
    assert {one["option"]: one["days_out"] for one in found["options"]}["rounds"] == 12

    rows = list(load_workbook(tmp_path / "team.xlsx")["Months"].iter_rows(values_only=True))
    assert sorted(row[1] for row in rows if len(row) > 1 and row[1] in visits) == sorted(
        code for code, months in visits.items() for _ in months
    )
    assert any(str(date.today().year + 1) in (row[0] or "") for row in rows if row)
    assert "exists" in wqdesk.refusal("programme", path, "--export", tmp_path / "team.xlsx")


def test_the_ics_file_has_an_event_for_each_day_out(wqdesk, tmp_path):
    path = saved(in_two_rounds(parameters=1), tmp_path / "r.csv")
    visits = visits_of(wqdesk.json("programme", path, "--option=rounds", "--export", tmp_path / "team.ics"))
    lines = (tmp_path / "team.ics").read_bytes().decode().split("\r\n")
    starts = [line.partition(":")[2] for line in lines if line.startswith("DTSTART;VALUE=DATE")]
    assert sorted(int(start[4:6]) for start in starts) == sorted(visits["S1"] + visits["S3"])
    assert min(starts) > f"{date.today():%Y%m%d}"
    assert len({line for line in lines if line.startswith("UID")}) == len(starts)


def test_visits_go_where_a_breach_is_in_doubt_or_the_analyst_puts_weight(wqdesk, tmp_path):
    table = river(stations=4, periods=96, parameters=3, gaps=0)
    table.loc[table["station"] != "S4", "nitrate"] /= 10
    limit = table.loc[table["station"] == "S4", "nitrate"].median()

    def counts(*options):
        found = wqdesk.json("programme", saved(table, tmp_path / "r.csv"), "--option=designed", *options)
        return {code: len(months) for code, months in visits_of(found).items()}

    plain = counts()
    assert counts("--limit", f"nitrate={limit}")["S4"] >= plain["S4"] + 3
    least = min(plain, key=plain.get)
    assert counts(*set_up(tmp_path, "weights.csv", station=[least], weight=[5]))[least] >= plain[least] + 3


def test_a_standards_least_number_of_samples_is_a_rule(wqdesk, tmp_path):
    (tmp_path / "limits.csv").write_text(
        "parameter,maximum,statistic,years,least_samples\nconductivity,9,median,2,10\n"
    )
    asked = "programme", saved(river(stations=3, periods=60), tmp_path / "r.csv"), "--standard", tmp_path / "limits.csv"
    assert min(map(len, visits_of(wqdesk.json(*asked, "--option=designed")).values())) >= 5
    assert "41.7%" in wqdesk.refusal(*asked, "--budget=30%")


@pytest.mark.parametrize("option", ["designed", "rotation", "less_often"])
def test_a_standard_that_needs_every_quarter_gets_it_while_the_budget_allows(wqdesk, option):
    asked = "programme", "--sample", "--parameters", "Ammonia", "--standard", "gb3838", "--option", option
    for months in visits_of(wqdesk.json(*asked, "--budget=50%")).values():
        assert {(month - 1) // 3 for month in months} == {0, 1, 2, 3}
    assert min(map(len, visits_of(wqdesk.json(*asked, "--budget=30%")).values())) < 4


def test_closing_stations_is_not_recommended_where_it_gives_up_their_classes(wqdesk, tmp_path):
    table = river(stations=4, periods=96, parameters=1, gaps=0)
    table["Ammonia (mg/L as N)"] = table.pop(table.columns[-1]) / 1000
    twins = pd.concat([table, table.assign(station=table["station"] + "b")])
    asked = "programme", saved(twins, tmp_path / "r.csv"), "--budget=50%"
    assert wqdesk.json(*asked)["recommended"] == "close"
    assert wqdesk.json(*asked, "--standard", "gb3838")["recommended"] != "close"


def test_the_printed_calendar_starts_its_pages_at_a_month(wqdesk, tmp_path):
    wqdesk("programme", saved(river(stations=12, periods=36), tmp_path / "r.csv"), "--export", tmp_path / "team.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "team.xlsx")["Months"]
    tops = [one.id + 1 for one in sheet.row_breaks.brk]
    assert {sheet.cell(top + 2, 1).value for top in tops} == {"Round"}
    assert max(np.diff([1, *tops, sheet.max_row])) <= 40
    assert [cell.value for cell in sheet[tops[0] + 2][:4]] == ["Round", "Station", "What to sample", "Date sampled"]


def test_what_is_never_detected_is_offered_once_a_year_with_its_saving_and_its_risk(wqdesk, tmp_path):
    table = river(stations=3, periods=84, parameters=2, gaps=0).assign(**{"Cadmium (µg/L)": "<0.1"})
    table.loc[len(table) - 3, "Cadmium (µg/L)"] = "7"  # at S1, in the last test year
    costs = *set_up(tmp_path, "v.csv", station=["S1", "S2", "S3"], visit_cost=10), "--limit", "Cadmium=5"
    costs += set_up(tmp_path, "a.csv", parameter=["Cadmium"], cost=[30])
    asked = "programme", saved(table, tmp_path / "r.csv"), *costs, "--option=less_often"
    offered = wqdesk.json(*asked)
    assert [(row["station"], row["spared"], row["saving"]) for row in offered["fewer_analyses"]] == [
        ("S2", 5, 150),
        ("S3", 5, 150),
    ]
    assert "1 of 72 such results were higher, and 1 breached" in wqdesk(*asked)

    taken = wqdesk.json(*asked, "--fewer-analyses")
    visits = len(visits_of(taken)["S1"])
    assert visits == 11 and visits * (40 + 10 + 10) + 2 * 30 <= 720
    assert [(row["station"], row["months"]) for row in taken["schedule"] if row["visit"] == "yearly"] == [
        ("S2", [1]),
        ("S3", [1]),
    ]
    assert next(one for one in taken["options"] if one["option"] == "less_often")["breaches"]["missed"] == 1


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("120000", 120_000, ""),
        ("HK$1,200,000", 1_200_000, "HK$"),
        ("120.000 €", 120_000, "€"),
        ("1 200,50 EUR", 1200.5, "EUR"),
        ("£1.5m", 1_500_000, "£"),
        ("12万元", 120_000, "元"),
    ],
)
def test_an_amount_is_read_as_people_type_it(text, amount, currency):
    settings = with_budget(ProgrammeSettings(), text)
    assert (settings.amount, settings.currency) == (amount, currency)
    assert with_budget(settings, budget_text(settings)).amount == pytest.approx(amount, abs=0.5)


@pytest.mark.parametrize("text", ["half", "", "-5", "1,2,3", "101%", "12 34"])
def test_other_budgets_are_refused(text):
    with pytest.raises(InputError):
        with_budget(ProgrammeSettings(), text)


def test_a_model_carried_on_estimates_nearly_as_well_as_one_learned_again(tmp_path):
    record = record_of(data_of(river(stations=6, periods=144, gaps=0), tmp_path).panel)
    hidden = ((np.arange(144)[:, None] + np.arange(6)) % 2 == 0)[:, :, None] & (np.arange(144) >= 96)[:, None, None]
    stopped = (np.arange(144) >= 24)[:, None, None] & (np.arange(12).reshape(6, 2) == 0)
    thin = record.hiding(hidden | stopped)
    fills = fill(thin), fill_later(fill(record.before(96)), thin, no_progress, WorkerPool(1))
    again, carried = (np.abs(one.completed.value[-48:, 1:] - record.values[-48:, 1:]).mean() for one in fills)
    assert carried == pytest.approx(again, rel=0.05)


def test_the_adopted_calendar_is_exported_again_after_new_data(wqdesk, tmp_path):
    table, project = in_two_rounds(parameters=1), tmp_path / "p.wqdesk"
    history, new = saved(table[:-4], tmp_path / "r.csv"), saved(table[-4:], tmp_path / "new.csv")
    first = wqdesk.json("programme", history, "--budget=75%", "--export", tmp_path / "a.csv", "--save", project)
    wqdesk("estimate", project, new, "--save", project)
    again = ("--export", tmp_path / "b.csv", "--report", tmp_path / "b.xlsx", "--save", project)
    assert wqdesk.json("programme", project, *again)["schedule"] == first["schedule"]
    assert (tmp_path / "b.csv").read_bytes() == (tmp_path / "a.csv").read_bytes()
    assert wqdesk.json("estimate", project)["estimates"]
    assert wqdesk.json("programme", project, "--budget=50%")["budget"] == 0.5


def test_the_worst_parameter_is_not_called_so_beside_a_worse_one_without_a_limit(wqdesk, tmp_path):
    table = in_two_rounds(parameters=3)
    table["nitrate"] = 5 + table["nitrate"] / 20
    text = wqdesk("programme", saved(table, tmp_path / "r.csv"), "--limit", "nitrate=9", "--option=rotation")
    assert "(of those with a limit)." in text


def test_a_fortnightly_stations_visits_are_all_counted_and_told_to_the_team(wqdesk, tmp_path):
    table = in_two_rounds(parameters=1)
    again = table[table["station"] == "S1"].assign(date=lambda own: own["date"] + pd.Timedelta(days=20))
    path = saved(pd.concat([table, again]), tmp_path / "r.csv")
    found = wqdesk.json("programme", path, "--budget=60%", "--option=rotation", "--export", tmp_path / "team.csv")
    assert found["options"][0]["visits"] == 5 * 12
    crew = pd.read_csv(tmp_path / "team.csv").groupby("Station")["Visit"].first()
    assert (crew["S1"], crew["S2"]) == ("full sample, 2 times in the month", "full sample")
