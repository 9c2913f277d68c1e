"""What the pages share: a column of choices, one primary button, and results beside them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QScrollArea, QWidget

from wqdesk.gui.runner import Runner
from wqdesk.gui.side_by_side import SideBySide, run_names
from wqdesk.gui.widgets.basic import Banner, Choice, Form, across, button, described, down, holding, label
from wqdesk.gui.widgets.view_tabs import ViewTabs
from wqdesk.presentation.views import Section, View
from wqdesk.project.state import Result, Run
from wqdesk.runtime.progress import Progress
from wqdesk.views.sections import STALE, section_of
from wqdesk.views.table import column

if TYPE_CHECKING:
    from wqdesk.gui.window import Window


class Page(QWidget):
    def __init__(self, window: "Window", action: str, tip: str, width: int = 235) -> None:
        super().__init__()
        self.main, self.session = window, window.session
        self.form, self.banner, self.tabs = Form(), Banner(), ViewTabs()
        self.headline = described(label(scale=1.05), "Conclusion")
        self.headline.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._while_idle: list[QPushButton] = []
        self.primary = self.idle_button(action, self.run, f"{tip} (F5)", primary=True)
        scroll = described(QScrollArea(), "Choices")
        scroll.setWidget(holding(down(self.form, None, margin=2)))
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.left = down(scroll, self.primary, grow=scroll)
        choices = holding(self.left)
        choices.setFixedWidth(width * self.fontMetrics().height() // 15)
        self.right = down(self.banner, self.headline, self.tabs, grow=self.tabs)
        self.setLayout(across(choices, self.right, grow=self.right, margin=8))
        self._data: object = None
        self._project: object = None
        self.session.started_over.connect(self.forget)
        self.session.runner.busy_changed.connect(self.enable_buttons)

    def idle_button(self, text: str, act: Callable[[], object], tip: str, primary: bool = False) -> QPushButton:
        """A button that rests while a long job runs."""
        self._while_idle.append(button(text, act, tip, primary))
        return self._while_idle[-1]

    def enable_buttons(self) -> None:
        for made in self._while_idle:
            made.setEnabled(not self.session.runner.busy)

    def refresh(self) -> None:
        project, before, data = self.session.project, self._project, self._data
        self._project, self._data = project, project.data
        if project.data is not data:
            self.banner.say("")
            self.fill_choices()
        if project is not before:
            self.show_results(project.data is not data)
        self.enable_buttons()

    def forget(self) -> None:
        """Let go of the project before, and of what was typed for it."""
        self._data = self._project = None
        self.tabs.offer({})

    def fill_choices(self) -> None:
        """Offer the stations and parameters of data that has changed."""

    def show_results(self, data_changed: bool) -> None:
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError

    def say(self, sentences: Sequence[str]) -> None:
        text = " ".join(sentences)
        self.headline.setText(text if len(text) < 600 else f"{text[:600]}…")
        self.headline.setVisible(bool(text))


class ResultPage(Page):
    """A page whose runs stay in a list, to be reopened and set side by side."""

    kinds: tuple[type, ...]
    invitation = ""

    def __init__(self, window: "Window", action: str, tip: str, width: int = 235) -> None:
        super().__init__(window, action, tip, width)
        self.run_on_show: Run | None = None
        self._runs: list[Run] = []
        self._just_made: Result | None = None
        self._sections, self.stale = Runner(self), Banner()
        self.history = described(Choice(), "Runs", "Earlier runs stay here, and in the saved project.")
        self.history.on_pick(lambda: self._open(self.history.value))
        self.side_by_side = button("Side by side…", self._set_side_by_side, "See two runs next to each other.")
        self.delete = self.idle_button("Delete", self._delete, "Remove this run from the project.")
        self.header = across(self.history, self.side_by_side, self.delete, grow=self.history)
        self.header_row = holding(self.header)
        self.right.insertWidget(1, self.header_row)
        self.right.insertWidget(2, self.stale)

    def start(self, doing: str, work: Callable[[Progress], Result]) -> None:
        data = self.session.data
        self.banner.say("")

        def add(result: Result) -> None:
            self._just_made = result
            self.session.add_result(result, data)

        self.session.run(doing, work, add, self.fail)

    def forget(self) -> None:
        super().forget()
        self._runs = []
        self.history.offer({})
        self._open(None)

    def fail(self, message: str) -> None:
        self.banner.say(message)

    def shown_runs(self) -> list[Run]:
        runs = self.session.project.runs_of(*self.kinds)
        return [run for run in runs if run is self.run_on_show and runs == self._runs]

    def show_results(self, data_changed: bool) -> None:
        runs = self.session.project.runs_of(*self.kinds)
        fresh = [run for run in runs if run not in self._runs]
        wanted = (fresh or [run for run in runs if run is self.run_on_show] or runs or [None])[-1]  # type: ignore[list-item]
        self._runs = runs
        self.history.offer(run_names(self.session.project, runs))
        self.history.choose(wanted)
        self.header_row.setVisible(bool(runs))
        self.side_by_side.setEnabled(len(runs) > 1)
        self._open(wanted)

    def _open(self, run: Run | None) -> None:
        self.stale.say(STALE if run and self.session.project.is_stale(run) else "", problem=False)
        if run is None or run is not self.run_on_show:
            self.run_on_show = run
            self._sections.drop()
            if run and run.result is not self._just_made:
                self.recall(run.result)
            self._just_made = None
            self.present(run and run.result)
        self.enable_buttons()

    def recall(self, result: Any) -> None:
        """Set the choices to those of a reopened run, so that running it again repeats it."""

    def present(self, result: Any) -> None:
        self.say([])
        self.tabs.offer({}, self.invitation if result is None else "")
        if result is not None:
            self._sections.start(lambda progress: self.section(result), self._show_section, self.fail)

    def section(self, result: Any) -> Section:
        return section_of(result)

    def _show_section(self, section: Section) -> None:
        views = [view for view in section.views if len(view)]
        if section.caveats:
            views.insert(1, View("caveats", "Caveats", [column("Bear in mind", section.caveats)]))
        self.say([*section.answer, *section.caveats[:2]])
        self.tabs.offer({view.title: partial(replace, view) for view in views})

    def _delete(self) -> None:
        self.session.update(runs=tuple(run for run in self.session.project.runs if run is not self.run_on_show))

    def _set_side_by_side(self) -> None:
        SideBySide(self, run_names(self.session.project, self._runs), self.run_on_show).open()
