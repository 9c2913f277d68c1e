"""Reading what a parameter is from its name."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.tables import parameter
from wqdesk.data.identity import identify
from wqdesk.data.parameters import Parameter, conversion, find_parameter
from wqdesk.data.substance_titles import TITLES
from wqdesk.data.substances import bases, substances
from wqdesk.data.units import converter, parse_unit
from wqdesk.errors import InputError
from wqdesk.runtime.bundled import word_lists

# By substance, fraction and basis: names as agencies write them, with the unit and the fraction column after bars.
NAMES = {
    "phosphorus total p": [
        "TP",
        "Total Phosphorus, mixed forms|mg/l as P|total",
        "总磷(以P计)",
        "總磷數值",
        "FOSFORO TOTAL|mg P/l",
        "Phosphore total|mg(P)/L",
        "Gesamtphosphor",
        "fosfor totaal",
        "Ptot",
        "P t|mgP/L",
        "p00665",
    ],
    "phosphorus total po4": ["Total phosphorus (as PO4)|mg/L", "Phosphorus, water, unfiltered, mg/L as PO4"],
    "phosphorus dissolved p": ["Phosphorus Total Dissolved", "Phosphorus|mg/l|dissolved", "溶解性总磷"],
    "phosphate dissolved p": ["SRP", "Phosphorus Ort.Dis-P", "oPO4 f|mgP/L", "00671"],
    "phosphate  ": ["PO4", "Orthophosphates", "正磷酸鹽"],
    "ammonia  n": ["NH3-N", "NH4N", "氨氮", "Ammonium|mgN/L", "NITROGENO AMONIACAL|mg N-NH3/l", "Ammonium-Stickstoff"],
    "ammonia total n": ["Ammonia (total)", "Ammonia and ammonium|mg/l as N|total"],
    "ammonia  nh4": ["Ammonium|mg(NH4)/L", "Ammonia as NH4", "Ammonium en NH4"],
    "ammonia  ": ["NH4", "Ammonium|mg/L"],
    "free-ammonia  n": ["Ammonia (un-ionised)", "Unionized ammonia as N", "非离子氨"],
    "nitrate  n": ["NO3-N", "NitrateN", "硝酸鹽氮", "Nitrogênio-Nitrato", "Nitraat|mg N/l"],
    "nitrate  ": ["Nitrate", "Nitraten", "NITRATOS"],
    "nitrate-nitrite  n": ["Inorganic nitrogen (nitrate and nitrite)", "som nitraat en nitriet|mgN/l", "N Oxidised"],
    "nitrogen total n": ["TN", "Total Nitrogen, mixed forms (NH3), (NH4), organic, (NO2) and (NO3)", "Nges", "总氮"],
    "kjeldahl-nitrogen total n": ["TKN", "Kjeldahlstikstof", "Ammonia plus organic nitrogen, water, unfiltered"],
    "bod total ": [
        "BOD : 5 Day ATU",
        "Demande Biochimique en oxygène en 5 jours (D.B.O.5)",
        "Biochemisch zuurstofverbruik na 5d.",
        "Biochemischer Sauerstoffbedarf in 5 Tagen",
        "DBO5,20",
        "五日生化需氧量",
    ],
    "cod total ": ["CODCr", "化学需氧量(COD)", "DEMANDA QUIMICA DE OXIGENO|mg O2/l", "CZV"],
    "organic-carbon dissolved c": ["DOC", "COD|mg C/L"],
    "permanganate total ": ["CODMn", "高锰酸盐指数", "Permanganatindex"],
    "oxygen  ": ["DO", "Oxygen, Dissolved as O2|mg/l", "Oxigênio Dissolvido", "Zuurstof|mg/L", "溶氧(電極法)"],
    "oxygen-saturation  ": ["DO|%", "Sauerstoffsättigung", "O2 verz", "Dissolved oxygen, water, percent of saturation"],
    "suspended-solids  ": [
        "TSS",
        "Total suspended solids|mg/l|non-filterable (particle)",
        "Solids (suspended)",
        "SOLIDOS SUSPENDIDOS TOTALES|mg SS/l",
        "Zwevende stoffen",
    ],
    "dissolved-solids  ": ["Solids (dissolved)", "Total solids|mg/l|dissolved", "溶解性总固体"],
    "total-solids  ": ["Total Solids"],
    "copper total ": [
        "COPPER TOTAL",
        "Copper|ug/l|total recoverable",
        "Total copper|ug/l|none",
        "Cu t|µg/L",
        "Cobre total|mg Cu/l",
        "总铜",
    ],
    "arsenic total ": ["As t|µg/L", "Total arsenic as As"],
    "cobalt dissolved ": ["Co d|µg/L"],
    "chromium-vi  ": ["Cr6+", "Chromium(VI)", "铬（六价）", "Cromo hexavalente"],
    "conductivity  ": ["EC|µS/cm", "elektrische Leitfähigkeit (25°C)", "SPC-uS/cm", "Conductivity|uS/cm|total"],
    "e-coli  ": ["EC|cfu/100mL", "E.coli"],
    "faecal-coliforms  ": ["Coliformes Termotolerantes", "Fäkalcoliforme Bakterien", "粪大肠菌群|个/L"],
    "temperature  ": ["T|°C", "Temperature, water, degrees Celsius", "Température de l'Eau", "WaterTemp"],
    "air-temperature  ": ["Temperatura do Ar", "氣溫"],
    "ph  ": ["Lab pH", "pH-Wert", "Potentiel en Hydrogène (pH)|unité pH"],
}


@pytest.mark.parametrize(("expected", "header"), [(key, name) for key, names in NAMES.items() for name in names])
def test_names(expected, header):
    found = parameter(header).identity
    assert (f"{found.substance} {found.fraction} {found.basis}", found.extra) == (expected, set())


@pytest.mark.parametrize(
    "words", [("total", "phosphorus", "as PO4"), ("dissolved", "nitrate", "nitrite", "as N"), ("cuivre", "dissous")]
)
def test_word_order_case_and_punctuation_change_nothing(words):
    expected = identify(" ".join(words))
    assert expected.is_exact
    for order in permutations(words):
        for name in (", ".join(order), "_".join(order).upper(), f"{order[0]} ({' '.join(order[1:])})"):
            assert identify(name) == expected


@pytest.mark.parametrize(
    "header", ["BOD7", "CBOD5", "Chromium(III)", "Methyl mercury", "Lead|ug/l|bed sediment", "Nitrate as N|mg NO3/l"]
)
def test_a_word_that_is_not_explained_leaves_only_a_near_match(header):
    assert parameter(header).identity.substance
    assert parameter(header).kind is None


@pytest.mark.parametrize(
    ("header", "cubic_metres"),
    [
        ("Discharge|cfs", 0.0283168),
        ("Stream flow, instantaneous|ft3/s", 0.0283168),
        ("69928_00060_00003", 0.0283168),
        ("流量|立方米每秒", 1),
        ("流量|CMS", 1),
        ("Caudal|m³/h", 1 / 3600),
        ("Vazão|m3 s-1", 1),
        ("Débit moyen journalier|l/s", 0.001),
        ("Abfluss|m³/s", 1),
        ("Afvoer|m3/d", 1 / 86400),
        ("Streamflow|ML/d", 1000 / 86400),
        ("Effluent|MGD", 0.0438126),
        ("Value|cumecs", 1),
    ],
)
def test_flow(header, cubic_metres):
    flow = parameter(header)
    assert (flow.kind, flow.role, flow.worse) == ("flow", "context", "neither")
    assert conversion(flow, Parameter("Flow", "m3/s"))(1.0) == pytest.approx(cubic_metres, rel=1e-5)


@pytest.mark.parametrize(
    ("header", "role", "worse"),
    [
        ("DO|mg/L", "field", "lower"),
        ("pH", "field", "neither"),
        ("Lab pH", "laboratory", "neither"),
        ("Secchi depth|m", "field", "lower"),
        ("Nitrate", "laboratory", "higher"),
        ("STAFF_GAGE|ft", "context", "neither"),
        ("Neerslag|mm", "context", "neither"),
        ("Discharge|mg/L", "laboratory", "neither"),
        ("Atrazine|µg/L", "laboratory", "neither"),
    ],
)
def test_role_and_which_way_is_worse(header, role, worse):
    assert (parameter(header).role, parameter(header).worse) == (role, worse)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("ammonia", "氨氮|mg/L", True),
        ("Nitrate-N|mg/L", "NO3|µg N/L", True),
        ("Nitrate|mg/L", "Nitrate-N|mg/L", False),
        ("Copper|µg/L|total", "Copper|µg/L|dissolved", False),
        ("DO|mg/L", "Oxygen|%", False),
        ("Field pH", "Lab pH", False),
        ("Nitrate", "NOx", False),
        ("Turbidity|NTU", "浊度|FNU", False),
    ],
)
def test_the_same_thing(first, second, same):
    assert parameter(first).same_as(parameter(second)) == parameter(second).same_as(parameter(first)) == same


@pytest.mark.parametrize(
    ("source", "target", "factor"),
    [
        ("Total phosphorus (as PO4)|mg/L", "TP|µg/L", 326.1),
        ("Nitrate|mg/L as N", "Nitrate|mg NO3/L", 4.427),
        ("Nitrate|µmol/L", "Nitrate-N|mg/L", 0.014007),
        ("Phosphate|mg/L as P", "Phosphate|µmol/L", 32.285),
    ],
)
def test_bases_convert_by_the_usual_factors(source, target, factor):
    assert conversion(parameter(source), parameter(target))(1.0) == pytest.approx(factor, rel=2e-4)


def test_a_parameter_is_found_by_another_name_only_if_that_is_certain():
    parameters = [parameter(header) for header in ("总磷|mg/L", "Field pH", "Lab pH", "Nitrate-N|mg/L")]
    assert find_parameter("Total phosphorus", parameters) == 0
    for name in ("pH", "Nitrate", "Total phosphorus (µg/L)"):
        with pytest.raises(InputError, match="Choose from"):
            find_parameter(name, parameters)


def test_the_word_lists_agree_with_each_other():
    words = word_lists("parameter-words")
    parts = {part for meaning in words["words"] for part in meaning.split()}
    assert TITLES.keys() == substances().keys()
    for key, facts in substances().items():
        assert {part.rstrip("?") for form in facts.forms or [key] for part in form.split()} <= parts
        assert {*facts.part_of, *facts.akin_to} <= substances().keys()
        assert set(facts.bases) <= bases().keys()
    for code, (_, unit) in words["usgs"].items():
        assert identify(code).is_exact
        assert parse_unit(unit).known
    units = word_lists("units")
    for over in units["over"]:
        assert converter(f"{over}/l", f"{over}/ml")(1000.0) == pytest.approx(1)


@given(st.text(max_size=300), st.text(max_size=20), st.text(max_size=10))
def test_any_text_can_be_read(name, unit, fraction):
    low, high = Parameter(name, unit, fraction).possible()
    assert low < high
    assert Parameter(name, unit, fraction).same_as(Parameter(name, unit, fraction))
