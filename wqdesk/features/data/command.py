"""`wqdesk read`."""

from wqdesk.commands.answer import Answer
from wqdesk.commands.options import Option
from wqdesk.commands.request import Request
from wqdesk.commands.shared_options import save_option
from wqdesk.features.data.export import export_record
from wqdesk.features.data.results_csv import result_columns, write_results
from wqdesk.features.data.table_files import table_path
from wqdesk.language import tr_noop
from wqdesk.presentation.as_json import records
from wqdesk.presentation.views import Section

OPTIONS = (
    Option("export", "OUT", tr_noop("write the cleaned record as .xlsx or .csv, with flags and sources"), table_path),
    Option(
        "export-rows",
        "",
        tr_noop("a row for each result (the default), or for each visit"),
        choices=("result", "visit"),
    ),
    save_option(tr_noop("save the data, the scope and the set-up")),
)


def run(request: Request) -> Answer:
    given = request.given
    needs_results = given.export or not (given.files or given.network)  # otherwise a network will do
    project = request.load(needs_results=bool(needs_results))
    data = project.data
    return Answer(
        project,
        section=lambda: Section("", "", [], []),
        json=lambda: {"results": records(**result_columns(data.measurements))},
        write=lambda stream: None if given.export else write_results(data.measurements, stream),
        export=lambda path, progress: export_record(data, path, given.export_rows or "result", progress),
        saves_scope=True,
    )
