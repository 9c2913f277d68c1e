"""The record as it would be with new files in it, and what the analyst must say before it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from wqdesk.analyses.check.names import Place, parameter_questions, station_questions
from wqdesk.analyses.check.new_results import NewResults
from wqdesk.analyses.check.results import Conflict, Question
from wqdesk.analyses.check.routine import Routine
from wqdesk.data.dataset import result_texts
from wqdesk.data.editing import new_conflicts, parameter_rename, station_rename, with_corrections
from wqdesk.data.edits import Edit, renamed_station
from wqdesk.data.names import as_spelt, name_key
from wqdesk.data.parameters import parameter_named
from wqdesk.data.project_data import ProjectData
from wqdesk.data.setup_following import with_setup_carried_over
from wqdesk.importing.pipeline import Imported, check_total
from wqdesk.presentation.conflicts import sources_beside
from wqdesk.project.adoption import Recipe
from wqdesk.runtime.progress import Progress, no_progress

_MOST_CONFLICTS_LISTED = 2000
_MOST_FILES_COMPARED = 24


@dataclass(frozen=True)
class Decisions:
    """The analyst's answers about new files."""

    same_as: Mapping[str, str] = field(default_factory=dict)
    """The known station or parameter that each new name stands for. Empty for a name that is really new."""
    conflicts: str = ""
    """new or held: the values to use where the two differ."""
    edits: tuple[Edit, ...] = ()
    """Those made to the new results, which join the record with them."""


@dataclass(frozen=True, eq=False)
class Joined:
    held: ProjectData
    data: ProjectData
    """With the new files. Until a question is answered, its name is taken as its first choice, if that is likely."""
    decisions: Decisions = field(default_factory=Decisions)
    questions: tuple[Question, ...] = ()
    """Answered or not."""
    conflicts: tuple[Conflict, ...] = ()
    conflict_count: int = 0
    merged: Mapping[str, str] = field(default_factory=dict)
    """The known name that each new one was taken as."""
    places: Mapping[str, Place] = field(default_factory=dict)
    """Those that the new files give, by the record's names."""

    @property
    def open_questions(self) -> list[Question]:
        answered = set(map(name_key, self.decisions.same_as))
        return [one for one in self.questions if name_key(one.name) not in answered]

    @property
    def has_open_conflicts(self) -> bool:
        return bool(self.conflict_count) and not self.decisions.conflicts


def marked_new(data: ProjectData, held_files: int) -> NewResults:
    """The record, with the results of the files after the first `held_files` marked. They are numbered in order."""
    whole = data.dataset.measurements
    return NewResults(
        whole, whole.results.index >= sum(len(file.measurements.results) for file in data.files[:held_files])
    )


def first_in_doubt(data: ProjectData, places: Mapping[str, Place], progress: Progress = no_progress) -> int:
    """Of files that start a record together, the first with a station that is very like an earlier file's. Or 0."""
    for count in range(1, len(data.files))[-_MOST_FILES_COMPARED:]:
        if any(station_questions(marked_new(data, count), None, data.stations, places, progress)):
            return count
    return 0


def split_at(imported: Imported, count: int) -> tuple[Imported, Imported]:
    """The first `count` files with any network, and the rest. Each part has its own stations' coordinates."""
    first, rest = imported.files[:count], imported.files[count:]
    later = {name for file in rest for name in file.measurements.stations}
    later -= {name for file in first for name in file.measurements.stations}
    places = [
        {name: at for name, at in imported.coordinates.items() if (name in later) == own} for own in (False, True)
    ]
    return replace(imported, files=first, coordinates=places[0]), Imported(rest, coordinates=places[1])


def join(
    held: ProjectData, imported: Imported, decisions: Decisions, recipe: Recipe | None, progress: Progress = no_progress
) -> Joined:
    """The `held` data with the imported files after it. `recipe` is the adopted plan's, if there is one."""
    check_total(files := (*held.files, *imported.files))
    data, places = replace(held, files=files, network=imported.network_after(held.network)), imported.coordinates
    new = marked_new(data, len(held.files))
    progress(0.4)
    questions = tuple(parameter_questions(new))
    if len(new.first_seen(new.station)):
        routine = Routine(new, recipe, data.edits)
        questions = (*station_questions(new, routine, data.stations, places, progress), *questions)
    answers = {name_key(name): known for name, known in decisions.same_as.items()}
    assumed = {one.name: one.choices[0] for one in questions if one.is_likely and name_key(one.name) not in answers}
    merged = {}
    for name, known in (assumed | dict(decisions.same_as)).items():
        if known and (edit := _merge(new, name, known)):
            data, merged[name] = data.with_rename(replace(edit, needs_files=len(files))), known

    # A misspelt name must not stay behind in the network.
    places = {renamed_station(name, data.edits): place for name, place in places.items()}
    if places.keys() != imported.coordinates.keys():
        data = replace(data, network=replace(imported, coordinates=places).network_after(held.network))
    progress(0.6)
    conflicts = new_conflicts(data, len(held.files))
    described = described_conflicts(data, conflicts)
    if decisions.conflicts == "new":
        data = with_corrections(data, len(held.files))
    data = with_setup_carried_over(held, data)
    if decisions.edits:
        data = data.with_edits(decisions.edits)
    return Joined(held, data, decisions, questions, described, len(conflicts), merged, places)


def _merge(new: NewResults, name: str, known: str) -> Edit | None:
    """The edit that makes a new station or parameter a known one. None if an earlier answer has done so."""
    whole = new.whole
    for at in new.first_seen(new.station):
        if name_key(whole.stations[at]) == name_key(name):
            return station_rename(whole, whole.stations[at], as_spelt(known, whole.stations, "station"))
    for at in new.first_seen(new.parameter):
        if name_key(name) in (name_key(whole.parameters[at].title), name_key(whole.parameters[at].name)):
            target = parameter_named(known, [one for one in whole.parameters if one is not whole.parameters[at]])
            return parameter_rename(whole, whole.parameters[at], target.title, target.base, "")
    return None


def described_conflicts(data: ProjectData, conflicts: pd.DataFrame) -> tuple[Conflict, ...]:
    whole, conflicts = data.dataset.measurements, conflicts.iloc[:_MOST_CONFLICTS_LISTED]
    held, samples = whole.results.loc[conflicts["held"]], whole.samples.iloc[conflicts["sample"]]
    columns = (
        samples["station"].tolist(),
        [whole.parameters[at].name for at in conflicts["parameter"]],
        [whole.parameters[at].unit for at in conflicts["parameter"]],
        samples["time"].to_numpy().astype("M8[s]").tolist(),
        result_texts(conflicts),
        sources_beside(whole, conflicts, held),
        result_texts(held),
        sources_beside(whole, held, conflicts),
    )
    return tuple(Conflict(*row) for row in zip(*columns, strict=True))
