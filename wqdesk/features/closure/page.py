"""The page that judges closing stations."""

from dataclasses import replace

from wqdesk.analyses.closure.adopt import adopt_closure
from wqdesk.analyses.closure.results import ClosurePlan, ClosureSettings, Verdict
from wqdesk.analyses.comparison.series_views import is_measured
from wqdesk.errors import InputError
from wqdesk.features.closure.inputs import StopChooser
from wqdesk.features.closure.views import closure_section, verdict_view
from wqdesk.gui.pages.base import PageContext
from wqdesk.gui.pages.model_choices import ModelChoices
from wqdesk.gui.pages.result_page import ResultPage
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import spin
from wqdesk.language import paragraph, tr, tr_plural
from wqdesk.presentation.views import Section
from wqdesk.project.adoption import Adoption


def _most_telling(plan: ClosurePlan) -> Verdict:
    return max(plan.verdicts, key=lambda one: (one.missed, one.outcome == "keep", one.tested > 0))


class ClosurePage(ResultPage):
    def __init__(self, context: PageContext) -> None:
        super().__init__(
            context, tr("Judge this plan"), tr("Test whether the ticked stations could have been estimated.")
        )
        self.invitation = tr(
            "Choose the stations to close above, then press Judge this plan. Or press Suggest stations. The error that "
            "you accept, the limits and the costs are on the Set-up page."
        )
        self.stops = self.form.add(tr("Close"), StopChooser(), tr("The stations to close together."))
        self.choices = ModelChoices(self.form.fold(tr("Advanced")))
        tip = tr("The search finds the set of this size that loses least.")
        self.count = self.form.add(tr("Or find the best"), spin(1, 999, 2), tip)
        tip = tr("Search within the training years, then judge on the test years.")
        self.suggest_button = self.form.put(self.idle_button(tr("Suggest stations"), self.suggest, tip))
        tip = tr("Fit the models on the whole record, and keep them for Monthly check.")
        self.adopt_button = self.add_run_button(self.idle_button(tr("Adopt this plan"), self.adopt, tip))
        self.body.lead.cell_picked.connect(self._show_verdict)
        self.body.lead.picked.connect(self._point_picked)
        self._clicked: Verdict | None = None

    def question(self) -> str:
        return tr("Which stations can close?")

    def present(self, result: ClosurePlan | None) -> None:
        self._clicked = None
        super().present(result)

    def section(self, result: ClosurePlan) -> Section:
        """Beside the grid is the chart of the verdict that matters most."""
        section = closure_section(result)
        views = [*section.views, replace(verdict_view(result, _most_telling(result)), chart_only=True)]
        return replace(section, views=views, lead=("verdicts", "verdict"))

    def _show_verdict(self, key: str, row: int, column: int) -> None:
        plan = self.run_on_show and self.run_on_show.result
        if plan and (at := self.body.series_at(key, row, column)) is not None:
            self._clicked = verdict = plan.verdicts[at]
            self.body.lead.show_beside(verdict_view(plan, verdict))

    def _point_picked(self, key: str, row: int) -> None:
        pictures = self.body.lead.pictures_with(key)
        if self.run_on_show and pictures and is_measured(pictures.view, row):
            verdict = self._clicked or _most_telling(self.run_on_show.result)
            self.show_source(verdict.station, verdict.parameter.name, pictures.view["date"].values[row])

    def enable_buttons(self) -> None:
        super().enable_buttons()
        self.adopt_button.setEnabled(
            not self.session.runner.busy and self.run_on_show is not None and not self.stale.text()
        )

    def forget(self) -> None:
        super().forget()
        self.stops.tick(())

    def fill_choices(self) -> None:
        measurements = self.session.data.measurements
        self.stops.offer(measurements.stations, [known.name for known in measurements.parameters])
        self.count.setMaximum(max(len(measurements.stations) - 1, 1))
        self.choices.fill(self.session.data)

    def recall(self, result: ClosurePlan) -> None:
        self.choices.show_settings(result.settings.compare)
        self.stops.tick(result.settings.stops)
        if result.search:
            self.count.setValue(result.settings.suggest)

    def keep(self, result: ClosurePlan, data: object) -> None:
        self.stops.tick(result.settings.stops)
        super().keep(result, data)

    def settings(self, suggest: int = 0) -> ClosureSettings:
        return ClosureSettings(self.stops.stops(), self.choices.settings(), suggest)

    def suggest(self) -> None:
        try:
            self.run_with(self.settings(self.count.value()))
        except InputError as error:
            self.fail(str(error))

    def adopt(self) -> None:
        data, run, doubts = self.session.data, self.run_on_show, []
        if run is None:
            return
        if failed := sum(verdict.outcome != "estimate" for verdict in run.result.verdicts):
            doubts.append(
                tr_plural(
                    "{count:,} of these series did not pass; its estimates will carry a warning.",
                    "{count:,} of these series did not pass; their estimates will carry a warning.",
                    failed,
                )
            )
        if self.session.project.adoption:
            doubts.append(tr("This replaces the plan that is adopted now."))
        if not doubts or dialogs.ask(self, paragraph(doubts), {"adopt": tr("Adopt")}):
            self.session.run(
                tr("Adopting the plan"), lambda progress: adopt_closure(data, run, progress), self._adopted, self.fail
            )

    def _adopted(self, adoption: Adoption) -> None:
        self.session.adopt(adoption)
        self.session.page_wanted.emit("estimate")
