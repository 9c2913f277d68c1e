"""Cancel is answered at once, and work in the background overwrites nothing."""

import errno
import os
import time
from dataclasses import replace
from threading import Event

import pytest

from tests.driver import wait_until
from tests.rivers import read, river, saved
from wqdesk.data.editing import without_last_file
from wqdesk.language import tr


@pytest.fixture
def loaded(app, tmp_path):
    app.load(saved(river(periods=24), tmp_path / "r.csv"))
    return app


@pytest.mark.parametrize("writes", [False, True])
def test_cancel_is_answered_though_the_job_makes_no_progress_call(app, writes):
    started, free, delivered, status = Event(), Event(), [], app.window.status
    app.session.run(tr("Importing"), lambda _: started.set() or free.wait(30), delivered.append, writes=writes)
    wait_until(started.is_set)
    status.cancel.click()
    assert (status.doing.text(), status.cancel.isEnabled()) == (tr("Stopping…"), False)
    limit = time.monotonic() + (0.8 if writes else 2)
    wait_until(lambda: not app.session.runner.busy or time.monotonic() > limit)
    assert app.session.runner.busy == writes
    assert status.currentMessage() == ("" if writes else tr("Stopped. Nothing was changed."))
    free.set()
    app.settle()
    assert delivered == [True] * writes


def test_what_is_typed_during_an_import_stays(loaded, tmp_path):
    held, more = loaded.session.data, read(saved(river(periods=25).tail(6), tmp_path / "more.csv"))
    loaded.type_setup("stations", ("S1", "visit_cost", "90"))
    loaded.session.change_data(tr("the import"), replace(held, files=(*held.files, *more.files)))
    loaded.settle()
    assert (len(loaded.session.data.files), loaded.session.data.stations["S1"].visit_cost) == (2, 90)


def test_typing_is_refused_while_new_data_is_on_its_way(loaded):
    session, refused = loaded.session, []
    session.change_data(tr("the removal"), replace(session.data))
    session.change_setup(tr("the typing"), replace(session.project.setup, day_cost="5"), refused.append)
    loaded.settle()
    assert ("still going on" in refused[0], session.project.setup.day_cost) == (True, "")


def test_a_set_up_is_unsaved_work_after_its_last_file_is_removed(loaded):
    loaded.type_setup("stations", ("S1", "visit_cost", "90"))
    loaded.session.change_data(tr("the removal"), without_last_file(loaded.session.data))
    loaded.settle()
    assert loaded.session.unsaved


def test_a_full_disk_stops_the_recovery_copy_with_one_message_and_leaves_the_last(loaded, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    recovery, said = loaded.window.recovery, []
    recovery.keep()
    loaded.settle()
    before = recovery.path.read_bytes()
    loaded.type_setup("stations", ("S1", "visit_cost", "90"))
    loaded.session.problem.connect(said.append)
    monkeypatch.setattr(os, "fsync", full)
    recovery.keep()
    loaded.settle()
    assert "No recovery copy" in said[-1]
    assert "the disk is full" in said[-1]
    assert "another place" not in said[-1]
    assert (recovery.path.read_bytes(), list(recovery.path.parent.glob(".wqdesk-*"))) == (before, [])
