import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from tests.rivers import REAL_DATA, needs_real_data, saved
from wqdesk.presentation.findings import Kind, Rank, leading


def network():
    """Phosphorus fails at B and C, and ammonia rises past its limit at C. Barium has no limit, and rises fastest."""
    rng, dates = np.random.default_rng(0), pd.date_range("2012-01-01", periods=120, freq="MS")
    years, tables = np.arange(120) / 12, []
    for station, phosphorus, rate in (("A", 0.05, 0), ("B", 0.5, 0), ("C", 0.25, 0.2)):
        noise = rng.lognormal(0, 0.1, (3, 120))
        columns = {
            "Total phosphorus (mg/L)": phosphorus * noise[0],
            "Ammonia (mg/L as N)": 0.3 * np.exp(rate * years) * noise[1],
            "Barium (mg/L)": np.exp(1.5 * rate * years) * noise[2],
        }
        tables.append(pd.DataFrame({"station": station, "date": dates, **columns}).round(dict.fromkeys(columns, 3)))
    return pd.concat(tables)


def pages_of(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_what_fails_leads_with_its_place_its_amount_and_its_outlook_and_is_charted(wqdesk, tmp_path, qapp):
    table = network()
    options = "--standard", "gb3838", "--target", "III", "--report", tmp_path / "r.pdf"
    lines = wqdesk("overview", saved(table, tmp_path / "r.csv"), *options).splitlines()
    mean = table.query("station == 'B' and date >= '2021'")["Total phosphorus (mg/L)"].mean()
    assert lines[0] == "In 2021, the target is missed at 2 of 3 stations: B and C."
    assert f"Total phosphorus fails at 2 of 3 stations, worst at B: mean is {mean:.4g}" in lines[3]
    assert lines[3].endswith("It shows no clear improvement there.")
    assert re.search("Ammonia fails at 1 of 3 stations.* Ammonia is worsening at C", lines[4])

    text = " ".join(pages_of(tmp_path / "r.pdf"))
    order = "Water-quality report for 2021.*Summary.*Status.*Class boundaries.*Trends.*Data, edits.*Method"
    assert re.match(order, text)
    assert re.findall(r"Figure \d\. (.+?):", text) == ["Total phosphorus at B", "Ammonia at C", "Barium at C"]
    assert text.count("Ammonia is worsening") == text.count("Barium is worsening") == 1


def test_a_breach_is_told_with_its_worst_result(wqdesk, tmp_path):
    table = network()
    printed = wqdesk("overview", saved(table, tmp_path / "r.csv"), "--limit", "Total phosphorus=min 0.06")
    lowest = table.query("date >= '2021'")["Total phosphorus (mg/L)"].min()
    assert f"The worst was {lowest} mg/L at A, against min 0.06." in printed


class Named(NamedTuple):
    name: str
    rank: Rank


@pytest.mark.parametrize(
    ("most", "sure", "expected"), [(3, 1, "adf"), (3, 2, "abd"), (4, 1, "abdf"), (9, 1, "abcdefg")]
)
def test_one_kind_does_not_crowd_out_the_others(most, sure, expected):
    findings = [Named(name, Rank(kind=Kind.FAILS, smallness=at)) for at, name in enumerate("abc")]
    findings += [Named("d", Rank(kind=Kind.IMPROVING)), Named("e", Rank(lacks_limit=True, kind=Kind.FAILS))]
    findings += [Named("f", Rank(lacks_limit=True, kind=Kind.CHECK)), Named("g", Rank(is_past=True))]
    assert "".join(one.name for one in leading(findings[::-1], most, sure)) == expected


@needs_real_data
def test_a_network_of_82_stations_fits_six_pages(wqdesk, tmp_path, qapp):
    files = sorted((REAL_DATA / "exports").glob("hong-kong-*.csv"))
    wqdesk("overview", *files, "--standard", "gb3838", "--target", "III", "--report", tmp_path / "r.pdf")
    pages = pages_of(tmp_path / "r.pdf")
    assert len(pages) <= 6
    assert "Ammonia-Nitrogen fails at" in pages[0] and "GR2" in pages[0]


def test_numbered_stations_do_not_read_as_values_and_those_with_no_class_share_a_line(wqdesk, tmp_path, qapp):
    table = network().replace({"station": {"A": "7", "B": "14", "C": "15"}})
    stopped = [table[:24].assign(station=number) for number in ("1", "2", "3")]
    options = "--standard", "gb3838", "--target", "III", "--report", tmp_path / "r.pdf"
    printed = wqdesk("overview", saved(pd.concat([table, *stopped]), tmp_path / "r.csv"), *options)
    assert "worst at No. 14: mean is" in printed
    text = " ".join(pages_of(tmp_path / "r.pdf"))
    assert "No class at No. 1, No. 2 and No. 3:" in text and "not enough data" not in text
