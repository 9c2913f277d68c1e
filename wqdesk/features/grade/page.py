"""The page that grades samples. Its choices are the project's set-up, which classifiers use too."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from wqdesk.data.matching import NOT_MEASURED, Match, match_items
from wqdesk.data.standards import BUILT_IN, Standard
from wqdesk.features.grade.analysis import grade, settings_of
from wqdesk.features.grade.offers import OffersBar
from wqdesk.features.grade.results import GradeSettings, Grading
from wqdesk.features.grade.views import grading_section
from wqdesk.gui.pages.base import PageContext
from wqdesk.gui.pages.result_page import ResultPage
from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import Choice, described, spin, tooltip
from wqdesk.importing.limits import read_standard
from wqdesk.language import tr
from wqdesk.presentation.numbers import with_unit
from wqdesk.presentation.views import Section
from wqdesk.runtime.progress import Progress


class GradePage(ResultPage):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context, tr("Grade"), tr("Grade every sample by the standard's rule."))
        self.invitation = tr("Choose a standard, check which parameter stands for each item, then press Grade.")
        self._loader, add = Runner(self), self.form.add
        self.standard = add(tr("Standard"), Choice(), tr("The limits to grade by."))
        self.standard.on_pick(lambda: self._use_standard(self.standard.value))
        tip = tr("A table of parameter, unit, minimum and maximum.")
        own_limits = self.idle_button(tr("Use my own limits file…"), self.choose_limits, tip)
        tip = tr("The worst grade that is still acceptable.")
        self.target = add(tr("Polluted is worse than"), Choice(), tip).on_pick(self._use_target)
        tip = tr("Matched by name and unit. Correct any that is wrong.")
        items = self.form.fold(tr("Items and limits"))
        self.matches = items.add(tr("Which parameter is each item?"), QTableWidget(0, 2), tip)
        self.matches.setMinimumWidth(560)
        items.put(own_limits)
        self.matches.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.matches.horizontalHeader().hide()
        self.matches.verticalHeader().hide()
        self.matches.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 16)
        self.matches.setFixedHeight(12 * (self.fontMetrics().height() + 16))
        self.matches.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.matches.setTabKeyNavigation(False)
        self.matches.setWordWrap(False)
        more, tip = self.form.fold(tr("Period of the CCME index")), tr("The index covers these years.")
        self.years = [more.add(title, spin(1800, 2199, 1800), tip) for title in (tr("First year"), tr("Last year"))]
        self._matches: tuple[Match, ...] = ()
        self.offers = OffersBar(self._answer)
        self.column.insertWidget(self.column.indexOf(self.suspects), self.offers)

    def enable_buttons(self) -> None:
        super().enable_buttons()
        self.offers.setEnabled(not self.session.runner.busy)

    def present(self, result: Grading | None) -> None:
        super().present(result)
        self._offer()

    def _offer(self) -> None:
        """Every likely match, and a related one only where it leaves a sample without a grade."""
        awaited = set()
        if self.run_on_show:
            grading = self.run_on_show.result
            awaited = {
                match.item for match, held in zip(grading.matches, grading.withheld.T, strict=True) if held.any()
            }
        self.offers.offer(
            [
                (match.item.name, near)
                for match in self._matches
                for near in match.near
                if near.likely or match.item in awaited
            ]
        )

    def _answer(self, item: str, parameter: str, accepted: bool) -> None:
        self.session.change_setup(tr("the match"), self.session.project.setup.with_answer(item, parameter, accepted))
        if self.run_on_show:
            self.run()

    def fill_choices(self) -> None:
        for box, moment in zip(
            self.years, self.session.data.measurements.samples["time"].agg(["min", "max"]), strict=True
        ):
            box.setValue(moment.year)

    def show_setup(self) -> None:
        setup, parameters = self.session.project.setup, self.session.data.measurements.parameters
        standards: dict[str | Standard, str] = {key: tr(title) for key, title in BUILT_IN.items()}
        if isinstance(setup.standard, Standard):
            standards[setup.standard] = setup.standard.title
        self.standard.offer(standards)
        self.standard.choose(setup.standard or "gb3838")

        def work(progress: Progress) -> tuple[GradeSettings, tuple[Match, ...]]:
            settings = settings_of(setup, parameters)
            return settings, match_items(settings.standard, parameters, settings.matches, settings.near_matches)

        self.banner.say("")
        self._loader.start(work, lambda found: self._show_matches(*found), self.fail)

    def _show_matches(self, settings: GradeSettings, matches: tuple[Match, ...]) -> None:
        standard, self._matches = settings.standard, matches
        self._offer()
        self.target.offer(dict(zip(standard.grades[:-1], standard.grade_titles, strict=False)))
        self.target.choose(standard.grades[settings.target_index])
        options = {"": "–"} | {known.name: known.title for known in self.session.data.measurements.parameters}
        self.matches.setRowCount(len(matches))
        for row, match in enumerate(sorted(matches, key=lambda match: match.note == NOT_MEASURED)):
            item = QTableWidgetItem(match.item.name)
            item.setToolTip(tooltip(f"{with_unit(match.item.name, match.item.unit)}: {match.note}"))
            choice = described(Choice(options), match.item.name, str(match.note))
            choice.choose(match.parameter.name if match.parameter else "")
            choice.on_pick(partial(self._correct, match.item.name, choice))
            self.matches.setItem(row, 0, item)
            self.matches.setCellWidget(row, 1, choice)

    def choose_limits(self) -> None:
        if path := dialogs.choose_file(self, tr("Choose a limits file")):
            self.session.run(
                tr("Reading the limits"), lambda progress: read_standard(str(path)), self._use_standard, self.fail
            )

    def _use_standard(self, standard: str | Standard) -> None:
        setup = self.session.project.setup
        if standard != setup.standard:
            self.session.change_setup(tr("the standard"), setup.with_standard(standard))

    def _use_target(self) -> None:
        self.session.change_setup(tr("the target"), replace(self.session.project.setup, target=self.target.value))

    def _correct(self, item: str, choice: Choice) -> None:
        setup = self.session.project.setup
        self.session.change_setup(tr("the match"), replace(setup, matches=setup.matches | {item: choice.value}))

    def run(self) -> None:
        data, setup, years = (
            self.session.data,
            self.session.project.setup,
            (self.years[0].value(), self.years[1].value()),
        )
        self.start(lambda progress: grade(data, replace(settings_of(setup, data.measurements.parameters), years=years)))

    def section(self, result: Grading) -> Section:
        return grading_section(result, map_columns=400)
