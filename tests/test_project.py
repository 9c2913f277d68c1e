import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tests.tools.make_saved_project import one_of_everything
from wqdesk.analysis.estimate import Estimation, estimate
from wqdesk.analysis.screen import Screening, screen
from wqdesk.errors import InputError
from wqdesk.presentation.plain_text import as_lines
from wqdesk.project.file import open_project, save_project
from wqdesk.views.sections import report_sections

SAVED = sorted((Path(__file__).parent / "saved").glob("*.wqdesk"))


def in_words(project):
    return [
        (s.answer, s.caveats, s.settings, list(map(as_lines, s.views))) for s in report_sections(project, project.runs)
    ]


def predictions(estimation):
    return np.concatenate([[series.predicted, series.lower, series.upper] for series in estimation.series], axis=1)


def test_a_project_comes_back_whole(tmp_path):
    project = one_of_everything(tmp_path)
    save_project(project, tmp_path / "p.wqdesk")
    opened = open_project(tmp_path / "p.wqdesk")
    assert in_words(opened) == in_words(project)
    assert not any(map(opened.is_stale, opened.runs))
    assert (
        predictions(estimate(opened.data, opened.adoption)).tobytes()
        == predictions(estimate(project.data, project.adoption)).tobytes()
    )
    with zipfile.ZipFile(tmp_path / "p.wqdesk") as archive:
        json.loads(archive.read("project.json"), parse_constant=pytest.fail)


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.stem)
def test_a_released_format_opens_and_its_models_give_the_numbers_that_they_gave(path):
    project = open_project(path)
    assert len(in_words(project)) == 12
    assert not any(map(project.is_stale, project.runs))
    then = project.runs_of(Estimation)[0].result
    assert predictions(estimate(project.data, project.adoption)) == pytest.approx(
        predictions(then), rel=1e-5, nan_ok=True
    )
    for run in project.runs_of(Screening):
        assert screen(run.result.trained, project.data.visits, "").probabilities == pytest.approx(
            run.result.probabilities
        )


def rewritten(path, name, change):
    with zipfile.ZipFile(SAVED[0]) as source, zipfile.ZipFile(path, "w") as archive:
        for member in source.namelist():
            archive.writestr(member, change(source.read(member)) if member == name else source.read(member))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_bytes(SAVED[0].read_bytes()[:-500]), "damaged"),
        (lambda path: rewritten(path, "arrays.bin", lambda data: data[:100]), "damaged"),
        (lambda path: rewritten(path, "project.json", lambda text: text.replace(b'"<f8"', b'"O"')), "damaged"),
        (lambda path: rewritten(path, "project.json", lambda text: b"{}"), "damaged"),
        (lambda path: rewritten(path, "format.json", lambda text: b'{"version": 99}'), "newer wqdesk"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_alone(tmp_path, spoil, words):
    spoil(path := tmp_path / "mine.wqdesk")
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"mine.wqdesk.*{words}"):
        open_project(path)
    assert path.read_bytes() == before


@pytest.mark.skipif(sys.platform == "win32", reason="uses a POSIX limit on file size as the full disk")
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("progress = lambda done: done > 0.5 and os.kill(os.getpid(), 9)", ""),
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)); progress = float", "cannot be written"),
    ],
)
def test_a_kill_or_a_full_disk_during_a_save_leaves_the_old_file(tmp_path, fault, words):
    (path := tmp_path / "p.wqdesk").write_bytes(SAVED[0].read_bytes())
    script = (
        "import os, pathlib, resource, sys; from wqdesk.project.file import *; path = pathlib.Path(sys.argv[1]); "
        f"project = open_project(path); {fault}; save_project(project, path, progress)"
    )
    ended = subprocess.run([sys.executable, "-B", "-c", script, path], capture_output=True, text=True)
    assert ended.returncode == (1 if words else -9)
    assert words in ended.stderr
    assert path.read_bytes() == SAVED[0].read_bytes()
