import numpy as np
import pytest

from tests.rivers import river, saved
from wqdesk.importing.cells.angles import degrees_of
from wqdesk.importing.pipeline import import_files


@pytest.mark.parametrize(
    ("text", "hemispheres", "degrees"),
    [
        ("N42-30'36\"", "NS", 42.51),
        ("121°15′ w", "EW", -121.25),
        ("33 52,5 S", "NS", -33.875),
        ("N42-43'93.6\"", "NS", np.nan),
        ("42°30'", "NS", np.nan),
        ("E12°30'", "NS", np.nan),
    ],
)
def test_degrees_minutes_and_seconds(text, hemispheres, degrees):
    assert degrees_of(text, hemispheres) == pytest.approx(degrees, nan_ok=True)


def test_such_columns_place_the_stations_whatever_their_headers(tmp_path):
    table = river(stations=3, periods=12)
    table = table.assign(A="S12°" + table["station"].str[1] + "0'", B="130°30'00\"E")
    places = import_files([saved(table, tmp_path / "r.csv")]).coordinates
    assert np.array(list(places.values())) == pytest.approx(
        np.array([[-12 - minutes / 60, 130.5] for minutes in (10, 20, 30)])
    )
