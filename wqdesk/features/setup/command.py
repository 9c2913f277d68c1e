"""`wqdesk set-up`."""

from pathlib import Path

from wqdesk.commands import values
from wqdesk.commands.answer import Answer
from wqdesk.commands.options import Option
from wqdesk.commands.request import Request
from wqdesk.commands.shared_options import save_option
from wqdesk.features.setup.views import setup_json, setup_section
from wqdesk.language import tr_noop
from wqdesk.runtime.progress import Progress

OPTIONS = (
    Option("export", "OUT.xlsx", tr_noop("write the set-up, to edit or to reuse"), values.path),
    save_option(tr_noop("save the data, the scope and the set-up")),
)


def run(request: Request) -> Answer:
    project = request.load()

    def export(path: Path, _: Progress) -> None:
        from wqdesk.features.setup.export import export_setup  # openpyxl is slow to import

        export_setup(project.data, path)

    section = setup_section(project.data)
    views = [view.key for view in section.views]
    return Answer(project, lambda: section, lambda: setup_json(project.data), views, export=export, saves_scope=True)
