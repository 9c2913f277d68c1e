from threading import current_thread, main_thread

from tests.pseudo_language import escaped, widget_texts
from tests.report.reading import squeezed, text_of
from tests.rivers import river, saved
from wqdesk.analyses.closure.results import Stop
from wqdesk.gui.export_dialog import ExportChoices, remembered_choices
from wqdesk.language import tr
from wqdesk.project.state import Project
from wqdesk.report import pdf


def boxes(app):
    app.click("&Export report…")
    return {part.key: box for part, box in app.dialog().ticks.items()}


def ticked(app):
    found = {key for key, box in boxes(app).items() if box.isChecked()}
    app.click("Cancel")
    return found


def test_the_sections_of_the_page_on_show_are_ticked(app, tmp_path):
    app.load(saved(river(periods=60), tmp_path / "r.csv"))
    app.go("compare").choices.models.tick(["linear"])
    app.click("Compare")
    page = app.go("plan")
    page.stops.tick([Stop("S3")])
    page.choices.models.tick(["linear"])
    app.click("Judge this plan")
    assert ticked(app) & {"plan", "compare", "correlations", "data"} == {"plan", "data"}
    app.go("compare")
    assert ticked(app) & {"plan", "compare", "correlations", "data"} == {"compare", "correlations", "data"}


def test_the_choices_are_obeyed_and_remembered_with_the_project(launch, sample, replies, tmp_path):
    app = launch()
    app.session.start_over(Project(sample))
    app.go("compare")
    found, dialog = boxes(app), app.dialog()
    assert escaped(widget_texts(dialog), []) == []
    for box in found.values():
        box.setChecked(False)
    assert not dialog.export.isEnabled()
    found["distances"].setChecked(True)
    dialog.title.setText("Distances for the board")
    dialog.author.setText("River office")
    dialog.formats[".pdf"].setChecked(True)
    replies.path = tmp_path / "brief"
    app.click("Export…")
    text = text_of(tmp_path / "brief.pdf")
    assert text.startswith("Distancesfortheboard")
    assert squeezed(tr("How far apart are the stations?")) in text
    assert squeezed(tr("What data is this based on?")) not in text
    replies.path = tmp_path / "p.wqdesk"
    app.click("&Save")

    again = launch()
    again.drop(replies.path)
    again.go("compare")
    assert ticked(again) == {"distances"}
    boxes(again)
    choices = again.dialog().choices()
    assert (choices.title, choices.author, choices.format) == ("Distances for the board", "River office", ".pdf")
    again.click("Cancel")


def test_choices_that_cannot_be_read_are_forgotten():
    assert remembered_choices({"report": {"ticks": 3}}) == ExportChoices()


def test_a_brief_is_set_outside_the_windows_thread_and_can_be_stopped(app, sample, replies, tmp_path, monkeypatch):
    threads, outline = [], pdf.outline
    monkeypatch.setattr(pdf, "outline", lambda report: threads.append(current_thread()) or outline(report))
    app.session.start_over(Project(sample))
    replies.path = tmp_path / "r.pdf"
    app.export(".pdf", settle=False)
    app.session.runner.stop()  # waits for a worker that may itself be waiting for a chart
    assert list(tmp_path.iterdir()) == []
    app.export(".pdf")
    assert main_thread() not in threads
    assert replies.path.exists()


def test_the_yearly_report_is_a_brief_even_after_a_workbook(app, replies, tmp_path):
    app.load(saved(river(periods=24), tmp_path / "r.csv"))
    replies.path = tmp_path / "all.xlsx"
    app.export(".xlsx")
    app.go("overview")
    app.click("Yearly report…")
    assert app.dialog().choices().format == ".docx" and app.dialog().ticks
    app.click("Cancel")


def test_a_comparisons_workbook_has_the_correlations_that_were_viewed(app, replies, tmp_path):
    app.load(saved(river(periods=60), tmp_path / "r.csv"))
    viewed = app.session.data.measurements.parameters[-1].name
    choice = app.go("network").parameter
    choice.choose(viewed)
    choice.activated.emit(0)
    app.settle()
    page = app.go("compare")
    page.choices.models.tick(["linear"])
    assert page.parameter.value != viewed
    app.click("Compare")
    found = boxes(app)
    (part,) = [part for part in app.dialog().ticks if part.key == "correlations"]
    assert found["correlations"].isChecked() and viewed in list(part.build().views[0]["parameter"].values)
    app.click("Cancel")
