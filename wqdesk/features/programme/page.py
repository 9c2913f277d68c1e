"""The Monitor for less page. A change shows its calendar at once, and its replay when that is ready."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSlider

from wqdesk.analyses.closure.results import ClosureSettings, Stop
from wqdesk.analyses.programme.adopt import adopt_programme
from wqdesk.analyses.programme.budget import budget_text, with_budget
from wqdesk.analyses.programme.results import CLOSE, LEAST_BUDGET, OWN, Programme, ProgrammeSettings
from wqdesk.analyses.programme.schedule import with_next_visit
from wqdesk.data.project_data import ProjectData
from wqdesk.errors import InputError
from wqdesk.features.programme.analysis_views import offer
from wqdesk.features.programme.field_calendar import KINDS, export_calendar
from wqdesk.features.programme.views import calendar_stations, programme_section, ranked_options
from wqdesk.gui.pages.base import PageContext
from wqdesk.gui.pages.result_page import ResultPage
from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import described, link
from wqdesk.gui.widgets.dialogs import Destination
from wqdesk.language import tr
from wqdesk.presentation.views import Evidence, Section
from wqdesk.project.adoption import Adoption
from wqdesk.runtime.progress import Progress
from wqdesk.runtime.workers import WorkerPool

if TYPE_CHECKING:  # it loads scipy, which waits for the first run
    from wqdesk.analyses.programme.analysis import ProgrammeDesigner

_STEPS = 60
"""The slider then stops at every 5%, and at a third."""


class ProgrammePage(ResultPage):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context, tr("Compare the options"), tr("Replay each way of meeting this budget."))
        self.invitation = tr(
            "Set the budget, then press Compare the options. Each is tried on years that it has not seen. Costs and "
            "the stations' rules are on the Set-up page."
        )
        self._designer: tuple[ProjectData, ProgrammeDesigner] | None = None
        self._on_show: Programme | None = None
        self._wanted = ProgrammeSettings()
        self._draft: Programme | None = None
        """The result of the last change, which the next one replaces in the list of runs."""
        self._changes = Runner(self)
        self._so_far: Programme | None = None
        """Set by the worker when the options have their calendars."""

        self.slider = self.form.add(
            tr("New budget"), QSlider(Qt.Orientation.Horizontal), tr("As a share of today's cost.")
        )
        self.slider.setRange(round(LEAST_BUDGET * _STEPS), _STEPS)
        self.slider.setPageStep(_STEPS // 20)
        self.slider.setFixedWidth(130)
        tip = tr("Type a share of today's cost, such as 60%, or an amount, such as €120,000.")
        self.share = self.form.put(described(QLineEdit(), tr("Budget"), tip))
        self.share.setFixedWidth(self.share.fontMetrics().horizontalAdvance("HK$1,000,000") + 20)
        self.share.editingFinished.connect(self._type_budget)
        tip = tr(
            "Analyse once a year what is never detected, or is far under its limit, and spend the saving on visits."
        )
        self.fewer = self.form.put(described(QCheckBox(tr("Fewer analyses")), tr("Fewer analyses"), tip))
        self.fewer.clicked.connect(lambda ticked: self._change(replace(self._wanted, fewer_analyses=ticked)))
        self._show_budget()
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)
        tip = tr("Type the costs of visits, analyses and a day out, and each station's round, weight and rules.")
        self.form.put(
            link(tr("Costs and rules"), partial(self.session.evidence_wanted.emit, Evidence("setup", "stations")), tip)
        )

        tip = tr("See the verdicts and charts of closing these stations.")
        self.judge_button = self.add_run_button(self.idle_button(tr("Judge this closure"), self.judge_closure, tip))
        tip = tr("Save the visits, month by month, for the field crew.")
        self.export_button = self.add_run_button(self.idle_button(tr("Export calendar…"), self.export, tip))
        tip = tr("Follow this calendar from now on, and check each month's file in Monthly check.")
        self.adopt_button = self.add_run_button(self.idle_button(tr("Adopt this plan"), self.adopt, tip))
        # Beside the main button, they leave the headline its whole width and the charts their height.
        for made in (self.adopt_button, self.export_button, self.judge_button):
            self.form.add_button(made)
        self.body.lead.cell_picked.connect(self._change_visit)
        self.body.lead.table.picked.connect(self._choose_option)
        self.session.runner.ticked.connect(self._show_first_options)
        self.session.runner.cancelled.connect(lambda: self.fail(""))
        self._changes.busy_changed.connect(self.enable_buttons)

    def settings(self) -> ProgrammeSettings:
        typed = self.share.text()
        return self._wanted if typed == budget_text(self._wanted) else with_budget(self._wanted, typed)

    def run_with(self, settings: ProgrammeSettings) -> None:
        self._changes.drop()
        self._draft = None
        self.start(partial(self._replay, self.session.data, settings))

    def _designer_of(
        self, data: ProjectData, settings: ProgrammeSettings, progress: Progress, pool: WorkerPool
    ) -> "ProgrammeDesigner":
        from wqdesk.analyses.programme.analysis import ProgrammeDesigner

        held = self._designer
        if held is None or held[0] is not data or not held[1].serves(settings):
            held = self._designer = data, ProgrammeDesigner(data, settings, progress, pool)
        return held[1]

    def _replay(self, data: ProjectData, settings: ProgrammeSettings, progress: Progress) -> Programme:
        def watch(so_far: Programme | None) -> None:
            self._so_far = so_far

        try:
            with WorkerPool(processes=True) as pool:
                designer = self._designer_of(data, settings, lambda done: progress(0.4 * done), pool)
                return designer.programme(settings, lambda done: progress(0.4 + 0.6 * done), pool, watch)
        finally:
            watch(None)

    def _show_first_options(self) -> None:
        if (so_far := self._so_far) and so_far is not self._on_show:
            self._on_show = so_far
            self.show_section(self.section(so_far))

    def _slide(self) -> None:
        self._set_budget(replace(self._wanted, budget=self.slider.value() / _STEPS, amount=None))

    def _type_budget(self) -> None:
        if self.share.text() != budget_text(self._wanted):
            try:
                self._set_budget(self.settings())
            except InputError as error:
                self.fail(str(error))

    def _set_budget(self, settings: ProgrammeSettings) -> None:
        self._change(replace(settings, option="") if settings.option == OWN else settings)

    def _choose_option(self, row: int, column: int) -> None:
        shown = self._on_show
        if shown and shown.recommended and (option := ranked_options(shown)[row]) is not shown.chosen:
            self._change(replace(self._wanted, option="" if option.key == shown.recommended else option.key))

    def _change_visit(self, key: str, row: int, column: int) -> None:
        if shown := self._on_show:
            # A quick second click builds on the first, though that is not yet drawn.
            own = self._wanted.own if self._wanted.option == OWN else {}
            own = with_next_visit(shown, own, calendar_stations(shown)[row], column - 1)
            self._change(replace(self._wanted, option=OWN, own=own))

    def _change(self, settings: ProgrammeSettings) -> None:
        self._wanted, data, run = settings, self.session.data, self.run_on_show
        self._show_budget()
        if run is None or self.stale.text():
            return

        def preview(progress: Progress) -> Programme:
            with WorkerPool(processes=True) as pool:
                designer = self._designer_of(data, settings, progress, pool)
            return designer.preview(run.result, settings, lambda done: progress(1))

        def previewed(found: Programme) -> None:
            self.banner.say("")
            self._on_show = found
            self.show_section(self.section(found))
            if not self.slider.isSliderDown():
                self._changes.start(
                    partial(self._replay, data, settings), partial(self._keep_change, data), self._refuse
                )

        self._changes.start(preview, previewed, self._refuse)

    def _keep_change(self, data: ProjectData, found: Programme) -> None:
        project = self.session.project
        runs = tuple(run for run in project.runs if run.result is not self._draft)
        self._draft = self._just_made = found
        self.session.update(replace(project, runs=runs).with_result(self.feature, found, data))

    def fail(self, message: str) -> None:
        if self._on_show and not self._on_show.recommended:  # options that were never replayed
            self.present(self.run_on_show.result if self.run_on_show else None)
        super().fail(message)

    def _refuse(self, message: str) -> None:
        self.present(self.run_on_show.result if self.run_on_show else None)
        self.fail(message)

    def _show_budget(self) -> None:
        self.slider.blockSignals(True)
        self.slider.setValue(round(self._wanted.budget * _STEPS))
        self.slider.blockSignals(False)
        self.share.setText(budget_text(self._wanted))
        self.fewer.setChecked(self._wanted.fewer_analyses)

    def present(self, result: Programme | None) -> None:
        self._changes.drop()
        self._on_show = result
        if result and result.settings.amount is not None and result.settings.amount == self._wanted.amount:
            self._wanted = replace(self._wanted, budget=result.settings.budget)
            self._show_budget()
        super().present(result)

    def section(self, result: Programme) -> Section:
        section = programme_section(result)
        if result.recommended:
            hint = tr("Click a month to change it, or an option to see it.")
            return replace(section, headline=[*section.headline, *offer(result), hint])
        return replace(section, headline=[*section.headline, tr("Replaying it on the test years…")])

    def recall(self, result: Programme) -> None:
        self._wanted = result.settings
        self._show_budget()

    def forget(self) -> None:
        self._changes.drop()
        self._designer = self._draft = None
        self._wanted = ProgrammeSettings()
        self._show_budget()
        super().forget()

    def enable_buttons(self) -> None:
        """They act on the run, so they rest while a change to it is being replayed."""
        super().enable_buttons()
        run = self.run_on_show
        settled = run is not None and self._on_show is run.result and not self._changes.busy
        ready = settled and not self.session.runner.busy and not self.stale.text()
        for made in (self.adopt_button, self.judge_button):
            made.setEnabled(ready)
        self.export_button.setEnabled(settled and not self.session.runner.busy)  # new data leaves the calendar as it is
        self.judge_button.setVisible(self._on_show is not None and self._on_show.chosen.key == CLOSE)

    def export(self) -> None:
        data, run = self.session.data, self.run_on_show
        kinds = {".xlsx": tr("Workbook to print"), ".ics": tr("Calendar file (.ics)"), ".csv": "CSV"}
        if run and (suffix := dialogs.ask(self, tr("In which form does the field team need the calendar?"), kinds)):
            destination = Destination(tr("Export the calendar"), f"visits{suffix}", f"{tr(KINDS[suffix])} (*{suffix})")
            self.files.write(destination, partial(export_calendar, run.result, data))

    def judge_closure(self) -> None:
        if self.run_on_show is None:
            return
        data, found = self.session.data, self.run_on_show.result
        settings = ClosureSettings(tuple(map(Stop, found.closed_by(found.chosen))))

        closure = next(feature for feature in self.session.features if feature.key == "plan")

        def judged(result: object) -> None:
            self.session.update(self.session.project.with_result(closure, result, data))
            self.session.page_wanted.emit("plan")

        assert closure.run
        self.session.run(tr("Judging the closure"), partial(closure.run, data, settings), judged, self.fail)

    def adopt(self) -> None:
        data, run = self.session.data, self.run_on_show
        if run is None:
            return

        doubt = tr("This replaces the plan that is adopted now.")
        if not self.session.project.adoption or dialogs.ask(self, doubt, {"adopt": tr("Adopt")}):
            self.session.run(
                tr("Adopting the plan"), lambda progress: adopt_programme(data, run), self._adopted, self.fail
            )

    def _adopted(self, adoption: Adoption) -> None:
        self._draft = None
        self.session.adopt(adoption)
        self.session.page_wanted.emit("estimate")
