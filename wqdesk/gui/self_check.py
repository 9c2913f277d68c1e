"""`wqdesk self-check`: every part of the installed program, tried on the sample, so that a missing library shows."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from wqdesk.analysis.adopt import adopt
from wqdesk.analysis.classify import classify
from wqdesk.analysis.compare import compare
from wqdesk.analysis.comparison import CompareSettings
from wqdesk.analysis.estimate import estimate
from wqdesk.analysis.grade import GradeSettings, grade
from wqdesk.analysis.labels import ClassifySettings
from wqdesk.analysis.plan import PlanSettings, Stop, plan
from wqdesk.analysis.screen import screen
from wqdesk.data.project_data import ProjectData
from wqdesk.data.units import converter
from wqdesk.errors import InputError
from wqdesk.importing.files.source import open_source
from wqdesk.importing.limits import read_standard
from wqdesk.importing.pipeline import import_files, sample_path
from wqdesk.importing.rivers.networks import network_of_table
from wqdesk.importing.rivers.river_lines import along_river_lines
from wqdesk.models.settings import ModelSettings
from wqdesk.project.file import open_project, save_project
from wqdesk.project.state import Project
from wqdesk.report.workbook import write_report
from wqdesk.runtime.helper_process import HelperProcess
from wqdesk.runtime.progress import no_progress
from wqdesk.runtime.workers import pin_blas
from wqdesk.views.sections import report_sections

_BRIEF = ModelSettings(trials=2, generations=10)
_WORKER_SECONDS = 120


def _expect(condition: object, what: str) -> str:
    if not condition:
        raise InputError(f"The self-check failed: {what}. Install wqdesk again.")
    return f"ok: {what}"


def self_check() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        imported = import_files([sample_path()])
        data = ProjectData(imported.files, network=imported.network)
        yield _expect(len(data.measurements.stations) == 8, "the simulated sample imports")
        convert = converter("µg/L", "mg/L")
        yield _expect(convert and convert(500.0) == 0.5, "units convert")
        yield _river_lines(folder)

        settings = CompareSettings(("Mill Bridge",), ("Temperature",), tuning=_BRIEF)
        found = compare(data, settings)
        yield _expect(not found.series[0].failures, f"{len(found.series[0].models)} virtual-station models run")
        yield _worker_process(data, settings)
        judged = plan(data, PlanSettings((Stop("Mill Bridge"),), compare=CompareSettings(tuning=_BRIEF)))
        adoption = adopt(data, judged)
        estimates = estimate(data, adoption, data.files)
        yield _expect(estimates.series, "a plan is judged, adopted and estimated from")
        grading = GradeSettings(read_standard("gb3838"))
        classified = classify(data.visits, ClassifySettings(grading=grading, tuning=_BRIEF))
        yield _expect(not classified.failures, f"{len(classified.models)} classifiers train")

        project = Project(data)
        calls = screen(classified.trained, data.visits, "the sample")
        for result in (found, judged, estimates, grade(data.visits, grading), classified, calls):
            project = project.with_result(result)
        save_project(replace(project, adoption=adoption), folder / "check.wqdesk")
        project = open_project(folder / "check.wqdesk")
        yield _expect(project.adoption, "a project saves and opens")
        write_report(report_sections(project, project.runs), data, folder / "check.xlsx")
        yield _expect(
            open_source(folder / "check.xlsx").grids[0].name == "Summary", "a report is written and reads back"
        )
        os.environ["WQDESK_HOME"] = name  # so that the analyst's own preferences stay as they are
        yield from _draw_pages(project)
    yield "The self-check passed."


def _river_lines(folder: Path) -> str:
    if find_spec("pyogrio") is None and not getattr(sys, "frozen", False):
        return "skipped: river lines, which need the gis extra"
    path = folder / "equator.geojson"
    # One degree of the equator in Web Mercator, so that the databases of projections are needed too.
    mercator = {"type": "name", "properties": {"name": "EPSG:3857"}}
    path.write_text(json.dumps({"type": "LineString", "crs": mercator, "coordinates": [[0, 0], [111_319.49, 0]]}))
    stations = network_of_table([("station", "latitude", "longitude"), ("A", "0", "0"), ("B", "0", "1")], "check")
    return _expect(abs(along_river_lines(stations, path).km[0, 1] - 111.319) < 0.01, "river lines are measured")


def _worker_process(data: ProjectData, settings: CompareSettings) -> str:
    """A short comparison ends without waiting for a worker, so one is started here and waited for."""
    helper, deadline = HelperProcess(pin_blas), time.monotonic() + _WORKER_SECONDS
    try:
        started = helper.ready(while_=lambda: time.monotonic() < deadline)
        found = started and helper.run(partial(compare, data, settings), no_progress)
    except InputError:  # it died, and the usual advice about memory does not fit the sample
        found = None
    finally:
        helper.stop()
    return _expect(found and not found.series[0].failures, "a worker process runs them too")


def _draw_pages(project: Project) -> Iterator[str]:
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from wqdesk.gui.app import application
    from wqdesk.gui.manual import Manual
    from wqdesk.gui.pages import PAGES
    from wqdesk.gui.window import Window

    app, errors = application(), list[BaseException]()
    usual_hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: errors.append(error)
    window = Window()
    try:
        window.session.start_over(project)
        window.show()
        for name in PAGES:
            window.go(name)
            while window.busy:
                app.processEvents()
                time.sleep(0.01)
            yield _expect(
                not window.grab().isNull() and not errors, f"the {name} page draws" + f" ({errors})" * bool(errors)
            )
        manual = Manual(window)
        manual.show_topic("Start")
        yield _expect(len(manual.text.toPlainText()) > 500, "the manual opens")
    finally:
        window.close()
        sys.excepthook = usual_hook
