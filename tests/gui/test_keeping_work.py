"""The window loses nobody's work, and names what an answer rests on."""

from threading import Event

import pytest
from openpyxl import load_workbook

from tests.rivers import river, saved, write_workbook
from wqdesk.features.registry import FEATURES
from wqdesk.project.opening import open_project
from wqdesk.project.state import Project
from wqdesk.report import formats


def compare_once(app, seed=0):
    page = app.go("compare")
    page.choices.models.tick(["linear"])
    page.choices.tuning.set("seed", seed)
    app.click("Compare")
    return page


def runs_in(path):
    return [run.result.settings.tuning.seed for run in open_project(path, FEATURES)[0].runs]


@pytest.fixture
def project_file(launch, replies, tmp_path):
    app = launch()
    app.load(saved(river(periods=60), tmp_path / "r.csv"))
    replies.path = tmp_path / "river.wqdesk"
    app.click("&Save")
    return replies.path


def test_two_windows_on_one_project_lose_neither(launch, replies, project_file):
    first, second = launch(), launch()
    for seed, app in enumerate((first, second), 1):
        app.drop(project_file)
        compare_once(app, seed)
    first.click("&Save")
    replies.path, replies.answers = project_file.with_name("copy.wqdesk"), ["again", "rename"]
    second.click("&Save")
    assert ["another window" in text for text in replies.asked] == [True, True]
    assert (runs_in(project_file), runs_in(replies.path)) == ([1], [2])


def test_the_window_asks_before_replacing_an_unrelated_file(app, sample, replies, project_file, tmp_path):
    results = write_workbook(tmp_path / "y2019.xlsx", {"Results": [["station"]]})
    app.session.start_over(Project(sample))
    for path, act, words in (
        (results, app.export, "not a report"),
        (project_file, lambda: app.click("&Save"), "not the project"),
    ):
        before, replies.path, replies.answers = path.read_bytes(), path, [None]
        act()
        assert words in replies.asked[-1]
        assert path.read_bytes() == before


def test_deleting_a_run_can_be_undone(app, tmp_path):
    app.load(saved(river(periods=60), tmp_path / "r.csv"))
    compare_once(app, 1)
    app.window.page.delete.click()
    compare_once(app, 2)
    app.window.menus.undo.trigger()
    assert [run.result.settings.tuning.seed for run in app.session.project.runs] == [1, 2]
    app.window.menus.redo.trigger()
    assert len(app.session.project.runs) == 1


def test_closing_during_an_export_asks_and_can_wait(app, sample, replies, tmp_path, monkeypatch):
    asked, write_report = Event(), formats.write_report
    monkeypatch.setattr(formats, "write_report", lambda *arguments: asked.wait(30) and write_report(*arguments))
    app.session.start_over(Project(sample))
    replies.path, replies.answers = tmp_path / "r.xlsx", [lambda: asked.set() or "wait"]
    app.export(settle=False)
    assert not app.window.close()
    app.settle()
    assert "still being written" in replies.asked[0]
    assert load_workbook(replies.path).sheetnames
    assert not app.window.isVisible()


def test_a_recovered_project_keeps_its_name_and_its_file(launch, project_file):
    crashed = launch()
    crashed.drop(project_file)
    compare_once(crashed, 7)
    crashed.window.recovery.keep()
    crashed.settle()
    crashed.window.recovery._lock.unlock()
    app = launch()
    app.click("Recover it")
    assert app.window.windowTitle().startswith("river")
    app.click("&Save")
    assert runs_in(project_file) == [7]


@pytest.mark.parametrize("key", ["compare", "network"])
def test_a_suspect_value_is_named_beside_the_answer_and_one_click_excludes_it(app, tmp_path, key):
    table = river(gaps=0, parameters=3)[["station", "date", "nitrate"]]
    table.loc[120, "nitrate"] = 3720
    app.load(saved(table, tmp_path / "r.csv"))
    page = compare_once(app) if key == "compare" else app.go(key)
    assert [(one.station, one.value) for one in page.suspects.named] == [("S1", 3720)]
    app.click("Exclude it")
    assert not page.suspects.named
    assert 3720 not in app.session.data.measurements.results["value"].to_numpy()
    assert key == "network" or not page.stale.isVisible()
