"""One command as it was asked for, and the steps that commands share: loading, running, saving and reporting."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from wqdesk.analyses.check.analysis import CheckSettings, check
from wqdesk.analyses.check.joining import Joined, first_in_doubt, join, split_at
from wqdesk.analyses.check.results import Check
from wqdesk.analyses.check.words import leading_sentences
from wqdesk.commands.answer import Answer, Front, Held
from wqdesk.commands.new_files import decisions_from, raise_questions
from wqdesk.commands.options import Given, given_settings
from wqdesk.commands.outputs import check_outputs
from wqdesk.commands.receipt import full_receipt
from wqdesk.commands.report import write_asked_report
from wqdesk.commands.setup_options import with_options
from wqdesk.commands.shared_options import options_of
from wqdesk.data.editing import with_corrections
from wqdesk.data.panel import Pairing
from wqdesk.data.project_data import ProjectData
from wqdesk.data.scope import Scope
from wqdesk.data.setup import Setup
from wqdesk.errors import InputError
from wqdesk.feature import Feature, command_named
from wqdesk.importing.corrections import with_corrections_file
from wqdesk.importing.layout.saved import remembering
from wqdesk.importing.pipeline import Imported, import_files, sample_path
from wqdesk.importing.request import answers_from, network_from, save_layout
from wqdesk.importing.sample import sample_setup, sensor_sample_path, sensor_sample_setup
from wqdesk.language import tr
from wqdesk.presentation.network_notes import network_notes
from wqdesk.project.adoption import Recipe
from wqdesk.project.opening import open_project
from wqdesk.project.saving import SUFFIX, ChangedOnDisk, save_project
from wqdesk.project.state import Project
from wqdesk.report.contents import report_parts

Source: TypeAlias = Path | pd.DataFrame
_TOLD_OF_EACH_KIND = 5


def _sample(given: Given) -> tuple[list[Path], Setup]:
    """The file of the built-in sample that was asked for, if any, and its set-up."""
    if given.sample and given.sensor_sample:
        raise InputError(tr("Use one sample at a time (--sample or --sensor-sample)."))
    if given.sensor_sample:
        return [sensor_sample_path()], sensor_sample_setup()
    return ([sample_path()], sample_setup()) if given.sample else ([], Setup())


class Request:
    """A command's `run` is handed one. It starts from the `held` project, or else from one among its files."""

    def __init__(
        self, name: str, given: Given, features: Sequence[Feature], front: Front, held: Held | None = None
    ) -> None:
        self.feature, self.command = command_named(name, features)
        self.given, self.features = given, features
        self.tell, self.progress, self._may_start_qt = front.tell, front.progress, front.may_start_qt
        self.held = held or Held(Project(ProjectData(setup=_sample(given)[1])))
        self.new_files = ProjectData()
        """The spreadsheets that were named, apart from the project."""
        self.checked: Check | None = None
        """What is new in them, and what needs action, if there was a record to check them against."""
        self._is_first = held is None
        self._own_scope = Scope()
        """The project's, before the options narrowed it."""

    def answer(self) -> Answer:
        """Run the command, and write the project, the export and the report if they were asked for."""
        if self.command.run:
            answer: Answer = self.command.run(self)
        else:
            assert self.feature.settings
            settings = self.feature.settings.load()
            answer = Answer.of_last_run(self.run(self.load(), settings(**given_settings(self.given, settings))))
        if saved := getattr(self.given, "save", None):
            answer = self.adopted(answer)
            self.save(answer, self.given)
        elif self._leaves_edits_unsaved(answer):
            self.tell(tr("Nothing has been saved. To keep these edits, add --save PROJECT."))
        # After the save, so that no file describes edits or a plan that the project failed to keep.
        for path, write in ((getattr(self.given, "export", None), self._export), (self.given.report, self.report)):
            if not path:
                continue
            try:
                write(answer, self.given)
            except InputError as error:
                if not saved:
                    raise
                raise InputError(
                    tr("{path} was saved, but {name} was not written. {cause}", cause=error, path=saved, name=path.name)
                ) from None
        return answer

    def _leaves_edits_unsaved(self, answer: Answer) -> bool:
        """Whether a command that could have saved has edited the project that it opened. `check` tells this itself."""
        could_save = hasattr(self.given, "save") and self._is_first and self.held.file and not self.checked
        return bool(could_save) and len(answer.project.data.edits) > len(self.held.project.data.edits)

    def load(self, needs_results: bool = True, with_receipt: bool = True, checks_last_file: bool = False) -> Project:
        """The project, with the named spreadsheets checked and added to it, and the shared options applied.

        With `checks_last_file`, and no project, the other files are the record that the last is checked against.
        """
        given, (project_path, sources) = self.given, self._named_files()
        if needs_results and self._is_first and not sources and not project_path:
            raise InputError(tr("No file was named. Name a spreadsheet, or use --sample."))
        self.held = replace(self.held, inputs=(*self.held.inputs, *self._input_paths(sources)))
        opened = project_path or self.held.path
        check_outputs(given, opened, self.held.inputs)
        if project_path:
            with self.progress(tr("Opening {name}", name=project_path.name)) as progress:
                self.held = Held(*open_project(project_path.absolute(), self.features, progress), self.held.inputs)
            self.tell(*filter(None, [self.held.project.unreadable_notice()]))
        imported = self.read(sources)
        save_layout(given, imported.layout, [*self.held.inputs, *filter(None, [opened])])
        self.new_files = ProjectData(imported.files)
        data, joined = self._with_imported(imported, checks_last_file)
        data = self._with_corrections_file(data)
        self._own_scope = data.scope
        if data.files or needs_results:
            data = with_options(data, given, self.tell)
        data = data.signed_by(given.author, self.held.project.data)
        if with_receipt and data.files and (self._is_first or sources):
            self._tell_of(data)
        if joined:
            data = data.with_queries(self._check(data, joined, checks_last_file).suspect_ids)
        return replace(self.held.project, data=data)

    def _with_corrections_file(self, data: ProjectData) -> ProjectData:
        if self.given.corrections is None:
            return data
        with self.progress(tr("Correcting")) as progress:
            data, outcome = with_corrections_file(data, self.given.corrections, answers_from(self.given), progress)
        self.tell(outcome)
        return data

    def _tell_of(self, data: ProjectData) -> None:
        """Tell what became of the files' cells, and how their stations fit the network."""
        self.tell(*full_receipt(data))
        if data.named_network:
            self.tell(*network_notes(data.named_network, tuple(data.stations)))

    def read(self, sources: Sequence[Source]) -> Imported:
        with self.progress(tr("Importing")) as progress:
            return import_files(sources, remembering(answers_from(self.given), self.held.project.data.files), progress)

    def _named_files(self) -> tuple[Path | None, list[Source]]:
        """The project, if one was named, and the other sources."""
        sources = [*_sample(self.given)[0], *self.given.files]
        projects = [one for one in sources if isinstance(one, Path) and one.suffix.lower() == SUFFIX]
        others = [one for one in sources if not any(one is project for project in projects)]
        if hasattr(self.given, "project"):
            projects.insert(0, self.given.project)
        if len(projects) + (not self._is_first) > 1:
            raise InputError(tr("More than one project was named. Name one."))
        return next(iter(projects), None), others

    def _input_paths(self, sources: Sequence[Source]) -> list[Path]:
        named = list(sources)
        for option in options_of(self.feature, self.command):
            if option.is_input:
                value = getattr(self.given, option.keyword)
                named += value if isinstance(value, list) else [value]
        return [Path(one).absolute() for one in named if isinstance(one, str | Path)]

    def _with_imported(self, imported: Imported, checks_last_file: bool) -> tuple[ProjectData, Joined | None]:
        """The held data with the new files, pairing and network; and how the files joined, if there was a record."""
        given, held = self.given, self.held.project.data
        pairing = replace(held.pairing, **given_settings(given, Pairing))
        if getattr(given, "depth", None) is not None:
            pairing = replace(pairing, depth=given.depth)
        if imported.files and not held.files:
            held, imported = self._first_record(replace(held, pairing=pairing), imported, checks_last_file)
            pairing = held.pairing
        data, joined = held.with_pairing(pairing) if held.files else replace(held, pairing=pairing), None
        if imported.files:
            self.new_files = ProjectData(imported.files)
            with self.progress(tr("Checking the new results")) as progress:
                joined = join(data, imported, decisions_from(given), self._recipe, progress)
            data = joined.data
        network = network_from(given, data.network if joined else imported.network_after(held.network))
        return data if network is data.network else replace(data, network=network), joined

    def _first_record(self, empty: ProjectData, imported: Imported, checks_last: bool) -> tuple[ProjectData, Imported]:
        """The record that the files start, and those that are checked against it: from any with a doubtful station."""
        data = replace(empty, files=imported.files, network=imported.network_after(empty.network))
        if not given_settings(self.given, Pairing):
            data = data.with_usual_period()
        rest = Imported(())
        if count := len(data.files) - 1 if checks_last else first_in_doubt(data, imported.coordinates):
            first, rest = split_at(imported, count)
            data = replace(data, files=first.files, network=first.network_after(empty.network))
        return with_corrections(data, 0) if self.given.conflicts == "new" else data, rest

    @property
    def _recipe(self) -> Recipe | None:
        return self.held.project.adoption.recipe if self.held.project.adoption else None

    def _check(self, data: ProjectData, joined: Joined, is_the_answer: bool) -> Check:
        """Check the new files, tell what needs action, and stop at any question about them."""
        with self.progress(tr("Checking the new results")) as progress:
            self.checked = check(data, CheckSettings(joined, self._recipe), progress)
        if not is_the_answer or self.checked.open_questions:
            self.tell(*leading_sentences(self.checked, _TOLD_OF_EACH_KIND))
        raise_questions(joined, with_conflicts=is_the_answer or self.command.needs_plan)
        return self.checked

    def run(self, project: Project, settings: Any, feature: Feature | None = None) -> Project:
        """The project with one more run."""
        feature = feature or self.feature
        assert feature.run
        with self.progress(tr(feature.title)) as progress:
            return project.with_result(feature, feature.run(project.data, settings, progress))

    def adopted(self, answer: Answer) -> Answer:
        """The answer with its plan in force, if it offers one."""
        if answer.adopt is None:
            return answer
        if answer.project.adoption:
            self.tell(tr("This replaces the plan that is adopted now."))
        with self.progress(tr("Adopting the plan")) as progress:
            return replace(answer, project=answer.adopt(progress), adopt=None)

    def kept(self, answer: Answer) -> Project:
        """The project to go on with: it has the scope, period and depth that it had before this command's options.

        An adopted plan holds those that it was judged with. A new project takes the period and depth given.
        """
        project, scope, held = answer.project, self._own_scope, self.held.project
        if answer.saves_scope:
            return project
        data = project.data
        if project.adoption and (not held.adoption or project.adoption.evidence is not held.adoption.evidence):
            scope = replace(scope, last=None)  # a plan is for the future
        elif held.data.files and data.pairing != held.data.pairing:
            data = replace(data, pairing=held.data.pairing)
        return replace(project, data=data.with_scope(scope))

    def save(self, answer: Answer, given: Given) -> None:
        """Save the project to go on with, as `given.save`."""
        project, path = self.kept(answer), given.save
        if project.data.scope != answer.project.data.scope and not self.command.needs_plan:
            self.tell(tr("The scope was for this command only. To save one, use wqdesk set-up with --save."))
        try:
            with self.progress(tr("Writing {name}", name=path.name)) as progress:
                file = save_project(project, path.absolute(), progress, self.held.file, given.overwrite)
        except ChangedOnDisk:
            raise InputError(
                tr(
                    "{name} was saved by another window or command while this one ran. Nothing was saved, so that "
                    "the other's work is not lost. Run the command again.",
                    name=path.name,
                )
            ) from None
        self.held = replace(self.held, file=file)
        self.tell(tr("Saved {path}", path=path))

    def _export(self, answer: Answer, given: Given) -> None:
        assert answer.export
        with self.progress(tr("Writing {name}", name=given.export.name)) as progress:
            answer.export(given.export, progress)
        self.tell(tr("Wrote {path}", path=given.export))

    def report(self, answer: Answer, given: Given) -> None:
        """Write the report on the runs that this command made, as `given.report`."""
        project = answer.project
        parts = report_parts(project, project.runs[len(self.held.project.runs) :], self.features, self.feature)
        with self.progress(tr("Writing the report")) as progress:
            write_asked_report(given, parts, project.data, progress, self._may_start_qt)
        self.tell(tr("Wrote {path}", path=given.report))
