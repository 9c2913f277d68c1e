from tests.rivers import read

EXPORT = """file,timestamp,2021-11-16T14:13:19
database,id,nrfa-public-21
station,id,1001
station,name,Lark at Mill
station,descriptionGeneral,"A weir, 30m wide."
dataType,name,Gauged Daily Flow
dataType,units,m3/s
data,first,2020-01-01
"""


def test_the_national_river_flow_archives_export_is_read(tmp_path):
    (tmp_path / "1001_gdf.csv").write_text(EXPORT + "".join(f"2020-01-{day:02},{day}.5\n" for day in range(1, 21)))
    whole = read(tmp_path / "1001_gdf.csv").measurements
    (flow,) = whole.parameters
    assert (whole.stations, flow.unit, flow.is_context) == (("Lark at Mill",), "m3/s", True)
    assert whole.results["value"].sum() == 220
