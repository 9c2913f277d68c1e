"""`wqdesk edits`."""

from dataclasses import replace

from wqdesk.commands.answer import Answer
from wqdesk.commands.options import Option, Takes
from wqdesk.commands.request import Request
from wqdesk.commands.shared_options import REASON, save_option
from wqdesk.data.audit import Trail, trail_in_scope
from wqdesk.data.changes import Action
from wqdesk.data.editing import with_edits_undone
from wqdesk.data.measurements import CENSOR_SIGNS
from wqdesk.data.project_data import ProjectData
from wqdesk.data.receipt import address
from wqdesk.errors import InputError
from wqdesk.features.data.table_files import table_path, write_table_file
from wqdesk.language import listed, tr, tr_noop
from wqdesk.presentation.as_json import Json, iso_dates, records
from wqdesk.presentation.audit import edits_view, trail_sentences, whole_trail
from wqdesk.presentation.views import Section

OPTIONS = (
    Option("export", "OUT", tr_noop("write the audit trail as .xlsx or .csv"), table_path),
    Option("undo", "N", tr_noop("undo the edits with these numbers"), int, Takes.SEVERAL),
    REASON,
    save_option(tr_noop("save the data with these decisions")),
)


def run(request: Request) -> Answer:
    given, project = request.given, request.load()
    data = project.data
    if unknown := [str(number) for number in given.undo if not 1 <= number <= len(data.edits)]:
        raise InputError(tr("No edit has the number {numbers}.", numbers=listed(unknown)))
    if given.undo:
        undone = with_edits_undone(data, [number - 1 for number in given.undo], given.reason)
        data = undone.with_workable_scope().signed_by(given.author, data)
    trail = trail_in_scope(data)
    sentences = trail_sentences(data, trail)
    if any("edits" in part.folder for part in project.unreadable):  # the trail is not whole
        sentences = [project.unreadable_notice(), *(sentences if trail.positions else [])]
    section = Section(tr("Edits"), "", sentences, [edits_view(data, trail.positions)])
    return Answer(
        replace(project, data=data),
        lambda: section,
        lambda: _json(data, trail),
        export=lambda path, progress: write_table_file(path, tr("Edits"), whole_trail(data, trail), progress),
    )


def _json(data: ProjectData, trail: Trail) -> Json:
    edits = [
        {
            "number": position + 1,
            "made": edit.made and edit.made.isoformat(),
            "by": edit.by if edit.made else None,
            "reason": edit.why if edit.made else None,
            "code": edit.description.code,
            "edit": str(edit.description),
            "results": len(edit.results),
            "undone": edit.undone,
        }
        for position in trail.positions
        for edit in [data.edits[position]]
    ]
    whole, changes = data.dataset.measurements, trail.changes
    samples = whole.samples.iloc[changes["sample"]]
    parameters = [whole.parameters[code] for code in changes["parameter"]]
    is_left = changes["action"] != Action.EXCLUDED
    return {
        "edits": edits,
        "changes": records(
            number=changes["edit"] + 1,
            id=changes.index,
            station=samples["station"],
            date=iso_dates(samples["time"].to_numpy(), samples["timed"].to_numpy()),
            parameter=[one.name for one in parameters],
            unit=[one.unit for one in parameters],
            change=[Action(action).name.lower() for action in changes["action"]],
            value=changes["value"],
            censor=CENSOR_SIGNS[changes["censor"].to_numpy()],
            new_value=changes["new_value"].where(is_left),
            new_censor=CENSOR_SIGNS[changes["new_censor"].where(is_left, 0).to_numpy()],
            file=[whole.places[place].file for place in samples["place"]],
            sheet=[whole.places[place].sheet for place in samples["place"]],
            cell=list(map(address, changes["row"], changes["column"])),
        ),
    }
