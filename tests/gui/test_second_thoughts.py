"""Taking back an adoption, and exporting a run that is out of date."""

from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from tests.features.check.test_new_data import USUAL, four_stations, month
from tests.rivers import saved
from wqdesk.analyses.closure.results import Stop
from wqdesk.data.scope import Scope
from wqdesk.language import tr

LAST = date(2018, 12, 31)


def adopt(app, station):
    page = app.go("plan")
    page.stops.tick([Stop(station)])
    page.choices.models.tick(["linear"])
    app.click("Judge this plan")
    app.click("Adopt this plan")


@pytest.fixture
def planned(app, tmp_path):
    app.load(saved(four_stations(), tmp_path / "base.csv"))
    app.session.change_setup("the scope", replace(app.session.project.setup, scope=Scope(last=LAST)))
    app.settle()
    adopt(app, "D")
    return app


def after(app, act):
    act()
    app.settle()
    return app.session.project


def test_undoing_an_adoption_restores_the_scope_and_keeps_what_was_issued(planned):
    planned.click("Estimate from the data held")
    issued = planned.session.project.adoption.issued
    project = after(planned, planned.session.undo)
    assert (project.adoption, project.data.scope.last) == (None, LAST)
    assert len(issued) and project.adoptions[0].issued is issued
    project = after(planned, planned.session.redo)
    assert (project.adoptions, project.data.scope.last) == ((project.adoption,), None)
    assert project.adoption.issued is issued


def test_undoing_a_second_adoption_brings_back_the_first(planned, replies):
    planned.click("Estimate from the data held")
    first, replies.answers = planned.session.project.adoption, ["adopt"]
    adopt(planned, "C")
    assert planned.session.project.adoption is not first
    assert after(planned, planned.session.undo).adoptions == (first,)


def test_every_row_of_an_out_of_date_export_says_so(planned, replies, tmp_path):
    planned.load(month(tmp_path, USUAL))
    replies.path = tmp_path / "current.csv"
    planned.click("Export CSV…")
    assert tr("Caution") not in pd.read_csv(replies.path)
    project = after(planned, planned.session.undo)
    replies.path = tmp_path / "old.csv"
    planned.click("Export CSV…")
    assert set(pd.read_csv(replies.path)[tr("Caution")]) == {project.why_out_of_date(project.runs[-1])}
