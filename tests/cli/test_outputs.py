"""No output destroys another file, and none that fails gives a traceback."""

import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
from openpyxl import load_workbook

from tests.rivers import river, saved, write_workbook
from wqdesk.commands import request

needs_posix = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full and a POSIX limit on file size")
PLAN = ("--close=S3", "--models=linear")


def workbook_of(table, path):
    return write_workbook(path, {"Results": [list(table), *table.dropna().to_numpy().tolist()]})


def test_a_report_replaces_only_a_report_that_wqdesk_wrote(wqdesk, tmp_path):
    last_year, this_year = (workbook_of(river(periods=24), tmp_path / name) for name in ("y2019.xlsx", "y2020.xlsx"))
    before = last_year.read_bytes()
    assert "--overwrite" in wqdesk.refusal("read", "--report", last_year, this_year)
    assert last_year.read_bytes() == before
    assert "input files" in wqdesk.refusal("read", "--overwrite", "--report", this_year, this_year)
    wqdesk("read", "--overwrite", "--report", last_year, this_year)
    wqdesk("read", "--report", last_year, this_year)

    annotated = load_workbook(last_year)
    annotated.properties.lastModifiedBy = "the analyst"
    annotated.save(last_year)
    assert "--overwrite" in wqdesk.refusal("read", "--report", last_year, this_year)


def test_a_save_replaces_only_the_project_that_was_opened(wqdesk, tmp_path):
    source, project = saved(river(periods=60), tmp_path / "r.csv"), tmp_path / "p.wqdesk"
    wqdesk("plan", source, *PLAN, "--save", project)
    before = project.read_bytes()
    assert "--overwrite" in wqdesk.refusal("plan", source, *PLAN, "--save", project)
    assert "--overwrite" in wqdesk.refusal("read", source, "--report", project)
    assert project.read_bytes() == before
    wqdesk("plan", project, *PLAN, "--save", project)
    wqdesk("plan", source, *PLAN, "--overwrite", "--save", project)


@pytest.mark.parametrize(
    ("one", "other", "name"),
    [("--export", "--report", "x.xlsx"), ("--save", "--report", "x.wqdesk"), ("--save", "--save-layout", "x.wqdesk")],
)
def test_two_outputs_do_not_share_a_file(wqdesk, tmp_path, one, other, name):
    source, path = saved(river(periods=24), tmp_path / "r.csv"), tmp_path / name
    assert "both" in wqdesk.refusal("read", source, one, path, other, path)
    assert not path.exists()


def run(*arguments, **options):
    command = [sys.executable, "-B", "-m", "wqdesk", *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **options)


@needs_posix
def test_a_full_or_closed_standard_output_gets_one_message(tmp_path):
    source = saved(river(), tmp_path / "r.csv")
    with open("/dev/full", "w") as full:  # noqa: PTH123
        ended = run("read", source, stdout=full)
    assert (ended.returncode, ended.stderr.splitlines()[-1][-24:]) == (2, "No space left on device.")
    ended = run("read", source, preexec_fn=lambda: os.close(1))
    assert (ended.returncode, ended.stderr) == (
        2,
        "wqdesk: Standard output is closed, so the result cannot be printed.\n",
    )


@needs_posix
def test_a_full_temporary_folder_gets_one_message(tmp_path):
    import resource

    ended = run(
        *("compare", saved(river(), tmp_path / "r.csv"), "--models=linear", "--report", tmp_path / "r.xlsx"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        env=os.environ | {"TMPDIR": str(tmp_path)},
    )
    assert (ended.returncode, "Traceback" in ended.stderr) == (2, False)
    assert "temporary folder" in ended.stderr.splitlines()[-1]
    assert [path.name for path in tmp_path.iterdir()] == ["r.csv"]


@needs_posix
@pytest.mark.parametrize(
    ("option", "name"),
    [("--save", "p.wqdesk"), ("--export", "s.xlsx"), *(("--report", f"r.{kind}") for kind in ("xlsx", "docx", "pdf"))],
)
def test_a_full_disk_gets_one_message_and_leaves_the_old_file(wqdesk, tmp_path, monkeypatch, option, name):
    source, opener = saved(river(periods=24), tmp_path / "r.csv"), Path.open
    (path := tmp_path / name).write_bytes(b"old")

    def on_a_full_disk(file, *arguments, **options):
        return opener(Path("/dev/full"), "wb") if file.suffix == ".part" else opener(file, *arguments, **options)

    monkeypatch.setattr(Path, "open", on_a_full_disk)
    assert "the disk is full" in wqdesk.refusal("set-up", source, "--overwrite", option, path)
    gc.collect()  # a library's zip would complain when it is freed
    assert (path.read_bytes(), set(tmp_path.iterdir())) == (b"old", {source, path})


@pytest.mark.parametrize("existing", [True, False])
def test_a_command_does_not_replace_what_another_saved_while_it_ran(wqdesk, tmp_path, monkeypatch, existing):
    source, path = saved(river(periods=24), tmp_path / "r.csv"), tmp_path / "p.wqdesk"
    if existing:
        wqdesk("set-up", source, "--save", path)
    monkeypatch.setattr(request, "full_receipt", lambda _: [str(path.write_bytes(b"theirs"))])
    assert "Run the command again" in wqdesk.refusal("set-up", path if existing else source, "--save", path)
    assert path.read_bytes() == b"theirs"


@pytest.mark.parametrize("option", ["--report", "--export"])
def test_an_output_that_fails_after_a_save_says_that_the_project_was_saved(wqdesk, tmp_path, option):
    source, project = saved(river(periods=24), tmp_path / "r.csv"), tmp_path / "p.wqdesk"
    message = wqdesk.refusal("set-up", source, "--save", project, option, tmp_path / "missing" / "r.xlsx")
    assert "p.wqdesk was saved" in message
    assert project.exists()


@pytest.mark.parametrize("command", ["read", "edits", "set-up", "programme"])
def test_nothing_is_exported_of_a_project_that_could_not_be_saved(wqdesk, tmp_path, command):
    source, export = saved(river(periods=60, parameters=1), tmp_path / "r.csv"), tmp_path / "x.xlsx"
    message = wqdesk.refusal(command, source, "--save", tmp_path / "missing" / "p.wqdesk", "--export", export)
    assert "Nothing was changed" in message
    assert not export.exists()


@pytest.mark.parametrize("name", ["river", "river 1.2"])
def test_a_project_is_saved_with_its_suffix_and_found_without_it(wqdesk, tmp_path, name):
    table = river(periods=60)
    source = saved(table[(table["station"] != "S3") | (table["date"] < "2004-07")], tmp_path / "r.csv")
    wqdesk("plan", source, *PLAN, "--save", tmp_path / name)
    wqdesk("estimate", tmp_path / name, "--save", tmp_path / name)
    wqdesk("read", tmp_path / f"{name}.wqdesk")
    assert not (tmp_path / name).exists()


def test_an_error_in_an_option_ends_in_one_full_stop():
    assert "11:30. See" in run("drift", "--sensor-sample", "--language=en", "--start=soon").stderr


@needs_posix
def test_a_current_folder_that_has_gone_is_named_as_the_cause(tmp_path):
    (folder := tmp_path / "gone").mkdir()
    ended = run("read", "--sample", "--save", "p.wqdesk", cwd=folder, preexec_fn=folder.rmdir)
    assert (ended.returncode, "current folder" in ended.stderr) == (2, True)
