"""What is typed counts when the next button is clicked, though neither Enter nor Tab was pressed."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.rivers import river, saved
from wqdesk.features.registry import FEATURES
from wqdesk.language import tr
from wqdesk.project.opening import open_project


@pytest.fixture
def loaded(app, tmp_path):
    app.load(saved(river(stations=3, periods=49, parameters=1, gaps=0), tmp_path / "r.csv"))
    app.window.activateWindow()
    app.settle()
    return app


def type_in(field, text):
    field.setFocus()
    assert field.hasFocus()
    field.selectAll()
    QTest.keyClicks(field, text)


def test_a_typed_budget_is_the_one_compared(loaded):
    page = loaded.go("programme")
    type_in(page.share, "75%")
    loaded.click("Compare the options")
    assert page.run_on_show.result.settings.budget == 0.75


def test_a_budget_that_cannot_be_read_compares_nothing(loaded):
    page = loaded.go("programme")
    type_in(page.share, "-40%")
    loaded.click("Compare the options")
    assert page.run_on_show is None


def test_a_cell_that_is_still_open_is_saved(loaded, replies, tmp_path):
    table = loaded.go("setup").tables["parameters"]
    model = table.model()
    column = next(
        at for at in range(model.columnCount()) if model.headerData(at, Qt.Orientation.Horizontal) == tr("Limit")
    )
    table.setFocus()
    table.edit(model.index(0, column))
    type_in(QApplication.focusWidget(), "max 7")
    replies.path = tmp_path / "p.wqdesk"
    loaded.click("&Save")
    assert [text for *_, text in open_project(replies.path, FEATURES)[0].setup.typed("parameters", "limit")] == [
        "max 7"
    ]
