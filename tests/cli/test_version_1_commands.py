"""Scripts written from the manual of release 1.0.0 still run, and find the JSON keys that it listed."""

import shlex
from pathlib import Path

import pytest

from tests.rivers import river, saved
from tests.test_docs import blocks

PROJECT = Path(__file__).parents[1] / "saved" / "simulated-version-1.wqdesk"
EXAMPLES = [
    "read --sample",
    "correlate --sample --parameter Temperature --method deseasonalised",
    "distances --sample",
    'compare --sample --station "Lower Ford" --parameter Conductivity --report comparison.xlsx',
    'plan --sample --suggest 1 --required "Tidal Quay" --models blend',
    'plan --sample --close "North Brook,Lower Ford:Ammonia" --tolerance Temperature=2 Ammonia=25% --limit Ammonia=1 '
    "--models blend,linear --save plan.wqdesk",
    "estimate plan.wqdesk --report estimates.xlsx",
    "grade --sample --standard gb3838 --ccme --json",
    "classify --sample --standard gb3838 --inputs Temperature,Conductivity --models logistic,trees",
]
FILES = {
    "long.csv": "a;b;c;d;e\nMühle;01/02/2020;Nitrate;1,200;mg/L\nWehr;01/02/2020;BOD5;2,400;mg/L\n",
    "bare.csv": "date,depth (m),value\n15 Jan,0.5,9\n15 Jan,5,7\n15 Feb,0.5,8\n15 Feb,5,6\n",
    "network.csv": "station,river_km\nS1,30\nS2,20\nS3,10\nS4,0\n",
}
ONE_SERIES = "river.csv --network network.csv --station S2 --parameter temperature"
RESULT = "results: station date parameter unit value censor"
SERIES = "results: references recommended models"
OPTIONS_AND_KEYS = {
    "read long.csv --encoding cp1252 --date-order dmy --decimal comma --station-column a --date-column b "
    "--parameter-column c --value-column d --unit-column e": RESULT,
    "read bare.csv --year 2020 --as-station Weir --as-parameter Oxygen --period day --depth 5": RESULT,
    "read river.xlsx --sheet Sheet1": RESULT,
    "correlate river.csv --parameter temperature": ": stations r pairs",
    "distances --network network.csv": ": stations kind km",
    f"compare {ONE_SERIES} --models elm,kriging --trials 1 --seed 1 --test-from 2003-01-01 --search paper": SERIES,
    f"compare {ONE_SERIES} --protocol paper --generations 2": SERIES,
    "plan river.csv --close S2,S3 --models linear --search quick": "verdicts: station parameter verdict reason rmse",
    f"estimate {shlex.quote(PROJECT.as_posix())}": "estimates: station parameter date predicted lower upper warnings",
    "grade river.csv --standard gb3838-lake": "samples: station date grade decided_by",
    "classify river.csv --label state --positive bad --recipe paper --split paper --models bpnn --trials 1 "
    "--apply river.csv": "samples: row fold called",
}


@pytest.fixture(autouse=True)
def in_a_folder_of_simulated_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="cp1252")
    table = river(stations=4, periods=48, parameters=4)
    table["state"] = (table["temperature"] > 15).map({True: "bad", False: "good"})
    saved(table, tmp_path / "river.csv")
    table.to_excel("river.xlsx", index=False)


def test_the_examples_are_among_those_that_the_manuals_test_runs():
    (examples,) = blocks("command-line.md", "sh")
    assert {f"wqdesk {line}" for line in EXAMPLES} <= set(examples.splitlines())


@pytest.mark.parametrize("line", OPTIONS_AND_KEYS, ids=lambda line: line.split()[0])
def test_the_options_run_and_give_the_keys(wqdesk, line):
    rows, _, keys = OPTIONS_AND_KEYS[line].partition(":")
    printed = wqdesk.json(*shlex.split(line))
    assert set(keys.split()) <= set(printed[rows][0] if rows else printed)
