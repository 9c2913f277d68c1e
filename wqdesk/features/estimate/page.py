"""The Estimate page."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wqdesk.features.estimate.analysis import EstimateSettings, issue_estimates
from wqdesk.features.estimate.at_a_glance import series_at
from wqdesk.features.estimate.results import Estimation
from wqdesk.features.estimate.views import estimates_view, estimation_section, issued_view, series_view
from wqdesk.features.plan.views import plan_answer
from wqdesk.gui.pages.base import PageContext
from wqdesk.gui.pages.result_page import ResultPage
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import button, label
from wqdesk.gui.widgets.choices import DropDown
from wqdesk.language import day_text, tr
from wqdesk.presentation.plain_text import write_delimited
from wqdesk.presentation.views import Section
from wqdesk.project.adoption import Adoption
from wqdesk.project.state import Project
from wqdesk.runtime.files import replacing
from wqdesk.runtime.progress import Progress


def has_adopted_plan(project: Project) -> bool:
    return project.adoption is not None


class EstimatePage(ResultPage):
    def __init__(self, context: PageContext) -> None:
        tip = tr("Import the open stations' new results, and estimate the closed ones.")
        super().__init__(context, tr("Add new data and estimate…"), tip)
        self.about = label()
        self.about.setMinimumWidth(520)
        self.plan_button = self.form.put(DropDown("", self.about, tr("What the adopted plan stops, and its evidence.")))
        tip = tr("Estimate every period since the closed stations were last measured, from the data already imported.")
        self.fill_button = self.form.add_button(self.idle_button(tr("Estimate from the data held"), self.estimate, tip))
        tip = tr("Save these estimates, marked as estimates.")
        self.add_run_button(self.idle_button(tr("Export CSV…"), self.export, tip))
        self.to_plan = button(tr("Go to {page}", page=tr("Plan")), lambda: self.session.page_wanted.emit("plan"))
        self.body.empty.steps.addWidget(self.to_plan)
        self.body.lead.cell_picked.connect(self._chart_series)

    def _chart_series(self, key: str, row: int, column: int) -> None:
        estimation = self.run_on_show and self.run_on_show.result
        if estimation and (series := series_at(estimation, row, column - 1)):
            self.body.lead.show_beside(series_view(estimation, series))

    def enable_buttons(self) -> None:
        super().enable_buttons()
        for made in (self.primary, self.fill_button):
            made.setEnabled(not self.session.runner.busy and has_adopted_plan(self.session.project))

    def show_results(self, data_changed: bool) -> None:
        adoption = self.session.project.adoption
        if adoption:
            self.invitation = tr("Drop the new month's file here to estimate the closed stations.")
            self.plan_button.setText(tr("The plan adopted on {day}", day=day_text(adoption.adopted)))
            lines = plan_answer(adoption.evidence.result) if adoption.evidence else [self.plan_button.text()]
            self.about.setText("\n\n".join([*map(str, adoption.notes), *lines]))
        else:
            self.invitation = tr("No plan is adopted yet. Judge one on the Plan page, and press Adopt this plan.")
        self.plan_button.setVisible(adoption is not None)
        self.to_plan.setVisible(adoption is None)
        super().show_results(data_changed)

    def section(self, result: Estimation) -> Section:
        section, adoption = estimation_section(result), self.session.project.adoption
        return replace(section, views=[*section.views, issued_view(adoption)]) if adoption else section

    def run(self) -> None:
        if has_adopted_plan(self.session.project):
            self.importer.choose_and_import(self.estimate)

    def take_files(self, paths: Sequence[Path]) -> None:
        self.importer.import_paths(paths, self.estimate)

    def estimate(self) -> None:
        data, adoption = self.session.data, self.session.project.adoption

        def issued(found: tuple[Estimation, Adoption]) -> None:
            self.session.update(self.session.project.with_adoption_updated(found[1]))
            self.keep(found[0], data)

        if adoption:
            self.banner.say("")
            settings = EstimateSettings(adoption)
            self.session.run(
                tr("Estimating"), lambda progress: issue_estimates(data, settings, progress), issued, self.fail
            )

    def export(self) -> None:
        if self.run_on_show is None:
            return
        estimation = self.run_on_show.result

        def work(path: Path, progress: Progress) -> None:
            view, text = estimates_view(estimation, by_code=True), io.StringIO()
            write_delimited(text, view.columns, range(len(view)), ",")
            with replacing(path) as stream:
                stream.write(text.getvalue().encode("utf-8-sig"))  # Excel reads UTF-8 only after its mark

        self.files.write(
            dialogs.Destination(tr("Export the estimates"), "estimates.csv", tr("CSV files") + " (*.csv)"), work
        )
