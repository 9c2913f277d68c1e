"""Prefixes whose case matters, and molar units."""

import pytest

from wqdesk.data.parameters import Parameter, conversion
from wqdesk.data.units import converter, parse_unit


@pytest.mark.parametrize(
    ("spellings", "target", "factor"),
    [
        (["mL/s", "mL/sec", "ml/s", "ML/SEC", "mL s-1", "(mL/s)", "mL per second"], "L/s", 1e-3),
        (["ML/d", "Ml/d", "ML/D", "ml/day", "ML_DAY", "ML d⁻¹", "ML per day", "MLD", "megaliter/day"], "m3/d", 1e3),
        (["mL/d", "mL/day"], "m3/d", 1e-6),
        (["ML/s"], "m3/s", 1e3),
        (["ML/h", "ML/HR"], "m3/h", 1e3),
        (["Mm³/d", "Mm3/day"], "m3/d", 1e6),
        (["Mg/d", "Mg/day"], "kg/d", 1e3),
        (["mg/d"], "kg/d", 1e-6),
        (["MG/L", "Mg/l", "Mg/dm3", "Mg L-1"], "mg/L", 1),
        (["MS/CM", "mS/cm"], "µS/cm", 1e3),
        (["µM", "μM", "uM", "µM/L", "micromolar", "UMOL/L", "mmol/m3"], "µmol/L", 1),
        (["mM", "mM/l"], "µmol/L", 1e3),
        (["nM", "nmol/L"], "µmol/L", 1e-3),
        (["mm", "MM"], "m", 1e-3),
    ],
)
def test_a_prefix_is_read_by_its_case_or_by_what_it_measures(spellings, target, factor):
    assert {one: converter(one, target)(1.0) for one in spellings} == pytest.approx(dict.fromkeys(spellings, factor))


@pytest.mark.parametrize("unit", ["µm", "UM", "nm", "MM3/D", "MG/D", "mL/L"])
def test_what_the_case_leaves_open_is_neither_a_flow_nor_a_concentration(unit):
    assert [converter(unit, target) for target in ("m3/s", "µmol/L", "mg/L")] == [None, None, None]


def test_a_molar_unit_keeps_its_basis():
    assert parse_unit("µM N") == parse_unit("µM as N") == parse_unit("µmol N/L")


@pytest.mark.parametrize(
    ("name", "unit", "target", "factor"),
    [
        ("Nitrate", "µM", "mg/L as NO3", 0.062),
        ("Chloride", "mM", "mg/L", 35.45),
        ("Zinc", "nM", "µg/L", 0.06538),
        ("Dissolved oxygen", "µM", "mg/L", 0.032),
    ],
)
def test_moles_become_mass(name, unit, target, factor):
    assert conversion(Parameter(name, unit), Parameter(name, target))(1.0) == pytest.approx(factor, rel=1e-3)


def test_an_unknown_molar_mass_is_not_guessed():
    assert conversion(Parameter("Zinc pyrithione", "µM"), Parameter("Zinc pyrithione", "mg/L")) is None


@pytest.mark.parametrize(
    ("written", "usual"), [("ug l-1-P", "µg/L as P"), ("mg l-1-NO3", "mg/L as NO3"), ("mg L-1 as N", "mg N/L")]
)
def test_a_basis_may_follow_a_negative_power(written, usual):
    assert parse_unit(written) == parse_unit(usual)
