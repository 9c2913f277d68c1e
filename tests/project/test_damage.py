"""A flipped bit is either harmless, refused, or named, however often the project is saved and opened again."""

import struct
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tests.rivers import river, saved
from wqdesk.errors import InputError
from wqdesk.features.registry import FEATURES
from wqdesk.main import main
from wqdesk.project.opening import open_project
from wqdesk.project.saving import save_project
from wqdesk.report.contents import usual_report

VERSION_1 = Path(__file__).parents[1] / "saved/simulated-version-1.wqdesk"
LOCAL_HEADER_BYTES, DIRECTORY_ENTRY_BYTES = 30, 46


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A project with an adopted plan that has issued estimates."""
    folder = tmp_path_factory.mktemp("whole")
    table, path = river(stations=3, periods=60, parameters=1, gaps=0), str(folder / "p.wqdesk")
    source = saved(table[(table["station"] != "S3") | (table["date"] < "2004-07")], folder / "r.csv")
    assert main(["plan", str(source), "--close=S3", "--models=linear", "--limit=temperature=20", "--save", path]) == 0
    assert main(["estimate", path, "--save", path]) == 0
    save_project(open_project(Path(path), FEATURES)[0], Path(path))
    return Path(path)


def content_of(path, member):
    """The positions of the member's packed bytes in the file."""
    with zipfile.ZipFile(path) as archive:
        about = archive.getinfo(member)
    header = about.header_offset + LOCAL_HEADER_BYTES
    start = header + sum(struct.unpack("<HH", path.read_bytes()[header - 4 : header]))
    return range(start, start + about.compress_size)


def flipped(source, path, position, bit=0):
    content = bytearray(source.read_bytes())
    content[position] ^= 1 << bit
    path.write_bytes(content)
    return path


def trusted_members(path):
    """What a reader would believe, by content: the parts are numbered afresh at each save."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.startswith("damaged/") and "/fitted." not in name]
        return {archive.read(name) for name in names}


def check_cycles(whole, path):
    """What became of the damage: refused, named or harmless."""
    try:
        project, _ = open_project(path, FEATURES)
    except InputError as error:
        assert "damaged" in str(error) or "more than a project may hold" in str(error)
        return "refused"
    save_project(project, path)
    again, _ = open_project(path, FEATURES)
    assert (len(again.runs), len(again.adoptions)) == (len(project.runs), len(project.adoptions))
    assert [part.members for part in project.unreadable if part.folder.startswith("damaged")] == [
        part.members for part in again.unreadable if part.folder.startswith("damaged")
    ]
    assert len(again.unreadable) == len(project.unreadable)
    if not project.unreadable:
        assert trusted_members(path) == trusted_members(whole)
        return "harmless"
    if project.setup.parameters:  # a damaged set-up is saved as an empty one
        assert trusted_members(path) <= trusted_members(whole)
    return "named"


def test_a_flipped_bit_in_any_member_is_never_trusted(whole, tmp_path):
    rng, outcomes = np.random.default_rng(0), {}
    with zipfile.ZipFile(whole) as archive:
        members = archive.namelist()
    for member in members:
        for position in rng.choice(content_of(whole, member), 3):
            outcome = check_cycles(whole, flipped(whole, tmp_path / "p.wqdesk", position, rng.integers(8)))
            outcomes.setdefault(member, set()).add(outcome)
    for member, found in outcomes.items():
        expected = "refused" if member.startswith(("format", "data")) else "harmless" if "fitted" in member else "named"
        assert found - {"harmless"} == {expected} - {"harmless"}, member


@pytest.mark.parametrize("member", ["plans/1/plan.json", "plans/1/evidence.json"])
def test_a_flipped_bit_in_the_list_of_members_loses_nothing_in_silence(whole, tmp_path, member):
    name = whole.read_bytes().rindex(member.encode())
    positions = range(name - DIRECTORY_ENTRY_BYTES, name + len(member))
    outcomes = {check_cycles(whole, flipped(whole, tmp_path / "p.wqdesk", at, at % 3)) for at in positions}
    assert outcomes == {"refused", "named", "harmless"}


def test_a_flipped_bit_in_format_one_is_refused(tmp_path):
    for member in ("format.json", "project.json", "arrays.bin"):
        positions = content_of(VERSION_1, member)
        for position in (positions[3], positions[len(positions) // 2], positions[-4]):
            with pytest.raises(InputError, match="damaged"):
                open_project(flipped(VERSION_1, tmp_path / "p.wqdesk", position), FEATURES)


@pytest.fixture
def changed_estimate(whole, tmp_path):
    """One issued estimate is another number, and the member still unpacks. Only its checksum tells."""
    path = tmp_path / "p.wqdesk"
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(path, "w") as unpacked:
        for member in old.namelist():
            unpacked.writestr(member, old.read(member))
    estimate = open_project(whole, FEATURES)[0].adoption.issued["predicted"].to_numpy()[:1].tobytes()
    return flipped(path, path, path.read_bytes().index(estimate, content_of(path, "plans/1/plan.bin")[0]) + 7, 5)


def test_commands_go_on_naming_a_damaged_plan(changed_estimate, wqdesk):
    for _ in range(3):
        wqdesk("set-up", changed_estimate, "--save", changed_estimate)
        assert "damaged/plans-1" in wqdesk.err
    message = wqdesk.refusal("estimate", changed_estimate)
    assert ("cannot be read" in message, "no adopted plan" in message) == (True, False)


def test_a_damaged_audit_trail_is_not_given_as_an_empty_one(whole, tmp_path, wqdesk):
    path = flipped(whole, tmp_path / "p.wqdesk", content_of(whole, "edits.json")[2])
    assert wqdesk("edits", path).startswith("These parts of the project cannot be read: damaged/edits.")


def test_a_report_names_the_damage(changed_estimate):
    project, _ = open_project(changed_estimate, FEATURES)
    assert "damaged/plans-1" in usual_report(project, project.runs, FEATURES).findings[0].caveats[0]


def test_the_window_goes_on_naming_a_damaged_plan(changed_estimate, app):
    said = []
    app.session.problem.connect(said.append)
    for _ in range(2):
        said.clear()
        app.drop(changed_estimate)
        assert "damaged/plans-1" in said[-1]
        assert app.session.project.adoption is None
        app.window.files.save()
        app.settle()
    app.window.banner.say("")
