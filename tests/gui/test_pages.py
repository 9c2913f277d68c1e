"""Every page leads with its answer, and fits a small laptop's screen."""

import numpy as np
import pytest
from openpyxl.utils.cell import column_index_from_string, coordinate_from_string
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QListWidget, QScrollArea

from tests.driver import Driver
from tests.gui.clipping import faults
from tests.rivers import river, saved
from wqdesk.analyses.closure.results import Stop
from wqdesk.features.registry import FEATURES
from wqdesk.gui import theme
from wqdesk.gui.pages.live_page import LivePage
from wqdesk.gui.shell.app import application
from wqdesk.gui.widgets.basic import button, down, holding, label
from wqdesk.language import tr
from wqdesk.language.choice import LANGUAGES, choose_language
from wqdesk.project.state import Project

SCREEN = (1366, 700)
"""1366 × 768, less a title bar and a task bar."""
LEFT = Qt.MouseButton.LeftButton


def drawn(app):
    for _ in range(2):  # painting may ask for another layout
        app.settle()
        app.window.grab()
    return app.window


def click_cell(app, pictures, row, column):
    area = pictures.cards[0].picture
    QTest.mouseClick(area, LEFT, pos=area.grid.cell(row, column).center().toPoint())
    drawn(app)


def click_point(app, pictures, row):
    canvas = pictures.cards[0].picture
    QTest.mouseClick(canvas.viewport(), LEFT, pos=next(at for at, _, own in canvas.stops() if own == row))
    drawn(app)


def test_the_search_for_faults_finds_them(show):
    text, press, scroll = label("A sentence that needs more room"), button("A long button", print), QScrollArea()
    text.setFixedSize(60, 14)
    press.setFixedWidth(40)
    scroll.setWidget(rows := QListWidget())
    rows.addItems(["A row"] * 200)
    rows.resize(200, 900)
    assert len(faults(show(holding(down(text, press, scroll))))) == 3


def test_no_page_clips_text_or_nests_scroll_areas(launch, sample):
    assert faults_of_every_page(launch(size=SCREEN), sample) == {}


def test_no_page_clips_chinese(qtbot, replies, sample):
    code = "zh-Hant"  # its words are the longer
    application()
    if not set(LANGUAGES[code].fonts) & set(QFontDatabase.families()):
        pytest.skip("no Chinese font is installed")
    choose_language(code)
    app = Driver(SCREEN)
    try:
        assert faults_of_every_page(app, sample) == {}
    finally:
        app.close()
        choose_language("en")
        theme.apply_font()


def faults_of_every_page(app, sample):
    found = {}

    def look(name):
        window, page = drawn(app), app.window.page
        found[name] = faults(window)
        assert window.size().toTuple() == SCREEN, name
        for tab in page.tabs.offered if page else ():
            page.body.unfold(tab.key)
            found[name, tab.key] = faults(drawn(app))

    look("start")
    app.go("compare")
    look("without data")
    app.session.start_over(Project(sample))
    for feature in FEATURES:
        if feature.sidebar:
            app.go(feature.key)
            look(f"{feature.key}, as it opens")
    page = app.go("compare")
    page.parameter.choose("Ammonia")
    page.choices.models.tick(["linear", "elm", "kriging"])
    app.click("Compare")
    look("compare")
    page.choices.models.tick(["linear"])
    page.station.choose("")
    app.click("Compare")
    look("compare all")
    page = app.go("plan")
    page.choices.models.tick(["linear"])
    page.stops.tick([Stop("North Brook")])
    app.click("Judge this plan")
    look("plan")
    app.click("Adopt this plan")
    app.click("Estimate from the data held")
    look("estimate")
    app.go("fill")
    app.click("Fill the gaps")
    look("fill")
    app.go("programme")
    app.click("Compare the options")
    look("programme")
    app.go("grade")
    app.click("GB 3838-2002, rivers")
    app.click("Grade")
    look("grade")
    next(iter(app.go("one_sample").fields.values())).setText("3")
    app.click("Grade this sample")
    look("one sample")
    app.go("classify").models.tick(["logistic"])
    app.click("Compare classifiers")
    look("classify")
    app.go("warning")
    look("warning")
    return {name: wrong for name, wrong in found.items() if wrong}


@pytest.fixture
def loaded(app, tmp_path):
    app.load(saved(river(stations=4, periods=96, parameters=3), tmp_path / "river.csv"))
    return app


def test_a_question_on_the_start_page_is_answered_on_the_sample(app):
    app.click(tr("Go to {page}", page=tr("Correlation, distance")))
    drawn(app)
    assert app.session.data.simulated
    assert "follow each other most closely" in app.window.page.headline.first.text()


