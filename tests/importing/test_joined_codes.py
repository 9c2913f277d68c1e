"""One-letter qualifiers that are written together."""

import numpy as np
import pandas as pd

import wqdesk


def _read(codes):
    values = np.random.default_rng(0).uniform(1, 2, 40).round(2)
    values[: len(codes)] = 0.1
    table = {"Station": "Weir", "Date": pd.date_range("2015-01-15", periods=40, freq="30D"), "Parameter": "Nitrate"}
    flags = [*codes, *[""] * (40 - len(codes))]
    frame = pd.DataFrame(table | {"Result": values, "Unit": "mg/L", "Qualifier": flags})
    return wqdesk.read(frame, code="Qualifier:R=rejected").results


def test_a_letter_keeps_its_meaning_beside_others():
    results = _read(["U", "J", "B", "R", "UG", "JU", "BR"])
    assert len(results) == 38
    assert results["censor"].tolist()[:5] == ["<", "", "", "<", "<"]


def test_a_word_is_not_read_as_letters():
    results = _read(["U", "R", "RE", "OUT"])
    assert results["censor"].tolist()[:3] == ["<", "", ""]
    assert len(results) == 39
