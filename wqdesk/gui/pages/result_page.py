"""A page whose runs stay in a list, to be reopened and set side by side."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QPushButton

from wqdesk.data.named_suspects import Suspect
from wqdesk.errors import InputError
from wqdesk.gui.pages.base import Page, PageContext
from wqdesk.gui.pages.side_by_side import SideBySide, run_names
from wqdesk.gui.panels.view_tabs import Tab
from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets.basic import Banner, Choice, across, described, finish_typing, holding, link, styled
from wqdesk.gui.widgets.dialogs import Destination
from wqdesk.language import tr
from wqdesk.presentation.columns import column
from wqdesk.presentation.plain_text import write_delimited
from wqdesk.presentation.views import Evidence, Section, View
from wqdesk.project.run import Run
from wqdesk.runtime.files import replacing
from wqdesk.runtime.progress import Progress


class ResultPage(Page):
    lists_every_sample = False
    """Its tables are as long as the record, so a large one's are built again each time that it comes into view."""

    def __init__(self, context: PageContext, action: str, tip: str) -> None:
        super().__init__(context, action, tip)
        self.invitation = ""
        """The next step, which the page says until there is a run."""
        self._runs: list[Run] = []
        self._just_made: object = None
        self._released = False
        self._sections, self.stale = Runner(self), Banner()
        self.column.insertWidget(self.column.indexOf(self.headline), self.stale)
        self.history = described(Choice(), tr("Runs"), tr("Earlier runs stay here, and in the saved project."))
        self.history.on_pick(lambda: self._open(self.history.value))
        styled(self.history, "quiet").fitted()
        self.side_by_side = link(tr("Side by side…"), self._set_side_by_side, tr("See two runs next to each other."))
        tip = tr("Remove this run from the project. Ctrl+Z brings it back.")
        self.delete = styled(self.idle_button(tr("Delete"), self._delete, tip), "link")
        self.runs_row = holding(across(self.history, self.side_by_side, self.delete))
        self.body.footer.addWidget(self.runs_row)
        self._run_buttons: list[QPushButton] = []

    def add_run_button(self, made: QPushButton) -> QPushButton:
        """Add a button beside the headline, for what is done with the run on show."""
        self._run_buttons.append(made)
        self.headline.actions_row.addWidget(made)
        return made

    def show_run_controls(self, shown: bool) -> None:
        for widget in (self.runs_row, *self._run_buttons):
            widget.setVisible(shown)

    def settings(self) -> Any:
        """The feature's settings, as chosen. Raises InputError for a choice that cannot be run."""
        raise NotImplementedError

    def run(self) -> None:
        finish_typing()
        try:
            self.run_with(self.settings())
        except InputError as error:
            self.fail(str(error))

    def run_with(self, settings: Any) -> None:
        assert self.feature.run
        self.start(partial(self.feature.run, self.session.data, settings))

    def start(self, work: Callable[[Progress], Any]) -> None:
        data = self.session.data
        self.banner.say("")
        self.session.run(tr(self.feature.title), work, lambda result: self.keep(result, data), self.fail)

    def keep(self, result: Any, data: Any) -> None:
        """Add a result to the project. `data` is what it was worked out from."""
        self._just_made = result
        self.body.fold.setChecked(False)
        self.session.update(self.session.project.with_result(self.feature, result, data))

    def after_exclusion(self) -> None:
        if self.run_on_show:
            self.recall(self.run_on_show.result)
        self.run()

    def forget(self) -> None:
        super().forget()
        self._runs = []
        self.history.offer({})
        self._open(None)

    def release(self) -> None:
        super().release()
        if self.lists_every_sample:
            self._sections.drop()
            self.show_nothing()
            self._released = True

    def fail(self, message: str) -> None:
        self.banner.say(message)

    def show_evidence(self, evidence: Evidence) -> None:
        if self.run_on_show is None or self.stale.text():
            self.run()

    def shown_runs(self) -> list[Run]:
        runs = self.session.project.runs_of(self.feature)
        return [run for run in runs if run is self.run_on_show and runs == self._runs]

    def show_results(self, data_changed: bool) -> None:
        """Show a new run if there is one, or else the one on show, or else the last."""
        runs = self.session.project.runs_of(self.feature)
        candidates = (
            [run for run in runs if run not in self._runs] or [run for run in runs if run is self.run_on_show] or runs
        )
        wanted = candidates[-1] if candidates else None
        self._runs = runs
        self.history.offer(run_names(self.session.project, runs))
        self.history.choose(wanted)
        self.show_run_controls(bool(runs))
        self.side_by_side.setEnabled(len(runs) > 1)
        self._open(wanted)

    def _open(self, run: Run | None) -> None:
        was_stale, why = bool(self.stale.text()), self.session.project.why_out_of_date(run) if run else ""
        self.stale.say(why, problem=False)
        if run is None or run is not self.run_on_show or was_stale != bool(why) or self._released:
            if run and run is not self.run_on_show and run.result is not self._just_made:
                self.recall(run.result)
            self.run_on_show, self._just_made, self._released = run, None, False
            self._sections.drop()
            self.present(run and run.result)
        self.enable_buttons()

    def recall(self, result: Any) -> None:
        """Set the choices to those of a reopened run, so that running it again repeats it."""

    def present(self, result: Any) -> None:
        if result is None:
            self.show_nothing(self.question(), self.invitation)
        else:
            self.show_when_ready(partial(self.section, result))

    def question(self) -> str:
        """What the page answers."""
        return tr(self.feature.sidebar.question) if self.feature.sidebar and self.feature.sidebar.question else ""

    def show_when_ready(self, build: Callable[[], Section], evidence: Sequence[Tab] | None = None) -> None:
        """Work a section out in a thread, and then show it."""
        self.name_suspects(())
        self._sections.start(lambda progress: build(), partial(self.show_section, evidence=evidence), self.show_nothing)

    def section(self, result: Any) -> Section:
        assert self.feature.views
        return self.feature.views(result)

    def name_suspects(self, suspects: Sequence[Suspect]) -> None:
        """Name the suspects, unless the run is out of date: its results may have been renumbered."""
        self.suspects.name(() if self.stale.text() else suspects)

    def export_table(self, title: str, suggested: str, table_of: Callable[[Any], View]) -> None:
        """Save a table of the run on show as CSV. If it is out of date, every row says so."""
        run = self.run_on_show
        if run is None:
            return
        why = self.session.project.why_out_of_date(run)

        def work(path: Path, progress: Progress) -> None:
            view, text = table_of(run.result), io.StringIO()
            caution = [column("caution", tr("Caution"), [why] * len(view))] if why else []
            write_delimited(text, [*view.columns, *caution], range(len(view)), ",")
            with replacing(path, progress) as stream:
                stream.write(text.getvalue().encode("utf-8-sig"))  # Excel reads UTF-8 only after its mark

        self.files.write(Destination(title, suggested, tr("CSV files") + " (*.csv)"), work)

    def _delete(self) -> None:
        if self.run_on_show:
            self.session.delete_run(self.run_on_show)

    def _set_side_by_side(self) -> None:
        SideBySide(self, run_names(self.session.project, self._runs), self.run_on_show).open()