def test_compare_goes_from_the_heat_map_to_a_series_and_overlays_models(loaded):
    page = loaded.go("compare")
    page.choices.models.tick(["linear", "move1"])
    page.station.choose("")
    loaded.click("Compare")
    drawn(loaded)
    chart, ranking = page.body.lead.pictures
    click_cell(loaded, chart, 2, 0)
    assert page.series.station == "S3"
    rmse = page.series.result_of(page.series.recommended).scores.rmse
    assert float(page.body.figures.figures[0].value.split()[0]) == pytest.approx(rmse, rel=0.005)
    assert list(ranking.view["rmse"].values) == [result.scores.rmse for result in page.series.models]
    assert (ranking.view["low"].values < ranking.view["rmse"].values).all()
    assert (ranking.view["high"].values > ranking.view["rmse"].values).all()

    row, other = next(
        (row, one.model) for row, one in enumerate(page.series.models) if one.model not in page.charted.ticked()
    )
    click_point(loaded, ranking, row)
    estimates = {trace.y for trace in chart.cards[0].chart.traces if trace.style == "estimate"}
    assert estimates == {page.series.recommended, other}
    loaded.click("Back to all series")
    assert chart.view.key == "gains"


def test_a_measured_point_leads_to_its_cell_in_the_file(loaded, tmp_path):
    page = loaded.go("compare")
    page.choices.models.tick(["linear"])
    page.station.choose("S2")
    page.parameter.choose("nitrate")
    loaded.click("Compare")
    drawn(loaded)
    chart = page.body.lead.pictures[0]
    row = int(np.flatnonzero(np.isfinite(chart.view["measured"].values))[-3])
    value = chart.view["measured"].values[row]
    click_point(loaded, chart, row)
    table = loaded.window.page.tabs.panel.table
    (selected,) = table.selected_rows()
    letter, number = coordinate_from_string(table.view["cell"].text(selected))
    line = (tmp_path / "river.csv").read_text().splitlines()[number - 1].split(",")
    assert "S2" in line
    assert float(line[column_index_from_string(letter) - 1]) == value


def test_evidence_is_one_click_away_and_holds_every_sentence(loaded):
    page = loaded.go("plan")
    page.choices.models.tick(["linear"])
    page.stops.tick([Stop("S2")])
    loaded.click("Judge this plan")
    assert page.body.figures.isVisible() and not page.tabs.isVisible()
    loaded.click("Evidence: every table and chart")
    section = page.run_on_show.section()
    assert {view.key for view in section.views if len(view)} < {tab.key for tab in page.tabs.offered}
    page.tabs.go("in_words")
    loaded.settle()
    assert page.tabs.isVisible()
    assert list(page.tabs.panel.view["words"].values) == [*section.answer, *section.caveats]


def test_a_verdicts_cell_shows_its_chart_with_the_limit(loaded):
    loaded.type_setup("parameters", ("nitrate", "limit", "2"))
    page = loaded.go("plan")
    page.choices.models.tick(["linear"])
    page.stops.tick([Stop("S2")])
    loaded.click("Judge this plan")
    drawn(loaded)
    grid, beside = page.body.lead.pictures
    click_cell(loaded, grid, list(grid.view["parameter"].values).index("nitrate"), 0)
    assert "nitrate at S2" in beside.cards[0].chart.title
    assert [limit.value for limit in beside.cards[0].chart.limits] == [2]


def test_the_network_page_answers_clicks_on_cells_and_stations(app, sample):
    app.session.start_over(Project(sample))
    page = app.go("network")
    drawn(app)
    cells, beside = page.body.lead.pictures
    click_point(app, beside, list(beside.view["station"].values).index("Tidal Quay"))
    assert "Tidal Quay" in beside.cards[0].chart.title
    click_cell(app, cells, 0, 1)
    assert f"{cells.view.columns[2].values[0]:.3f}" in beside.cards[0].chart.title


def test_a_page_that_let_go_of_a_large_record_shows_the_same_again(app, monkeypatch):
    monkeypatch.setattr("wqdesk.data.project_data._MANY_RESULTS", 0)
    app.click("Open the sample")
    keys = ("overview", "data", "trend", "summary", "network", "setup", "classify", "grade")
    app.go("classify").models.tick(["logistic"])
    app.click("Compare classifiers")
    grade = app.go("grade")
    grade.run()
    app.settle()

    def shown():
        pages = map(app.go, keys)
        return [(page.headline.text(), page.tabs.isVisible(), page.body.empty.isVisible()) for page in pages]

    first = shown()
    assert app.window.findChildren(LivePage)[0].run_on_show is None
    assert shown() == first
    app.go("data")
    assert grade.shown_runs() and not grade.tabs.offered
