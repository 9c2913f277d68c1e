"""Grading samples by a standard."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from wqdesk.analysis.grade import GradeSettings, Grading, grade
from wqdesk.data.matching import Match, match_items
from wqdesk.data.standards import BUILT_IN, Standard
from wqdesk.gui.pages.base import ResultPage
from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import Choice, described, spin, tooltip
from wqdesk.importing.limits import read_standard
from wqdesk.presentation.views import Section
from wqdesk.runtime.progress import Progress
from wqdesk.views.grade import grading_section

if TYPE_CHECKING:
    from wqdesk.gui.window import Window


def _standard(chosen: str | Standard) -> Standard:
    return chosen if isinstance(chosen, Standard) else read_standard(chosen)


class GradePage(ResultPage):
    kinds = (Grading,)
    invitation = "Choose a standard, check which parameter stands for each item, then press Grade."

    def __init__(self, window: "Window") -> None:
        super().__init__(window, "Grade", "Grade every sample by the standard's rule.", 330)
        self.standard: Standard | None = None
        self.corrections: dict[str, str] = {}
        self._loader = Runner(self)
        self.which = self.form.add("Standard", Choice(BUILT_IN), "The limits to grade by.").on_pick(
            self._change_standard
        )
        self.form.put(
            self.idle_button(
                "Use my own limits file…", self.choose_limits, "A table of parameter, unit, minimum and maximum."
            )
        )
        self.target = self.form.add(
            "Polluted is worse than", Choice(), "The worst grade that is still acceptable.", beside=True
        )
        self.matches = self.form.add(
            "Which parameter is each item?", QTableWidget(0, 2), "Matched by name and unit. Correct any that is wrong."
        )
        self.matches.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.matches.horizontalHeader().hide()
        self.matches.verticalHeader().hide()
        self.matches.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.matches.setFixedHeight(12 * (self.fontMetrics().height() + 9))
        self.matches.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.matches.setTabKeyNavigation(False)
        self.matches.setWordWrap(False)
        more = self.form.fold("Period of the CCME index")
        self.years = [
            more.add(name, spin(1800, 2199, 1800), "The index covers these years.", beside=True)
            for name in ("First year", "Last year")
        ]

    def fill_choices(self) -> None:
        measurements = self.session.data.measurements
        names = {known.name for known in measurements.parameters}
        self.corrections = {item: name for item, name in self.corrections.items() if name in names or not name}
        for box, moment in zip(self.years, measurements.samples["time"].agg(["min", "max"]), strict=True):
            box.setValue(moment.year)
        self._load()

    def forget(self) -> None:
        super().forget()
        self.corrections = {}

    def recall(self, result: Grading) -> None:
        settings, standard = result.settings, result.settings.standard
        if not standard.key:  # the project holds the limits, and their file may be gone
            self.which.offer(BUILT_IN | {standard: standard.title})
        self.which.choose(standard.key or standard)
        names = {"", *(known.name for known in self.session.data.measurements.parameters)}
        self.corrections = {item: name for item, name in settings.matches.items() if name in names}
        self.target.offer({grade: grade for grade in standard.grades[:-1]})
        self.target.choose(standard.grades[settings.target_index])
        self._load()

    def choose_limits(self) -> None:
        if path := dialogs.choose_file(self, "Choose a limits file"):
            self.which.offer(BUILT_IN | {str(path): path.name})
            self.which.choose(str(path))
            self._change_standard()

    def _change_standard(self) -> None:
        self.corrections = {}
        self.target.offer({})
        self._load()

    def _load(self) -> None:
        name, parameters, corrections = self.which.value, self.session.data.measurements.parameters, self.corrections

        def work(progress: Progress) -> tuple[Standard, tuple[Match, ...]]:
            standard = _standard(name)
            return standard, match_items(standard, parameters, corrections)

        self.standard = None
        self.banner.say("")
        self.matches.setRowCount(0)
        self._loader.start(work, lambda found: self._show_matches(*found), self.fail)

    def _show_matches(self, standard: Standard, matches: tuple[Match, ...]) -> None:
        self.standard = standard
        self.target.offer({grade: grade for grade in standard.grades[:-1]}, standard.grades[standard.usual_target])
        options = {"": "–"} | {known.name: known.title for known in self.session.data.measurements.parameters}
        self.matches.setRowCount(len(matches))
        for row, match in enumerate(sorted(matches, key=lambda match: match.note == "not measured")):
            item = QTableWidgetItem(match.item.name)
            item.setToolTip(tooltip(f"{match.item.name}, in {match.item.unit or 'no unit'}: {match.note}."))
            choice = described(Choice(options), match.item.name, match.note)
            choice.choose(match.parameter.name if match.parameter else "")
            choice.on_pick(partial(self._correct, match.item.name, choice))
            self.matches.setItem(row, 0, item)
            self.matches.setCellWidget(row, 1, choice)

    def _correct(self, item: str, choice: Choice) -> None:
        self.corrections = self.corrections | {item: choice.value}

    def settings(self) -> Callable[[], GradeSettings]:
        """To be called in the worker, since the standard may not have been read yet."""
        name, standard, target, corrections = self.which.value, self.standard, self.target.value or "", self.corrections
        years = self.years[0].value(), self.years[1].value()
        return lambda: GradeSettings(standard or _standard(name), target, corrections, years)

    def run(self) -> None:
        data, settings = self.session.data, self.settings()
        self.start("Grading", lambda progress: grade(data.visits, settings()))

    def section(self, result: Grading) -> Section:
        return grading_section(result, map_columns=400)
