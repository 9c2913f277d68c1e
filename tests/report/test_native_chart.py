import pytest
from openpyxl import Workbook, load_workbook

from tests.gui import pictures
from wqdesk.presentation.colours import ORANGE
from wqdesk.report.chart_series import Placed, SpareCells
from wqdesk.report.native_chart import native_chart


@pytest.fixture
def saved(tmp_path):
    def read_back(view):
        book = Workbook()
        spare = SpareCells(book.active, 1)
        book.active.add_chart(native_chart(Placed(view.charts[0], view, [book.active]), spare))
        for row in spare.rows:
            book.active.append(row)
        book.save(tmp_path / "chart.xlsx")
        sheet = load_workbook(tmp_path / "chart.xlsx").active
        chart = sheet._charts[0]
        chart.numbers = lambda source: [cell.value for cell in sheet[source.numRef.f.split("!")[1]][0]]
        return chart

    return read_back


def legend_of(chart):
    hidden = {entry.idx for entry in chart.legend.legendEntry}
    return [series.tx.v for index, series in enumerate(chart.series) if index not in hidden]


def test_a_limit_and_a_logarithmic_axis(saved):
    chart = saved(pictures.time_view(log_y=True))
    assert chart.y_axis.scaling.logBase == 10
    assert chart.numbers(chart.series[1].yVal) == [50, 50]
    assert legend_of(chart) == ["Measured", "Limit: 50"]


@pytest.mark.parametrize(("lying", "direction"), [(True, "bar"), (False, "col")])
def test_bars_carry_their_intervals_and_colours(saved, lying, direction):
    chart = saved(pictures.named_view(lying=lying))
    bars = chart.series[0]
    assert (chart.barDir, bars.val.numRef.f, bars.cat.strRef.f) == (direction, "'Sheet'!$B$4:$B$8", "'Sheet'!$A$4:$A$8")
    assert chart.numbers(bars.errBars.plus) == pytest.approx([0.9, 1.5, 1.2, 2.7, 1.8])
    assert [point.idx for point in bars.dPt] == [3]


def test_a_box_plot_has_its_quartiles_and_whiskers_in_sight(saved):
    chart = saved(pictures.named_view("boxes"))
    box, whiskers = (series.errBars for series in chart.series[:2])
    assert (chart.numbers(box.minus)[3], chart.numbers(whiskers.plus)[3]) == pytest.approx((1.8, 9))
    assert chart.y_axis.scaling.max == 18


def test_a_map_colours_its_stations_and_has_a_key(saved):
    chart = saved(pictures.map_view())
    outfall = next(series for series in chart.series if series.tx.v == "Works Outfall")
    assert outfall.marker.spPr.solidFill.srgbClr == ORANGE[1:]
    assert legend_of(chart) == ["River", "Good", "Poor", "No result"]
